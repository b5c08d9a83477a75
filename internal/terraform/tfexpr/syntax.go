package tfexpr

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// KeyName gives the key of an object's item, if it is constant.
func KeyName(item hclsyntax.ObjectConsItem) (string, bool) {
	key, diags := Evaluate(item.KeyExpr, nil)
	if diags.HasErrors() || !key.IsKnown() || key.Type() != cty.String || key.IsNull() {
		return "", false
	}
	return key.AsString(), true
}

// IsNull reports whether the expression is the word null.
func IsNull(expr hcl.Expression) bool {
	literal, ok := Unwrap(expr).(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.IsNull()
}

// IsEmpty reports whether the expression is null, [] or {}.
func IsEmpty(expr hcl.Expression) bool {
	switch expr := Unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		return len(expr.Exprs) == 0
	case *hclsyntax.ObjectConsExpr:
		return len(expr.Items) == 0
	}
	return IsNull(expr)
}

// Unwrap takes off parentheses, and quotes around a lone interpolation.
func Unwrap(expr hcl.Expression) hcl.Expression {
	for {
		switch outer := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = outer.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = outer.Wrapped
		default:
			return expr
		}
	}
}

// String gives "" for anything but a constant string.
func String(expr hcl.Expression) string {
	if v, _ := Evaluate(expr, nil); v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
		return v.AsString()
	}
	return ""
}

// IsFinite reports whether the numbers in a value keep to
// the range of a 64-bit float: HCL has no infinity, and 1e999999999 is written digit by digit.
func IsFinite(value cty.Value) bool {
	for _, part := range cty.DeepValues(value) {
		if part.Type() != cty.Number || part.IsNull() || !part.IsKnown() {
			continue
		}
		if nearest, _ := part.AsBigFloat().Float64(); math.IsInf(nearest, 0) ||
			nearest == 0 && part.AsBigFloat().Sign() != 0 {
			return false
		}
	}
	return true
}
