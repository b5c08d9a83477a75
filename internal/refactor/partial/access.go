package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// Attribute is t.name.
func Attribute(t Term, name string) Term {
	return step(t, String(name), tfexpr.IsIdentifier(name))
}

// Index is t[key].
func Index(t, key Term) Term { return step(t, key, false) }

// Traverse takes the steps of a relative traversal.
func Traverse(t Term, steps hcl.Traversal) Term {
	for _, one := range steps {
		switch one := one.(type) {
		case hcl.TraverseAttr:
			t = Attribute(t, one.Name)
		case hcl.TraverseIndex:
			t = Index(t, Constant(one.Key))
		}
	}
	return t
}

func staticString(t Term) (string, bool) {
	value, ok := Static(t)
	if !ok || value.IsNull() {
		return "", false
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil {
		return "", false
	}
	return value.AsString(), true
}

// StaticInt gives the value of a whole number.
func StaticInt(t Term) (n int, ok bool) {
	value, ok := Static(t)
	if !ok {
		return 0, false
	}
	value, err := convert.Convert(value, cty.Number)
	return n, err == nil && gocty.FromCtyValue(value, &n) == nil
}

func step(base, key Term, dotted bool) Term {
	name, isName := staticString(key)
	if s, ok := base.shape.(record); ok && isName && slices.Contains(s.names, name) {
		return s.item(name)
	}
	t := open(base)
	result := stepInto(t.Unmarked(), key, dotted)
	result.marked = result.marked || t.marked
	result.fallible = result.fallible || is[approximate](base) && base.fallible
	return result
}

func stepInto(t, key Term, dotted bool) Term {
	name, isName := staticString(key)
	if at, ok := key.shape.(position); ok {
		if element, found := at.in(t); found {
			return element
		}
	}
	if s, ok := key.shape.(choice); ok && is[tuple](t) && !t.fallible {
		return s.through(func(key Term) Term { return Index(t, key) }).madeFrom(key)
	}
	switch s := t.shape.(type) {
	case failure, constant:
		return failed(postfix(t, key, dotted))
	case choice:
		return s.through(func(branch Term) Term { return step(branch, key, dotted) })
	case object:
		if item, ok := s.items[name]; ok && isName {
			return item
		} else if isName {
			return failed(postfix(t, key, dotted))
		}
	case tuple:
		if i, ok := StaticInt(key); ok && !s.isSet && i >= 0 && i < len(s.items) {
			return s.items[i]
		} else if isName {
			return failed(postfix(t, key, dotted))
		}
	case loop:
		if s.parallel || s.mapsInstances() {
			return s.each(key, step(s.over, key, dotted && !is[resourceRef](s.over))).value
		}
	case chain:
		if list, ok := s.beforeNull(); ok && name == "0" {
			return Term{shape: optionalElement{list}}
		}
	case optionalElement:
		// Reading from null fails, as reading the first element of an empty list does.
		if list, ok := s.list.shape.(chain); ok && len(list.parts) == 1 && is[loop](list.parts[0]) {
			return step(Index(list.parts[0], number(0)), key, dotted)
		}
	case view:
		return s.step(key, dotted)
	case resourceRef:
		return s.step(t, key, dotted)
	}
	return opaqueStep(hide(t), key, dotted)
}

// mapsInstances reports whether the loop makes one element of a list from each instance of a resource with count.
func (l loop) mapsInstances() bool {
	list, isResource := l.over.shape.(resourceRef)
	return isResource && list.collection && list.field == nil && !hasType(l.over, isMapping) && !l.keyed && !l.filtered
}

// beforeNull gives LIST in concat(LIST, [null]).
func (c chain) beforeNull() (Term, bool) {
	last, ok := open(c.parts[len(c.parts)-1]).shape.(tuple)
	if !ok || len(c.parts) < 2 || len(last.items) != 1 || !isNullConstant(last.items[0]) {
		return Term{}, false
	}
	return Term{shape: chain{c.parts[:len(c.parts)-1]}}, true
}

func (v view) step(key Term, dotted bool) Term {
	switch name, isName := staticString(key); {
	case v.to.ty.IsObjectType() && isName && v.to.ty.HasAttribute(name):
		return v.attribute(name)
	case v.to.ty.IsObjectType() && isName:
		return failed(postfix(Term{shape: v}, key, dotted))
	case v.to.ty.IsMapType():
		return v.to.element().Convert(step(v.from, key, dotted))
	case v.to.ty.IsListType():
		return v.to.element().Convert(Index(asList(v.from), key))
	}
	return opaqueStep(Term{shape: v}, key, dotted)
}

// asList turns what may be a set into a list.
func asList(t Term) Term {
	if hasType(t, isSequence) {
		return t
	}
	return allOf(t)
}

// allOf is t[*], unfolded.
func allOf(t Term) Term {
	write := func(p Printer) text { return text{p.within(t, primary) + "[*]", splat} }
	return Term{write: write, notNull: true, fallible: t.fallible, note: t.note}
}

func (r resourceRef) step(t, key Term, dotted bool) Term {
	name, isName := staticString(key)
	result := postfix(t, key, dotted)
	inner := resourceRef{sensitive: r.sensitive, secretArguments: r.secretArguments, isElement: true}
	if r.collection {
		inner.fields, inner.isElement = r.fields, r.field != nil
		return inner.on(result.NotNull())
	}
	// Straight after a resource's address, Terraform refuses .count and takes ["name"] for an instance key.
	isAddress := r.field == nil && !r.isElement
	if isAddress && isName && name != "count" && tfexpr.IsIdentifier(name) {
		result = postfix(t, key, true)
	} else if isAddress {
		result = postfix(postfix(Tuple(t), number(0), false), key, dotted)
	}
	if field := model.Find(r.fields, name); field != nil && isName {
		inner.fields, inner.field, inner.owner, inner.isElement = field.Fields, field, &t, false
		inner.collection = field.Nesting != model.Plain && field.Nesting != model.Object
		inner.sensitive = r.sensitive || field.Sensitive
		result.fallible = t.fallible || !neverNull(t)
		if field.Nesting == model.Plain {
			result = result.like(cty.UnknownVal(field.Type))
		}
	}
	return inner.on(result)
}

func opaqueStep(t, key Term, dotted bool) Term {
	result := postfix(t, key, dotted)
	if name, isName := staticString(key); isName && hasType(t, isMapping) {
		samples, inAll := attributeSamples(samplesOf(t), name)
		result.samples, result.fallible = samples, t.fallible || !inAll || !neverNull(t)
	} else {
		result.samples = elementSamples(samplesOf(t))
	}
	if len(result.samples) == 0 {
		result.samples = nil
	}
	return result
}

func postfix(t, key Term, dotted bool) Term {
	return Term{fallible: true, write: func(p Printer) text {
		if name, _ := staticString(key); dotted {
			return text{code: p.within(t, primary) + "." + name}
		}
		return text{code: p.within(t, primary) + "[" + p.at(Text).within(key, conditional) + "]"}
	}}
}

// lookup is Terraform's function of that name, less its conversion of the fallback to the type of a map's elements.
func lookup(base Term, name string, fallback Term) Term {
	t := open(base)
	switch s := t.shape.(type) {
	case failure, constant, tuple:
		return Attribute(t, name)
	case choice:
		result := s.through(func(branch Term) Term { return lookup(branch, name, fallback) })
		return result.madeFrom(Term{marked: t.marked})
	case object:
		if _, ok := s.items[name]; !ok {
			return fallback.madeFrom(Term{marked: t.marked})
		}
		return Attribute(t, name)
	case resourceRef:
		if model.Find(s.fields, name) != nil && !s.collection {
			return Attribute(t, name)
		}
	}
	samples, inAll := attributeSamples(samplesOf(t), name)
	switch {
	case inAll:
		return Attribute(t, name)
	case samples != nil && len(samples) == 0 && !mayBeMarked(t):
		return fallback
	}
	result := Call("lookup", t, String(name), fallback)
	result.samples, result.note = either(samples, samplesOf(fallback)), nil
	result.fallible = t.fallible || !neverNull(t)
	return result
}

// splatted is t[*].
func splatted(base Term) Term {
	t := open(base)
	switch s := t.shape.(type) {
	case failure, chain:
		return base
	case tuple:
		s.isSet = false
		return Term{shape: s}.replacing(t)
	case loop:
		if !s.keyed {
			return base
		}
	case optionalElement:
		return s.list.replacing(t)
	case choice:
		return s.through(splatted).replacing(t)
	case view:
		if s.to.ty.IsListType() && neverNull(t) {
			return base
		} else if s.to.ty.IsObjectType() && !neverNull(t) {
			return s.to.list().Convert(splatted(s.from)).replacing(t)
		}
	}
	isSingle := func(ty cty.Type) bool { return isMapping(ty) || ty.IsPrimitiveType() }
	switch {
	case isNullConstant(t):
		return Tuple().replacing(t)
	case neverNull(t) && (is[loop](t) || hasType(t, isSingle)) && (t.marked || !mayBeMarked(t)):
		return Tuple(base).madeFrom(base, t)
	}
	list := allOf(t)
	if hasType(t, isSingle) {
		return list.like(cty.TupleVal(withoutNulls(samplesOf(t))))
	}
	list.samples = listOf([]Term{t}, func(t Term) []cty.Value { return elementSamples(samplesOf(t)) })
	if !hasType(t, func(ty cty.Type) bool { return isSequence(ty) || ty.IsSetType() }) {
		list.samples = []cty.Value{cty.TupleVal([]cty.Value{cty.DynamicVal})}
	}
	return list
}
