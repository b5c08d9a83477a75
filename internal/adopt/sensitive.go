package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refs"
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
	node, ok := expr.(hclsyntax.Node)
	return !ok || s.ResourceAt[s.WholeAddress(expr)] == nil && s.within(node)
}

func (s secretSearch) within(node hclsyntax.Node) (found bool) {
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

// firstVisit keeps the search out of cycles, and from doing anything twice.
func (s secretSearch) firstVisit(address string) bool {
	seen := s.seen[address]
	s.seen[address] = true
	return !seen
}

func (s secretSearch) behind(u *refs.Use) bool {
	if bound := u.Scope.Find(u.Expr.Traversal.RootName()); bound != nil {
		switch binder := bound.Binder.(type) {
		case *hclsyntax.Block:
			forEach := binder.Body.Attributes["for_each"]
			return forEach != nil && s.firstVisit(forEach.SrcRange.String()) && s.within(forEach.Expr)
		case *hclsyntax.ForExpr:
			return s.firstVisit(binder.SrcRange.String()) && s.within(binder.CollExpr)
		}
		return false
	}
	switch block := s.Blocks[u.Address]; {
	case strings.HasPrefix(u.Address, "var."):
		return slices.ContainsFunc(s.Variables, func(v *tffiles.Block) bool { return "var."+v.Name == u.Address && isDeclaredSensitive(v) })
	case s.IsPinned(u.Address):
		return true
	case s.LocalAt[u.Address] != nil:
		return s.firstVisit(u.Address) && s.within(s.LocalAt[u.Address].(hclsyntax.Expression))
	case block == nil:
		return false
	case s.ResourceAt[u.Address] != nil:
		return s.behindResource(s.ResourceAt[u.Address], u)
	default:
		return s.behindCall(block, u)
	}
}

func isDeclaredSensitive(block *tffiles.Block) bool {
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

func (s secretSearch) behindResource(resource *tffiles.Resource, u *refs.Use) bool {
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
	names, readsInput := s.namesRead(u), false
	for _, field := range module.Fields {
		if names == nil || slices.Contains(names, field.Name) {
			if field.HoldsSensitive() {
				return true
			}
			readsInput = readsInput || field.Role != model.ReadOnly
		}
	}
	return readsInput && s.firstVisit(u.Address) && s.within(resource.Syntax.Body)
}

// behindCall trusts a module to declare the outputs that hold secrets of its own.
func (s secretSearch) behindCall(call *tffiles.Block, u *refs.Use) bool {
	path := s.ModuleDir(call)
	if path == "" {
		return true
	}
	module, diags := tffiles.Read(path)
	names := s.namesRead(u)
	isSecret := func(output *tffiles.Block) bool {
		return (names == nil || slices.Contains(names, output.Name)) && isDeclaredSensitive(output)
	}
	return diags.HasErrors() || slices.ContainsFunc(module.Outputs, isSecret) || s.firstVisit(u.Address) && s.within(call.Syntax.Body)
}

// checkMarkedNull refuses an argument of a nested block that can be both null and sensitive:
// a variable's type conversion drops the mark of a null, and Terraform plans an update for that.
func (w *callWriter) checkMarkedNull(attribute *hclsyntax.Attribute) {
	if !tfexpr.IsNull(attribute.Expr) && w.ShowsNull(attribute.Expr, map[hcl.Range]bool{}) && w.MayBeNull(attribute.Expr) && w.maySensitiveAsWhole(attribute.Expr) {
		w.refuse(Sensitive, attribute.Expr.Range(), "%q may be null and sensitive at once, and a module would drop that mark", attribute.Name)
	}
}
