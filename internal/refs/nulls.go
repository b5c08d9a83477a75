package refs

import (
	"slices"
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// neverNull are common functions that give a value or fail.
var neverNull = []string{"merge", "concat", "format", "join", "lower", "upper", "replace", "coalesce", "jsonencode", "yamlencode", "file", "templatefile", "length"}

// MayBeNull is false only where a value is sure not to be null.
func (m *Module) MayBeNull(expr hcl.Expression) bool {
	for range len(m.LocalAt) + 1 {
		local := m.LocalAt[m.WholeAddress(expr)]
		if local == nil {
			break
		}
		expr = local
	}
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return false
	case *hclsyntax.FunctionCallExpr:
		// merge gives null if all its arguments are.
		if slices.Contains(neverNull, expr.Name) && (expr.Name != "merge" || slices.ContainsFunc(expr.Args, isConstructor)) {
			return false
		}
	case *hclsyntax.ScopeTraversalExpr:
		address := m.WholeAddress(expr)
		if variable := m.Blocks[address]; variable != nil && variable.Attributes["nullable"] != nil && !m.IsPinned(address) {
			return !m.Value(variable.Attributes["nullable"].Expr).RawEquals(cty.False)
		}
	}
	v := m.Value(expr)
	return v.IsNull() || !v.IsKnown() && !v.Range().DefinitelyNotNull()
}

func isConstructor(expr hclsyntax.Expression) bool {
	_, ok := expr.(*hclsyntax.ObjectConsExpr)
	return ok
}

// ShowsNull reports whether the files themselves provide for a null in a value: by the word, or by an optional attribute.
func (m *Module) ShowsNull(expr hcl.Expression, seen map[hcl.Range]bool) (found bool) {
	node, isNative := expr.(hclsyntax.Node)
	if !isNative || seen[expr.Range()] {
		return false
	}
	seen[expr.Range()] = true
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			found = found || node.Val.IsNull()
		case *hclsyntax.FunctionCallExpr:
			found = found || node.Name == "one" || node.Name == "optional" && len(node.Args) == 1
		case *hclsyntax.ScopeTraversalExpr:
			for _, origin := range m.origins(m.UseAt[node]) {
				found = found || m.ShowsNull(origin, seen)
			}
		}
		return nil
	})
	return found
}

// origins gives the expressions that define a bound name, a local or a variable.
func (m *Module) origins(u *Use) (origins []hcl.Expression) {
	if u == nil {
		return nil
	}
	if bound := u.Scope.Find(u.Expr.Traversal.RootName()); bound != nil {
		if loop, ok := bound.Binder.(*hclsyntax.ForExpr); ok {
			return []hcl.Expression{loop.CollExpr}
		}
		if block, ok := bound.Binder.(*hclsyntax.Block); ok && block.Body.Attributes["for_each"] != nil {
			return []hcl.Expression{block.Body.Attributes["for_each"].Expr}
		}
	}
	if local := m.LocalAt[u.Address]; local != nil {
		return []hcl.Expression{local}
	}
	if variable := m.Blocks[u.Address]; variable != nil && strings.HasPrefix(u.Address, "var.") {
		for _, name := range []string{"type", "default"} {
			if attribute := variable.Attributes[name]; attribute != nil {
				origins = append(origins, attribute.Expr)
			}
		}
	}
	return origins
}
