package emit

import (
	"slices"

	"tfmodgen/internal/model"
)

// enclosure is one of the objects that the code being written is inside of.
type enclosure struct {
	input  *model.Field
	origin origin
}

// inside notes that the origin is one object of a field.
func (o origin) inside(field *model.Field) origin {
	if from := field.Binding.From; from != nil {
		field = from.Last()
	}
	o.enclosure = &enclosure{input: field, origin: o}
	return o
}

// moved goes to an input that an input block has put elsewhere. It starts at the nearest
// object that holds both places, which inside a list is the element at hand.
func (o origin) moved(input model.Path) origin {
	from, start := origin{isModule: true}, 0
	for around := o.enclosure; around != nil; around = around.origin.enclosure {
		if i := slices.Index(input[:len(input)-1], around.input); i >= 0 {
			from, start = around.origin, i+1
			break
		}
	}
	for _, object := range input[start : len(input)-1] {
		if from = from.given(object); object.Role == model.Optional && !object.HasDefault() {
			from.expr, from.untyped = "merge("+from.expr+", {})", true
		}
	}
	from = from.given(input.Last())
	from.resource, from.enclosure = o.resource, o.enclosure
	return from
}
