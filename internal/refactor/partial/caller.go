package partial

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/refs"
)

// KnowledgeOf gives a Scope's Caller: what a directory's locals and the types of its variables say of a value.
func KnowledgeOf(dir *refs.Module) func(hcl.Expression) (sample cty.Value, notNull bool) {
	return func(expr hcl.Expression) (sample cty.Value, notNull bool) {
		switch expr := expr.(type) {
		case *hclsyntax.FunctionCallExpr:
		case *hclsyntax.ScopeTraversalExpr:
			address, steps := refs.AddressOf(expr.Traversal)
			if v := dir.Blocks[address]; v != nil && strings.HasPrefix(address, "var.") && v.Attributes["type"] != nil && !dir.IsPinned(address) {
				if constraint, diags := ParseConstraint(v.Attributes["type"].Expr); !diags.HasErrors() {
					sample, _ = expr.Traversal[steps:].TraverseRel(constraint.Sample())
					return sample, !dir.MayBeNull(expr)
				}
			}
		default:
			return cty.DynamicVal, false
		}
		return dir.Value(expr), !dir.MayBeNull(expr)
	}
}
