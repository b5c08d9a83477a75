package emit

import (
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/model"

	"github.com/zclconf/go-cty/cty"
)

// variableType ends a line with the type constraint of a variable, between before and after.
func (w *hclWriter) variableType(variable *model.Variable, before, after, remark string) {
	if variable.Untyped {
		w.line(before, "any", after)
		w.remark(remark)
		return
	}
	w.fieldType(variable, variable.Field, before, after, remark)
}

func (w *hclWriter) fieldType(variable *model.Variable, field *model.Field, before, after, remark string) {
	switch field.Shape {
	case model.List:
		before, after = before+"list(", ")"+after
	case model.Map:
		before, after = before+"map(", ")"+after
	}
	keys := variable.KeysInside(field)
	switch {
	case field.Shape == model.Plain:
		w.line(before, plainType(field), after)
	case len(keys) == 0:
		w.line(before, "object({})", after)
	default:
		w.open(before, "object({")
	}
	w.remark(remark)
	if len(keys) == 0 {
		return
	}
	for _, key := range inReadingOrder(keys) {
		open, shut := optionalMarker(variable, key)
		w.key(key.Name).fieldType(variable, key, open, shut, key.Remark())
	}
	w.close("})", after)
}

// optionalMarker returns what goes around the type of an object's key.
func optionalMarker(variable *model.Variable, key *model.Field) (before, after string) {
	switch {
	case variable.IsCompanion && !key.NestedWriteOnly:
		return "optional(", ")"
	case key.Role == model.Required:
		return "", ""
	case key.Default().IsNull():
		return "optional(", ")"
	case key.HasDefault():
		return "optional(", ", " + inlineValue(key.Value) + ")"
	default:
		return "optional(", ", [])"
	}
}

// inReadingOrder puts required plain values first, then the other plain ones, then objects. It reorders keys in place.
func inReadingOrder(keys []*model.Field) []*model.Field {
	rank := func(field *model.Field) (rank int) {
		if field.Shape != model.Plain {
			rank += 2
		}
		if field.Role != model.Required {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(keys, func(a, b *model.Field) int { return rank(a) - rank(b) })
	moveForFromFront(keys, func(field *model.Field) string { return field.Name })
	return keys
}

// moveForFromFront keeps an object type from starting with `for`, which HCL would read as a for expression.
func moveForFromFront[Key any](keys []Key, name func(Key) string) {
	if len(keys) > 1 && name(keys[0]) == "for" {
		keys[0], keys[1] = keys[1], keys[0]
	}
}

func plainType(field *model.Field) string {
	if field.AnyType {
		return "any"
	}
	return typeConstraint(field.Type)
}

func typeConstraint(ty cty.Type) string {
	var items []string
	switch {
	case ty.IsListType():
		return "list(" + typeConstraint(ty.ElementType()) + ")"
	case ty.IsSetType():
		return "set(" + typeConstraint(ty.ElementType()) + ")"
	case ty.IsMapType():
		return "map(" + typeConstraint(ty.ElementType()) + ")"
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			items = append(items, typeConstraint(element))
		}
		return "tuple([" + strings.Join(items, ", ") + "])"
	case ty.IsObjectType():
		names := slices.Sorted(maps.Keys(ty.AttributeTypes()))
		moveForFromFront(names, func(name string) string { return name })
		for _, name := range names {
			items = append(items, name+" = optional("+typeConstraint(ty.AttributeType(name))+")")
		}
		return "object(" + inlineObject(items) + ")"
	default:
		return ty.FriendlyName()
	}
}
