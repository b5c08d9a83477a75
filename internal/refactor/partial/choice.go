package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

var (
	truth     = Constant(cty.True)
	falsehood = Constant(cty.False)
)

// StaticBool gives the value of a test that is known.
func StaticBool(t Term) (value, ok bool) {
	v, ok := Static(t.Unmarked())
	if !ok || v.IsNull() {
		return false, false
	}
	v, err := convert.Convert(v, cty.Bool)
	return err == nil && v.True(), err == nil
}

func isBool(t Term, want bool) bool {
	c, ok := t.shape.(constant)
	return ok && !t.marked && c.value.RawEquals(cty.BoolVal(want))
}

// If is a conditional, as far folded as it can be.
func If(test, yes, no Term) Term { return choice{test: test, yes: yes, no: no}.fold() }

// nullIf is Terraform's own `test ? null : t`, in which null gets the type and the mark of t.
func nullIf(test, t Term) Term {
	return choice{test: test, yes: Null, no: t, sharesMarks: true, typesNull: true}.fold()
}

func (c choice) fold() Term {
	if value, ok := StaticBool(c.test); ok && value {
		return c.yes.madeFrom(c.test)
	} else if ok {
		return c.no.madeFrom(c.test)
	}
	if is[failure](c.test) {
		return c.test
	}
	if positive, ok := negated(c.test); ok {
		c.test, c.yes, c.no = positive, c.no, c.yes
	}
	switch test, isNullTest := c.test.shape.(nullTest); {
	case isBool(c.yes, true) && isBool(c.no, false):
		if hasType(c.test, cty.Bool.Equals) {
			return c.test
		}
	case is[failure](c.yes) && is[failure](c.no),
		isNullConstant(c.yes) && isNullConstant(c.no) && !mayHoldMark(Tuple(c.test, c.no)):
		return c.yes
	case isNullTest && sameCode(test.of, c.no) && !mayHoldMark(c.test):
		return OrDefault(c.no, c.yes)
	}
	return Term{shape: c, fallible: anyFallible([]Term{c.test, c.yes, c.no})}.notedAs(c.yes, c.no, c.test)
}

func sameCode(a, b Term) bool { return Printer{}.Write(a) == Printer{}.Write(b) }

// through applies a change to both branches.
func (c choice) through(change func(Term) Term) Term {
	c.yes, c.no = change(c.yes), change(c.no)
	return c.fold()
}

func not(t Term) Term { return If(t, falsehood, truth) }

func negated(t Term) (positive Term, ok bool) {
	c, ok := t.shape.(choice)
	return c.test.madeFrom(t), ok && isBool(c.yes, false) && isBool(c.no, true)
}

func and(a, b Term) Term { return If(a, b, falsehood) }

func isNull(t Term) Term {
	var test Term
	switch s := t.shape.(type) {
	case failure:
		return t
	case converted:
		test = isNull(s.from)
	case view:
		test = isNull(s.from)
	case approximate:
		test = isNull(s.folded)
	case choice:
		test = s.through(isNull)
	default:
		test = Term{shape: nullTest{t.Unmarked()}, fallible: t.fallible}
		if neverNull(t) || isNullConstant(t) {
			test = Constant(cty.BoolVal(isNullConstant(t)))
		}
	}
	return test.madeFrom(t)
}

// orElse is try with two arguments. It reports false if only Terraform can tell whether the first fails.
func orElse(t, fallback Term) (Term, bool) {
	if s, ok := t.shape.(converted); ok && t.fallible {
		t = s.to.push(s.from).replacing(t)
	}
	switch s, isChoice := t.shape.(choice); {
	case is[failure](t):
		return fallback, true
	case !t.fallible:
		return t, true
	case isChoice && !s.test.fallible:
		yes, yesDecided := orElse(s.yes, fallback)
		no, noDecided := orElse(s.no, fallback)
		return If(s.test, yes, no).replacing(t), yesDecided && noDecided
	}
	return t, false
}

// Condition gives the test of a count that is 1 if it holds and otherwise 0.
func Condition(count Term) (test Term, ok bool) {
	c, ok := open(IgnoringMarks(count)).shape.(choice)
	if !ok {
		return Term{}, false
	}
	yes, isYes := StaticInt(c.yes)
	no, isNo := StaticInt(c.no)
	if !isYes || !isNo || yes+no != 1 || yes*no != 0 {
		return Term{}, false
	}
	return If(c.test, Constant(cty.BoolVal(yes == 1)), Constant(cty.BoolVal(no == 1))), true
}

// assumption is a test whose outcome is known where the printer writes.
type assumption struct {
	test  string
	holds bool
}

// Assuming gives a printer for code that is evaluated only if the test holds.
func (p Printer) Assuming(test Term) Printer {
	positive, isNegated := negated(test)
	if isNegated {
		test = positive
	}
	p.assumed = append(slices.Clip(p.assumed), assumption{Printer{}.Write(test), !isNegated})
	return p
}

// settle drops the branches of a choice that cannot be taken where the printer writes: those that go against what it
// assumes, and outside try those that fail.
func (p Printer) settle(t Term) Term {
	if s, ok := t.shape.(converted); ok {
		return s.to.lazily(p.settle(s.from)).replacing(t)
	}
	c, ok := t.shape.(choice)
	if !ok {
		return t
	}
	if i := p.assumptionOf(c.test); i >= 0 {
		c.test = Constant(cty.BoolVal(p.assumed[i].holds))
	} else if t.write != nil {
		return t
	} else if !p.inTry && is[failure](c.yes) != is[failure](c.no) && !p.noticesMark(c.test.Unmarked()) {
		c.test = Constant(cty.BoolVal(is[failure](c.no))).madeFrom(c.test)
	}
	return c.through(p.settle).replacing(t)
}

func (p Printer) assumptionOf(test Term) int {
	if len(p.assumed) == 0 {
		return -1
	}
	code := Printer{}.Write(test)
	return slices.IndexFunc(p.assumed, func(a assumption) bool { return a.test == code })
}
