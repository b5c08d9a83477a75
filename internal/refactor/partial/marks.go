package partial

// maybeMarked is a folded term that lacks a mark which the expression may have had. For example, an object that holds
// a secret is not null, but comparing it with null gives a sensitive false. It is printed unfolded.
type maybeMarked struct{ folded Term }

func (maybeMarked) format(Printer) text { panic("the unfolded code is printed by its term") }

// keepingMarks gives the folded term, or if the fold may have lost a mark, the exact one with the folded inside it.
func keepingMarks(folded, exact Term, mayLoseMark bool) Term {
	if !mayLoseMark || folded.marked || is[failure](folded) {
		return folded
	}
	return Term{
		shape: maybeMarked{folded}, write: exact.format, samples: samplesOf(folded), note: folded.note,
		notNull: neverNull(folded), fallible: folded.fallible,
	}
}

// IgnoringMarks gives a term for where marks do not count, as in a resource's count or for_each.
func IgnoringMarks(t Term) Term {
	if s, ok := t.shape.(maybeMarked); ok {
		return s.folded.Unmarked()
	}
	return t.Unmarked()
}

// mayHoldMark reports whether a term, or any value in it, may be sensitive. It goes by what the term's code reads.
func mayHoldMark(t Term) bool {
	found := false
	Printer{Precision: Types, foundMark: &found}.format(t)
	return found
}

// mayBeMarked reports whether a term may be sensitive as a whole, whatever its elements are.
func mayBeMarked(t Term) bool {
	switch s := t.shape.(type) {
	case tuple, object, record:
		return t.marked
	case converted:
		if !s.to.ty.IsSetType() {
			return t.marked || mayBeMarked(s.from)
		}
	case choice:
		return t.marked || mayHoldMark(s.test) || mayBeMarked(s.yes) || mayBeMarked(s.no)
	case approximate:
		return t.marked || mayBeMarked(s.folded)
	}
	if t.secret != nil {
		return t.marked || t.secret(true)
	}
	return mayHoldMark(t)
}

// noticesMark reports whether a term may be sensitive as a whole, in a place where that makes a difference.
func (p Printer) noticesMark(t Term) bool {
	return !p.ForScanners && !p.isInSecret && p.foundMark == nil && mayBeMarked(t)
}

// withoutMark takes off a value's own mark, and leaves those inside it. nonsensitive alone fails on an unmarked
// value in older releases.
func withoutMark(t Term) Term {
	result := Call("nonsensitive", Call("sensitive", t))
	result.samples, result.notNull, result.fallible = samplesOf(t), neverNull(t), t.fallible
	result.secret = func(onWhole bool) bool { return !onWhole && !typeOf(t).IsPrimitiveType() && mayHoldMark(t) }
	return result
}
