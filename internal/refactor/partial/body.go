package partial

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Header is what a top-level block has beside the module's own arguments and blocks.
type Header struct {
	// Opening is comments for the line of the opening brace, and Remarks whole lines below it.
	Opening, Remarks string
	// First and Last stand in the place of the module's meta-arguments.
	First, Last []Entry
}

// Argument is `name = code`, with the comments that the caller has around the terms.
func Argument(name, code string, from ...Term) Entry {
	return Entry{code: name + " = " + code, note: Term{}.notedAs(from...).note}
}

// Body writes the braces of one of a module's top-level blocks, and all between them. Fields are nil if there is no schema.
func (s Scope) Body(p Pen, block *hclsyntax.Block, fields []*model.Field, header Header) string {
	w := writer{takesBlocks: takesBlocks(fields)}
	entries, around := w.entries(s, p, block, fields, func(name string) bool {
		return slices.Contains([]string{"count", "for_each", "provider", "depends_on"}, name) || block.Type == "module" && name == "source"
	})
	entries = arranged(entries)
	for _, e := range header.Last {
		e.isBlock = true
		entries = append(entries, e)
	}
	if len(header.First) > 0 && len(entries) > 0 {
		entries[0].own = joined(&note{lead: "\n"}, entries[0].own)
	}
	around.opening += header.Opening
	if header.Remarks != "" {
		around.opening += "\n" + strings.TrimSuffix(header.Remarks, "\n")
	}
	return around.enclose("{", append(slices.Clip(header.First), entries...), "", "}")
}

// arranged puts what comes from the caller in the caller's order, between the module's own arguments and its own blocks.
func arranged(entries []Entry) []Entry {
	place := func(e Entry) int {
		switch {
		case e.note != nil:
			return e.note.at
		case e.isBlock:
			return math.MaxInt
		}
		return -1
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(place(a), place(b)) })
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.note != nil }); i > 0 {
		first := *entries[i].note
		first.lead = strings.TrimLeft(first.lead, "\n")
		for old := entries[i].note; i < len(entries) && entries[i].note == old; i++ {
			entries[i].note = &first
		}
	}
	return entries
}

type writer struct {
	// takesBlocks is set if Terraform lets blocks stand for this type's lists of objects.
	takesBlocks bool
}

func (w writer) entries(s Scope, p Pen, block *hclsyntax.Block, fields []*model.Field, skip func(argument string) bool) (entries []Entry, around layout) {
	items := edit.Items(block.Body)
	notes, around := s.notesIn(block, items)
	for i, item := range items {
		var some []Entry
		switch item := item.(type) {
		case *hclsyntax.Attribute:
			if skip == nil || !skip(item.Name) {
				some = w.argument(s, p, block, item, fields)
			}
		case *hclsyntax.Block:
			some = w.block(s, p, item, fields)
		}
		if len(some) > 0 {
			// The module's blank lines would part what the caller wrote together.
			some[0].own = &note{lead: strings.TrimLeft(notes[i].lead, "\n"), trail: notes[i].trail}
		}
		entries = append(entries, some...)
	}
	around.oneLine = false
	return entries, around
}

func (w writer) argument(s Scope, p Pen, block *hclsyntax.Block, attribute *hclsyntax.Attribute, fields []*model.Field) []Entry {
	switch name := attribute.Name; {
	case block.Type == "lifecycle" && name == "ignore_changes":
		return []Entry{{code: string(attribute.SrcRange.SliceBytes(s.Source))}}
	case block.Type == "lifecycle" && name == "replace_triggered_by":
		return []Entry{Argument(name, "["+strings.Join(references(p, s.Eval(attribute.Expr)), ", ")+"]")}
	}
	t := s.Eval(attribute.Expr)
	if is[failure](open(p.settle(t))) {
		p.Work.Fail(fmt.Errorf("%s:%d: %s fails with the arguments of this call, or they do not fit their types",
			attribute.SrcRange.Filename, attribute.SrcRange.Start.Line, attribute.Name))
	}
	if block.Type == "module" {
		// null is not the same as no argument: it replaces a variable's default.
		return []Entry{Argument(attribute.Name, p.at(Values).Write(t), t)}
	}
	return w.assign(p, attribute.Name, t, model.Find(fields, attribute.Name))
}

// references lists the resources in a term, of which one address in the module may have become several.
func references(p Pen, t Term) (written []string) {
	pairs, ok := Pairs(t)
	if !ok {
		return []string{p.Write(t)}
	}
	for _, pair := range pairs {
		written = append(written, references(p, pair.Value)...)
	}
	return written
}

func (w writer) block(s Scope, p Pen, block *hclsyntax.Block, fields []*model.Field) []Entry {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		name := block.Labels[0]
		entries := w.dynamic(s, p, block, innerFields(fields, name))
		if field := model.Find(fields, name); len(entries) == 0 && field != nil && field.MinItems > 0 {
			// Terraform wants a required block written even under a condition that never holds.
			p.assumed = nil
			return w.dynamic(s, p, block, field.Fields)
		}
		return entries
	}
	if block.Type != "_" {
		fields = innerFields(fields, block.Type)
	}
	entries, around := w.entries(s, p, block, fields, nil)
	if len(entries) == 0 && block.Type == "_" {
		return nil
	}
	header := block.Type
	for _, label := range block.Labels {
		header += " " + tfexpr.Quote(label)
	}
	e := Entry{code: header + " " + around.enclose("{", arranged(entries), "", "}"), isBlock: true}
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.note != nil }); i >= 0 && block.Type == "_" {
		e.note = &note{at: entries[i].note.at}
	}
	return []Entry{e}
}

func innerFields(fields []*model.Field, name string) []*model.Field {
	if field := model.Find(fields, name); field != nil {
		return field.Fields
	}
	return nil
}

func (w writer) dynamic(s Scope, p Pen, block *hclsyntax.Block, fields []*model.Field) []Entry {
	forEach := block.Body.Attributes["for_each"]
	if forEach == nil || len(block.Body.Blocks) != 1 || block.Body.Attributes["labels"] != nil {
		p.Work.Fail(fmt.Errorf("%s: a dynamic block must have for_each, one content block and no labels", block.DefRange()))
		return nil
	}
	collection := s.Eval(forEach.Expr)
	if settled := open(p.settle(collection)); is[failure](settled) || isNullConstant(settled) {
		p.Work.Fail(fmt.Errorf("%s:%d: %s fails with the arguments of this call, or they do not fit their types",
			block.TypeRange.Filename, block.TypeRange.Start.Line, block.Labels[0]))
		return nil
	}
	return blocks(p, block.Labels[0], collection, func(p Pen, key, value Term) ([]Entry, layout) {
		iterator := Object(map[string]Term{"key": key, "value": value})
		return w.entries(s.With(refs.IteratorName(block), iterator), p, block.Body.Blocks[0], fields, nil)
	})
}

// content gives what is inside the block for one element.
type content func(p Pen, key, value Term) ([]Entry, layout)

// blocks writes a block for each element of a collection, and a dynamic block for those that cannot be listed.
func blocks(p Pen, name string, collection Term, inside content) []Entry {
	entries, needsIndex := segmentBlocks(p, name, segmentsOf(p, collection), inside)
	if needsIndex {
		entries, _ = segmentBlocks(p, name, whole(collection), inside)
	}
	return entries
}

func segmentBlocks(p Pen, name string, segments []segment, inside content) (entries []Entry, needsIndex bool) {
	for i, one := range segments {
		inner, iterator := p, name
		var key, value Term
		switch {
		case one.over != nil:
			if !tfexpr.IsIdentifier(name) {
				iterator = "item"
			}
			inner, iterator = p.bind(iterator)
			key, value = Key(iterator+".key"), Element(*one.over, iterator+".value")
		case one.guard != nil:
			inner = p.Assuming(*one.guard)
		}
		element := one.element(key, value)
		if one.key != nil {
			key = *one.key
		} else if !one.keyed {
			key = Term{shape: position{segments[:i+1], key, value}, notNull: true, write: func(Pen) text {
				needsIndex = true
				return text{code: "0"}
			}}
		}
		body, around := inside(inner, key, element)
		if given, ok := open(element).shape.(object); ok {
			around.opening, around.closing = around.opening+given.opening, around.closing+given.closing
		}
		code := one.wrap(p, name, iterator, around.enclose("{", arranged(body), "", "}"))
		entries = append(entries, Entry{code: code, note: one.note, isBlock: true})
	}
	// Blocks of one type must keep their order.
	for i := range entries {
		if first := entries[0].note; first == nil {
			entries[i].own, entries[i].note = entries[i].note, nil
		} else {
			entries[i].note = joined(&note{at: first.at}, entries[i].note)
		}
	}
	return entries, needsIndex
}

func (s segment) wrap(p Pen, name, iterator, body string) string {
	var forEach Term
	switch {
	case s.over != nil:
		forEach = *s.over
	case s.guard != nil:
		forEach = If(*s.guard, oneElement, Tuple())
	case tfexpr.IsIdentifier(name):
		return name + " " + body
	default:
		forEach = oneElement
	}
	// A dynamic block binds its name even if nothing reads it.
	if s.over == nil && (!tfexpr.IsIdentifier(name) || slices.Contains(keywords, name) || slices.Contains(p.Bound, name)) {
		_, iterator = p.bind("once")
	}
	header := "dynamic " + tfexpr.Quote(name) + " {\nfor_each = " + p.at(Loose).Write(forEach) + "\n"
	if iterator != name {
		header += "iterator = " + iterator + "\n"
	}
	return header + "\ncontent " + body + "\n}"
}

// assign writes an argument, unless it is null. Where Terraform takes blocks for it, it writes those.
func (w writer) assign(p Pen, name string, t Term, field *model.Field) []Entry {
	if t = p.settle(t); isNullConstant(t) {
		return nil
	}
	if field == nil || field.AnyType {
		return []Entry{Argument(name, p.at(Types).Write(t), t)}
	}
	if field.Sensitive {
		t = t.Unmarked()
	}
	if w.takesBlocks && field.Syntax == model.ObjectAttribute && !t.marked && !isEmpty(t) {
		list, isExact := unlessNone(p, t)
		if !isExact {
			list, isExact = t, neverEmpty(t)
		}
		if isExact || p.ForScanners {
			return blocks(p, name, OrDefault(list, Tuple()), func(p Pen, _, element Term) (entries []Entry, _ layout) {
				for _, inner := range field.Fields {
					entries = append(entries, w.assign(p, inner.Name, lookup(element, inner.Name, null), inner)...)
				}
				return entries, layout{}
			})
		}
	}
	return []Entry{Argument(name, p.at(Loose).Write(p.trimmed(t, field)), t)}
}

// takesBlocks reports whether the old provider SDK could have made a schema. Only then does Terraform take blocks for an attribute.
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
			return ty.IsTupleType() || ty.IsObjectType() ||
				ty.IsCollectionType() && ty.ElementType().IsCollectionType() && !ty.ElementType().ElementType().IsPrimitiveType()
		}
	})
}

// trimmed leaves out of an attribute's value what Terraform does anyway on assigning it: conversions, and nulls for what is not set.
func (p Pen) trimmed(t Term, field *model.Field) Term {
	if field.AnyType {
		return Term{write: func(p Pen) text { return p.at(Types).spell(t) }, note: t.note}
	}
	return p.trimmedAs(t, field, field.Shape)
}

func (p Pen) trimmedAs(t Term, field *model.Field, shape model.Shape) Term {
	t = p.settle(t)
	if s, ok := t.shape.(converted); ok && s.to.isImplied(field, s.from) {
		return p.trimmedAs(s.from.replacing(t), field, shape)
	} else if !ok && t.literal {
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

func (p Pen) trimmedObject(o object, field *model.Field) object {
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
		return !holdsObjects(c.ty) && (!c.ty.IsSetType() || field.Type.IsSetType())
	}
	_, isListed := Pairs(value)
	return !isListed && value.IsOpaque() && !hasDefaults(c.defaults) && !c.ty.IsSetType() && takesAsGiven(c.ty, field)
}

// takesAsGiven reports whether a type has every attribute that can be set in the field, and none has to be spelled out.
func takesAsGiven(ty cty.Type, field *model.Field) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return field.Shape == model.Plain || field.Syntax == model.NestedAttribute && ty.IsObjectType() &&
		!slices.ContainsFunc(field.Fields, func(inner *model.Field) bool {
			return inner.Role != model.ReadOnly && (!ty.HasAttribute(inner.Name) || !takesAsGiven(ty.AttributeType(inner.Name), inner))
		})
}
