package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/tffiles"
	"tfmodgen/internal/walk"
)

// maySensitive reports whether something that the directory shows to be sensitive, or does not
// show at all, can reach a value. seen holds the addresses that have been looked at.
func (p *planner) maySensitive(node hclsyntax.Node, seen map[string]bool) (found bool) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			found = found || node.Name == "sensitive"
		case *hclsyntax.ScopeTraversalExpr:
			found = found || p.uses[node] != nil && p.mayReadSensitive(p.uses[node], seen)
		}
		return nil
	})
	return found
}

func (p *planner) mayReadSensitive(u *use, seen map[string]bool) bool {
	if bound := u.scope.find(u.expr.Traversal.RootName()); bound != nil {
		switch binder := bound.binder.(type) {
		case *hclsyntax.Block:
			forEach := binder.Body.Attributes["for_each"]
			return forEach != nil && !forEach.SrcRange.ContainsPos(u.expr.SrcRange.Start) && p.maySensitive(forEach.Expr, seen)
		case *hclsyntax.ForExpr:
			return p.maySensitive(binder.CollExpr, seen)
		}
		return false
	}
	if resource := p.resources[u.address]; resource != nil {
		return p.mayReadSensitiveField(resource, u, seen)
	}
	if seen[u.address] {
		return false
	}
	seen[u.address] = true
	switch {
	case strings.HasPrefix(u.address, "module."):
		return true
	case strings.HasPrefix(u.address, "local."):
		local, ok := p.locals[u.address].(hclsyntax.Expression)
		return !ok || p.maySensitive(local, seen)
	}
	return slices.ContainsFunc(p.Variables, func(variable *tffiles.Block) bool {
		mark := variable.Attributes["sensitive"]
		return "var."+variable.Name == u.address && mark != nil && !p.static.value(mark.Expr).RawEquals(cty.False)
	})
}

func (p *planner) mayReadSensitiveField(resource *tffiles.Resource, u *use, seen map[string]bool) bool {
	target, found := p.targetOf(resource)
	if !found || p.isPinned(u.address) {
		return true
	}
	module := p.modules[target]
	if module == nil {
		var err error
		if module, err = walk.BuildModule(target, nil); err != nil {
			return true
		}
	}
	// The first step that names a field is taken for the one that is read. With none, any may be.
	var read *walk.Field
	if steps := u.expr.Traversal[u.steps:]; len(steps) > 0 && resource.Attributes["for_each"] == nil {
		name, _ := stepName(steps[0])
		read = walk.Find(module.Fields, name)
	}
	if read != nil && read.HoldsSensitive() || read == nil && slices.ContainsFunc(module.Fields, (*walk.Field).HoldsSensitive) {
		return true
	}
	if read != nil && read.Role == walk.ReadOnly || seen[u.address] {
		return false
	}
	seen[u.address] = true
	return p.maySensitive(resource.Syntax.Body, seen)
}
