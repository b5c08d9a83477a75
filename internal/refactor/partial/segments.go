package partial

import (
	"slices"
	"strings"

	"tfmodgen/internal/refactor/edit"
)

// segment is a run of a list's elements that one block can stand for: a plain block, or a dynamic one.
type segment struct {
	// guard is the condition of a single element. over is the collection that gives several.
	guard, over *Term
	// key is that of a single element, if it is known.
	key     *Term
	element func(key, value Term) Term
	// keyed is set if the elements have the keys of over.
	keyed bool
	note  *edit.Note
}

// segmentsOf takes a collection apart as far as it can be.
func segmentsOf(p Printer, t Term) []segment {
	segments, ok := split(p, t)
	if !ok {
		return whole(t)
	}
	if len(segments) > 0 && t.note != nil {
		first, last := &segments[0], &segments[len(segments)-1]
		isOnOne := slices.ContainsFunc(segments, func(s segment) bool { return s.note == t.note })
		if !isOnOne {
			first.note = (&edit.Note{At: t.note.At, Lead: t.note.Lead}).Around(first.note)
			last.note = (&edit.Note{At: t.note.At, Trail: t.note.Trail}).Around(last.note)
		}
		for i := range segments {
			if segments[i].note == nil {
				segments[i].note = &edit.Note{At: t.note.At}
			}
		}
	}
	return segments
}

func whole(t Term) []segment {
	over, element := Iteration(t)
	return []segment{{over: &over, element: element, keyed: true, note: t.note}}
}

func split(p Printer, collection Term) (segments []segment, ok bool) {
	collection = p.settle(collection)
	if open(collection).marked {
		return nil, false
	}
	if pairs, ok := Pairs(collection); ok {
		for _, pair := range pairs {
			element := func(_, _ Term) Term { return pair.Value }
			segments = append(segments, segment{key: &pair.Key, element: element, note: pair.Value.note})
		}
		return segments, true
	}
	switch s := p.settle(open(collection)).shape.(type) {
	case chain:
		for _, part := range s.parts {
			for _, one := range segmentsOf(p, part) {
				one.key, one.keyed = nil, false
				segments = append(segments, one)
			}
		}
		return segments, true
	case choice:
		return s.split(p)
	case loop:
		if s.filtered && !s.keyed {
			return s.splitFiltered()
		}
	}
	over, element := valuesOf(collection)
	keyedOver, _ := Iteration(collection)
	keyed := over.IsOpaque() && keyedOver.IsOpaque() && sameCode(over, keyedOver)
	return []segment{{over: &over, element: element, keyed: keyed}}, true
}

func (c choice) split(p Printer) (segments []segment, ok bool) {
	for _, branch := range []struct{ test, list Term }{{c.test, c.yes}, {not(c.test), c.no}} {
		inner, ok := split(p.Assuming(branch.test), branch.list)
		if !ok {
			return nil, false
		}
		for _, one := range inner {
			if one.over != nil {
				return nil, false
			}
			guard := branch.test
			if one.guard != nil {
				guard = and(guard, *one.guard)
			}
			one.guard = &guard
			segments = append(segments, one)
		}
	}
	return segments, true
}

// splitFiltered moves a loop's filter into its collection, so that a dynamic block can iterate over that. It reports
// false if the loop's body reads the key, which filtering would change.
func (l loop) splitFiltered() ([]segment, bool) {
	var key Demand
	Printer{}.format(l.each(key.On(Key(l.keyName)), Element(l.over, l.valueName)).value)
	if key.isRead {
		return nil, false
	}
	kept := l
	kept.each = func(key, value Term) iteration { return iteration{value: value, filter: l.each(key, value).filter} }
	over := hide(Term{shape: kept})
	return []segment{{over: &over, element: func(key, value Term) Term { return l.each(key, value).value }}}, true
}

// signature is the same for two segments that are sure to have as many elements.
func (s segment) signature() string {
	switch {
	case s.over != nil:
		return "each " + Printer{}.Write(*s.over)
	case s.guard != nil:
		return "if " + Printer{}.Write(*s.guard)
	}
	return ""
}

// position is the index of an element in a list of segments. It has no code, but finds the element at
// the same place in a list that is built alike, as a module's write-only inputs are.
type position struct {
	// upTo ends with the element's own segment.
	upTo       []segment
	key, value Term
}

func (position) format(Printer) text { return text{code: "null"} }

func (at position) in(list Term) (Term, bool) {
	if is[failure](list) || isNullConstant(list) {
		return Term{}, false
	}
	segments, ok := split(Printer{inTry: true}, list)
	if !ok || len(segments) < len(at.upTo) {
		return Term{}, false
	}
	alike := func(a, b segment) bool { return a.signature() == b.signature() }
	return segments[len(at.upTo)-1].element(at.key, at.value), slices.EqualFunc(at.upTo, segments[:len(at.upTo)], alike)
}

// neverEmpty reports whether an attribute's list is null or has an element. Blocks cannot stand for an empty one,
// which clears the attribute where no block leaves it alone.
func neverEmpty(t Term) bool {
	switch s := open(t).shape.(type) {
	case tuple:
		return len(s.items) > 0
	case chain:
		return slices.ContainsFunc(s.parts, neverEmpty)
	case choice:
		return neverEmpty(s.yes) && neverEmpty(s.no)
	}
	return isNullConstant(t)
}

// unlessNone gives LIST from `length(a) + length(b) == 0 ? null : LIST`, where a and b are what LIST iterates over.
func unlessNone(p Printer, t Term) (list Term, ok bool) {
	c, ok := open(t).shape.(choice)
	if !ok || !isNullConstant(c.yes) {
		return Term{}, false
	}
	var lengths []string
	for _, one := range segmentsOf(p, c.no) {
		if one.over != nil {
			lengths = append(lengths, Printer{}.Write(Call("length", *one.over)))
		}
	}
	bare := strings.NewReplacer("(", "", ")", "", " ", "")
	return c.no.replacing(t), bare.Replace(Printer{}.Write(c.test)) == bare.Replace(strings.Join(lengths, "+")+"==0")
}

var oneElement = Tuple(number(1))
