// Package example chooses the values of a module's example.
package example

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/sample"
)

// Choose gives a module the smallest useful call: the required inputs, and whatever the user has set.
func Choose(m *model.Module) {
	if learned := m.OwnHints().Call; learned != nil && m.ComputesArguments() {
		call := NewCall(m)
		m.Example = call.Example(call.Arguments(learned))
	} else {
		m.Example = byResourceHints(m)
	}
	meetValidations(m)
	m.ExampleOutputs = chooseOutputs(m)
	if m.Blueprint != nil {
		m.Mocks = chooseMocks(m)
	}
}

func byResourceHints(m *model.Module) map[string]cty.Value {
	example, maker := map[string]cty.Value{}, newExampleMaker()
	for _, resource := range m.Resources {
		maker.learn(resource, resource.Hints())
	}
	for _, variable := range m.Variables {
		if value := maker.value(variable.Field, variable.Field.Example); value != cty.NilVal {
			give(example, variable, value)
		}
	}
	return example
}

// give passes a variable its part of a field's value, if it has one.
func give(example map[string]cty.Value, variable *model.Variable, value cty.Value) {
	if part, isNeeded := partOf(variable, variable.Field, value); isNeeded {
		example[variable.Name] = part
	}
}

// Arguments gives the example that the module would have with these hints, by schema name and with write-only values in place.
func Arguments(m *model.Module, learned *hints.Type) map[string]cty.Value {
	maker := newExampleMaker()
	maker.learn(m.Resource, learned)
	arguments := map[string]cty.Value{}
	for _, field := range m.Fields {
		if value := maker.value(field, field.Example); value != cty.NilVal {
			arguments[field.Name] = value
		}
	}
	return arguments
}

// exampleMaker completes the user's values: with those that were learned, and then with samples.
type exampleMaker struct {
	learned map[*model.Field]cty.Value
	// wanted holds the fields that have a learned value, or one inside.
	wanted  map[*model.Field]bool
	allowed map[*model.Field][]string
}

// exampleValue completes a value without hints.
func exampleValue(field *model.Field, given cty.Value) cty.Value {
	return exampleMaker{}.value(field, given)
}

// value completes the given value, which may be cty.NilVal. It returns cty.NilVal to leave the field out.
func (e exampleMaker) value(field *model.Field, given cty.Value) cty.Value {
	isGiven := model.IsPresent(given)
	if !field.IsInput() || !isGiven && field.Role != model.Required && (given != cty.NilVal || !e.wanted[field] && !holdsExample(field)) {
		return cty.NilVal
	}
	if !isGiven && e.wanted[field] && field.HasDefault() {
		given, isGiven = field.Value, true
	}
	learned := e.learned[field]
	switch {
	case field.Shape == model.Plain && isGiven:
		return given
	case field.Shape == model.Plain && model.IsPresent(learned):
		return learned
	case field.Shape == model.Plain:
		return Sample(field)
	case field.Shape == model.Object:
		return e.object(field, given)
	case isGiven:
		return field.MapObjects(given, func(element cty.Value) cty.Value { return e.object(field, element) })
	case field.Shape == model.Map:
		return cty.ObjectVal(map[string]cty.Value{sample.Word: e.object(field, cty.NilVal)})
	}
	count := max(field.MinItems, 1)
	if model.IsPresent(learned) && learned.Type().IsTupleType() && !field.IsSingle() {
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

func (e exampleMaker) object(field *model.Field, given cty.Value) cty.Value {
	members := map[string]cty.Value{}
	for _, inner := range field.Fields {
		innerGiven := inner.Example
		if model.IsPresent(given) && given.Type().HasAttribute(inner.Name) {
			innerGiven = given.GetAttr(inner.Name)
		}
		if value := e.value(inner, innerGiven); value != cty.NilVal {
			members[inner.Name] = value
		}
	}
	name := model.Find(field.Fields, "name")
	if len(members) == 0 && given == cty.NilVal && name != nil && name.IsInput() && name.Shape == model.Plain && !name.IsSettled() && e.learned[name] == cty.NilVal {
		members[name.Name] = Sample(name)
	}
	return cty.ObjectVal(members)
}

// varied makes the nth copy of an object differ from the first in one place, since a set would merge them.
func (e exampleMaker) varied(field *model.Field, object cty.Value, n int) (_ cty.Value, isChanged bool) {
	members := object.AsValueMap()
	// A field that is not Plain has no type.
	for _, kind := range []cty.Type{cty.String, cty.NilType, cty.Number} {
		for _, inner := range field.Fields {
			member, isSet := members[inner.Name]
			if !isSet || inner.IsSettled() || inner.Type != kind {
				continue
			}
			switch choices := e.allowed[inner]; {
			case inner.Shape != model.Plain:
				member = inner.MapObjects(member, func(element cty.Value) cty.Value {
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

func holdsExample(field *model.Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *model.Field) bool {
		return model.IsPresent(inner.Example) || holdsExample(inner)
	})
}

// partOf keeps what this variable carries of a field's value: the write-only leaves go to a companion, and the rest does not.
func partOf(v *model.Variable, field *model.Field, value cty.Value) (part cty.Value, isNeeded bool) {
	if !field.HoldsWriteOnly {
		return value, true
	}
	part = field.MapObjects(value, func(object cty.Value) cty.Value {
		members := map[string]cty.Value{}
		for name, member := range object.AsValueMap() {
			if inner := model.Find(field.Fields, name); v.Carries(inner) {
				if part, needed := partOf(v, inner, member); needed {
					members[name], isNeeded = part, true
				}
			}
		}
		return cty.ObjectVal(members)
	})
	return part, isNeeded || !v.IsCompanion
}
