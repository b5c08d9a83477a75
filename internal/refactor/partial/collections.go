package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Pair is an element of a collection.
type Pair struct{ Key, Value Term }

// Pairs lists the elements of a collection in Terraform's order, if it is known which there are.
func Pairs(t Term) (pairs []Pair, ok bool) {
	t = members(t)
	switch s := t.shape.(type) {
	case tuple:
		for i, item := range s.items {
			pairs = append(pairs, Pair{number(i), item})
			if s.isSet {
				pairs[i].Key = item
			}
		}
	case object:
		for _, name := range slices.Sorted(slices.Values(s.names)) {
			pairs = append(pairs, Pair{String(name), s.items[name]})
		}
	default:
		return nil, false
	}
	return pairs, !t.marked
}

// KeyedPairs is Pairs, also for a map that stands elsewhere, such as in a local, and whose keys are known.
func KeyedPairs(t Term) (pairs []Pair, ok bool) {
	keys, ok := staticKeys(t)
	if !ok {
		return Pairs(t)
	}
	for _, key := range keys {
		pairs = append(pairs, Pair{String(key), Attribute(t, key)})
	}
	return pairs, true
}

// ElementAt gives what each.value is for one key of a for_each.
func ElementAt(collection, key Term) Term {
	s, isLoop := open(collection).shape.(loop)
	name, isName := staticString(key)
	switch {
	case is[resourceRef](collection):
		return Index(collection, key)
	case isLoop && s.keyed || is[object](open(collection)) || hasType(collection, isMapping):
		// checkov follows local.x.b.y, and not local.x["b"].y.
		return step(collection, key, isName && tfexpr.IsIdentifier(name))
	case IsSet(collection) || hasType(collection, cty.Type.IsSetType):
		return key
	}
	return Index(Term{shape: loop{
		over: hide(collection), keyName: "key", valueName: "value", keyed: true,
		each: func(key, value Term) iteration { return iteration{key: key, value: value} },
	}}, key)
}

// Repetition is the value of a count or a for_each.
type Repetition struct {
	Value Term
	// opened is kept, as opening a large map for each of its keys would take quadratic time.
	opened Term
}

// Repetition evaluates a count or a for_each. Terraform refuses one that is sensitive, so marks are left aside.
func (s Scope) Repetition(expr hcl.Expression) Repetition {
	t := IgnoringMarks(s.Collection(expr))
	return Repetition{t, open(t)}
}

// At gives each.value for a key.
func (r Repetition) At(key Term) Term {
	if is[object](r.opened) {
		return Index(r.opened, key)
	}
	return ElementAt(r.Value, key)
}

// IsSet reports whether the term is a set whose elements are known.
func IsSet(t Term) bool {
	s, ok := open(t).shape.(tuple)
	return ok && s.isSet
}

// Iteration gives something simpler to iterate over in the place of a collection, with the same keys, and the function
// that makes an element of the collection from one of its elements. So a conversion moves to where an element is read.
func Iteration(t Term) (over Term, element func(key, value Term) Term) {
	switch s := open(t).shape.(type) {
	case view:
		if !t.marked && (s.to.ty.IsMapType() || s.to.ty.IsListType() && hasType(s.from, isSequence)) {
			over, element := Iteration(s.from)
			return over, func(key, value Term) Term { return s.to.element().Convert(element(key, value)) }
		}
	case loop:
		if s.parallel && !t.marked {
			return s.over, func(key, value Term) Term { return s.each(key, value).value }
		}
	}
	if s, ok := t.shape.(converted); ok && s.to.ty.IsSetType() {
		// Iterating over null fails anyway.
		t = s.to.lazily(hide(s.from).NotNull()).replacing(t)
	} else if ok && (s.to.ty.IsMapType() || s.to.ty.IsListType()) {
		over = hide(s.from).replacing(t)
		if s.to.ty.IsListType() {
			over = asList(over)
		}
		return over, func(_, value Term) Term { return s.to.element().Convert(value) }
	}
	return hide(t), func(_, value Term) Term { return value }
}

// ForEach prints a for_each whose each.value is read at the printer's precision.
func (p Printer) ForEach(t Term) string {
	if hasType(t, cty.Type.IsSetType) {
		// Terraform wants strings here, and does not convert to them.
		p = p.at(Values)
	}
	return p.Write(t)
}

// NoInstances gives an empty for_each of the same kind as another.
func NoInstances(like Term) Term {
	if hasType(like, cty.Type.IsSetType) {
		return Constant(cty.SetValEmpty(cty.String))
	}
	return Object(nil)
}

// valuesOf is Iteration for where only the values and their order count, and not the keys.
func valuesOf(t Term) (over Term, element func(key, value Term) Term) {
	switch s := open(t).shape.(type) {
	case view:
		if !t.marked && s.to.ty.IsListType() {
			over, element := valuesOf(s.from)
			return over, func(key, value Term) Term { return s.to.element().Convert(element(key, value)) }
		}
	case loop:
		if !t.marked && !s.keyed && !s.filtered {
			return s.over, func(key, value Term) Term { return s.each(key, value).value }
		}
	}
	return Iteration(t)
}
