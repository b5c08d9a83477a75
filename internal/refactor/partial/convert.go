package partial

import (
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Constraint is a variable's type, with the defaults of its optional attributes.
type Constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

// Any is the constraint of a variable with no type.
var Any = Constraint{ty: cty.DynamicPseudoType}

// ParseConstraint reads a variable's type argument.
func ParseConstraint(expr hcl.Expression) (Constraint, hcl.Diagnostics) {
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	return Constraint{ty, defaults}, diags
}

// Sample gives an unknown value of the type.
func (c Constraint) Sample() cty.Value { return cty.UnknownVal(c.ty.WithoutOptionalAttributesDeep()) }

// Convert gives a term as a variable of this type would hold it.
func (c Constraint) Convert(t Term) Term {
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
	if c.defaults != nil {
		if fallback, ok := c.defaults.DefaultValues[name]; ok {
			given = OrDefault(given, Constant(fallback))
		}
	}
	return c.inner(name, c.ty.AttributeType(name)).Convert(given)
}

func hasDefaults(defaults *typeexpr.Defaults) bool {
	return defaults != nil && (len(defaults.DefaultValues) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(defaults.Children)), hasDefaults))
}

func holdsObjects(ty cty.Type) bool {
	if ty.IsCollectionType() {
		return holdsObjects(ty.ElementType())
	}
	return ty.IsObjectType() || ty.IsTupleType()
}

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
		case value.IsNull() || result.RawEquals(value):
			return t
		default:
			return open(Constant(result))
		}
	}
	if inside, ok := c.pushInside(t); ok {
		inside.fallible = inside.fallible || t.fallible
		return inside.replacing(t)
	}
	return Term{shape: view{hide(t), c}, fallible: t.fallible}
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
			item = null
		}
		result.names, result.items[name] = append(result.names, name), c.attribute(name, item)
	}
	return Term{shape: result}
}

// members is open, but also lists the attributes of a value that is known only to be an object of some type.
func members(t Term) Term {
	t = open(t)
	if s, ok := t.shape.(view); ok && s.to.ty.IsObjectType() && neverNull(s.from) {
		return s.attributes().replacing(t)
	}
	return t
}

func (v view) attributes() Term {
	items := map[string]Term{}
	for name := range v.to.ty.AttributeTypes() {
		items[name] = v.attribute(name)
	}
	return Object(items)
}

func (v view) attribute(name string) Term {
	if v.to.ty.AttributeOptional(name) {
		return v.to.attribute(name, lookup(v.from, name, null))
	}
	return v.to.attribute(name, Attribute(v.from, name))
}

// OrDefault gives the fallback in the place of null.
func OrDefault(t, fallback Term) Term {
	switch s, isChoice := t.shape.(choice); {
	case neverNull(t) || isNullConstant(fallback):
		return t
	case isNullConstant(t):
		return fallback.replacing(t)
	case isChoice:
		s.unified = false
		return s.through(func(branch Term) Term { return OrDefault(branch, fallback) }).replacing(t)
	}
	value := hide(t.Unmarked())
	return Term{
		samples: either(withoutNulls(samplesOf(value)), samplesOf(fallback)), notNull: neverNull(fallback), fallible: t.fallible,
		write: func(p Printer) text {
			test := p.within(isNull(value), conditional-1)
			if unifies(value, fallback) {
				return text{test + " ? " + p.within(fallback, conditional) + " : " + p.within(value, conditional), conditional}
			}
			if isEmpty(fallback) && is[object](open(fallback)) {
				return p.format(Call("merge", value, Object(nil)))
			}
			if samplesOf(value) == nil && !p.ForScanners {
				// A comparison is sensitive if anything inside its operand is, and would hide the whole value.
				test = "nonsensitive(sensitive(" + test + "))"
			}
			return text{code: "[" + p.within(value, conditional) + ", " + p.within(fallback, conditional) + "][" + test + " ? 1 : 0]"}
		},
	}.replacing(t)
}

func withoutNulls(samples []cty.Value) []cty.Value {
	return slices.DeleteFunc(slices.Clone(samples), cty.Value.IsNull)
}

// unifies reports whether a conditional is sure to find one type for two results.
func unifies(a, b Term) bool {
	fits := func(plain, other Term) bool {
		if hasType(plain, cty.Type.IsPrimitiveType) {
			return true
		}
		list, isTuple := open(other).shape.(tuple)
		return isEmpty(plain) && (isTuple && len(list.items) <= 1 || hasType(other, cty.Type.IsCollectionType)) ||
			isEmpty(plain) && isEmpty(other)
	}
	return fits(a, b) || fits(b, a)
}

func isEmpty(t Term) bool {
	switch s := open(t).shape.(type) {
	case tuple:
		return len(s.items) == 0
	case object:
		return len(s.items) == 0
	}
	return false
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
