package emit

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
)

var collectionTypes = map[model.Shape]string{model.List: "list", model.Map: "map"}

// constraint adds a type. A remark goes on the type's first line: it is returned if that line has not ended yet.
func (t tokens) constraint(ty *model.Type, remark string) (_ tokens, pendingRemark string) {
	if ty.Field.Shape == model.Plain {
		return t.text(plainType(ty.Field)), remark
	}
	closing := "})"
	if collection := collectionTypes[ty.Field.Shape]; collection != "" {
		t, closing = t.call(collection), "}))"
	}
	if t = t.call("object").marks("{"); len(ty.Keys) == 0 {
		return t.marks(closing), remark
	}
	t = t.endLine(remark)
	for _, key := range ty.Keys {
		if t = t.key(key.Field.Name); key.Optional {
			t = t.call("optional")
		}
		t, remark = t.constraint(&key, key.Field.Remark())
		if key.Optional && !key.Default.IsNull() {
			t = t.marks(",").text(inlineValue(key.Default))
		}
		if key.Optional {
			t = t.marks(")")
		}
		t = t.endLine(remark)
	}
	return t.marks(closing), ""
}

func (t tokens) variableType(variable *model.Variable, remark string) (_ tokens, pendingRemark string) {
	if variable.Untyped {
		return t.text("any"), remark
	}
	return t.constraint(variable.Type, remark)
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
		model.MoveForFromFront(names, func(name string) string { return name })
		for _, name := range names {
			items = append(items, name+" = optional("+typeConstraint(ty.AttributeType(name))+")")
		}
		return "object(" + inlineObject(items) + ")"
	default:
		return ty.FriendlyName()
	}
}
