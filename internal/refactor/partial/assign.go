package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
)

// assign writes an argument, unless it is null. Where Terraform takes blocks for it, it writes those.
func (w writer) assign(p Printer, name string, t Term, field *model.Field) []edit.Entry {
	t = p.settle(t)
	if field != nil && field.Sensitive {
		t, p.isInSecret = IgnoringMarks(t), true
	}
	if isNullConstant(t) && !t.marked {
		return nil
	}
	if field == nil || field.AnyType {
		return []edit.Entry{Argument(name, p.at(Types).Write(t), t)}
	}
	if w.takesBlocks && field.Syntax == model.ObjectAttribute && !t.marked && !isEmpty(t) {
		list, isExact := unlessNone(p, t)
		if !isExact {
			list, isExact = t, neverEmpty(t)
		}
		if isExact || p.ForScanners {
			return blocks(p, name, OrDefault(list, Tuple()), w.attributesOf(field))
		}
	}
	return []edit.Entry{Argument(name, p.Write(p.trimmed(t, field)), t)}
}

// attributesOf writes each object of an attribute's list as the content of a block.
func (w writer) attributesOf(field *model.Field) content {
	return func(p Printer, _, element Term) (entries []edit.Entry, _ edit.Layout) {
		for _, inner := range field.Fields {
			entries = append(entries, w.assign(p, inner.Name, lookup(element, inner.Name, Null), inner)...)
		}
		return entries, edit.Layout{}
	}
}

// takesBlocks reports whether the old provider SDK could have made a schema. Only then does Terraform take blocks
// in the place of an attribute.
func takesBlocks(fields []*model.Field) bool {
	return !slices.ContainsFunc(fields, func(field *model.Field) bool {
		switch ty := field.Type; field.Syntax {
		case model.Block:
			return !takesBlocks(field.Fields)
		case model.NestedAttribute:
			return true
		case model.ObjectAttribute:
			return field.Nesting == model.Object || field.Nesting == model.Map
		default:
			isNested := ty.IsCollectionType() && ty.ElementType().IsCollectionType()
			return isStructural(ty) || isNested && !ty.ElementType().ElementType().IsPrimitiveType()
		}
	})
}

// trimmed leaves out of an attribute's value what Terraform adds anyway when it assigns it: conversions, and nulls
// for the attributes that are not set.
func (p Printer) trimmed(t Term, field *model.Field) Term {
	if !field.AnyType {
		t = p.trimmedAs(t, field, field.Shape)
	}
	return t.at(p.For(field).Precision)
}

func (p Printer) trimmedAs(t Term, field *model.Field, shape model.Shape) Term {
	t = p.settle(t)
	if s, ok := t.shape.(converted); ok && s.to.isImplied(field, s.from) {
		return p.trimmedAs(s.from.replacing(t), field, shape)
	} else if shape == model.Plain || !ok && t.literal {
		return t
	}
	element := func(element Term) Term { return p.trimmedAs(element, field, model.Object) }
	opened := open(t)
	switch s := opened.shape.(type) {
	case choice:
		return s.through(func(branch Term) Term { return p.trimmedAs(branch, field, shape) }).replacing(opened)
	case tuple:
		if shape == model.List {
			s.items = mapped(s.items, element)
			return Term{shape: s}.replacing(opened)
		}
	case loop:
		if shape == model.List || shape == model.Map {
			return Term{shape: s.mapped(element)}.replacing(opened)
		}
	case object:
		switch shape {
		case model.Map:
			return Term{shape: s.mapped(func(_ string, item Term) Term { return element(item) })}.replacing(opened)
		case model.Object:
			return Term{shape: p.trimmedObject(s, field)}.replacing(opened)
		}
	}
	return t
}

func (p Printer) trimmedObject(o object, field *model.Field) object {
	result := object{items: map[string]Term{}, layout: o.layout}
	for _, name := range o.names {
		item := p.settle(o.items[name])
		if isNullConstant(item) && item.note == nil && field.Syntax == model.NestedAttribute {
			continue
		}
		if inner := model.Find(field.Fields, name); inner != nil {
			item = p.trimmed(item, inner)
		}
		result.set(name, item)
	}
	return result
}

// isImplied reports whether assigning a value to the field converts it as the constraint does.
func (c Constraint) isImplied(field *model.Field, value Term) bool {
	if field.Shape == model.Plain {
		return !hasDefaults(c.defaults) && c.ty.Equals(field.Type) ||
			c.ty.IsListType() && field.Type.IsSetType() && c.ty.ElementType().Equals(field.Type.ElementType())
	}
	_, isListed := Pairs(value)
	return !isListed && value.IsOpaque() && !hasDefaults(c.defaults) && !c.ty.IsSetType() && takesAsGiven(c.ty, field)
}

// takesAsGiven reports whether a type has every attribute that can be set in the field, and none has to be spelled out.
func takesAsGiven(ty cty.Type, field *model.Field) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	if field.Shape == model.Plain {
		return ty == cty.String || !holds(field.Type, cty.String.Equals)
	}
	differs := func(inner *model.Field) bool {
		isTaken := ty.HasAttribute(inner.Name) && takesAsGiven(ty.AttributeType(inner.Name), inner)
		return inner.Role != model.ReadOnly && !isTaken
	}
	return field.Syntax == model.NestedAttribute && ty.IsObjectType() && !slices.ContainsFunc(field.Fields, differs)
}
