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
		p = p.inside(name)
		written := make([]string, len(args))
		for i, arg := range args {
			written[i] = p.within(arg, conditional)
		}
		return text{code: name + "(" + strings.Join(written, ", ") + ")"}
	}}.notedAs(args...)
}

// inside gives the printer for a function's arguments.
func (p Printer) inside(function string) Printer {
	switch function {
	case "try", "can":
		p.inTry = true
	case "jsonencode", "yamlencode", "templatefile", "templatestring", "contains", "index", "distinct":
		p.Precision = Values
	}
	return p
}

// collected wraps a literal in the function that gives it a collection type, if that matters.
func (p Printer) collected(ty cty.Type, literal text) text {
	switch {
	case ty.IsSetType():
		return text{code: "toset(" + literal.code + ")"}
	case p.Precision == Types && ty.IsListType():
		return text{code: "tolist(" + literal.code + ")"}
	case p.Precision == Types && ty.IsMapType():
		return text{code: "tomap(" + literal.code + ")"}
	}
	return literal
}

func (c constant) format(p Printer) text {
	if c.value.IsNull() || !c.value.CanIterateElements() {
		code := tfexpr.Literal(c.value)
		if strings.HasPrefix(code, "-") {
			return text{code, unary}
		}
		return text{code: code}
	}
	literal := expand(c.value).shape.format(p)
	if c.value.Type().IsSetType() {
		return literal
	}
	return p.collected(c.value.Type(), literal)
}

func (c converted) format(p Printer) text {
	if value, ok := Static(Term{shape: c}); ok && c.to.ty.IsSetType() {
		return constant{value}.format(p)
	}
	if !holdsObjects(c.to.ty) && p.Precision == Loose && (is[object](c.from) || is[tuple](c.from) && c.to.ty.IsListType()) {
		return p.format(c.from)
	}
	t := c.to.push(c.from)
	if is[tuple](t) && !c.to.ty.IsSetType() || is[object](t) || is[loop](t) {
		return p.collected(c.to.ty, p.format(t))
	}
	return p.format(t)
}

func (v view) format(p Printer) text {
	ty := v.to.ty
	switch {
	case !hasDefaults(v.to.defaults) && hasType(v.from, ty.WithoutOptionalAttributesDeep().Equals):
		return p.format(v.from)
	case ty.IsPrimitiveType() && p.Precision > Loose:
		return p.format(Call("to"+ty.FriendlyName(), v.from))
	case ty.IsPrimitiveType() || ty.IsTupleType():
		return p.format(v.from)
	case ty.IsObjectType():
		return p.format(v.unlessNull(v.attributes()))
	}
	element := v.to.element()
	if holdsObjects(element.ty) || p.Precision > Loose && element.ty != cty.DynamicPseudoType && !hasType(Element(v.from, ""), element.ty.Equals) {
		each := Term{shape: loop{
			over: v.from, keyName: "key", valueName: "item", keyed: ty.IsMapType(),
			each: func(key, value Term) iteration { return iteration{key: key, value: element.Convert(value)} },
		}}
		return p.format(v.unlessNull(Term{write: func(p Printer) text { return p.collected(ty, p.format(each)) }}))
	}
	if ty.IsListType() && !hasType(v.from, isSequence) {
		return p.format(Call("tolist", v.from))
	}
	return p.collected(ty, p.format(v.from))
}

func (v view) unlessNull(t Term) Term { return If(isNull(v.from), null, t) }

func (t tuple) format(p Printer) text {
	entries := make([]edit.Entry, len(t.items))
	for i, item := range t.items {
		entries[i] = edit.Entry{Code: p.within(item, conditional), Note: item.note}
	}
	literal := text{code: t.layout.Enclose("[", entries, ",", "]")}
	if t.isSet {
		return p.collected(cty.Set(cty.DynamicPseudoType), literal)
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
		if !ok || s.owner == nil || s.field.Name != name || item.marked && !s.secret || len(s.owner.shape.(resourceRef).fields) != len(o.names) {
			return nil
		}
		if owner != nil && !sameCode(*owner, *s.owner) {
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
	test := p.at(Loose).within(c.test, conditional-1)
	yes, no := p.Assuming(c.test).within(c.yes, conditional-1), p.Assuming(not(c.test)).within(c.no, conditional)
	if c.unified || unifies(c.yes, c.no) {
		return text{test + " ? " + yes + " : " + no, conditional}
	}
	// Each branch is still evaluated only if it is taken, but the two need no common type.
	return text{code: "[" + test + " ? " + yes + " : null, " + test + " ? null : " + no + "][" + test + " ? 0 : 1]"}
}

func (n nullTest) format(p Printer) text {
	return text{p.at(Loose).within(n.of, comparison) + " == null", equality}
}

func (c chain) format(p Printer) text {
	if len(c.parts) == 1 {
		return p.format(c.parts[0])
	}
	return p.format(Call("concat", c.parts...))
}

func (s optionalElement) format(p Printer) text {
	return text{code: p.within(Call("concat", s.list, Tuple(null)), primary) + "[0]"}
}

var attributePath = regexp.MustCompile(`^(\.[\pL_][\pL\pN_-]*|\[\d+\])*$`)

func (l loop) format(p Printer) text {
	over := p.within(l.over, conditional-1)
	inner, keyName := p.bind(l.keyName)
	inner, valueName := inner.bind(l.valueName)
	key, readsKey := watched(Key(keyName))
	one := l.each(key, Element(l.over, valueName))
	value := inner.within(one.value, conditional)
	if path, ok := strings.CutPrefix(value, valueName); ok && l.parallel && attributePath.MatchString(path) {
		if path == "" {
			return p.format(l.over)
		} else if !l.keyed {
			return text{p.within(l.over, primary) + "[*]" + path, splat}
		}
	}
	opening, closing := "[for ", "]"
	if l.keyed {
		opening, value, closing = "{ for ", inner.at(Loose).within(one.key, conditional)+" => "+value, " }"
	}
	if l.grouped {
		value += "..."
	}
	if l.filtered {
		value += " if " + inner.at(Loose).within(one.filter, conditional)
	}
	if *readsKey {
		valueName = keyName + ", " + valueName
	}
	return text{code: opening + valueName + " in " + over + " : " + value + closing}
}

// watched gives a term that notes whether it is ever written.
func watched(t Term) (_ Term, isWritten *bool) {
	write, isWritten := t.write, new(bool)
	t.write = func(p Printer) text {
		*isWritten = true
		return write(p)
	}
	return t, isWritten
}
