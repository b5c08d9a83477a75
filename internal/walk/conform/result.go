package conform

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/model"
)

// Result checks that what is known of an expression's result fits a field.
func Result(field *model.Field, value cty.Value, path string) error {
	ty := value.Type()
	switch {
	case value.IsNull() || ty == cty.DynamicPseudoType:
		return nil
	case field.Shape == model.Plain:
		if _, err := convert.Convert(value, field.Type); err != nil {
			return invalidValue("%q is %s, and the expression gives %s.", path, DescribeType(field), ty.FriendlyName())
		}
		return nil
	case field.Shape == model.Object:
		return checkObject(field, value, path)
	case ty.IsPrimitiveType() || (field.Shape == model.Map) != (ty.IsMapType() || ty.IsObjectType()):
		return invalidValue("%q is %s, and the expression gives %s.", path, DescribeType(field), ty.FriendlyName())
	case !value.IsKnown():
		return nil
	}
	for _, element := range value.AsValueSlice() {
		if err := checkObject(field, element, path); err != nil {
			return err
		}
	}
	return nil
}

func checkObject(field *model.Field, object cty.Value, path string) error {
	ty := object.Type()
	if ty == cty.DynamicPseudoType || ty.IsMapType() || object.IsNull() {
		return nil
	}
	if !ty.IsObjectType() {
		return invalidValue("%q takes an object, and the expression gives %s.", path, ty.FriendlyName())
	}
	for _, key := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
		inner := model.Find(field.Fields, key)
		if inner == nil || !inner.IsInput() {
			return invalidValue("%q has no input %q.%s", path, key, suggest.Sentence(key, model.InputNames(field.Fields)))
		}
		if err := Result(inner, object.GetAttr(key), path+"."+key); err != nil {
			return err
		}
	}
	for _, inner := range field.Fields {
		if inner.Role == model.Required && !ty.HasAttribute(inner.Name) {
			return invalidValue("%q is required.", path+"."+inner.Name)
		}
	}
	return nil
}

// DescribeType completes "the field is …".
func DescribeType(field *model.Field) string {
	switch field.Shape {
	case model.Plain:
		return "of type " + field.Type.FriendlyNameForConstraint()
	case model.List:
		return "a list of objects"
	case model.Map:
		return "a map of objects"
	default:
		return "an object"
	}
}
