package partial

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// foldCall works out the functions whose result follows from the structure of their arguments.
func foldCall(name string, args []Term, exact func() Term) (Term, bool) {
	if len(args) == 0 {
		return Term{}, false
	}
	switch first := args[0]; name {
	case "sensitive":
		return first.Marked(), true
	case "nonsensitive":
		return nonsensitive(first)
	case "can":
		return can(foldedAt(first, Values))
	case "length":
		return length(first)
	case "flatten":
		return flatten(first)
	case "concat":
		return concatenated(concat(args), args, exact), true
	case "keys":
		if t, ok := keys(first); ok {
			return approximately(t, exact(), Values), true
		}
	case "merge":
		// The result is a map only if all the arguments are.
		if t, ok := merge(args); ok && slices.ContainsFunc(args, is[object]) {
			return t, true
		} else if ok {
			return approximately(t, exact(), Values), true
		}
	case "lookup":
		key, isStatic := staticString(args[min(1, len(args)-1)])
		if len(args) != 3 || !isStatic {
			break
		}
		if hasType(first, cty.Type.IsObjectType) {
			return lookup(first, key, args[2]), true
		}
		if is[object](open(first)) {
			return lookup(first, key, unified(args[2], exact(), Element(first, ""), args[2])), true
		}
	case "coalesce":
		// This and one make their whole result sensitive if anything in an argument is.
		if mayHoldMark(Tuple(args...)) {
			break
		}
		if areStrings(args) {
			return coalesce(args).like(anyString), true
		}
		return unified(coalesce(args), exact(), args...), true
	case "one":
		if t, ok := one(first); ok && (typeOf(t).IsPrimitiveType() || !mayHoldMark(first)) {
			return t, true
		}
	}
	return Term{}, false
}

func areStrings(terms []Term) bool {
	return !slices.ContainsFunc(terms, func(t Term) bool { return !isBareNull(t) && typeOf(t) != cty.String })
}

// concatenated gives the result of concat, which converts its arguments to one type only if all of them are lists.
func concatenated(folded Term, args []Term, exact func() Term) Term {
	if slices.ContainsFunc(args, func(arg Term) bool { return is[tuple](arg) || is[loop](arg) }) {
		return folded
	}
	return unified(folded, exact(), mapped(args, func(arg Term) Term { return Element(arg, "") })...)
}

func try(args []Term) Term {
	if len(args) == 1 {
		return args[0]
	}
	fallback := try(args[1:])
	if t, ok := orElse(args[0], fallback); ok {
		return t
	}
	t := Call("try", args[0], fallback)
	t.fallible = fallback.fallible
	return t
}

// can reports false if only Terraform can tell whether the term fails.
func can(t Term) (Term, bool) {
	if s, ok := t.shape.(choice); ok && t.fallible && !s.test.fallible {
		yes, yesDecided := can(s.yes)
		no, noDecided := can(s.no)
		return If(s.test.Unmarked(), yes, no), yesDecided && noDecided
	}
	return Constant(cty.BoolVal(!is[failure](t))), is[failure](t) || !t.fallible
}

// keys is also how a module asks whether an object is there, as can(keys(OBJECT)).
func keys(t Term) (Term, bool) {
	t = members(t)
	switch s := t.shape.(type) {
	case failure:
		return t, true
	case constant, tuple:
		return failed(Call("keys", t)), true
	case object:
		var names []Term
		for _, name := range slices.Sorted(slices.Values(s.names)) {
			names = append(names, String(name))
		}
		return Tuple(names...).madeFrom(t), true
	case choice:
		yes, isYes := keys(s.yes)
		no, isNo := keys(s.no)
		return If(s.test, yes, no).madeFrom(t), isYes && isNo
	}
	result := Call("keys", t)
	result.notNull, result.fallible = true, t.fallible || !neverNull(t) || !hasType(t, isMapping)
	return result, true
}

func nonsensitive(marked Term) (Term, bool) {
	t := marked.Unmarked()
	if typeOf(t).IsPrimitiveType() {
		t = IgnoringMarks(t)
	}
	if _, isStatic := Static(t); isStatic || !marked.marked {
		return t, isStatic
	}
	if !mayBeMarked(t) {
		return t, true
	}
	// The value may have a mark of its own too, which only Terraform knows.
	unmarked := withoutMark(t)
	if is[nullTest](t) {
		unmarked.shape = t.shape
	}
	return unmarked, true
}

func merge(args []Term) (Term, bool) {
	addsNothing := func(t Term) bool { return isNullConstant(t) || isEmpty(t) && !open(t).marked }
	given := slices.DeleteFunc(slices.Clone(args), addsNothing)
	result := object{items: map[string]Term{}}
	for _, arg := range given {
		part, ok := members(arg).shape.(object)
		if !ok {
			t := Call("merge", given...)
			t.notNull = slices.ContainsFunc(args, neverNull)
			if len(given) == 1 && neverNull(given[0]) {
				t.write = lastResort("merge", given).write
			} else if len(given) == 1 && t.notNull {
				t.write = Call("merge", given[0], Object(nil)).write
			}
			return t, true
		}
		for _, name := range part.names {
			result.set(name, part.items[name])
		}
		if part.layout.OneLine && arg.note != nil && len(result.names) <= 3 {
			result.layout.OneLine = true
		}
		result.layout.Opening += part.layout.Opening
		result.layout.Closing += part.layout.Closing
	}
	t := Term{shape: result, fallible: anyFallible(args)}.madeFrom(mapped(given, open)...)
	return t.notedAs(args...), slices.ContainsFunc(args, neverNull)
}

func concat(args []Term) Term {
	var items []Term
	for _, arg := range args {
		list, ok := open(arg).shape.(tuple)
		if !ok || list.isSet {
			return Term{shape: chain{args}, fallible: true}
		}
		items = append(items, list.items...)
	}
	return Tuple(items...).madeFrom(mapped(args, open)...)
}

// coalesce passes over null and the empty string.
func coalesce(args []Term) Term {
	for i, arg := range args {
		literal, isString := staticString(arg)
		switch {
		case isNullConstant(arg) || isString && literal == "":
		case isString || is[tuple](open(arg)) || is[object](open(arg)):
			return arg
		default:
			return lastResort("coalesce", args[i:]).NotNull()
		}
	}
	return failed(Call("coalesce", args...))
}

// lastResort is a call of a function that gives a lone argument back, unless it fails on it.
func lastResort(name string, args []Term) Term {
	call := Call(name, args...)
	t := call
	t.write = func(p Printer) text {
		if len(args) == 1 && !p.inTry && p.Precision < Types {
			return p.format(args[0])
		}
		return p.format(call)
	}
	return t
}

func one(t Term) (Term, bool) {
	isUntyped := is[tuple](t)
	t = open(t)
	switch s := t.shape.(type) {
	case tuple:
		if len(s.items) == 1 {
			return s.items[0].madeFrom(t), true
		}
		return Null, isUntyped && len(s.items) == 0
	case choice:
		yes, isYes := one(s.yes)
		no, isNo := one(s.no)
		if isYes && isNo {
			return If(s.test, yes, no), true
		}
	case loop:
		if list, isResource := s.over.shape.(resourceRef); isResource && list.collection && !s.keyed && !s.filtered {
			first := s.each(number(0), Index(s.over, number(0))).value
			return If(Compare(Call("length", s.over), "==", 0), Null, first), true
		}
	}
	return Term{}, false
}

// Compare compares a number with a constant.
func Compare(t Term, operator string, with int64) Term {
	return Term{write: func(p Printer) text {
		return text{fmt.Sprint(p.at(Loose).within(t, sum), " ", operator, " ", with), equality}
	}}.like(cty.UnknownVal(cty.Bool).RefineNotNull())
}

func length(t Term) (Term, bool) {
	opened := open(t)
	switch s := opened.shape.(type) {
	case tuple:
		return number(len(s.items)).madeFrom(opened), true
	case object:
		return number(len(s.items)).madeFrom(opened), true
	}
	return failed(Call("length", t)), isNullConstant(t)
}

func flatten(t Term) (Term, bool) {
	t = open(t)
	list, ok := t.shape.(tuple)
	if !ok {
		return Term{}, false
	}
	var items []Term
	for _, item := range list.items {
		if inner, ok := flatten(item); ok {
			items = append(items, inner.shape.(tuple).items...)
			t.marked = t.marked || inner.marked
		} else if ty := typeOf(item); isMapping(ty) || ty.IsPrimitiveType() {
			items = append(items, item)
		} else {
			return Term{}, false
		}
	}
	return Tuple(items...).madeFrom(t), true
}
