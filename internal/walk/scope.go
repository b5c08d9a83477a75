package walk

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// newScope evaluates a module's code for some values of its variables. The others are unknown.
func newScope(locals map[string]hcl.Expression, variables map[string]cty.Value) *tfexpr.Scope {
	valueOf := func(name string) cty.Value { return variables[name] }
	return tfexpr.NewScope(tfexpr.NewEvaluator(context.Background()), locals, valueOf)
}

// leftOut is what the module's code sees of a field for which a caller gives nothing.
func leftOut(field *model.Field) cty.Value {
	if field.Role == model.Optional || field.Value != cty.NilVal {
		if value := field.WithDefaults(field.Value); !value.IsNull() {
			return value
		}
	}
	if value := field.Default(); !value.IsNull() {
		return value
	}
	return cty.NullVal(field.ValueType())
}

// callsSensitive reports whether an expression, or a local that it reads, marks a value.
func callsSensitive(locals map[string]hcl.Expression, expr hcl.Expression) bool {
	all := []hcl.Expression{expr}
	for _, reference := range tfexpr.ReferencesThrough(locals, expr) {
		if local := locals[tfexpr.Referenced(reference, "local")]; local != nil {
			all = append(all, local)
		}
	}
	return slices.ContainsFunc(all, func(expr hcl.Expression) bool {
		return tfexpr.CallsFunction(expr.(hclsyntax.Expression), tfexpr.Marks)
	})
}

func referencedVariable(reference hcl.Traversal) string { return tfexpr.Referenced(reference, "var") }
