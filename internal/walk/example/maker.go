package example

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/sample"
)

// maker completes the user's values: with those that were learned, then with suggested ones, then with samples.
// The zero maker has only samples.
type maker struct {
	// typeName and parent tell where the present field stands.
	typeName, parent string

	learned   map[*model.Field]cty.Value
	suggested map[*model.Field]cty.Value
	// wanted holds the optional fields that a learned or suggested value brings into the example.
	wanted map[*model.Field]bool
	// excluded holds the fields that must stay out, since another of their group is set.
	excluded map[*model.Field]bool
	allowed  map[*model.Field][]string
}

// madeUp is given for a field that must have a value, whichever that is.
var madeUp = cty.DynamicVal

func newMaker(m *model.Module) maker {
	return maker{
		typeName: m.Primary.Type,
		learned:  map[*model.Field]cty.Value{}, suggested: map[*model.Field]cty.Value{},
		wanted: map[*model.Field]bool{}, excluded: map[*model.Field]bool{}, allowed: map[*model.Field][]string{},
	}
}

// makerFor takes in all that is known of the module's resources and calls.
func makerFor(m *model.Module) maker {
	e := newMaker(m)
	for _, resource := range m.WithInputs() {
		if resource.Called != nil {
			e.suggest(resource, nil, fitting(resource.Fields, resource.Called.Example), true)
			continue
		}
		learned := *resource.Hints()
		if learned.Page != resource.Described().ExampleFingerprint() {
			learned.Example = nil // it completes another start
		}
		e.learn(resource, &learned)
		e.suggest(resource, nil, resource.Suggested, m.Blueprint != nil)
		e.suggest(resource, nil, fitting(resource.Fields, resource.PlainExample), true)
	}
	return e
}

// suggest takes in values for the fields inside above. A blueprint has decided how its resources are used, so it
// takes only those that it cannot do without.
func (e maker) suggest(resource *model.Resource, above model.Path, values map[string]cty.Value, onlyNeeded bool) {
	fields := resource.Fields
	if above != nil {
		fields = above.Last().Fields
	}
	isChoice := func(group hints.Group) bool { return group.Rule != hints.AtMostOne }
	for name, value := range values {
		path := append(slices.Clip(above), model.Find(fields, name))
		switch input := path.AsInput().Last(); {
		case onlyNeeded && path.Last().IsOpened():
			if objects := path.Last().Objects(value); len(objects) > 0 {
				e.suggest(resource, path, objects[0].AsValueMap(), onlyNeeded)
			}
		case !onlyNeeded, input.Role == model.Required:
			e.suggested[input] = value
		case slices.ContainsFunc(input.Groups, isChoice) && !e.excluded[input] && !isNull(e.learned[input]):
			e.suggested[input] = value
			e.want(resource, path.AsInput())
		}
	}
}

func (e maker) want(resource *model.Resource, path model.Path) {
	for _, field := range path {
		e.wanted[field] = true
	}
	// A member that a call can do without stays out of the example.
	if member := resource.Inputs; member != nil && isAlwaysMade(member) {
		e.wanted[member] = true
	}
}

func isAlwaysMade(member *model.Field) bool {
	return member.Shape == model.Object && member.HasDefault()
}

func isNull(value cty.Value) bool { return value != cty.NilVal && value.IsNull() }

// value completes the given value, which may be cty.NilVal or madeUp. It returns cty.NilVal to leave the field out.
// suggested is the field's part of the value that is suggested for the object around it, or cty.NilVal.
func (e maker) value(field *model.Field, given, suggested cty.Value) cty.Value {
	learned := e.learned[field]
	if suggested == cty.NilVal {
		suggested = e.suggested[field]
	}
	if field.Role != model.Required && (isNull(learned) || e.excluded[field]) || isNull(suggested) {
		suggested = cty.NilVal
	}
	isWanted := given == cty.NilVal && (e.wanted[field] || suggested != cty.NilVal || holdsExample(field))
	if !field.IsInput() || !model.IsPresent(given) && field.Role != model.Required && !isWanted {
		return cty.NilVal
	}
	if !model.IsPresent(given) || !given.IsKnown() {
		given = cty.NilVal
		// What is added to a default must not take its place.
		if field.Shape != model.Plain && suggested == cty.NilVal && field.HasDefault() &&
			hasObjects(field, field.Value) {
			given = field.Value
		}
	}
	switch {
	case field.Shape != model.Plain:
		return e.objects(field, given, suggested)
	case given != cty.NilVal:
		return given
	case model.IsPresent(learned):
		return learned
	case suggested != cty.NilVal:
		return suggested
	default:
		return e.sample(field)
	}
}

func hasObjects(field *model.Field, value cty.Value) bool {
	return model.IsPresent(value) && len(field.Objects(value)) > 0
}

// mostExampleItems keeps a schema's absurd minimum from filling the memory.
const mostExampleItems = 20

// objects is value for a field that is not Plain.
func (e maker) objects(field *model.Field, given, suggested cty.Value) cty.Value {
	switch {
	case field.Shape == model.Object:
		return e.object(field, given, suggested)
	case given != cty.NilVal:
		return field.MapObjects(given, func(object cty.Value) cty.Value { return e.object(field, object, cty.NilVal) })
	case suggested != cty.NilVal:
		return field.MapObjects(suggested, func(object cty.Value) cty.Value {
			return e.object(field, cty.NilVal, object)
		})
	case field.Shape == model.Map:
		return cty.ObjectVal(map[string]cty.Value{sample.Word: e.object(field, cty.NilVal, cty.NilVal)})
	}
	count := max(field.MinItems, 1)
	if learned := e.learned[field]; model.IsPresent(learned) && learned.Type().IsTupleType() && !field.IsSingle() {
		count = max(count, learned.LengthInt())
	}
	elements := []cty.Value{e.object(field, cty.NilVal, cty.NilVal)}
	for i := 1; i < min(count, mostExampleItems); i++ {
		element, _ := e.varied(field, elements[0], i)
		elements = append(elements, element)
	}
	return cty.TupleVal(elements)
}

func (e maker) inside(field *model.Field) maker {
	e.parent = field.Name
	return e
}

func (e maker) object(field *model.Field, given, suggested cty.Value) cty.Value {
	e = e.inside(field)
	isFresh := given == cty.NilVal && suggested == cty.NilVal
	members := map[string]cty.Value{}
	for _, inner := range field.Fields {
		innerGiven := memberOf(given, inner.Name)
		if innerGiven == cty.NilVal {
			innerGiven = inner.Example
		}
		innerSuggested := memberOf(suggested, inner.Name)
		if given == cty.NilVal && innerSuggested == cty.NilVal && e.isCustomary(field, inner) {
			innerGiven = madeUp
		}
		if value := e.value(inner, innerGiven, innerSuggested); value != cty.NilVal {
			members[inner.Name] = value
		}
	}
	name := model.Find(field.Fields, "name")
	if isFresh && len(members) == 0 && name != nil && name.Shape == model.Plain && e.isOpen(name) {
		members[name.Name] = e.sample(name)
	}
	return cty.ObjectVal(members)
}

func (e maker) isCustomary(object, field *model.Field) bool {
	place := sample.Place{Type: e.typeName, Name: field.Name}
	hasSibling := func(name string) bool { return model.Find(object.Fields, name) != nil }
	return place.IsCustomary(hasSibling) && e.isOpen(field)
}

// isOpen reports whether nothing has decided if an input is set.
func (e maker) isOpen(field *model.Field) bool {
	return field.IsInput() && !field.IsSettled() && field.Binding.Written == nil && e.learned[field] == cty.NilVal &&
		!e.excluded[field]
}

// memberOf gives cty.NilVal if the value is no object with that key.
func memberOf(object cty.Value, name string) cty.Value {
	if !model.IsPresent(object) || !object.Type().IsObjectType() || !object.Type().HasAttribute(name) {
		return cty.NilVal
	}
	return object.GetAttr(name)
}

// varied makes the nth copy of an object differ from the first in one place, since a set would merge them.
func (e maker) varied(field *model.Field, object cty.Value, n int) (_ cty.Value, isChanged bool) {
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
				next := choices[(slices.Index(choices, member.AsString())+n)%len(choices)]
				member, isChanged = cty.StringVal(next), true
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
