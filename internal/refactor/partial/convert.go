package partial

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/terraform/load"
)

// Constraint is a variable's type, with the defaults of its optional attributes.
type Constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

// ConstraintOf gives the constraint of a variable, or of an output that is decoded as one.
func ConstraintOf(v *load.Variable) Constraint { return Constraint{v.Type, v.Defaults} }

func (c Constraint) samples() []cty.Value {
	return []cty.Value{cty.UnknownVal(c.ty.WithoutOptionalAttributesDeep())}
}

// Convert gives a term as a variable of this type would hold it.
func (c Constraint) Convert(t Term) Term {
	if !c.ty.HasDynamicTypes() {
		// This conversion undoes any that made numbers into strings, tuples into lists or objects into maps.
		return c.lazily(foldedAt(t, Text))
	}
	elementwise := c.lazily(t)
	if !c.ty.IsCollectionType() || !is[converted](elementwise) {
		return elementwise
	}
	// With any inside a collection, each element's type depends on all the others.
	exact := elementwise.at(Types)
	exact.samples, exact.notNull = c.samples(), neverNull(t)
	if value, ok := Static(elementwise); ok {
		exact = Constant(value)
	}
	elements := []Term{Code("one"), Code("another")}
	if pairs, ok := Pairs(elementwise.Unmarked()); ok {
		elements = nil
		for _, pair := range pairs {
			elements = append(elements, pair.Value)
		}
	}
	return unified(elementwise, exact, elements...)
}

// lazily puts off the conversion until the term is opened or printed.
func (c Constraint) lazily(t Term) Term {
	if c.ty == cty.DynamicPseudoType || is[failure](t) {
		return t
	}
	return Term{shape: converted{t.Unmarked(), c}, fallible: t.fallible}.replacing(t)
}

func (c Constraint) apply(value cty.Value) (cty.Value, bool) {
	if c.defaults != nil {
		value = c.defaults.Apply(value)
	}
	value, err := convert.Convert(value, c.ty)
	return value, err == nil
}

func (c Constraint) inner(key string, ty cty.Type) Constraint {
	if c.defaults == nil {
		return Constraint{ty: ty}
	}
	return Constraint{ty, c.defaults.Children[key]}
}

func (c Constraint) element() Constraint { return c.inner("", c.ty.ElementType()) }

func (c Constraint) list() Constraint {
	ty := cty.List(c.ty)
	return Constraint{ty, &typeexpr.Defaults{Type: ty, Children: map[string]*typeexpr.Defaults{"": c.defaults}}}
}

// attribute converts what an object gives for one of its attributes.
func (c Constraint) attribute(name string, given Term) Term {
	inner := c.inner(name, c.ty.AttributeType(name))
	if c.defaults != nil {
		if fallback, ok := c.defaults.DefaultValues[name]; ok {
			given = inner.OrDefault(given, fallback)
		}
	}
	return inner.Convert(given)
}

func hasDefaults(defaults *typeexpr.Defaults) bool {
	if defaults == nil {
		return false
	}
	children := slices.Collect(maps.Values(defaults.Children))
	return len(defaults.DefaultValues) > 0 || slices.ContainsFunc(children, hasDefaults)
}

// holds reports whether a type, or any type inside it, passes a test.
func holds(ty cty.Type, test func(cty.Type) bool) bool {
	var inner []cty.Type
	switch {
	case test(ty):
		return true
	case ty.IsCollectionType():
		inner = []cty.Type{ty.ElementType()}
	case ty.IsTupleType():
		inner = ty.TupleElementTypes()
	case ty.IsObjectType():
		inner = slices.Collect(maps.Values(ty.AttributeTypes()))
	}
	return slices.ContainsFunc(inner, func(ty cty.Type) bool { return holds(ty, test) })
}

func isStructural(ty cty.Type) bool { return ty.IsObjectType() || ty.IsTupleType() }

// push converts the outermost level of a term, and leaves the levels below to be converted when they are read.
func (c Constraint) push(from Term) Term {
	t := open(from)
	switch s := t.shape.(type) {
	case failure:
		return t
	case choice:
		return s.through(c.Convert).replacing(t)
	case optionalElement:
		return Term{shape: optionalElement{c.list().Convert(s.list)}}.replacing(t)
	}
	// Only the whole value tells the order of a set, and which of its elements are the same.
	if value, ok := Static(from); ok && (value.IsNull() || c.ty.IsPrimitiveType() || c.ty.IsSetType()) {
		switch result, ok := c.apply(value); {
		case !ok:
			return failed(from)
		case result.RawEquals(value) && !c.ty.IsSetType():
			return t
		default:
			return open(Constant(result)).replacing(t)
		}
	}
	if inside, ok := c.pushInside(t); ok {
		inside.fallible = inside.fallible || t.fallible
		return inside.replacing(t)
	}
	return Term{shape: view{hide(from), c}, fallible: t.fallible}
}

func (c Constraint) pushInside(t Term) (Term, bool) {
	switch s := t.shape.(type) {
	case object:
		if c.ty.IsObjectType() {
			return c.pushObject(t, s), true
		} else if c.ty.IsMapType() {
			return Term{shape: s.mapped(func(_ string, item Term) Term { return c.element().Convert(item) })}, true
		}
	case tuple:
		if c.ty.IsListType() {
			return Term{shape: tuple{items: mapped(s.items, c.element().Convert), layout: s.layout}}, true
		} else if c.ty.IsTupleType() && c.ty.Length() == len(s.items) {
			s.items = slices.Clone(s.items)
			for i, ty := range c.ty.TupleElementTypes() {
				s.items[i] = c.inner(strconv.Itoa(i), ty).Convert(s.items[i])
			}
			return Term{shape: s}, true
		}
	case chain:
		if c.ty.IsListType() {
			return Term{shape: chain{mapped(s.parts, c.Convert)}}, true
		}
	case loop:
		if !s.grouped && (s.keyed && c.ty.IsMapType() || !s.keyed && c.ty.IsListType()) {
			return Term{shape: s.mapped(c.element().Convert)}, true
		}
	}
	return Term{}, false
}

func (c Constraint) pushObject(whole Term, given object) Term {
	result := object{items: map[string]Term{}, layout: given.layout}
	for _, name := range slices.Concat(given.names, slices.Sorted(maps.Keys(c.ty.AttributeTypes()))) {
		if _, done := result.items[name]; done || !c.ty.HasAttribute(name) {
			continue
		}
		item, isGiven := given.items[name]
		if !isGiven && !c.ty.AttributeOptional(name) {
			return failed(whole)
		} else if !isGiven {
			item = Null
		}
		result.names, result.items[name] = append(result.names, name), c.attribute(name, item)
	}
	return Term{shape: result}
}

// members is open, but also lists the attributes of a value that is known only to be an object of some type.
func members(t Term) Term {
	t = open(t)
	if s, ok := t.shape.(view); ok && s.to.ty.IsObjectType() && neverNull(s.from) && !mayBeMarked(s.from) {
		return s.rebuilt().replacing(t)
	}
	return t
}

// rebuilt gives an object or a tuple that is not null, with each of its parts converted.
func (v view) rebuilt() Term {
	if mayBeMarked(v.from) {
		// Each part of a sensitive value is sensitive too, and Terraform plans an update for such new marks.
		return v.markedAlike(view{withoutMark(v.from), v.to}.rebuilt())
	}
	if v.to.ty.IsTupleType() {
		items := make([]Term, v.to.ty.Length())
		for i := range items {
			items[i] = Index(v.from, number(i))
		}
		return v.to.push(Tuple(items...))
	}
	items := map[string]Term{}
	for name := range v.to.ty.AttributeTypes() {
		items[name] = v.attribute(name)
	}
	return Object(items)
}

// markedAlike gives t the mark that the view's value has as a whole, if any. length passes on that mark and no other.
func (v view) markedAlike(t Term) Term {
	result := hide(nullIf(Compare(Call("length", v.from), "<", 0), t))
	result.notNull = neverNull(t)
	return result
}

func (v view) attribute(name string) Term {
	if !v.to.ty.AttributeOptional(name) {
		return v.to.attribute(name, Attribute(v.from, name))
	}
	t := v.to.attribute(name, lookup(v.from, name, Null))
	if v.to.defaults != nil && v.to.defaults.DefaultValues[name] != cty.NilVal && mayBeMarked(v.from) {
		return v.markedAlike(t)
	}
	return t
}

func mapped(terms []Term, change func(Term) Term) []Term {
	result := make([]Term, len(terms))
	for i, t := range terms {
		result[i] = change(t)
	}
	return result
}

func (o object) mapped(change func(name string, item Term) Term) object {
	items := make(map[string]Term, len(o.items))
	for name, item := range o.items {
		items[name] = change(name, item)
	}
	o.items = items
	return o
}

func (l loop) mapped(change func(Term) Term) loop {
	each := l.each
	l.each = func(key, value Term) iteration {
		one := each(key, value)
		one.value = change(one.value)
		return one
	}
	return l
}
