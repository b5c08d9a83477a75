package partial

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

var neverGiveNull = strings.Fields("compact distinct flatten format join jsonencode keys lower range replace sort split upper values zipmap")

func (s Scope) call(expr *hclsyntax.FunctionCallExpr) Term {
	args := s.evalAll(expr.Args)
	if s.folds() && !expr.ExpandFinal && len(args) > 0 {
		if t, ok := foldCall(expr.Name, args); ok {
			return t.notedAs(args...)
		}
	}
	holes := make([]hole, len(args))
	for i, arg := range args {
		holes[i] = hole{expr.Args[i], arg, conditional}
	}
	t := s.opaque(expr, primary, holes...).withPrinter(func(p Printer) Printer { return p.inside(expr.Name) })
	switch t.notNull = t.notNull || slices.Contains(neverGiveNull, expr.Name); {
	case s.folds() || expr.ExpandFinal || len(args) == 0:
	case expr.Name == "concat":
		t.shape, t.literal = chain{args}, true
	case expr.Name == "sensitive" && (is[object](args[0]) || is[tuple](args[0])):
		// Converted from outside the call, each attribute would get a mark of its own, and Terraform plans an update for that.
		return args[0].Marked()
	case expr.Name == "nonsensitive" && args[0].marked:
		if read, isResource := args[0].shape.(resourceRef); !isResource || !read.secret {
			return args[0].Unmarked()
		}
	}
	return t
}

// foldCall works out a call of a function with at least one argument, or a part of it.
func foldCall(name string, args []Term) (Term, bool) {
	switch name {
	case "try":
		return try(args), true
	case "can":
		return can(args[0])
	}
	if i := slices.IndexFunc(args, is[failure]); i >= 0 {
		return args[i], true
	}
	if fold := folders[name]; fold != nil {
		if t, ok := fold(args); ok {
			return t, true
		}
	}
	values, ok := allStatic(args)
	if !ok {
		return Term{}, false
	}
	result := tfexpr.Call(name, values)
	return Constant(result), result.IsWhollyKnown()
}

// folders know the functions that can be worked out from the structure of their arguments.
var folders = map[string]func(args []Term) (Term, bool){
	"sensitive":    func(args []Term) (Term, bool) { return args[0].Marked(), true },
	"nonsensitive": nonsensitive, "merge": merge, "concat": always(concat), "coalesce": always(coalesce), "one": one, "length": length, "flatten": flatten,
	"keys": keys,
	"lookup": func(args []Term) (Term, bool) {
		if len(args) != 3 {
			return Term{}, false
		}
		name, ok := staticString(args[1])
		if !ok {
			return Term{}, false
		}
		return lookup(args[0], name, args[2]), true
	},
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
func keys(args []Term) (Term, bool) {
	t := members(args[0])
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
		yes, isYes := keys([]Term{s.yes})
		no, isNo := keys([]Term{s.no})
		return If(s.test, yes, no).madeFrom(t), isYes && isNo
	}
	result := Call("keys", t)
	result.notNull, result.fallible = true, t.fallible || !neverNull(t) || !hasType(t, isMapping)
	return result, true
}

func nonsensitive(args []Term) (Term, bool) {
	t := args[0].Unmarked()
	if _, isStatic := Static(t); isStatic || !args[0].marked {
		return t, isStatic
	}
	// What is inside may have put a mark of its own on the value.
	t.write = Call("nonsensitive", args[0]).write
	return t, true
}

func merge(args []Term) (Term, bool) {
	given := slices.DeleteFunc(slices.Clone(args), func(t Term) bool { return isNullConstant(t) || isEmpty(t) })
	result := object{items: map[string]Term{}}
	for _, arg := range given {
		part, ok := members(arg).shape.(object)
		if !ok {
			t := Call("merge", given...)
			t.notNull = slices.ContainsFunc(args, neverNull)
			if len(given) == 1 && t.notNull && !neverNull(given[0]) {
				t.write = Call("merge", given[0], Object(nil)).write
			}
			return t, true
		}
		for _, name := range part.names {
			result.set(name, part.items[name])
		}
		result.layout.OneLine = result.layout.OneLine || part.layout.OneLine && arg.note != nil && len(result.names) <= 3
		result.layout.Opening, result.layout.Closing = result.layout.Opening+part.layout.Opening, result.layout.Closing+part.layout.Closing
	}
	return Term{shape: result, fallible: anyFallible(args)}.madeFrom(args...), slices.ContainsFunc(args, neverNull)
}

func always(fold func(args []Term) Term) func([]Term) (Term, bool) {
	return func(args []Term) (Term, bool) { return fold(args), true }
}

func concat(args []Term) Term {
	var items []Term
	for _, arg := range args {
		list, ok := open(arg).shape.(tuple)
		if !ok {
			parts := slices.DeleteFunc(slices.Clone(args), isEmpty)
			return Term{shape: chain{parts}, fallible: true}
		}
		items = append(items, list.items...)
	}
	return Tuple(items...).madeFrom(args...)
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
			t := Call("coalesce", args[i:]...)
			t.notNull = true
			return t
		}
	}
	return failed(Call("coalesce", args...))
}

func one(args []Term) (Term, bool) {
	t := open(args[0])
	switch s := t.shape.(type) {
	case tuple:
		if len(s.items) == 1 {
			return s.items[0].madeFrom(t), true
		}
		return null, len(s.items) == 0
	case choice:
		yes, isYes := one([]Term{s.yes})
		no, isNo := one([]Term{s.no})
		if isYes && isNo {
			return If(s.test, yes, no), true
		}
	case loop:
		if list, isResource := s.over.shape.(resourceRef); isResource && list.collection && !s.keyed && !s.filtered {
			return If(Compare(Call("length", s.over), "==", 0), null, s.each(Constant(cty.Zero), Index(s.over, Constant(cty.Zero))).value), true
		}
	}
	return Term{}, false
}

// Compare compares a number with a constant.
func Compare(number Term, operator string, with int64) Term {
	return Term{write: func(p Printer) text {
		return text{p.within(number, sum) + " " + operator + " " + tfexpr.Literal(cty.NumberIntVal(with)), equality}
	}}.Like(cty.UnknownVal(cty.Bool).RefineNotNull())
}

func length(args []Term) (Term, bool) {
	switch s := open(args[0]).shape.(type) {
	case tuple:
		return Constant(cty.NumberIntVal(int64(len(s.items)))).madeFrom(args[0]), true
	case object:
		return Constant(cty.NumberIntVal(int64(len(s.items)))).madeFrom(args[0]), true
	}
	return failed(Call("length", args...)), isNullConstant(args[0])
}

func flatten(args []Term) (Term, bool) {
	list, ok := open(args[0]).shape.(tuple)
	if !ok {
		return Term{}, false
	}
	var items []Term
	for _, item := range list.items {
		if inner, ok := flatten([]Term{item}); ok {
			items = append(items, inner.shape.(tuple).items...)
		} else if hasType(item, func(ty cty.Type) bool { return isMapping(ty) || ty.IsPrimitiveType() }) {
			items = append(items, item)
		} else {
			return Term{}, false
		}
	}
	return Tuple(items...).madeFrom(args[0]), true
}
