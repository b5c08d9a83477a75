package walk

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/hints"
	"tfmodgen/internal/sample"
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
	arguments := m.Arguments(m.hints())
	for _, variable := range m.Variables {
		if value, isSet := arguments[variable.Field.Name]; isSet {
			if part, isNeeded := variable.partOf(variable.Field, value); isNeeded {
				m.Example[variable.Name] = part
			}
		}
	}
	return nil
}

// Arguments gives the example that the module would have with these hints, by schema name and with write-only values in place.
func (m *Module) Arguments(learned *hints.Type) map[string]cty.Value {
	maker := m.newExampleMaker(learned)
	arguments := map[string]cty.Value{}
	for _, field := range m.Fields {
		if value := maker.value(field, field.example); value != cty.NilVal {
			arguments[field.Name] = value
		}
	}
	return arguments
}

// exampleMaker completes the user's values: with those that were learned, and then with samples.
type exampleMaker struct {
	learned map[*Field]cty.Value
	// wanted holds the fields that have a learned value, or one inside.
	wanted  map[*Field]bool
	allowed map[*Field][]string
}

// exampleValue completes a value without hints.
func exampleValue(field *Field, given cty.Value) cty.Value { return exampleMaker{}.value(field, given) }

// value completes the given value, which may be cty.NilVal. It returns cty.NilVal to leave the field out.
func (e exampleMaker) value(field *Field, given cty.Value) cty.Value {
	isGiven := isPresent(given)
	if !field.IsInput() || !isGiven && field.Role != Required && (given != cty.NilVal || !e.wanted[field] && !holdsExample(field)) {
		return cty.NilVal
	}
	if !isGiven && e.wanted[field] && field.HasDefault() {
		given, isGiven = field.Value, true
	}
	learned := e.learned[field]
	switch {
	case field.Shape == Plain && isGiven:
		return given
	case field.Shape == Plain && isPresent(learned):
		return learned
	case field.Shape == Plain:
		return field.Sample()
	case field.Shape == Object:
		return e.object(field, given)
	case isGiven:
		return mapObjects(field, given, func(element cty.Value) cty.Value { return e.object(field, element) })
	case field.Shape == Map:
		return cty.ObjectVal(map[string]cty.Value{sample.Word: e.object(field, cty.NilVal)})
	}
	count := max(field.MinItems, 1)
	if isPresent(learned) && learned.Type().IsTupleType() && !field.IsSingle() {
		count = max(count, learned.LengthInt())
	}
	elements := []cty.Value{e.object(field, cty.NilVal)}
	for i := 1; i < min(count, mostExampleItems); i++ {
		element, _ := e.varied(field, elements[0], i)
		elements = append(elements, element)
	}
	return cty.TupleVal(elements)
}

// mostExampleItems keeps a schema's absurd minimum from filling the memory.
const mostExampleItems = 20

func isPresent(value cty.Value) bool { return value != cty.NilVal && !value.IsNull() }

func (e exampleMaker) object(field *Field, given cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for _, inner := range field.Fields {
		innerGiven := inner.example
		if isPresent(given) && given.Type().HasAttribute(inner.Name) {
			innerGiven = given.GetAttr(inner.Name)
		}
		if value := e.value(inner, innerGiven); value != cty.NilVal {
			members[inner.Name] = value
		}
	}
	name := Find(field.Fields, "name")
	if len(members) == 0 && given == cty.NilVal && name != nil && name.IsInput() && name.Shape == Plain && !name.IsSettled() && e.learned[name] == cty.NilVal {
		members[name.Name] = name.Sample()
	}
	return cty.ObjectVal(members)
}

// varied makes the nth copy of an object differ from the first in one place, since a set would merge them.
func (e exampleMaker) varied(field *Field, object cty.Value, n int) (_ cty.Value, isChanged bool) {
	members := object.AsValueMap()
	// A field that is not Plain has no type.
	for _, kind := range []cty.Type{cty.String, cty.NilType, cty.Number} {
		for _, inner := range field.Fields {
			member, isSet := members[inner.Name]
			if !isSet || inner.IsSettled() || inner.Type != kind {
				continue
			}
			switch choices := e.allowed[inner]; {
			case inner.Shape != Plain:
				member = mapObjects(inner, member, func(element cty.Value) cty.Value {
					if !isChanged {
						element, isChanged = e.varied(inner, element, n)
					}
					return element
				})
			case kind == cty.Number:
				member, isChanged = member.Add(cty.NumberIntVal(int64(n))), true
			case len(choices) > 1:
				member, isChanged = cty.StringVal(choices[(slices.Index(choices, member.AsString())+n)%len(choices)]), true
			default:
				next := sample.Nth(member.AsString(), n)
				member, isChanged = cty.StringVal(next), next != member.AsString()
			}
			if isChanged {
				members[inner.Name] = member
				return cty.ObjectVal(members), true
			}
		}
	}
	return object, false
}

func holdsExample(field *Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *Field) bool {
		return isPresent(inner.example) || holdsExample(inner)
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
