package partial

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
)

// Term is an expression, with what is known of its value.
type Term struct {
	// shape is the structure of the value. It is nil for an opaque term.
	shape shape
	// write prints the term's own code. If it is nil, the code is made from the shape.
	write func(Printer) text
	// samples, if known, has a value like any that an opaque term can have. Types and nulls count in a sample;
	// the length of a list does not.
	samples []cty.Value
	// secret, if set, tells whether the value may be sensitive, on the whole or anywhere inside.
	secret func(onWhole bool) bool
	// note holds the caller's comments, which go wherever the value goes.
	note    *edit.Note
	notNull bool
	// marked is set if the whole value is sure to be sensitive. It is printed as a call of sensitive.
	marked bool
	// fallible terms may fail when Terraform evaluates them, so a try around them has to stay.
	fallible bool
	// literal is set for a collection or a conditional that the caller wrote, and that keeps the caller's text.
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
	// choice is one of two terms. Unlike Terraform's conditional, it does not convert them to one type.
	choice struct {
		test, yes, no Term
		// sharesMarks is set if the result also has the mark of the branch that is not taken, as a conditional's does.
		sharesMarks bool
		// typesNull is set if the word null in one branch gets the type of the other, as it does in a conditional.
		typesNull bool
	}
	// nullTest is `of == null`.
	nullTest struct{ of Term }
	// loop is a for expression over a collection whose elements are not known.
	loop struct {
		over               Term
		keyName, valueName string
		each               func(key, value Term) iteration
		keyed, grouped     bool
		filtered           bool
		// parallel is set if the result has the same keys as over, so that result[k] is made from over[k].
		parallel bool
	}
	iteration struct{ key, value, filter Term }
	// chain is `concat(parts...)`.
	chain struct{ parts []Term }
	// optionalElement is the element of a list that has one at most, or null.
	optionalElement struct{ list Term }
	// converted is a value that a type constraint has yet to convert. open converts its outermost level.
	converted struct {
		from Term
		to   Constraint
	}
	// view is a converted value whose structure is not known. What is read from it is converted then.
	view converted
)

// Null is the word null.
var Null = Constant(cty.NullVal(cty.DynamicPseudoType))

// Constant is a wholly known value.
func Constant(value cty.Value) Term { return Term{shape: constant{value}} }

// String is a constant string.
func String(value string) Term { return Constant(cty.StringVal(value)) }

func number(n int) Term { return Constant(cty.NumberIntVal(int64(n))) }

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

// Tuple is a list of terms.
func Tuple(items ...Term) Term {
	return Term{shape: tuple{items: items, layout: edit.Layout{OneLine: true}}, fallible: anyFallible(items)}
}

// Object is an object of terms.
func Object(items map[string]Term) Term {
	names := slices.Sorted(maps.Keys(items))
	return Term{shape: object{names: names, items: items}, fallible: anyFallible(slices.Collect(maps.Values(items)))}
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

func failed(t Term) Term { return Term{shape: failure{}, write: t.format, fallible: true} }

func (t Term) format(p Printer) text { return p.format(t) }

func (failure) format(Printer) text     { panic("a failure is written by its term") }
func (resourceRef) format(Printer) text { panic("a reference is written by its term") }

// Evaluated is for the value of a variable, a local or an output. Terraform works those out first, so no try around
// a reference to one can catch their errors.
func (t Term) Evaluated() Term {
	t.fallible = is[failure](t)
	return t
}

// NotNull says that Terraform refuses null for the value.
func (t Term) NotNull() Term {
	t.notNull = true
	return t
}

// Nullable says that the value may be null after all.
func (t Term) Nullable() Term {
	t.notNull = false
	return t
}

// Requiring makes a term fail inside try or can if the other term does, as module.x[5].name fails with no module.x[5].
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

// Under prints the term as a reference to a local that holds it, for readers up to a precision. It forgets the
// term's structure.
func (t Term) Under(upTo Precision, reference func() Term) Term {
	named := Term{samples: samplesOf(t), notNull: neverNull(t), note: t.note}
	holdsMark := sync.OnceValue(func() bool { return mayHoldMark(t) })
	isMarked := sync.OnceValue(func() bool { return mayBeMarked(t) })
	named.secret = func(onWhole bool) bool { return holdsMark() && (!onWhole || isMarked()) }
	named.write = func(p Printer) text {
		if p.Precision > upTo {
			return p.format(t)
		}
		return p.format(reference())
	}
	return named
}

// WithoutSamples forgets all that is known of an opaque term's value but a primitive type. Samples grow with the value.
func (t Term) WithoutSamples() Term {
	ty := typeOf(t)
	t.samples = nil
	if ty.IsPrimitiveType() {
		return t.like(cty.UnknownVal(ty))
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

// replacing gives t the note and the mark of another form of the same value.
func (t Term) replacing(old Term) Term {
	if old.note != nil {
		t.note = old.note
	}
	t.marked = t.marked || old.marked
	return t
}
