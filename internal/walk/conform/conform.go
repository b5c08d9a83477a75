// Package conform checks the values and expressions in a user's settings against the fields that they are for.
package conform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// Use is what a value from tfmodgen.hcl is for, which decides how complete it must be.
type Use uint8

// The uses.
const (
	AsExample Use = iota // what is missing is made up
	AsDefault            // must be a value that a caller could pass
	AsFixed              // goes straight into the wrapped block, so the rules inside it are filled in
)

// valueError is a sentence about a value that does not fit its field.
type valueError string

func (e valueError) Error() string { return string(e) }

func invalidValue(format string, args ...any) error { return valueError(fmt.Sprintf(format, args...)) }

// Value checks a user's value against a field, and returns it in the shape that a caller
// passes. A block that occurs once may be written as an object or as a list of one.
func Value(field *model.Field, value cty.Value, path string, use Use) (cty.Value, error) {
	ty := value.Type()
	isSequence := ty.IsTupleType() || ty.IsListType() || ty.IsSetType()
	switch {
	case value.IsNull():
		return cty.NullVal(cty.DynamicPseudoType), nil
	case field.Shape == model.Plain:
		// Converting may spell a number out, or make one of a string.
		converted, err := value, error(nil)
		if tfexpr.IsFinite(value) {
			converted, err = convert.Convert(value, field.Type)
		}
		if err != nil {
			return cty.NilVal, invalidValue("%q must be of type %s: %s.", path, field.Type.FriendlyNameForConstraint(), err)
		}
		if !tfexpr.IsFinite(converted) {
			return cty.NilVal, invalidValue("%q holds a number that is infinite, or too large or small to write out.", path)
		}
		return converted, nil
	case field.Shape == model.Object && isSequence && value.LengthInt() == 1:
		return conformObject(field, value.AsValueSlice()[0], path, use)
	case field.Shape == model.Object:
		return conformObject(field, value, path, use)
	case field.Shape == model.Map:
		return conformMap(field, value, path, use)
	case isSequence:
		return conformList(field, value.AsValueSlice(), path, use)
	case field.IsSingle():
		return conformList(field, []cty.Value{value}, path, use)
	default:
		return cty.NilVal, invalidValue("%q must be a list of objects.", path)
	}
}

func conformList(field *model.Field, elements []cty.Value, path string, use Use) (_ cty.Value, err error) {
	if len(elements) < field.MinItems {
		return cty.NilVal, invalidValue("%q must have at least %d.", path, field.MinItems)
	}
	if field.MaxItems > 0 && len(elements) > field.MaxItems {
		return cty.NilVal, invalidValue("%q can have at most %d.", path, field.MaxItems)
	}
	for i := range elements {
		elements[i], err = conformObject(field, elements[i], path, use)
		if err != nil {
			return cty.NilVal, err
		}
	}
	return cty.TupleVal(elements), nil
}

func conformMap(field *model.Field, value cty.Value, path string, use Use) (_ cty.Value, err error) {
	if !tfexpr.IsMapping(value) {
		return cty.NilVal, invalidValue("%q must be a map of objects.", path)
	}
	elements := value.AsValueMap()
	for _, key := range slices.Sorted(maps.Keys(elements)) {
		elements[key], err = conformObject(field, elements[key], path, use)
		if err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(elements), nil
}

func conformObject(field *model.Field, value cty.Value, path string, use Use) (_ cty.Value, err error) {
	if !tfexpr.IsMapping(value) {
		return cty.NilVal, invalidValue("%q must be an object.", path)
	}
	given := value.AsValueMap()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if inner := model.Find(field.Fields, key); inner == nil || !inner.IsInput() && inner.Role != model.Fixed {
			return cty.NilVal, invalidValue("%q has no input %q.%s", path, key,
				suggest.Sentence(key, model.InputNames(field.Fields)))
		}
	}
	result := map[string]cty.Value{}
	for _, inner := range field.Fields {
		innerPath := path + "." + inner.Name
		member, isGiven := given[inner.Name]
		switch {
		case isGiven && inner.Role != model.Fixed && (!member.IsNull() || use == AsExample):
			result[inner.Name], err = Value(inner, member, innerPath, use)
		case inner.Role == model.Required && use != AsExample:
			err = invalidValue("%q is required.", innerPath)
		case use != AsFixed:
		case inner.Role == model.Fixed:
			result[inner.Name] = inner.Value
		case inner.HasDefault():
			result[inner.Name], err = Value(inner, inner.Value, innerPath, use)
		case field.Syntax == model.ObjectAttribute:
			result[inner.Name] = cty.NullVal(cty.DynamicPseudoType)
		}
		if err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(result), nil
}
