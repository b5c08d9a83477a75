// Package secrets tells, from the files and the schemas, which of a directory's values may be sensitive.
package secrets

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// Finder looks for something sensitive, or out of sight, that can reach a value. It errs towards finding one.
type Finder struct {
	providers []*model.Provider
	fields    map[model.Target][]*model.Field
}

// NewFinder takes the schemas, which say what each provider marks.
func NewFinder(providers []*model.Provider) *Finder {
	return &Finder{providers, map[model.Target][]*model.Field{}}
}

// OnWhole reports whether a value may itself be marked, whatever its elements are.
func (f *Finder) OnWhole(dir *refs.Module, expr hcl.Expression) bool {
	return search{f, dir, map[hcl.Range]bool{}}.onWhole(expr)
}

// Inside reports whether a value, or anything in it, may be marked.
func (f *Finder) Inside(dir *refs.Module, expr hcl.Expression) bool {
	return search{f, dir, map[hcl.Range]bool{}}.inside(expr)
}

// Fields gives all the fields of a resource's type, from the schema of the provider at a source address.
func (f *Finder) Fields(source string, resource *load.Resource) (fields []*model.Field, found bool) {
	address, err := schema.ParseAddress(source)
	for _, provider := range f.providers {
		target := model.Target{Provider: provider, Kind: schema.Kind(resource.Kind), Type: resource.Type}
		if err != nil || provider.Address != address || !provider.Schema.Has(target.Kind, target.Type) {
			continue
		}
		if _, isRead := f.fields[target]; !isRead {
			read, err := walk.ReadResource(target)
			if err != nil {
				return nil, false
			}
			f.fields[target] = read.Fields
		}
		return f.fields[target], true
	}
	return nil, false
}

type search struct {
	finder *Finder
	dir    *refs.Module
	// seen keeps the search out of cycles, and from doing anything twice.
	seen map[hcl.Range]bool
}

func (s search) onWhole(expr hcl.Expression) bool {
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return false
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "nonsensitive" {
			return false
		}
	case *hclsyntax.ConditionalExpr:
		return s.onWhole(expr.Condition) || s.onWhole(expr.TrueResult) || s.onWhole(expr.FalseResult)
	}
	address := s.dir.WholeAddress(expr)
	if name, isVariable := strings.CutPrefix(address, "var."); isVariable {
		return s.behindVariable(name, true)
	}
	return s.dir.ResourceAt[address] == nil && s.inside(expr)
}

func (s search) inside(expr hcl.Expression) bool {
	node, isNative := expr.(hclsyntax.Node)
	if !isNative {
		return len(expr.Variables()) > 0
	}
	return s.within(node)
}

func (s search) within(node hclsyntax.Node) (found bool) {
	if !s.firstVisit(node.Range()) {
		return false
	}
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || node.Name == "sensitive"
		case *hclsyntax.ScopeTraversalExpr:
			found = found || s.dir.UseAt[node] != nil && s.behind(s.dir.UseAt[node])
		}
		return nil
	})
	return found
}

func (s search) firstVisit(place hcl.Range) bool {
	seen := s.seen[place]
	s.seen[place] = true
	return !seen
}

func (s search) behind(u *refs.Use) bool {
	if collection := u.Collection(); collection != nil {
		return s.within(collection)
	}
	name, isVariable := strings.CutPrefix(u.Address, "var.")
	switch block := s.dir.Blocks[u.Address]; {
	case isVariable:
		return s.behindVariable(name, false)
	case s.dir.IsPinned(u.Address):
		return true
	case s.dir.LocalAt[u.Address] != nil:
		return s.inside(s.dir.LocalAt[u.Address])
	case block == nil:
		return false
	case s.dir.ResourceAt[u.Address] != nil:
		return s.behindResource(s.dir.ResourceAt[u.Address], u)
	default:
		return s.behindCall(block, u)
	}
}

// behindVariable looks at the declaration, and then at what each caller passes.
func (s search) behindVariable(name string, asWhole bool) bool {
	isSensitive := func(v *load.Block) bool { return v.Name == name && isDeclaredSensitive(v) }
	if slices.ContainsFunc(s.dir.Variables, isSensitive) {
		return true
	}
	return slices.ContainsFunc(s.dir.Callers, func(call refs.Call) bool {
		argument := call.Attributes[name]
		if argument == nil {
			return false
		}
		// The references in a frozen file are not in the index.
		if call.In.Frozen[call.File] != "" && len(argument.Expr.Variables()) > 0 {
			return true
		}
		caller := search{s.finder, call.In, s.seen}
		if !asWhole {
			return caller.inside(argument.Expr)
		}
		return s.firstVisit(argument.NameRange) && caller.onWhole(argument.Expr)
	})
}

func isDeclaredSensitive(block *load.Block) bool {
	mark := block.Attributes["sensitive"]
	if mark == nil {
		return false
	}
	value, _ := tfexpr.Evaluate(mark.Expr, nil)
	return !value.RawEquals(cty.False)
}

// namesRead gives the fields or outputs that a reference is used for. It gives nil if that may be any.
func (s search) namesRead(u *refs.Use) (names []string) {
	f := s.dir.FlowOf(u)
	if f.Whole != nil || f.Spread != nil {
		return nil
	}
	names = []string{}
	for _, read := range f.Reads {
		name, _ := tfexpr.StepName(read[0])
		names = append(names, name)
	}
	return names
}

func (s search) behindResource(resource *load.Resource, u *refs.Use) bool {
	source := s.dir.ProviderSource(resource.ProviderName())
	fields, found := s.finder.Fields(source, resource)
	if !found {
		return source != load.BuiltInProvider || s.within(resource.Syntax.Body)
	}
	names, readsInput := s.namesRead(u), false
	for _, field := range fields {
		if names == nil || slices.Contains(names, field.Name) {
			if field.HoldsSensitive() {
				return true
			}
			readsInput = readsInput || field.Role != model.ReadOnly
		}
	}
	return readsInput && s.within(resource.Syntax.Body)
}

// behindCall trusts a module to declare the outputs that hold secrets of its own.
func (s search) behindCall(call *load.Block, u *refs.Use) bool {
	module := s.dir.Child(call)
	if module == nil {
		return true
	}
	names := s.namesRead(u)
	isSecret := func(output *load.Block) bool {
		return (names == nil || slices.Contains(names, output.Name)) && isDeclaredSensitive(output)
	}
	return slices.ContainsFunc(module.Outputs, isSecret) || s.within(call.Syntax.Body)
}
