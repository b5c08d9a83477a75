package walk

import (
	"cmp"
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

// follow goes down from a field by the steps of a reference, in the shape that shapeOf gives each field.
// It stops at the first name that leads nowhere, and returns that too.
func follow(top *model.Field, steps hcl.Traversal, shapeOf func(*model.Field) model.Shape) (path model.Path, missing string) {
	path = model.Path{top}
	wantsKey := shapeOf(top) != model.Object
	for i, step := range steps {
		name, _ := tfexpr.StepName(step)
		switch inner := model.Find(path.Last().Fields, name); {
		case path.Last().Shape == model.Plain:
			return path, missingIn(path.Last().Type, steps[i:])
		case wantsKey:
			wantsKey = false
		case inner == nil:
			return path, cmp.Or(name, "[index]")
		default:
			path, wantsKey = append(path, inner), shapeOf(inner) != model.Object
		}
	}
	return path, ""
}

// missingIn gives the first step that no value of a type has, or "".
func missingIn(ty cty.Type, steps hcl.Traversal) string {
	for _, step := range steps {
		switch name, isName := tfexpr.StepName(step); {
		case ty.IsCollectionType():
			ty = ty.ElementType()
		case ty.IsObjectType() && ty.HasAttribute(name):
			ty = ty.AttributeType(name)
		case ty.IsPrimitiveType() || ty.IsObjectType() && isName:
			return cmp.Or(name, "[index]")
		default:
			return ""
		}
	}
	return ""
}

func asPassed(field *model.Field) model.Shape { return field.Shape }

func asReturned(field *model.Field) model.Shape { return field.Nesting }
