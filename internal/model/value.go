package model

import "github.com/zclconf/go-cty/cty"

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

// WithDefaults gives a caller's value as the module sees it, with every optional key filled in.
// cty.NilVal stands for leaving the field out, and what is unknown stays so.
func (f *Field) WithDefaults(value cty.Value) cty.Value {
	if !IsPresent(value) {
		value = f.Default()
	}
	if value.IsNull() || !value.IsKnown() || f.Shape == Plain {
		return value
	}
	return f.MapObjects(value, func(object cty.Value) cty.Value {
		if object.IsNull() || !object.IsKnown() {
			return object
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
