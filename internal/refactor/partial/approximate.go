package partial

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// approximate is a folded term that may have another type than the expression had. For example, `true ? n : "a"`
// folds to n, but is a string. The folded term serves where the difference does not show, and the exact one elsewhere.
type approximate struct {
	folded, exact Term
	// upTo is the highest precision at which the two are the same.
	upTo Precision
}

// approximately gives the folded term if it is sure to be exact, and otherwise both.
func approximately(folded, exact Term, upTo Precision) Term {
	if inner, ok := folded.shape.(approximate); ok {
		folded, upTo = inner.folded.replacing(folded), min(upTo, inner.upTo)
	}
	ty := typeOf(folded)
	// Terraform's own conversions go towards strings, so a string stays as it is.
	if is[failure](folded) || neverNull(folded) && (ty == cty.String || upTo == Values && ty.IsPrimitiveType()) {
		return folded
	}
	if c, ok := exact.shape.(constant); ok && (c.value.IsNull() || c.value.Type().IsPrimitiveType()) {
		return exact.notedAs(folded)
	}
	return Term{
		shape: approximate{folded, exact, upTo}, note: folded.note, notNull: neverNull(folded), literal: exact.literal,
		fallible: folded.fallible || upTo < Values && exact.fallible,
	}
}

// unified is the result of an operation that converts its operands to one type.
func unified(folded, exact Term, operands ...Term) Term {
	types := typesAmong(operands)
	if mixesSets(types) {
		return exact
	}
	return approximately(folded, exact, Text)
}

func (a approximate) format(p Printer) text {
	// A conditional reads best as it was written.
	if p.Precision > a.upTo || p.inTry && a.upTo < Values || is[choice](a.folded) {
		return p.format(a.exact)
	}
	return p.format(a.folded)
}

// open shows the structure of the folded term, and makes each part as approximate as the whole.
func (a approximate) open() (Term, bool) {
	t := open(a.folded)
	part := func(item, key Term, dotted bool) Term {
		if a.upTo == Values {
			return item
		}
		return approximately(item, step(hide(a.exact), key, dotted), a.upTo)
	}
	if is[constant](a.exact) {
		return open(a.exact), true
	}
	switch s := t.shape.(type) {
	case choice:
		return s.through(func(branch Term) Term { return approximately(branch, a.exact, a.upTo) }).replacing(t), true
	case tuple:
		s.items = slices.Clone(s.items)
		for i, item := range s.items {
			s.items[i] = part(item, number(i), false)
		}
		return Term{shape: s, fallible: t.fallible}.replacing(t), true
	case object:
		s = s.mapped(func(name string, item Term) Term { return part(item, String(name), false) })
		return Term{shape: s, fallible: t.fallible}.replacing(t), true
	}
	return t, a.upTo == Values
}

// foldedAt gives the folded form of an approximate term, if that is good enough at the precision.
func foldedAt(t Term, precision Precision) Term {
	if a, ok := t.shape.(approximate); ok && precision <= a.upTo {
		return a.folded.replacing(t)
	}
	return t
}

func typesAmong(terms []Term) (types []cty.Type) {
	for _, t := range terms {
		switch samples := samplesOf(foldedAt(t, Text)); {
		case is[failure](t):
		case samples == nil:
			types = append(types, cty.DynamicPseudoType)
		default:
			for _, sample := range slices.DeleteFunc(slices.Clone(samples), isUntypedNull) {
				types = append(types, sample.Type())
			}
		}
	}
	return types
}

// mixesSets reports whether converting the types to one could turn a list into a set or back, at any depth. That
// changes the order, the duplicates and the keys of its elements, which shows at any precision.
func mixesSets(types []cty.Type) bool {
	var sets, sequences, unknown int
	var objects []cty.Type
	inner := map[string][]cty.Type{}
	for _, ty := range types {
		switch {
		case ty == cty.DynamicPseudoType:
			unknown++
		case ty.IsObjectType():
			objects = append(objects, ty)
		case ty.IsTupleType():
			sequences += min(ty.Length(), 1)
			inner[""] = append(inner[""], ty.TupleElementTypes()...)
		case ty.IsCollectionType():
			inner[""] = append(inner[""], ty.ElementType())
			if ty.IsSetType() {
				sets++
			} else if ty.IsListType() {
				sequences++
			}
		}
	}
	if sets+unknown > 0 && sequences+unknown > 0 && sets+sequences+unknown > 1 {
		return true
	}
	// Objects with unlike attributes become a map, whose elements all get one type.
	becomeMap := len(inner) > 0 || slices.ContainsFunc(objects, func(ty cty.Type) bool {
		anyTypes := func(_, _ cty.Type) bool { return true }
		return !maps.EqualFunc(ty.AttributeTypes(), objects[0].AttributeTypes(), anyTypes)
	})
	for _, ty := range objects {
		for name, attribute := range ty.AttributeTypes() {
			if becomeMap {
				name = ""
			}
			inner[name] = append(inner[name], attribute)
		}
	}
	for _, together := range inner {
		if mixesSets(append(together, slices.Repeat([]cty.Type{cty.DynamicPseudoType}, min(unknown, 1))...)) {
			return true
		}
	}
	return false
}
