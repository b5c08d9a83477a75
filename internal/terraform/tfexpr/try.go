package tfexpr

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// catching evaluates try or can, given their arguments as written and as metered. Unlike hcl's own, it gives no answer
// for an argument that reads something unknown: keys({ a = var.x.y }) has a known value, and yet fails if var.x has no
// y.
func catching(
	name string, written, metered []hclsyntax.Expression,
) func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	return func(scope *hcl.EvalContext) (value cty.Value, diags hcl.Diagnostics) {
		value = cty.DynamicVal
		for i, arg := range metered {
			if readsUnknown(written[i], scope) {
				return cty.DynamicVal, nil
			}
			if value, diags = arg.Value(scope); name == "can" {
				return cty.BoolVal(!diags.HasErrors()), nil
			}
			if !diags.HasErrors() {
				break
			}
		}
		return value, diags
	}
}

func readsUnknown(expr hclsyntax.Expression, scope *hcl.EvalContext) bool {
	found := slices.ContainsFunc(FunctionCalls(expr), func(call *hclsyntax.FunctionCallExpr) bool {
		return !FunctionIs(call.Name, Computed)
	})
	return found || slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		value, diags := reference.TraverseAbs(scope)
		return !diags.HasErrors() && !value.IsWhollyKnown()
	})
}
