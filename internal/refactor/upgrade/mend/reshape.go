package mend

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// reshaped gives the code for a collection of objects, or for an object that may be null.
func (c *carrier) reshaped(old *model.Field, v value) string {
	now := c.mapping.Inputs.To[old]
	parts, isLiteral := v.literal()
	conditional, isConditional := v.expr.(*hclsyntax.ConditionalExpr)
	switch {
	case v.isNull():
		return c.null(old, now)
	case isConditional && tfexpr.IsEmpty(conditional.FalseResult) &&
		(old.Shape != model.Object || tfexpr.IsNull(conditional.FalseResult)):
		on, off := v.source.value(conditional.TrueResult, v.known), v.source.value(conditional.FalseResult, nil)
		if yes, no := c.reshaped(old, on), c.reshaped(old, off); yes != on.code || no != off.code {
			return v.source.text(conditional.Condition.Range()) + " ? " + yes + " : " + no
		}
		return v.code
	case old.Shape == model.Object && (isLiteral || !v.mayBeNull()):
		return c.wrapped(now, value{code: c.element(old, v, "")}, &parts)
	case old.Shape != model.Object && now.Shape == model.Object &&
		slices.ContainsFunc(v.known, func(known cty.Value) bool {
			return len(wiring.Elements(old, known)) > 1
		}):
		c.refuseInput(old, "is now one object, and the call passes several; decide which stays")
		return v.code
	case isLiteral:
		return c.eachWritten(old, parts)
	}
	return c.eachInLoop(old, v)
}

// element gives the code of one object in a scope of its own.
func (c *carrier) element(old *model.Field, v value, key string) string {
	if !c.changesKeys(old) {
		return v.code
	}
	scope := &node{field: c.mapping.Inputs.To[old], elementKey: key}
	c.object(scope, old, v, scope)
	return c.finish(scope, scope)
}

// wrapped makes one object the value of an input, which may be a collection.
func (c *carrier) wrapped(now *model.Field, element value, from *object) string {
	layout := edit.Layout{OneLine: !strings.Contains(element.code, "\n")}
	switch {
	case now.Shape == model.Map:
		return enclose(layout, "{", []edit.Entry{entryOf(c.newKey(now, from, "0"), element.code, nil)})
	case isList(now):
		return "[" + element.code + "]"
	}
	return element.code
}

// newKey gives the code of an element's key in an input that has become a map, as an object's key is written.
func (c *carrier) newKey(now *model.Field, element *object, position string) string {
	key := c.mapping.Keys[now]
	code := ""
	if key == nil {
		key = &term.Term{}
	}
	known, isConstant := key.Value()
	switch {
	case isConstant:
		code = tfexpr.Literal(known)
	case key.Op == term.Position:
		code = position
	case key.Op == term.Input && element != nil:
		if i := slices.IndexFunc(element.items, func(i item) bool { return i.name == key.Field.Name }); i >= 0 {
			code = element.items[i].value.code
		}
	}
	if name, err := strconv.Unquote(code); err == nil && tfexpr.IsIdentifier(name) && name != "for" {
		return name
	}
	if _, err := strconv.Atoi(code); err == nil {
		return strconv.Quote(code)
	}
	if code == "" {
		c.refuse(Input, c.place, "%s is now a map, whose keys cannot be derived; choose them by hand",
			c.mapping.New.Path(now))
	}
	if _, err := strconv.Unquote(code); err == nil {
		return code
	}
	return "(" + code + ")"
}

// eachWritten carries over the elements of a list or a map that is written out.
func (c *carrier) eachWritten(old *model.Field, parts object) string {
	now := c.mapping.Inputs.To[old]
	if old.Shape == model.Map && isList(now) {
		// A loop over the map took its elements in this order.
		slices.SortStableFunc(parts.items, func(a, b item) int { return strings.Compare(a.name, b.name) })
	}
	var entries []edit.Entry
	isSame := old.Shape == now.Shape
	for i, written := range parts.items {
		key, oldKey := written.key, written.key
		if written.name != "" {
			oldKey = tfexpr.Quote(written.name)
		}
		code := c.element(old, written.value, oldKey)
		isSame = isSame && code == written.value.code
		switch keys, _ := written.value.object(); {
		case now.Shape == model.Object:
			return code
		case now.Shape != model.Map:
			key = ""
		case old.Shape != model.Map:
			key = c.newKey(now, &keys, strconv.Itoa(i))
		}
		entries = append(entries, entryOf(key, code, written.note))
	}
	switch {
	case isSame:
		return parts.original
	case now.Shape == model.Object:
		return "null"
	case now.Shape == model.Map:
		return enclose(parts.layout, "{", entries)
	}
	return enclose(parts.layout, "[", entries)
}

// eachInLoop carries over the elements of any other value, with a for expression.
func (c *carrier) eachInLoop(old *model.Field, v value) string {
	now, suffix := c.mapping.Inputs.To[old], ""
	if c.loops++; c.loops > 1 {
		suffix = strconv.Itoa(c.loops)
	}
	defer func() { c.loops-- }()
	key, element := "key"+suffix, value{code: "item" + suffix, known: v.elements(old)}
	body, collection := c.element(old, element, key), v.code
	if body == element.code && old.Shape == now.Shape {
		return v.code
	}
	if old.Shape == model.Object {
		// A splat makes no element of null.
		collection = v.operand() + "[*]"
	}
	loop := func(opening, result, closing string) string {
		names := element.code
		if strings.Contains(result, key) {
			names = key + ", " + names
		}
		return opening + "for " + names + " in " + collection + " : " + result + closing
	}
	code := loop("[", body, "]")
	switch keys, _ := element.object(); {
	case now.Shape == model.Map && old.Shape == model.Map:
		code = loop("{ ", key+" => "+body, " }")
	case now.Shape == model.Map:
		newKey := strings.TrimSuffix(strings.TrimPrefix(c.newKey(now, &keys, key), "("), ")")
		if known, isConstant := c.mapping.Keys[now].Value(); isConstant {
			newKey = tfexpr.Literal(known)
		}
		code = loop("{ ", newKey+" => "+body, " }")
	case now.Shape == model.Object:
		code = "one(" + code + ")"
	}
	if old.Shape != model.Object && v.mayBeNull() {
		return v.operand() + " == null ? null : " + code
	}
	return code
}
