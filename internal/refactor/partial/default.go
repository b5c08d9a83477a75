package partial

import "github.com/zclconf/go-cty/cty"

// OrDefault gives the fallback in the place of null.
func OrDefault(t, fallback Term) Term { return defaulting{fallback: fallback}.of(t) }

// OrDefault gives a default in the place of null, for a term that is then converted to this type.
func (c Constraint) OrDefault(t Term, fallback cty.Value) Term {
	if value, ok := c.apply(fallback); ok && c.ty.IsPrimitiveType() {
		return defaulting{Constant(value), true}.of(t)
	}
	return OrDefault(t, Constant(fallback))
}

type defaulting struct {
	fallback Term
	// isAlike is set if the fallback is a primitive to whose type the value converts.
	isAlike bool
}

func (d defaulting) of(t Term) Term {
	if neverNull(t) || isNullConstant(d.fallback) {
		return t
	} else if isNullConstant(t) {
		return d.fallback.notedAs(t)
	}
	switch s := t.shape.(type) {
	case choice:
		if !mayHoldMark(s.test) && !s.sharesMarks {
			return s.through(d.of).replacing(t)
		}
	case approximate:
		if is[choice](s.folded) {
			return approximately(d.of(s.folded), d.of(hide(s.exact)), s.upTo).replacing(t)
		}
	}
	value := hide(t)
	return Term{
		samples: either(withoutNulls(samplesOf(value)), samplesOf(d.fallback)),
		notNull: neverNull(d.fallback), fallible: t.fallible, note: t.note, secret: value.secret,
		write: func(p Printer) text { return d.format(p, value) },
	}
}

func (d defaulting) format(p Printer, value Term) text {
	isNull := isNull(value)
	if !typeOf(d.fallback).IsPrimitiveType() || mayHoldMark(value) {
		isNull = p.isNullUnmarked(value)
	}
	test := p.within(isNull, conditional-1)
	isOneType := d.isAlike && p.Precision < Values || p.unifies(value, d.fallback) && findOneType(value, d.fallback)
	if isOneType && !p.noticesMark(value) {
		yes, no := p.within(d.fallback, conditional), p.within(value, conditional)
		return text{test + " ? " + yes + " : " + no, conditional}
	}
	if p.Precision < Types && isEmpty(d.fallback) && is[object](open(d.fallback)) && !p.noticesMark(value) {
		return p.format(Call("merge", value, Object(nil)))
	}
	return text{code: p.within(Tuple(value, d.fallback), primary) + "[" + test + " ? 1 : 0]"}
}

// isNullUnmarked is for a test that the original code did not have. A comparison is sensitive if anything inside its
// operand is, and would then hide all that it selects.
func (p Printer) isNullUnmarked(t Term) Term {
	test := isNull(t)
	if is[constant](test) || p.ForScanners || !p.HasUnseenCallers && !mayHoldMark(test) {
		return test.Unmarked()
	}
	return withoutMark(test)
}
