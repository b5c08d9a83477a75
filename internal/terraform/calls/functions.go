package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

func (e *evaluator) call(expr *hclsyntax.FunctionCallExpr, in *scope) Value {
	args := make([]Value, len(expr.Args))
	for i, arg := range expr.Args {
		args[i] = e.eval(arg, in)
	}
	if expr.ExpandFinal {
		last := args[len(args)-1]
		args = args[:len(args)-1]
		for _, round := range e.rounds(last, EachElement, expr.Range()) {
			if round.Maybe {
				round.Value = slices.Concat(round.Value, unknown)
			}
			args = append(args, round.Value)
		}
	}
	name := strings.TrimPrefix(expr.Name, "core::")
	if e.function != nil {
		if value, ok := e.function(name, args); ok {
			return value
		}
	}
	if value, ok := e.fileFunction(name, args, expr, in); ok {
		return value
	}
	if value, ok := e.reshape(name, args, in.varies(expr), expr.Range()); ok {
		for _, shape := range value {
			if !slices.Contains(args[0], shape) {
				e.state.spend(len(shape.Entries))
			}
		}
		return value
	}
	for _, arg := range args {
		arg.Share()
	}
	return e.compute(name, args)
}

// reshape follows the functions that hand on parts of their arguments.
func (e *evaluator) reshape(name string, args []Value, varies bool, place hcl.Range) (Value, bool) {
	if len(args) == 0 {
		return nil, false
	}
	first := args[0]
	switch name {
	case "sensitive", "nonsensitive", "ephemeralasnull", "tomap":
		return first, true
	case "merge":
		return merge(args...), true
	case "try", "coalesce", "coalescelist":
		return firstOf(name, args), true
	case "concat":
		return join(args, false), true
	case "tolist", "values", "distinct", "reverse":
		keepsOrder := name == "tolist" && len(first) == 1 && !first[0].isSet
		return join(args, !keepsOrder), true
	case "toset", "setunion":
		union := join(args, false)
		union[0].isSet = true
		return union, true
	case "slice":
		return e.state.doubted(join(args[:1], true), hcl.Range{}), true
	case "flatten":
		var flat Shape
		e.state.spend(first.weight())
		flatten(&flat, first, false)
		return collection(List, flat.Entries, flat.Open).withUnreadable(flat.unreadable), true
	case "keys":
		var entries []Entry
		for _, round := range e.rounds(first, EachElement, place) {
			entries = append(entries, Entry{Value: round.key, Maybe: round.Maybe})
		}
		for _, shape := range first {
			shape.shareKeys()
		}
		// Only the order is unknown, which a set says without losing what it holds.
		return set(entries), true
	case "length":
		if len(first) == 1 && first[0].Kind == List && first[0].IsOrdered() {
			return constant(cty.NumberIntVal(int64(len(first[0].Entries))), nil), true
		}
		return unknown, true
	case "one":
		return e.index(first, unknown, false, place), true
	}
	if len(args) < 2 {
		return nil, false
	}
	switch name {
	case "lookup":
		return firstOf("try", append([]Value{e.index(first, args[1], varies, place)}, args[2:]...)), true
	case "element":
		return slices.Concat(e.index(first, args[1], varies, place), unknown), true
	case "zipmap":
		var entries []Entry
		for _, round := range e.rounds(args[1], EachElement, place) {
			entries = append(entries, Entry{Value: round.Value, Maybe: true})
		}
		return collection(Object, entries, true), true
	}
	return nil, false
}

// compute calls a pure function.
func (e *evaluator) compute(name string, args []Value) Value {
	// The elements of a set are listed as they were written, which only a test of membership can ignore.
	hasSet := func(arg Value) bool { return slices.ContainsFunc(arg, func(s *Shape) bool { return s.isSet }) }
	if !tfexpr.FunctionIs(name, tfexpr.Computed) || name != "contains" && slices.ContainsFunc(args, hasSet) {
		return unread(unreadableBehind(args))
	}
	result := e.combine(args, func(values []cty.Value) cty.Value { return tfexpr.Call(name, values) })
	if result.isKnown() && !slices.ContainsFunc(result,
		func(s *Shape) bool { return s.Kind == List && !(Value{s}).ToCty().IsWhollyKnown() }) {
		return result
	}
	return slices.Concat(result, unread(unreadableBehind(args)))
}

func text(s string) Value { return constant(cty.StringVal(s), nil) }

// firstOf gives the arguments that try or coalesce may choose.
func firstOf(name string, args []Value) Value {
	var result Value
	for _, arg := range args {
		if name == "try" {
			arg = arg.mayBeMissing()
		}
		result = append(result, arg...)
		if _, known := arg.Constant(); known && name == "try" {
			break
		}
	}
	return result
}

func merge(args ...Value) Value {
	var entries []Entry
	open := false
	// replacedBefore holds, for a name, where the entries of the last argument that surely has it begin.
	replacedBefore := map[string]int{}
	for _, arg := range args {
		start := len(entries)
		for _, shape := range arg {
			open = open || shape.Open || shape.Kind == Unknown
			for _, entry := range shape.Entries {
				if entry.Maybe = entry.Maybe || len(arg) > 1; entry.Key != nil && !entry.Maybe {
					replacedBefore[entry.Name] = start
				}
				entries = append(entries, entry)
			}
		}
	}
	kept := entries[:0]
	for i, entry := range entries {
		if entry.Key == nil || i >= replacedBefore[entry.Name] {
			kept = append(kept, entry)
		}
	}
	return collection(Object, kept, open).withUnreadable(unreadableIn(args...))
}

// join lists the elements of all the collections. Open also stands for an order that is not known.
func join(args []Value, open bool) Value {
	var entries []Entry
	for _, arg := range args {
		for _, shape := range arg {
			open = open || shape.Open || shape.Kind == Unknown || shape.isSet
			shape.shareKeys()
			for _, entry := range shape.Entries {
				entries = append(entries, Entry{Value: entry.Value, Maybe: entry.Maybe || len(arg) > 1})
			}
		}
	}
	return collection(List, entries, open).withUnreadable(unreadableIn(args...))
}

// flatten appends the elements of nested lists to flat.
func flatten(flat *Shape, value Value, maybe bool) {
	maybe = maybe || len(value) > 1
	for _, shape := range value {
		if shape.Kind != List {
			flat.Entries = append(flat.Entries, Entry{Value: Value{shape}, Maybe: maybe || shape.Kind == Unknown})
			continue
		}
		flat.Open = flat.Open || shape.Open || shape.isSet
		flat.unreadable = cmp.Or(flat.unreadable, shape.unreadable)
		for _, element := range shape.Entries {
			flatten(flat, element.Value, maybe || element.Maybe)
		}
	}
}
