package example

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
)

// CanLearn reports whether a hint may set the field that ends path.
func CanLearn(path model.Path) bool {
	return path.IsInput() && usersValue(path) == cty.NilVal
}

// usersValue is the value, possibly null, that the user's example or rules give the field that ends path.
func usersValue(path model.Path) (value cty.Value) {
	for i, field := range path {
		if value != cty.NilVal && value.IsNull() {
			return value
		}
		if value != cty.NilVal {
			var member cty.Value
			path[i-1].MapObjects(value, func(object cty.Value) cty.Value {
				if member == cty.NilVal && model.IsPresent(object) {
					member = object.AsValueMap()[field.Name]
				}
				return object
			})
			value = member
		}
		for _, own := range []cty.Value{field.Example, field.Value} {
			if value == cty.NilVal {
				value = own
			}
		}
	}
	return value
}

// LearnedValue gives a hint's value in the field's type, or cty.NilVal if it does not fit.
func LearnedValue(field *model.Field, value cty.Value) cty.Value {
	switch {
	case value.IsNull():
		return value
	case field.Shape != model.Plain && value.Type().IsPrimitiveType():
		return cty.NilVal
	case field.Shape != model.Plain:
		return value
	}
	converted, err := convert.Convert(value, field.Type)
	if err != nil {
		return cty.NilVal
	}
	return converted
}

func newExampleMaker() exampleMaker {
	return exampleMaker{learned: map[*model.Field]cty.Value{}, wanted: map[*model.Field]bool{}, allowed: map[*model.Field][]string{}}
}

// learn takes in the hints for one resource.
func (e exampleMaker) learn(m *model.Resource, learned *hints.Type) {
	for dotted, choices := range learned.Allowed {
		if path := m.Lookup(dotted); path != nil {
			e.allowed[path.Last()] = choices
		}
	}
	excluded := excludedByGroup(m, learned.Groups)
	for dotted, value := range learned.Example {
		path := m.Lookup(dotted)
		if !CanLearn(path) || slices.ContainsFunc(path, func(f *model.Field) bool { return excluded[f] }) {
			continue
		}
		if value = LearnedValue(path.Last(), value); value == cty.NilVal {
			continue
		}
		e.learned[path.Last()] = value
		for _, field := range path {
			e.wanted[field] = e.wanted[field] || !value.IsNull()
		}
		// A member that a call can do without stays out of the example.
		if member := m.Inputs; member != nil && member.Shape == model.Object && member.HasDefault() && !value.IsNull() {
			e.wanted[member] = true
		}
	}
}

// excludedByGroup finds the inputs that must stay out because the user has chosen another of their group.
func excludedByGroup(m *model.Resource, groups []hints.Group) map[*model.Field]bool {
	excluded := map[*model.Field]bool{}
	for _, group := range groups {
		var others []*model.Field
		isChosen := false
		for _, dotted := range group.Of {
			if path := m.Lookup(dotted); path != nil && (model.IsPresent(usersValue(path)) || path.Last().NotNull || path.Last().Role == model.Derived || path.Last().Binding.Written != nil || holdsExample(path.Last())) {
				isChosen = true
			} else if path != nil {
				others = append(others, path.Last())
			}
		}
		for _, field := range others {
			excluded[field] = excluded[field] || isChosen && group.Rule != hints.AtLeastOne
		}
	}
	return excluded
}
