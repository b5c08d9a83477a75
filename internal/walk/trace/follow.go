package trace

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// Input goes down from a field by the steps of a reference, in the shapes that a caller passes. It stops at the first
// name that leads nowhere, and returns that too.
func Input(top *model.Field, steps hcl.Traversal) (path model.Path, missing string) {
	return follow(top, steps, func(field *model.Field) model.Shape { return field.Shape })
}

// Attribute is Input for the shapes in which a resource gives its values back.
func Attribute(top *model.Field, steps hcl.Traversal) (path model.Path, missing string) {
	return follow(top, steps, func(field *model.Field) model.Shape { return field.Nesting })
}

func follow(
	top *model.Field, steps hcl.Traversal, shapeOf func(*model.Field) model.Shape,
) (path model.Path, missing string) {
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
