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

// learn takes in the hints for one resource.
func (e maker) learn(resource *model.Resource, learned *hints.Type) {
	for dotted, choices := range learned.Allowed {
		if path := resource.Lookup(dotted); path != nil {
			e.allowed[path.AsInput().Last()] = choices
		}
	}
	for _, group := range learned.Groups {
		e.excludeRest(resource, group)
	}
	for dotted, value := range learned.Example {
		path := resource.Lookup(dotted).AsInput()
		if !CanLearn(path) || slices.ContainsFunc(path, func(f *model.Field) bool { return e.excluded[f] }) {
			continue
		}
		if value = LearnedValue(path.Last(), value); value == cty.NilVal {
			continue
		}
		e.learned[path.Last()] = value
		if !value.IsNull() {
			e.want(resource, path)
		}
	}
}

// excludeRest keeps out the inputs of a group of which the user has chosen another.
func (e maker) excludeRest(resource *model.Resource, group hints.Group) {
	var rest []*model.Field
	isChosen := false
	for _, dotted := range group.Of {
		switch path := resource.Lookup(dotted).AsInput(); {
		case path == nil:
		case model.IsPresent(usersValue(path)), path.Last().NotNull, path.Last().Role == model.Derived,
			path.Last().Binding.Written != nil, holdsExample(path.Last()):
			isChosen = true
		default:
			rest = append(rest, path.Last())
		}
	}
	for _, field := range rest {
		e.excluded[field] = e.excluded[field] || isChosen && group.Rule != hints.AtLeastOne
	}
}
