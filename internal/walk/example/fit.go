package example

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/sample"
)

// fitter gives values from outside the configuration the shape in which a caller passes them.
// What is not known, or is made up and of the wrong type, becomes madeUp.
type fitter struct {
	// yields leaves out the values of fields for which the user has a default or an example of their own.
	yields bool
	// isUnfit is set once a value is of the wrong type, or is for something that no caller may set.
	isUnfit bool
}

// fitting gives the part of the values that a caller can and need pass to these fields.
func fitting(fields []*model.Field, values map[string]cty.Value) map[string]cty.Value {
	return (&fitter{yields: true}).members(fields, values)
}

func (f *fitter) members(fields []*model.Field, values map[string]cty.Value) map[string]cty.Value {
	members := map[string]cty.Value{}
	for name, value := range values {
		field := model.Find(fields, name)
		if field == nil || field.Role == model.ReadOnly || field.Role == model.Hidden {
			f.isUnfit = true
			continue
		}
		input := model.Path{field}.AsInput().Last()
		isDecided := input.IsSettled() && !field.IsOpened() || value.IsNull()
		if !input.IsInput() && !field.IsOpened() || f.yields && isDecided {
			continue
		}
		if value = f.value(input, value); value != cty.NilVal {
			members[name] = value
		}
	}
	return members
}

// value gives cty.NilVal for what does not fit.
func (f *fitter) value(field *model.Field, value cty.Value) cty.Value {
	isAny := !value.IsKnown() || value.RawEquals(cty.StringVal(anyWord))
	switch {
	case value.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case isAny:
		return madeUp
	case field.Shape == model.Plain:
		return f.plain(field, value)
	case !value.CanIterateElements():
	case field.Shape == model.Map && tfexpr.IsMapping(value):
		return field.MapObjects(value, func(object cty.Value) cty.Value { return f.object(field, object) })
	case field.Shape == model.Object && tfexpr.IsMapping(value):
		return f.object(field, value)
	case field.Shape == model.List && tfexpr.IsMapping(value):
		return cty.TupleVal([]cty.Value{f.object(field, value)})
	case field.Shape == model.Object && value.LengthInt() > 0 && (value.LengthInt() == 1 || field.IsOpened()):
		return f.object(field, value.AsValueSlice()[0])
	case field.Shape == model.List && (field.MaxItems == 0 || value.LengthInt() <= field.MaxItems):
		return field.MapObjects(value, func(object cty.Value) cty.Value { return f.object(field, object) })
	}
	f.isUnfit = true
	return cty.NilVal
}

func (f *fitter) object(field *model.Field, value cty.Value) cty.Value {
	if !value.IsKnown() || value.IsNull() || !tfexpr.IsMapping(value) {
		return cty.EmptyObjectVal
	}
	return cty.ObjectVal(f.members(field.Fields, value.AsValueMap()))
}

func (f *fitter) plain(field *model.Field, value cty.Value) cty.Value {
	words := 0
	holdsStrings := field.Type.IsCollectionType() && field.Type.ElementType() == cty.String
	value, _ = cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) {
		if holdsStrings && len(path) == 1 && (!part.IsKnown() || part.RawEquals(cty.StringVal(anyWord))) {
			words++
			return cty.StringVal(sample.Nth(maker{}.sample(field).AsValueSlice()[0].AsString(), words-1)), nil
		}
		if part.Type() != cty.String || !part.IsKnown() || part.IsNull() ||
			!strings.Contains(part.AsString(), anyWord) {
			return part, nil
		}
		words++
		return cty.StringVal(strings.ReplaceAll(part.AsString(), anyWord, sample.Word)), nil
	})
	// Converting may spell a number out, or make one of a string.
	if !tfexpr.IsFinite(value) {
		f.isUnfit = true
		return cty.NilVal
	}
	converted, err := convert.Convert(value, field.Type)
	switch {
	case !value.IsWhollyKnown(), err != nil && words > 0:
		return madeUp
	case err != nil || !tfexpr.IsFinite(converted):
		f.isUnfit = true
		return cty.NilVal
	default:
		return converted
	}
}
