package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// secretSearch looks for something sensitive, or out of sight, that can reach a value. It errs towards finding one.
type secretSearch struct {
	*planner
	// seen keeps the search out of cycles, and from doing anything twice.
	seen map[hcl.Range]bool
}

// maySensitiveAsWhole reports whether a value may itself be marked, whatever its elements are.
func (p *planner) maySensitiveAsWhole(expr hclsyntax.Expression) bool {
	return secretSearch{p, map[hcl.Range]bool{}}.onWhole(expr)
}

// maySensitive reports whether a value, or anything in it, may be marked.
func (p *planner) maySensitive(expr hclsyntax.Expression) bool {
	return secretSearch{p, map[hcl.Range]bool{}}.inside(expr)
}

func (s secretSearch) onWhole(expr hcl.Expression) bool {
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
	address := s.WholeAddress(expr)
	if name, isVariable := strings.CutPrefix(address, "var."); isVariable {
		return s.behindVariable(name, true)
	}
	return s.ResourceAt[address] == nil && s.inside(expr)
}

func (s secretSearch) inside(expr hcl.Expression) bool {
	node, isNative := expr.(hclsyntax.Node)
	if !isNative {
		return len(expr.Variables()) > 0
	}
	return s.within(node)
}

func (s secretSearch) within(node hclsyntax.Node) (found bool) {
	if !s.firstVisit(node.Range()) {
		return false
	}
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || node.Name == "sensitive"
		case *hclsyntax.ScopeTraversalExpr:
			found = found || s.UseAt[node] != nil && s.behind(s.UseAt[node])
		}
		return nil
	})
	return found
}

func (s secretSearch) firstVisit(place hcl.Range) bool {
	seen := s.seen[place]
	s.seen[place] = true
	return !seen
}

func (s secretSearch) behind(u *refs.Use) bool {
	if collection := u.Collection(); collection != nil {
		return s.within(collection)
	}
	name, isVariable := strings.CutPrefix(u.Address, "var.")
	switch block := s.Blocks[u.Address]; {
	case isVariable:
		return s.behindVariable(name, false)
	case s.IsPinned(u.Address):
		return true
	case s.LocalAt[u.Address] != nil:
		return s.inside(s.LocalAt[u.Address])
	case block == nil:
		return false
	case s.ResourceAt[u.Address] != nil:
		return s.behindResource(s.ResourceAt[u.Address], u)
	default:
		return s.behindCall(block, u)
	}
}

// behindVariable looks at the declaration, and then at what each caller passes.
func (s secretSearch) behindVariable(name string, asWhole bool) bool {
	if slices.ContainsFunc(s.Variables, func(v *load.Block) bool { return v.Name == name && isDeclaredSensitive(v) }) {
		return true
	}
	return slices.ContainsFunc(s.Callers, func(call refs.Call) bool {
		argument := call.Attributes[name]
		if argument == nil {
			return false
		}
		// The references in a frozen file are not in the index.
		if call.In.Frozen[call.File] != "" && len(argument.Expr.Variables()) > 0 {
			return true
		}
		caller := secretSearch{s.in(call.In), s.seen}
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
func (s secretSearch) namesRead(u *refs.Use) (names []string) {
	f := s.FlowOf(u)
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

func (s secretSearch) behindResource(resource *load.Resource, u *refs.Use) bool {
	target, found := s.targetOf(resource)
	if !found {
		return true
	}
	module := cmp.Or(s.modules[target], s.readTypes[target])
	if module == nil {
		var err error
		if module, err = walk.BuildModule(target, nil); err != nil {
			return true
		}
		s.readTypes[target] = module
	}
	names, readsInput := s.namesRead(u), false
	for _, field := range module.Fields {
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
func (s secretSearch) behindCall(call *load.Block, u *refs.Use) bool {
	module := s.Child(call)
	if module == nil {
		return true
	}
	names := s.namesRead(u)
	isSecret := func(output *load.Block) bool {
		return (names == nil || slices.Contains(names, output.Name)) && isDeclaredSensitive(output)
	}
	return slices.ContainsFunc(module.Outputs, isSecret) || s.within(call.Syntax.Body)
}

// checkMarkedNull refuses an argument of a nested block that can be both null and sensitive:
// a variable's type conversion drops the mark of a null, and Terraform plans an update for that.
func (w *callWriter) checkMarkedNull(attribute *hclsyntax.Attribute) {
	if !tfexpr.IsNull(attribute.Expr) && w.ShowsNull(attribute.Expr) && w.MayBeNull(attribute.Expr) && w.maySensitiveAsWhole(attribute.Expr) {
		w.refuse(Sensitive, attribute.Expr.Range(), "%q may be null and sensitive at once, and a module would drop that mark", attribute.Name)
	}
}
