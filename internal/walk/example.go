package walk

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
)

// addExample builds the smallest useful call: the required inputs, and whatever the user has set.
func (m *Module) addExample(given []*config.Rule) error {
	for _, rule := range given {
		path, found := m.resolve(rule.Path)
		if !found {
			continue
		}
		if slices.ContainsFunc(path, func(f *Field) bool { return !f.IsInput() }) {
			return mistake(rule.Range, "Not an input", "The module of %s does not take %q, so its example cannot set it.", m.Type, rule.Path)
		}
		value, err := conform(last(path), rule.Value, rule.Path, asExample)
		if err != nil {
			return mistake(rule.ValueRange, "Invalid value", "In %s, %s", m.Type, err)
		}
		last(path).example = value
	}
	m.Example = map[string]cty.Value{}
	for _, variable := range m.Variables {
		if value := exampleValue(variable.Field, variable.Field.example); value != cty.NilVal {
			if part, isNeeded := variable.partOf(variable.Field, value); isNeeded {
				m.Example[variable.Name] = part
			}
		}
	}
	return nil
}

// exampleValue completes the given value, which may be cty.NilVal. It returns cty.NilVal to leave the field out.
func exampleValue(field *Field, given cty.Value) cty.Value {
	isGiven := given != cty.NilVal && !given.IsNull()
	if !field.IsInput() || !isGiven && field.Role != Required && (given != cty.NilVal || !holdsExample(field)) {
		return cty.NilVal
	}
	switch {
	case field.Shape == Plain && isGiven:
		return given
	case field.Shape == Plain:
		return sampleValue(field.Name, field.Type)
	case field.Shape == Object:
		return exampleObject(field, given)
	case isGiven:
		return mapObjects(field, given, func(element cty.Value) cty.Value { return exampleObject(field, element) })
	case field.Shape == Map:
		return cty.ObjectVal(map[string]cty.Value{"example": exampleObject(field, cty.NilVal)})
	default:
		return cty.TupleVal(slices.Repeat([]cty.Value{exampleObject(field, cty.NilVal)}, min(max(field.MinItems, 1), mostExampleItems)))
	}
}

// mostExampleItems keeps a schema's absurd minimum from filling the memory.
const mostExampleItems = 20

func exampleObject(field *Field, given cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for _, inner := range field.Fields {
		innerGiven := inner.example
		if given != cty.NilVal && !given.IsNull() && given.Type().HasAttribute(inner.Name) {
			innerGiven = given.GetAttr(inner.Name)
		}
		if value := exampleValue(inner, innerGiven); value != cty.NilVal {
			members[inner.Name] = value
		}
	}
	if name := Find(field.Fields, "name"); len(members) == 0 && given == cty.NilVal && name != nil && name.IsInput() && name.Shape == Plain && !name.HasDefault() && name.example == cty.NilVal {
		members[name.Name] = sampleValue(name.Name, name.Type)
	}
	return cty.ObjectVal(members)
}

func holdsExample(field *Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *Field) bool {
		return inner.example != cty.NilVal && !inner.example.IsNull() || holdsExample(inner)
	})
}

// partOf keeps what this variable carries of a field's value: the write-only leaves go to a companion, and the rest does not.
func (v *Variable) partOf(field *Field, value cty.Value) (part cty.Value, isNeeded bool) {
	if !field.HoldsSetApart {
		return value, true
	}
	part = mapObjects(field, value, func(object cty.Value) cty.Value {
		members := map[string]cty.Value{}
		for name, member := range object.AsValueMap() {
			if inner := Find(field.Fields, name); v.Carries(inner) {
				if part, needed := v.partOf(inner, member); needed {
					members[name], isNeeded = part, true
				}
			}
		}
		return cty.ObjectVal(members)
	})
	return part, isNeeded || !v.IsCompanion
}

// mapObjects replaces each object in a value of the field's shape.
func mapObjects(field *Field, value cty.Value, replace func(cty.Value) cty.Value) cty.Value {
	switch field.Shape {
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
