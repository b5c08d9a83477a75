package partial

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// comprehension is a for expression or a splat, with no collection yet.
type comprehension struct {
	loop
	readsKey bool
}

// of applies the comprehension to a collection, whose elements it lists if they are known.
func (c comprehension) of(collection Term) Term {
	if is[failure](collection) || isNullConstant(collection) {
		return failed(Call("length", collection))
	}
	if s, ok := open(collection).shape.(choice); ok && !open(collection).marked {
		return s.through(c.of).notedAs(collection)
	}
	if pairs, ok := Pairs(collection); ok && !c.grouped {
		if t, ok := c.unroll(pairs); ok {
			return t.notedAs(collection)
		}
	}
	if c.filtered && !mayBeMarked(collection) {
		// A filter may not depend on the element at all, as in `if var.create`.
		filter := c.each(Key(c.keyName), Element(collection, c.valueName)).filter
		if isBool(filter, true) {
			c.filtered = false
		} else if isBool(filter, false) && !collection.fallible && neverNull(collection) {
			empty, _ := c.unroll(nil)
			return empty
		}
	}
	return c.over(collection)
}

func (c comprehension) over(collection Term) Term {
	l := c.loop
	var element func(key, value Term) Term
	if c.readsKey {
		l.over, element = Iteration(collection)
	} else {
		l.over, element = valuesOf(collection)
	}
	l.each = func(key, value Term) iteration { return c.each(key, element(key, value)) }
	resources, isResource := l.over.shape.(resourceRef)
	if l.keyed {
		l.parallel = l.parallel && hasType(collection, isMapping)
	} else {
		l.parallel = l.parallel && isResource && resources.collection && resources.field == nil
	}
	return Term{shape: l, fallible: true, note: collection.note}
}

func (c comprehension) unroll(pairs []Pair) (Term, bool) {
	var values []Term
	result := object{items: map[string]Term{}}
	for _, pair := range pairs {
		one := c.each(pair.Key, pair.Value)
		if c.filtered {
			if passes, ok := StaticBool(one.filter); !ok || one.filter.marked {
				return Term{}, false
			} else if !passes {
				continue
			}
		}
		if is[failure](one.value) {
			return one.value, true
		}
		values = append(values, one.value)
		if c.keyed {
			// Two items with one key are an error.
			name, ok := staticString(one.key)
			if _, isTaken := result.items[name]; !ok || isTaken {
				return Term{}, false
			}
			result.names = append(result.names, name)
			result.items[name] = c.inPlaceOf(pair.Value, one.value)
		}
	}
	if c.keyed {
		return Term{shape: result, fallible: anyFallible(values)}, true
	}
	return Tuple(values...), true
}

// inPlaceOf gives an entry of a map the comments of the one that it is made from, if it keeps its key.
func (c comprehension) inPlaceOf(element, result Term) Term {
	if !c.parallel || element.note == nil {
		return result
	}
	given, wasObject := open(element).shape.(object)
	if made, isObject := result.shape.(object); wasObject && isObject && result.write == nil {
		made.layout.Opening, made.layout.Closing = given.layout.Opening, given.layout.Closing
		result.shape, result.note = made, element.note
	}
	return result
}

func (s Scope) forExpression(expr *hclsyntax.ForExpr) Term {
	c := comprehension{readsKey: expr.KeyVar != "", loop: loop{
		keyName: cmp.Or(expr.KeyVar, "key"), valueName: expr.ValVar,
		keyed: expr.KeyExpr != nil, grouped: expr.Group, filtered: expr.CondExpr != nil,
	}}
	c.parallel = c.keyed && c.readsKey && !c.grouped && !c.filtered && hcl.ExprAsKeyword(expr.KeyExpr) == expr.KeyVar
	c.each = func(key, value Term) (one iteration) {
		inner := s.With(expr.KeyVar, key).With(expr.ValVar, value)
		if c.keyed {
			one.key = inner.Eval(expr.KeyExpr)
		}
		if c.filtered {
			one.filter = inner.Eval(expr.CondExpr)
		}
		one.value = inner.Eval(expr.ValExpr)
		return one
	}
	collection := s.Collection(tfexpr.Unwrap(expr.CollExpr))
	if s.folds() {
		return c.of(collection)
	}
	if instances, ok := collection.shape.(loop); ok && instances.parallel && !collection.literal {
		c.parallel = !c.grouped && !c.filtered && (c.parallel && instances.keyed || !c.keyed && !instances.keyed)
		t := c.over(collection)
		l := t.shape.(loop)
		l.parallel = c.parallel
		return Term{shape: l}
	}
	c.loop.over, c.parallel = hide(collection), false
	return Term{shape: c.loop, literal: true, write: func(p Printer) text { return s.writeFor(p, expr, c.loop) }}
}

// writeFor prints the caller's for expression in its own text. An iterator is renamed only if it would hide another.
func (s Scope) writeFor(p Printer, expr *hclsyntax.ForExpr, l loop) text {
	edits := s.fill(p, []hole{{tfexpr.Unwrap(expr.CollExpr), l.over.at(Types), conditional}})
	inner, valueName := p.bind(expr.ValVar)
	names, keyName := valueName, ""
	if expr.KeyVar != "" {
		inner, keyName = inner.bind(expr.KeyVar)
		names = keyName + ", " + valueName
	}
	if keyName != expr.KeyVar || valueName != expr.ValVar {
		start, end := expr.OpenRange.End.Byte, expr.CollExpr.Range().Start.Byte
		edits = append(edits, edit.Edit{Start: start, End: end, Text: "for " + names + " in "})
	}
	one := l.each(Key(keyName), Element(l.over, valueName))
	holes := []hole{
		{expr.KeyExpr, one.key.at(Text), conditional}, {expr.ValExpr, one.value, conditional},
		{expr.CondExpr, one.filter.at(Loose), conditional},
	}
	edits = append(edits, s.fill(inner, slices.DeleteFunc(holes, func(h hole) bool { return h.expr == nil }))...)
	return text{code: edit.Apply(s.Source, expr.SrcRange.Start.Byte, expr.SrcRange.End.Byte, edits)}
}

// splatItem is the name under which a scope holds the element of a splat.
const splatItem = "*"

func (s Scope) splat(expr *hclsyntax.SplatExpr) Term {
	source := s.Eval(expr.Source)
	exact := s.opaque(expr, splat, append(s.keysIn(expr.Each), hole{expr.Source, source, primary})...).NotNull()
	// In a[*].b[*].c the second splat has no text of its own.
	_, isNested := expr.Source.(*hclsyntax.AnonSymbolExpr)
	isCallersOwn := !s.folds() && (source.literal || source.IsOpaque() || is[resourceRef](source))
	list := splatted(source)
	if !isNested && (isCallersOwn && !source.marked || list.IsOpaque() && expr.Each != expr.Item) {
		return exact.like(cty.TupleVal([]cty.Value{cty.DynamicVal}))
	}
	if expr.Each != expr.Item {
		c := comprehension{loop: loop{keyName: "key", valueName: "item", each: func(_, value Term) iteration {
			return iteration{value: s.With(splatItem, value).Eval(expr.Each)}
		}}}
		instances, isLoop := list.shape.(loop)
		c.parallel = isLoop && instances.parallel
		list = c.of(list)
	}
	// The splat of a list or a set is a list, and that of anything else a tuple.
	givesTuple := func(ty cty.Type) bool { return !ty.IsListType() && !ty.IsSetType() }
	if isNested || list.IsOpaque() || hasType(source, givesTuple) {
		return list
	}
	return approximately(list, exact, Values)
}

// keysIn gives the holes for the indexes that follow a splat's marker.
func (s Scope) keysIn(each hcl.Expression) []hole {
	switch each := each.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return s.keysIn(each.Source)
	case *hclsyntax.IndexExpr:
		return append(s.keysIn(each.Collection), hole{each.Key, s.Eval(each.Key).at(Text), conditional})
	case *hclsyntax.SplatExpr:
		return append(s.keysIn(each.Source), s.keysIn(each.Each)...)
	}
	return nil
}
