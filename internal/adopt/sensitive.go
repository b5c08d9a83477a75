package adopt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfexpr"
	"tfmodgen/internal/tffiles"
	"tfmodgen/internal/walk"
)

// secretSearch looks for something sensitive, or out of sight, that can reach a value. It errs towards finding one.
type secretSearch struct {
	*planner
	seen map[string]bool
}

// maySensitiveAsWhole reports whether a value may itself be marked, whatever its elements are.
func (p *planner) maySensitiveAsWhole(expr hclsyntax.Expression) bool {
	return secretSearch{p, map[string]bool{}}.onWhole(expr)
}

func (s secretSearch) onWhole(expr hcl.Expression) bool {
	switch expr := unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return false
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "nonsensitive" {
			return false
		}
	case *hclsyntax.ConditionalExpr:
		return s.onWhole(expr.Condition) || s.onWhole(expr.TrueResult) || s.onWhole(expr.FalseResult)
	}
	node, ok := expr.(hclsyntax.Node)
	return !ok || s.resources[s.wholeAddress(expr)] == nil && s.within(node)
}

func (s secretSearch) within(node hclsyntax.Node) (found bool) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || node.Name == "sensitive"
		case *hclsyntax.ScopeTraversalExpr:
			found = found || s.uses[node] != nil && s.behind(s.uses[node])
		}
		return nil
	})
	return found
}

// firstVisit keeps the search out of cycles, and from doing anything twice.
func (s secretSearch) firstVisit(address string) bool {
	seen := s.seen[address]
	s.seen[address] = true
	return !seen
}

func (s secretSearch) behind(u *use) bool {
	if bound := u.scope.find(u.expr.Traversal.RootName()); bound != nil {
		switch binder := bound.binder.(type) {
		case *hclsyntax.Block:
			forEach := binder.Body.Attributes["for_each"]
			return forEach != nil && s.firstVisit(forEach.SrcRange.String()) && s.within(forEach.Expr)
		case *hclsyntax.ForExpr:
			return s.firstVisit(binder.SrcRange.String()) && s.within(binder.CollExpr)
		}
		return false
	}
	switch block := s.blocks[u.address]; {
	case strings.HasPrefix(u.address, "var."):
		return slices.ContainsFunc(s.Variables, func(v *tffiles.Block) bool { return "var."+v.Name == u.address && isDeclaredSensitive(v) })
	case s.isPinned(u.address):
		return true
	case s.locals[u.address] != nil:
		return s.firstVisit(u.address) && s.within(s.locals[u.address].(hclsyntax.Expression))
	case block == nil:
		return false
	case s.resources[u.address] != nil:
		return s.behindResource(s.resources[u.address], u)
	default:
		return s.behindCall(block, u)
	}
}

func isDeclaredSensitive(block *tffiles.Block) bool {
	mark := block.Attributes["sensitive"]
	return mark != nil && !evaluate(mark.Expr, nil).RawEquals(cty.False)
}

// namesRead gives the fields or outputs that a reference is used for. It gives nil if that may be any.
func (s secretSearch) namesRead(block *tffiles.Block, u *use) (names []string) {
	f := s.flowOf(u, wrappingOf(block))
	if f.whole != nil || f.spread != nil {
		return nil
	}
	names = []string{}
	for _, read := range f.reads {
		name, _ := tfexpr.StepName(read[0])
		names = append(names, name)
	}
	return names
}

func (s secretSearch) behindResource(resource *tffiles.Resource, u *use) bool {
	target, found := s.targetOf(resource)
	if !found {
		return true
	}
	module := s.modules[target]
	if module == nil {
		var err error
		if module, err = walk.BuildModule(target, nil); err != nil {
			return true
		}
	}
	names, readsInput := s.namesRead(&resource.Block, u), false
	for _, field := range module.Fields {
		if names == nil || slices.Contains(names, field.Name) {
			if field.HoldsSensitive() {
				return true
			}
			readsInput = readsInput || field.Role != model.ReadOnly
		}
	}
	return readsInput && s.firstVisit(u.address) && s.within(resource.Syntax.Body)
}

// behindCall trusts a module to declare the outputs that hold secrets of its own.
func (s secretSearch) behindCall(call *tffiles.Block, u *use) bool {
	path := s.moduleDir(call)
	if path == "" {
		return true
	}
	module, diags := tffiles.Read(path)
	names := s.namesRead(call, u)
	isSecret := func(output *tffiles.Block) bool {
		return (names == nil || slices.Contains(names, output.Name)) && isDeclaredSensitive(output)
	}
	return diags.HasErrors() || slices.ContainsFunc(module.Outputs, isSecret) || s.firstVisit(u.address) && s.within(call.Syntax.Body)
}

// moduleDir gives the folder of a call's module, or "" if it is neither local nor installed.
func (d *Directory) moduleDir(call *tffiles.Block) string {
	if source, _ := call.Literal("source"); strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		return filepath.Join(d.Path, source)
	}
	var installed struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(d.Path, ".terraform", "modules", "modules.json"))
	_ = json.Unmarshal(text, &installed)
	for _, module := range installed.Modules {
		if module.Key == call.Name {
			return filepath.Join(d.Path, module.Dir)
		}
	}
	return ""
}
