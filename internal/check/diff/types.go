package diff

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
)

var anyType = cty.DynamicPseudoType

var shapeNames = map[model.Shape]string{
	model.Object: "one object", model.List: "a list of objects", model.Set: "a set of objects",
	model.Map: "a map of objects",
}

func describe(field *model.Field, shape model.Shape) string {
	if shape == model.Plain {
		return typeexpr.TypeString(field.Type)
	}
	return shapeNames[shape]
}

func changed(before, after string) string { return "was " + before + ", now " + after }

// converts reports whether every value that a variable of the old type took is taken by one of the new type.
func converts(old, now cty.Type) bool {
	switch {
	case now.Equals(anyType), now.Equals(cty.String) && old.IsPrimitiveType():
		return true
	case old.IsCollectionType() && now.IsCollectionType():
		return old.IsMapType() == now.IsMapType() && converts(old.ElementType(), now.ElementType())
	}
	return keepsAttributes(old, now, converts)
}

// extends reports whether every expression that read the old type gives the same on the new one.
func extends(old, now cty.Type) bool {
	if old.IsCollectionType() && now.IsCollectionType() {
		return old.IsMapType() == now.IsMapType() && old.IsSetType() == now.IsSetType() &&
			extends(old.ElementType(), now.ElementType())
	}
	return now.Equals(anyType) || keepsAttributes(old, now, extends)
}

func keepsAttributes(old, now cty.Type, fits func(old, now cty.Type) bool) bool {
	if !old.IsObjectType() || !now.IsObjectType() {
		return old.Equals(now)
	}
	for name, member := range old.AttributeTypes() {
		if !now.HasAttribute(name) || !fits(member, now.AttributeType(name)) {
			return false
		}
	}
	return true
}
