package model

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/terraform/tfexpr"
)

// IsPresent reports whether there is a value, and it is not null.
func IsPresent(value cty.Value) bool { return value != cty.NilVal && !value.IsNull() }

// Objects lists the objects in a value of a field that is not Plain, whatever its shape.
func (f *Field) Objects(value cty.Value) []cty.Value {
	if f.Shape == Object {
		return []cty.Value{value}
	}
	return value.AsValueSlice()
}

// MapObjects replaces each object in a value of the field's shape.
func (f *Field) MapObjects(value cty.Value, replace func(cty.Value) cty.Value) cty.Value {
	switch f.Shape {
	case Object:
		return replace(value)
	case Map:
		elements := value.AsValueMap()
		for key, element := range elements {
			elements[key] = replace(element)
		}
		return cty.ObjectVal(elements)
	default:
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = replace(element)
		}
		return cty.TupleVal(elements)
	}
}

// WithDefaults gives a caller's value as the module sees it: converted, and with every optional key filled in.
// cty.NilVal stands for leaving the field out. What is unknown stays so, and what does not fit becomes so.
func (f *Field) WithDefaults(value cty.Value) cty.Value {
	if !IsPresent(value) {
		value = f.Default()
	}
	switch {
	case value.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case f.Shape == Plain:
		if converted, err := convert.Convert(value, f.Type); err == nil {
			return converted
		}
		return cty.DynamicVal
	case !value.IsKnown() || !value.CanIterateElements() || tfexpr.IsMapping(value) == (f.Shape == List):
		return cty.DynamicVal
	}
	return f.MapObjects(value, func(object cty.Value) cty.Value {
		if object.IsNull() {
			return object
		}
		if !object.IsKnown() || !tfexpr.IsMapping(object) {
			return cty.DynamicVal
		}
		given, members := object.AsValueMap(), map[string]cty.Value{}
		for _, inner := range f.Fields {
			if inner.IsInput() {
				members[inner.Name] = inner.WithDefaults(given[inner.Name])
			}
		}
		return cty.ObjectVal(members)
	})
}

// ValueType is the type of the field's value as a caller gives it.
func (f *Field) ValueType() cty.Type {
	if f.Shape == Plain {
		return f.Type.WithoutOptionalAttributesDeep()
	}
	keys := map[string]cty.Type{}
	for _, inner := range f.Fields {
		if inner.IsInput() {
			keys[inner.Name] = inner.ValueType()
		}
	}
	switch f.Shape {
	case List:
		return cty.List(cty.Object(keys))
	case Map:
		return cty.Map(cty.Object(keys))
	default:
		return cty.Object(keys)
	}
}
