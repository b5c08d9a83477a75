// Package example chooses the values of a module's examples, and what its test asserts of them.
package example

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
)

// arguments holds the values of a call, by variable name.
type arguments = map[string]cty.Value

// Choose gives a module its examples, mock values and test.
func Choose(m *model.Module) {
	for _, resource := range m.Resources {
		resource.Suggested = pageValues(resource)
	}
	maker := makerFor(m)
	code := newCode(m)
	written := writtenCalls(m, maker)
	if len(written) > 0 && written[0].example == model.BasicExample {
		m.Example = written[0].arguments
	} else {
		maker = chooseBasic(code, maker)
	}
	m.ExampleOutputs = chooseOutputs(m)
	if m.Blueprint != nil {
		m.CompleteExamples = chooseComplete(code, maker)
		m.Mocks = chooseMocks(m)
	}
	if !m.NoTests {
		m.TestRuns = chooseRuns(code, written)
	}
}

// chooseBasic makes the smallest useful call: the required inputs, and whatever the user or the page has set.
// It gives up the page's values if they break a house rule, and returns the maker that it ended with.
func chooseBasic(code *code, maker maker) maker {
	m := code.module
	if learned := m.OwnHints().Call; learned != nil && m.ComputesArguments() {
		call := NewCall(m)
		m.Example = call.Example(call.Arguments(learned))
	} else {
		m.Example = arguments{}
		for _, variable := range m.Variables {
			if value := maker.value(variable.Field, variable.Field.Example, cty.NilVal); value != cty.NilVal {
				give(m.Example, variable, value)
			}
		}
	}
	m.ExampleProblem = meetValidations(code, maker)
	if m.ExampleProblem != "" && m.Primary.Suggested != nil {
		m.Primary.Suggested = nil
		return chooseBasic(code, makerFor(m))
	}
	if m.ExampleProblem == "" && m.Blueprint != nil && !m.HasWrittenExample() {
		m.Example, m.ExampleProblem = mendFaults(code, maker, m.Example)
	}
	return maker
}

// Arguments gives the example that the module would have with these hints, by schema name and with write-only
// values in place.
func Arguments(m *model.Module, learned *hints.Type) map[string]cty.Value {
	maker := newMaker(m)
	maker.learn(m.Primary, learned)
	maker.suggest(m.Primary, nil, m.Primary.Suggested, false)
	values := map[string]cty.Value{}
	for _, field := range m.Primary.Fields {
		if value := maker.value(field, field.Example, cty.NilVal); value != cty.NilVal {
			values[field.Name] = value
		}
	}
	return values
}

// with returns a copy of the arguments in which a variable, and its companion if that has a part in it, has a value.
func with(old arguments, variable *model.Variable, value cty.Value) arguments {
	changed := arguments{}
	maps.Copy(changed, old)
	give(changed, variable, value)
	if variable.Companion != nil {
		give(changed, variable.Companion, value)
	}
	return changed
}

// give passes a variable its part of a field's value, if it has one.
func give(example arguments, variable *model.Variable, value cty.Value) {
	if part, isNeeded := partOf(variable, variable.Field, value); isNeeded {
		example[variable.Name] = part
	}
}

// partOf keeps what this variable carries of a field's value: the write-only leaves go to a companion, and the
// rest does not.
func partOf(v *model.Variable, field *model.Field, value cty.Value) (part cty.Value, isNeeded bool) {
	if !field.HoldsWriteOnly {
		return value, true
	}
	if value.IsNull() {
		return value, !v.IsCompanion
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
