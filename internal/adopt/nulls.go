package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// neverNull are common functions that give a value or fail.
var neverNull = []string{"merge", "concat", "format", "join", "lower", "upper", "replace", "coalesce", "jsonencode", "yamlencode", "file", "templatefile", "length"}

// mayBeNull is false only where a value is sure not to be null.
func (d *Directory) mayBeNull(expr hcl.Expression) bool {
	for range len(d.locals) + 1 {
		local := d.locals[d.wholeAddress(expr)]
		if local == nil {
			break
		}
		expr = local
	}
	switch expr := unwrap(expr).(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return false
	case *hclsyntax.FunctionCallExpr:
		// merge gives null if all its arguments are.
		if slices.Contains(neverNull, expr.Name) && (expr.Name != "merge" || slices.ContainsFunc(expr.Args, isConstructor)) {
			return false
		}
	case *hclsyntax.ScopeTraversalExpr:
		address := d.wholeAddress(expr)
		if variable := d.blocks[address]; variable != nil && variable.Attributes["nullable"] != nil && !d.isPinned(address) {
			return !d.static.value(variable.Attributes["nullable"].Expr).RawEquals(cty.False)
		}
	}
	v := d.static.value(expr)
	return v.IsNull() || !v.IsKnown() && !v.Range().DefinitelyNotNull()
}

func isConstructor(expr hclsyntax.Expression) bool {
	_, ok := expr.(*hclsyntax.ObjectConsExpr)
	return ok
}

// checkMarkedNull refuses an argument of a nested block that can be both null and sensitive:
// a variable's type conversion drops the mark of a null, and Terraform plans an update for that.
func (w *callWriter) checkMarkedNull(attribute *hclsyntax.Attribute) {
	if !isNull(attribute.Expr) && w.showsNull(attribute.Expr, map[hcl.Range]bool{}) && w.mayBeNull(attribute.Expr) && w.maySensitiveAsWhole(attribute.Expr) {
		w.refuse(Sensitive, attribute.Expr.Range(), "%q may be null and sensitive at once, and a module would drop that mark", attribute.Name)
	}
}

// showsNull reports whether the files themselves provide for a null in a value: by the word, or by an optional attribute.
func (d *Directory) showsNull(expr hcl.Expression, seen map[hcl.Range]bool) (found bool) {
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
			for _, origin := range d.origins(d.uses[node]) {
				found = found || d.showsNull(origin, seen)
			}
		}
		return nil
	})
	return found
}

// origins gives the expressions that define a bound name, a local or a variable.
func (d *Directory) origins(u *use) (origins []hcl.Expression) {
	if u == nil {
		return nil
	}
	if bound := u.scope.find(u.expr.Traversal.RootName()); bound != nil {
		if loop, ok := bound.binder.(*hclsyntax.ForExpr); ok {
			return []hcl.Expression{loop.CollExpr}
		}
		if block, ok := bound.binder.(*hclsyntax.Block); ok && block.Body.Attributes["for_each"] != nil {
			return []hcl.Expression{block.Body.Attributes["for_each"].Expr}
		}
	}
	if local := d.locals[u.address]; local != nil {
		return []hcl.Expression{local}
	}
	if variable := d.blocks[u.address]; variable != nil && strings.HasPrefix(u.address, "var.") {
		for _, name := range []string{"type", "default"} {
			if attribute := variable.Attributes[name]; attribute != nil {
				origins = append(origins, attribute.Expr)
			}
		}
	}
	return origins
}
