package refs

import (
	"slices"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// BehindLocals follows an expression that is only a local's name to the value of that local, and so on.
func (m *Module) BehindLocals(expr hcl.Expression) hcl.Expression {
	// The count ends a cycle.
	for range len(m.LocalAt) {
		reference, isReference := tfexpr.Unwrap(expr).(*hclsyntax.ScopeTraversalExpr)
		if !isReference {
			break
		}
		address, steps := AddressOf(reference.Traversal)
		if steps < len(reference.Traversal) || m.LocalAt[address] == nil {
			break
		}
		expr = m.LocalAt[address]
	}
	return expr
}

// MayBeNull is false only where a value is sure not to be null.
func (m *Module) MayBeNull(expr hcl.Expression) bool {
	expr = m.BehindLocals(expr)
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr,
		*hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return false
	case *hclsyntax.FunctionCallExpr:
		// merge gives null if all its arguments are.
		if tfexpr.FunctionIs(expr.Name, tfexpr.NeverNull) ||
			expr.Name == "merge" && slices.ContainsFunc(expr.Args, isConstructor) {
			return false
		}
	case *hclsyntax.ScopeTraversalExpr:
		address := m.WholeAddress(expr)
		variable := m.Blocks[address]
		if variable != nil && variable.Attributes["nullable"] != nil && !m.IsPinned(address) {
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

// ShowsNull reports whether the files provide for a null in a value, here or in a caller: by the word, or by an
// optional attribute.
func (m *Module) ShowsNull(expr hcl.Expression) bool { return m.showsNull(expr, map[hcl.Range]bool{}) }

func (m *Module) showsNull(expr hcl.Expression, seen map[hcl.Range]bool) (found bool) {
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
			found = found || m.UseAt[node] != nil && m.originShowsNull(m.UseAt[node], seen)
		}
		return nil
	})
	return found
}

func (m *Module) originShowsNull(u *Use, seen map[hcl.Range]bool) bool {
	if collection := u.Collection(); collection != nil {
		return m.showsNull(collection, seen)
	}
	if local := m.LocalAt[u.Address]; local != nil {
		return m.showsNull(local, seen)
	}
	variable := m.Blocks[u.Address]
	if variable == nil || !strings.HasPrefix(u.Address, "var.") {
		return false
	}
	for _, name := range []string{"type", "default"} {
		if attribute := variable.Attributes[name]; attribute != nil && m.showsNull(attribute.Expr, seen) {
			return true
		}
	}
	return slices.ContainsFunc(m.Callers, func(call Call) bool {
		argument := call.Attributes[variable.Name]
		return argument != nil && call.In.showsNull(argument.Expr, seen)
	})
}
