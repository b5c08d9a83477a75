// Package partial is a partial evaluator for Terraform. It puts a call's arguments into the expressions and blocks
// of a module, works out what that decides, and writes the rest as code, in the caller's own words where it can.
package partial

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// Term is an expression, with what is known of its value.
type Term struct {
	// shape is nil if the term can only be written.
	shape shape
	// write is nil if the shape says how to write the term.
	write func(Printer) text
	// samples is nil, or has a value like any that a term with no shape can have. Types and nulls
	// count in a sample; the length of a list does not.
	samples []cty.Value
	note    *edit.Note
	notNull bool
	// marked is the sensitive mark of a module's variable or output.
	marked bool
	// fallible terms may fail when Terraform evaluates them, so a try around them has to stay.
	fallible bool
	// literal marks a collection or a condition as the caller wrote it, which the caller's own code does not take apart.
	literal bool
}

type shape interface{ format(Printer) text }

type (
	constant struct{ value cty.Value }
	// failure is an expression that is sure to fail.
	failure struct{}
	tuple   struct {
		items []Term
		// isSet makes each item its own key.
		isSet  bool
		layout edit.Layout
	}
	object struct {
		names  []string
		items  map[string]Term
		layout edit.Layout
	}
	// record is an object whose items are worked out when they are read.
	record struct {
		names []string
		item  func(name string) Term
	}
	choice struct {
		test, yes, no Term
		// unified is set if the branches come from one conditional, and so can be converted to one type.
		unified bool
	}
	nullTest struct{ of Term }
	// loop is a for expression over a collection whose elements are not known.
	loop struct {
		over               Term
		keyName, valueName string
		each               func(key, value Term) iteration
		keyed, grouped     bool
		filtered           bool
		// parallel loops have the keys of their collection, so an index passes through them.
		parallel bool
	}
	iteration struct{ key, value, filter Term }
	// chain is concat.
	chain struct{ parts []Term }
	// optionalElement is the element of a list that has one at most, or null.
	optionalElement struct{ list Term }
	// converted is a value on its way through a type constraint. open takes it one level further.
	converted struct {
		from Term
		to   Constraint
	}
	// view is a converted value that cannot be taken apart.
	view converted
)

// resourceRef is a resource, or a value in one.
type resourceRef struct {
	fields     []*model.Field
	collection bool
	// isElement is set for a value that has neither a field nor a resource's address.
	isElement bool
	// secret is set if the provider marks the value sensitive.
	secret bool
	// owner is the object of which this is the field.
	owner *Term
	field *model.Field
}

var null = Constant(cty.NullVal(cty.DynamicPseudoType))

// Constant is a wholly known value.
func Constant(value cty.Value) Term { return Term{shape: constant{value}} }

// Code is a name, or a traversal of one, of which nothing is known.
func Code(reference string) Term {
	return Term{write: func(Printer) text { return text{code: reference} }}
}

// Key is a reference to an instance key, such as each.key.
func Key(reference string) Term {
	key := Code(reference)
	key.notNull = true
	return key
}

// Resource is a reference to a resource with these fields. If it has a repetition, "count" or "for_each", it is to all the instances.
func Resource(address string, fields []*model.Field, repetition string) Term {
	resource := Key(address)
	resource.shape = resourceRef{fields: fields, collection: repetition != ""}
	if repetition == "for_each" {
		return resource.Like(cty.UnknownVal(cty.Map(cty.DynamicPseudoType)))
	}
	return resource
}

// Tuple is a list of terms.
func Tuple(items ...Term) Term {
	return Term{shape: tuple{items: items, layout: edit.Layout{OneLine: true}}, fallible: anyFallible(items)}
}

// Object is an object of terms.
func Object(items map[string]Term) Term {
	return Term{shape: object{names: slices.Sorted(maps.Keys(items)), items: items}, fallible: anyFallible(slices.Collect(maps.Values(items)))}
}

// Record is an object whose items are worked out only when they are read, as a call's outputs must be.
func Record(names []string, item func(name string) Term) Term {
	return Term{shape: record{names, item}}
}

// Instances has the keys of a list or a map, and for each of its elements a value.
func Instances(over Term, keyed bool, instance func(key, element Term) Term) Term {
	return Term{shape: loop{
		over: over, keyName: "key", valueName: "instance", keyed: keyed, parallel: true,
		each: func(key, element Term) iteration { return iteration{key: key, value: instance(key, element)} },
	}}
}

// Filtered is the map of those elements of a collection that pass a test.
func Filtered(over Term, test func(key, value Term) Term) Term {
	return Term{shape: loop{
		over: hide(over), keyName: "key", valueName: "value", keyed: true, filtered: true,
		each: func(key, value Term) iteration { return iteration{key, value, test(key, value)} },
	}}
}

// Failure is a term that cannot be evaluated.
func Failure(code string) Term { return failed(Code(code)) }

func failed(t Term) Term {
	return Term{shape: failure{}, write: func(p Printer) text { return p.format(t) }, fallible: true}
}

func (failure) format(Printer) text     { panic("a failure is written by its term") }
func (resourceRef) format(Printer) text { panic("a reference is written by its term") }

// Evaluated says that Terraform has worked the value out by itself, as it does for a variable or a local, so that no try can catch its errors.
func (t Term) Evaluated() Term {
	t.fallible = is[failure](t)
	return t
}

// NotNull says that Terraform refuses null for the value.
func (t Term) NotNull() Term {
	t.notNull = true
	return t
}

// Requiring makes a term fail, where try would notice, if another does.
func (t Term) Requiring(other Term) Term {
	if is[resourceRef](t) {
		return t
	}
	value := t.Unmarked()
	t.write = func(p Printer) text {
		if p.inTry {
			return text{code: p.within(Tuple(value, other), primary) + "[0]"}
		}
		return p.format(value)
	}
	return t
}

// Marked gives the term a sensitive mark.
func (t Term) Marked() Term {
	t.marked = true
	return t
}

// Unmarked takes off the mark that Marked put on.
func (t Term) Unmarked() Term {
	t.marked = false
	return t
}

// IsOpaque reports whether nothing but its code is left of the term.
func (t Term) IsOpaque() bool { return t.shape == nil }

// Under gives a term with no shape the name by which it is written from now on, if name returns one.
func (t Term) Under(name func() string) Term {
	whole := t.write
	t.write = func(p Printer) text {
		if reference := name(); reference != "" {
			return text{code: reference}
		}
		return whole(p)
	}
	return t
}

func is[S shape](t Term) bool {
	_, ok := t.shape.(S)
	return ok
}

func anyFallible(terms []Term) bool {
	return slices.ContainsFunc(terms, func(t Term) bool { return t.fallible })
}

// madeFrom passes on the marks of the terms that were folded into t, and the first note if t has none.
func (t Term) madeFrom(sources ...Term) Term {
	for _, source := range sources {
		t.marked = t.marked || source.marked
	}
	return t.notedAs(sources...)
}

func (t Term) notedAs(sources ...Term) Term {
	for _, source := range sources {
		if t.note == nil {
			t.note = source.note
		}
	}
	return t
}

// replacing makes t stand for another form of the same value.
func (t Term) replacing(old Term) Term {
	if old.note != nil {
		t.note = old.note
	}
	t.marked = t.marked || old.marked
	return t
}

func isNullConstant(t Term) bool {
	if c, ok := t.shape.(converted); ok {
		return isNullConstant(c.from)
	}
	c, ok := t.shape.(constant)
	return ok && c.value.IsNull()
}

// Static gives the term's value if it is wholly known, and has no mark.
func Static(t Term) (value cty.Value, ok bool) {
	if t.marked {
		return cty.NilVal, false
	}
	switch s := t.shape.(type) {
	case constant:
		return s.value, true
	case converted:
		if value, ok = Static(s.from); ok {
			return s.to.apply(value)
		}
	case tuple:
		values, ok := allStatic(s.items)
		if ok && s.isSet && len(values) > 0 {
			return cty.SetVal(values), true
		} else if ok {
			return cty.TupleVal(values), true
		}
	case object:
		values := make(map[string]cty.Value, len(s.items))
		for name, item := range s.items {
			if values[name], ok = Static(item); !ok {
				return cty.NilVal, false
			}
		}
		return cty.ObjectVal(values), true
	}
	return cty.NilVal, false
}

func allStatic(terms []Term) (values []cty.Value, ok bool) {
	values = make([]cty.Value, len(terms))
	for i, t := range terms {
		if values[i], ok = Static(t); !ok {
			return nil, false
		}
	}
	return values, true
}

// open gives the form of a term that shows its outermost structure.
func open(t Term) Term {
	switch s := t.shape.(type) {
	case converted:
		return s.to.push(s.from).replacing(t)
	case record:
		items := make(map[string]Term, len(s.names))
		for _, name := range s.names {
			items[name] = s.item(name)
		}
		return Term{shape: object{names: s.names, items: items}}.replacing(t)
	case constant:
		if !s.value.IsNull() && s.value.CanIterateElements() {
			return expand(s.value).replacing(t)
		}
	}
	return t
}

func expand(collection cty.Value) Term {
	if tfexpr.IsMapping(collection) {
		items := map[string]Term{}
		for key, element := range collection.Elements() {
			items[key.AsString()] = Constant(element)
		}
		return Object(items)
	}
	list := tuple{isSet: collection.Type().IsSetType(), layout: edit.Layout{OneLine: true}}
	for _, element := range collection.Elements() {
		list.items = append(list.items, Constant(element))
	}
	return Term{shape: list}
}
