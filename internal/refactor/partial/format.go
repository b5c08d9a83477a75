package partial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// Call is a call of a function that is left to Terraform.
func Call(name string, args ...Term) Term {
	return Term{fallible: true, write: func(p Printer) text {
		p = p.inside(name, args)
		written := make([]string, len(args))
		for i, arg := range args {
			written[i] = p.within(arg, conditional)
		}
		return text{code: name + "(" + strings.Join(written, ", ") + ")"}
	}}.notedAs(args...)
}

// typed gives a literal the type of a collection, if that matters. With isSure, it has an element that shows the type.
func (p Printer) typed(ty cty.Type, literal text, isSure bool) text {
	switch {
	case p.Precision == Types && !isSure && !ty.HasDynamicTypes():
		// No function converts to a given type in all releases, but a conditional does. It prefers a list to a set.
		if ty.IsSetType() && literal.code != "null" {
			literal = text{code: "toset(" + literal.code + ")"}
		}
		other := p.within(Constant(example(ty)), primary)
		return text{"true ? " + literal.within(conditional-1) + " : " + other, conditional}
	case ty.IsSetType():
		return text{code: "toset(" + literal.code + ")"}
	case p.Precision == Types && ty.IsListType():
		return text{code: "tolist(" + literal.code + ")"}
	case p.Precision == Types && ty.IsMapType():
		return text{code: "tomap(" + literal.code + ")"}
	}
	return literal
}

// example gives a value of the type that has no null and no empty collection in it.
func example(ty cty.Type) cty.Value {
	switch {
	case ty.IsListType():
		return cty.ListVal([]cty.Value{example(ty.ElementType())})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{example(ty.ElementType())})
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": example(ty.ElementType())})
	case ty.IsTupleType():
		var items []cty.Value
		for _, item := range ty.TupleElementTypes() {
			items = append(items, example(item))
		}
		return cty.TupleVal(items)
	case ty.IsObjectType():
		items := map[string]cty.Value{}
		for name, item := range ty.AttributeTypes() {
			items[name] = example(item)
		}
		return cty.ObjectVal(items)
	}
	return map[cty.Type]cty.Value{cty.String: cty.StringVal(""), cty.Number: cty.Zero, cty.Bool: cty.False}[ty]
}

func (c constant) format(p Printer) text {
	switch ty := c.value.Type(); {
	case c.value.IsNull() && p.Precision == Types && ty.IsPrimitiveType():
		return text{code: "to" + ty.FriendlyName() + "(null)"}
	case c.value.IsNull() && p.Precision == Types:
		return p.typed(ty, text{code: "null"}, false)
	case !c.value.IsNull() && c.value.CanIterateElements():
		literal := expand(c.value).shape
		if list, ok := literal.(tuple); ok {
			list.isSet = false
			literal = list
		}
		return p.typed(ty, literal.format(p), !ty.IsCollectionType() || c.value.LengthInt() > 0)
	}
	code := tfexpr.Literal(c.value)
	if strings.HasPrefix(code, "-") {
		return text{code, unary}
	}
	return text{code: code}
}

func (c converted) format(p Printer) text {
	ty := c.to.ty
	if ty.IsSetType() {
		if value, ok := Static(Term{shape: c}); ok {
			return constant{value}.format(p)
		}
	}
	isLiteral := is[object](c.from) || is[tuple](c.from) && ty.IsListType()
	if isLiteral && p.overlooks(ty) {
		return p.format(c.from)
	}
	t := c.to.push(c.from)
	if ty.IsCollectionType() && (is[tuple](t) || is[object](t) || is[loop](t) || is[chain](t)) {
		return p.typed(ty, p.format(t), !is[loop](t) && !isEmpty(t))
	}
	return p.format(t)
}

// overlooks reports whether the reader of a value would not notice that it was not converted to a type.
func (p Printer) overlooks(ty cty.Type) bool {
	return p.Precision <= Text && !holds(ty, func(ty cty.Type) bool {
		return isStructural(ty) || ty.IsSetType() || p.Precision == Text && (ty == cty.Number || ty == cty.Bool)
	})
}

func (v view) format(p Printer) text {
	ty, from := v.to.ty, v.from
	switch {
	case !hasDefaults(v.to.defaults) && !isStructural(ty) && typeOf(from).Equals(ty.WithoutOptionalAttributesDeep()),
		!hasDefaults(v.to.defaults) && from.IsOpaque() && typeOf(from).Equals(ty.WithoutOptionalAttributesDeep()):
		return p.format(from)
	case p.overlooks(ty) && ty.IsListType() && !hasType(from, isSequence):
		return p.format(Call("tolist", from))
	case p.overlooks(ty) && ty == cty.String:
		return p.at(Text).format(from)
	case p.overlooks(ty):
		return p.format(from)
	case ty.IsPrimitiveType():
		return p.format(Call("to"+ty.FriendlyName(), from))
	case isStructural(ty):
		return p.typed(ty, p.format(v.unlessNull(p, view{from.NotNull(), v.to}.rebuilt())), neverNull(from))
	}
	if ty.IsSetType() {
		// The order of a set, and which of its elements are the same, depend on their type.
		p.Precision = max(p.Precision, Values)
	}
	element := v.to.element()
	isConverted := !hasDefaults(element.defaults) && typeOf(Element(from, "")).Equals(element.ty)
	if isConverted || element.ty == cty.DynamicPseudoType {
		return p.typed(ty, p.format(from), false)
	}
	each := Term{shape: loop{
		over: from, keyName: "key", valueName: "item", keyed: ty.IsMapType(),
		each: func(key, value Term) iteration { return iteration{key: key, value: element.Convert(value)} },
	}}
	return p.typed(ty, p.format(v.unlessNull(p, each)), false)
}

// unlessNull gives t, or null if the view's value is, with the mark that such a null has.
func (v view) unlessNull(p Printer, t Term) Term {
	test := p.isNullUnmarked(v.from)
	either := nullIf(test, t)
	if !p.noticesMark(v.from) || neverNull(v.from) {
		return either
	}
	markedNull := v.from
	if p.Precision == Types && !v.to.ty.HasDynamicTypes() {
		// A conditional gives its type to null only if that has no mark.
		markedNull = nullIf(isNull(v.from), Constant(example(v.to.ty)))
	}
	return postfix(Tuple(markedNull, either), If(test, number(0), number(1)), false)
}

func (t tuple) format(p Printer) text {
	entries := make([]edit.Entry, len(t.items))
	for i, item := range t.items {
		entries[i] = edit.Entry{Code: p.within(item, conditional), Note: item.note}
	}
	literal := text{code: t.layout.Enclose("[", entries, ",", "]")}
	if t.isSet {
		return text{code: "toset(" + literal.code + ")"}
	}
	return literal
}

func (o object) format(p Printer) text {
	entries := make([]edit.Entry, len(o.names))
	for i, name := range o.names {
		entries[i] = edit.Entry{Code: objectKey(name) + " = " + p.Write(o.items[name]), Note: o.items[name].note}
	}
	return text{code: o.layout.Enclose("{", entries, "", "}")}
}

// wholeResource gives the resource if the object holds each of its fields under its own name, and nothing else.
func (o object) wholeResource() (owner *Term) {
	for _, name := range o.names {
		item := o.items[name]
		s, ok := item.shape.(resourceRef)
		if !ok || s.owner == nil || s.field.Name != name || item.marked && !s.sensitive {
			return nil
		}
		if len(s.owner.shape.(resourceRef).fields) != len(o.names) || owner != nil && !sameCode(*owner, *s.owner) {
			return nil
		}
		owner = s.owner
	}
	return owner
}

func objectKey(name string) string {
	if !tfexpr.IsIdentifier(name) || slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return tfexpr.Quote(name)
	}
	return name
}

func (r record) format(p Printer) text { return p.format(open(Term{shape: r})) }

func (c choice) format(p Printer) text {
	if positive, ok := negated(Term{shape: c}); ok {
		if test, isNullTest := positive.shape.(nullTest); isNullTest && positive.write == nil {
			return text{p.at(Loose).within(test.of, comparison) + " != null", equality}
		}
		return text{"!" + p.at(Loose).within(positive, splat), unary}
	}
	if p.Precision == Loose && isBool(c.yes, true) && isBool(c.no, false) {
		return p.format(c.test)
	}
	isConditional := c.isConditionalFor(p)
	if isConditional && !findOneType(c.yes, c.no) {
		p.Precision = max(p.Precision, Values)
	}
	test := p.at(Loose).within(c.test, conditional-1)
	yes := p.Assuming(c.test).within(c.yes, conditional-1)
	no := p.Assuming(not(c.test)).within(c.no, conditional)
	if isConditional {
		return text{test + " ? " + yes + " : " + no, conditional}
	}
	if isBareNull(c.no) && !p.noticesMark(c.yes) {
		return text{code: "[" + test + " ? " + yes + " : null, null][" + test + " ? 0 : 1]"}
	}
	// Each branch is still evaluated only if it is taken, but the two share neither a type nor a mark.
	return text{code: "[" + test + " ? " + yes + " : null, " + test + " ? null : " + no + "][" + test + " ? 0 : 1]"}
}

// isConditionalFor reports whether a conditional would give all that the printer's reader notices of the choice.
func (c choice) isConditionalFor(p Printer) bool {
	mayFail := is[failure](c.yes) || is[failure](c.no)
	if p.Precision == Types && !c.typesNull && !mayFail && isBareNull(c.yes) != isBareNull(c.no) {
		return false
	}
	return p.unifies(c.yes, c.no) && (c.sharesMarks || !p.noticesMark(c.yes) && !p.noticesMark(c.no))
}

func (n nullTest) format(p Printer) text {
	return text{p.at(Loose).within(n.of, comparison) + " == null", equality}
}

func (c chain) format(p Printer) text {
	parts := c.parts
	if p.Precision <= Text && !p.inTry {
		parts = slices.DeleteFunc(slices.Clone(parts), func(part Term) bool { return isEmpty(part) && !part.marked })
	}
	if len(parts) == 1 {
		return p.format(parts[0])
	}
	return p.format(Call("concat", parts...))
}

func (s optionalElement) format(p Printer) text {
	if element, ok := firstOrNull(s.list); ok {
		return p.format(element)
	}
	return text{code: p.within(Call("concat", s.list, Tuple(Null)), primary) + "[0]"}
}

// firstOrNull reports false unless the list's elements are known, under some condition if need be.
func firstOrNull(list Term) (Term, bool) {
	opened := open(list)
	switch s := opened.shape.(type) {
	case chain:
		if len(s.parts) == 1 {
			return firstOrNull(s.parts[0].replacing(opened))
		}
	case tuple:
		return append(slices.Clip(s.items), Null)[0].madeFrom(opened), true
	case choice:
		yes, isYes := firstOrNull(s.yes)
		no, isNo := firstOrNull(s.no)
		if isYes && isNo {
			return If(s.test, yes, no).madeFrom(opened), true
		}
	}
	return Term{}, false
}

var attributePath = regexp.MustCompile(`^(\.[\pL_][\pL\pN_-]*|\[\d+\])*$`)

func (l loop) format(p Printer) text {
	inner, keyName := p.bind(l.keyName)
	inner, valueName := inner.bind(l.valueName)
	var key, element Demand
	one := l.each(key.On(Key(keyName)), element.On(Element(l.over, valueName)))
	body := inner.within(one.value, conditional)
	if path, ok := strings.CutPrefix(body, valueName); ok && l.parallel && attributePath.MatchString(path) {
		if path == "" && (p.Precision < Types || is[resourceRef](l.over)) {
			return p.format(l.over)
		} else if !l.keyed {
			return text{p.within(l.over, primary) + "[*]" + path, splat}
		}
	}
	opening, closing := "[for ", "]"
	if l.keyed {
		opening, closing = "{ for ", " }"
		body = inner.at(Text).within(one.key, conditional) + " => " + body
	}
	if l.grouped {
		body += "..."
	}
	if l.filtered {
		body += " if " + inner.at(Loose).within(one.filter, conditional)
	}
	if key.isRead {
		valueName = keyName + ", " + valueName
	}
	over := p.at(element.Precision).within(l.over, conditional-1)
	return text{code: opening + valueName + " in " + over + " : " + body + closing}
}
