package partial

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Header is what a top-level block has beside the module's own arguments and blocks.
type Header struct {
	// Opening is comments for the line of the opening brace, and Remarks whole lines below it.
	Opening, Remarks string
	// First and Last stand in the place of the module's meta-arguments. First is called when all else is written.
	First func() []edit.Entry
	Last  []edit.Entry
	// Enabled, if set, is the code of OpenTofu's argument of that name. It stands in the place of the module's.
	Enabled string
	// DropsComments leaves out the comments between the module's arguments and blocks. The caller's stay.
	DropsComments bool
}

// Argument is `name = code`, with the comments that the caller has around the terms.
func Argument(name, code string, from ...Term) edit.Entry {
	return edit.Entry{Code: name + " = " + code, Note: Term{}.notedAs(from...).note}
}

// Body writes the braces of one of a module's top-level blocks, and all between them. Fields are nil if there is no schema.
func (s Scope) Body(p Printer, block *hclsyntax.Block, fields []*model.Field, header Header) string {
	w := writer{
		takesBlocks: takesBlocks(fields), top: block, lifecycle: LifecycleOf(block),
		enabled: header.Enabled, dropsComments: header.DropsComments,
	}
	entries, around := w.entries(s, p, block, fields)
	entries = arranged(entries)
	if w.lifecycle == nil && w.enabled != "" {
		entries = append(entries, edit.Entry{Code: "lifecycle {\nenabled = " + w.enabled + "\n}", IsBlock: true})
	}
	for _, e := range header.Last {
		e.IsBlock = true
		entries = append(entries, e)
	}
	var first []edit.Entry
	if header.First != nil {
		first = header.First()
	}
	if len(first) > 0 && len(entries) > 0 {
		entries[0].Outer = (&edit.Note{Lead: "\n"}).Around(entries[0].Outer)
	}
	around.Opening += header.Opening
	if header.Remarks != "" {
		around.Opening += "\n" + strings.TrimSuffix(header.Remarks, "\n")
	}
	return around.Enclose("{", append(first, entries...), "", "}")
}

// LifecycleOf gives a top-level block's lifecycle block, or nil.
func LifecycleOf(block *hclsyntax.Block) *hclsyntax.Block {
	for _, inner := range block.Body.Blocks {
		if inner.Type == "lifecycle" {
			return inner
		}
	}
	return nil
}

var blockType = regexp.MustCompile(`^(?:dynamic ")?([^\s"]+)`)

// arranged puts what comes from the caller in the caller's order, after the module's own arguments and before its
// own blocks. The order of the blocks of one type is part of the value, so they all go where the first of them does.
func arranged(entries []edit.Entry) []edit.Entry {
	typeOf := func(e edit.Entry) string { return blockType.FindStringSubmatch(e.Code)[1] }
	places := map[string]int{}
	for _, e := range slices.Backward(entries) {
		if e.IsBlock && e.Note != nil {
			places[typeOf(e)] = e.Note.At
		}
	}
	place := func(e edit.Entry) int {
		switch {
		case e.IsBlock:
			if at, isPlaced := places[typeOf(e)]; isPlaced {
				return at
			}
			return math.MaxInt
		case e.Note != nil:
			return e.Note.At
		}
		return -1
	}
	slices.SortStableFunc(entries, func(a, b edit.Entry) int { return cmp.Compare(place(a), place(b)) })
	if i := slices.IndexFunc(entries, func(e edit.Entry) bool { return e.Note != nil }); i > 0 {
		first := *entries[i].Note
		first.Lead = strings.TrimLeft(first.Lead, "\n")
		for old := entries[i].Note; i < len(entries) && entries[i].Note == old; i++ {
			entries[i].Note = &first
		}
	}
	return entries
}

type writer struct {
	// takesBlocks is set if Terraform lets blocks stand for this type's lists of objects.
	takesBlocks bool
	// top is the block that is written, and lifecycle is its block of that name, or nil.
	top, lifecycle *hclsyntax.Block
	enabled        string
	dropsComments  bool
}

// isInHeader reports whether an argument is one that the Header replaces.
func (w writer) isInHeader(block *hclsyntax.Block, name string) bool {
	if block == w.top {
		return addrs.ResourceMeta(name) == addrs.MetaArgument || block.Type == "module" && name == "source"
	}
	return block == w.lifecycle && name == "enabled"
}

func (w writer) entries(s Scope, p Printer, block *hclsyntax.Block, fields []*model.Field) ([]edit.Entry, edit.Layout) {
	var entries []edit.Entry
	if block == w.lifecycle && w.enabled != "" {
		entries = append(entries, Argument("enabled", w.enabled))
	}
	items, notes, around := edit.NotesIn(s.Source, block)
	for i, item := range items {
		var some []edit.Entry
		switch item := item.(type) {
		case *hclsyntax.Attribute:
			if !w.isInHeader(block, item.Name) {
				some = w.argument(s, p, block, item, fields)
			}
		case *hclsyntax.Block:
			some = w.block(s, p, item, fields)
		}
		if len(some) > 0 && !w.dropsComments {
			// The module's blank lines would part what the caller wrote together.
			some[0].Outer = &edit.Note{Lead: strings.TrimLeft(notes[i].Lead, "\n"), Trail: notes[i].Trail}
		}
		entries = append(entries, some...)
	}
	around.OneLine = false
	if w.dropsComments {
		around = edit.Layout{}
	}
	return entries, around
}

func (w writer) argument(s Scope, p Printer, block *hclsyntax.Block, attribute *hclsyntax.Attribute, fields []*model.Field) []edit.Entry {
	switch name := attribute.Name; {
	case block == w.lifecycle && name == "ignore_changes":
		return []edit.Entry{{Code: string(attribute.SrcRange.SliceBytes(s.Source))}}
	case block == w.lifecycle && name == "replace_triggered_by":
		return []edit.Entry{Argument(name, "["+strings.Join(references(p, s.Eval(attribute.Expr)), ", ")+"]")}
	}
	t := s.Eval(attribute.Expr)
	if is[failure](open(p.settle(t))) {
		p.Work.Fail(fmt.Errorf("%s:%d: %s fails with the arguments of this call, or they do not fit their types",
			attribute.SrcRange.Filename, attribute.SrcRange.Start.Line, attribute.Name))
	}
	if block.Type == "module" {
		// null is not the same as no argument: it replaces a variable's default.
		return []edit.Entry{Argument(attribute.Name, p.at(Types).Write(t), t)}
	}
	return w.assign(p, attribute.Name, t, model.Find(fields, attribute.Name))
}

// references lists the resources in a term, of which one address in the module may have become several.
func references(p Printer, t Term) (written []string) {
	pairs, ok := Pairs(t)
	if !ok {
		return []string{p.Write(t)}
	}
	for _, pair := range pairs {
		written = append(written, references(p, pair.Value)...)
	}
	return written
}

func (w writer) block(s Scope, p Printer, block *hclsyntax.Block, fields []*model.Field) []edit.Entry {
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
	entries, around := w.entries(s, p, block, fields)
	if len(entries) == 0 && (block.Type == "_" || block == w.lifecycle) {
		return nil
	}
	header := block.Type
	for _, label := range block.Labels {
		header += " " + tfexpr.Quote(label)
	}
	e := edit.Entry{Code: header + " " + around.Enclose("{", arranged(entries), "", "}"), IsBlock: true}
	if i := slices.IndexFunc(entries, func(e edit.Entry) bool { return e.Note != nil }); i >= 0 && block.Type == "_" {
		e.Note = &edit.Note{At: entries[i].Note.At}
	}
	return []edit.Entry{e}
}

func innerFields(fields []*model.Field, name string) []*model.Field {
	if field := model.Find(fields, name); field != nil {
		return field.Fields
	}
	return nil
}

func (w writer) dynamic(s Scope, p Printer, block *hclsyntax.Block, fields []*model.Field) []edit.Entry {
	forEach := block.Body.Attributes["for_each"]
	if forEach == nil || len(block.Body.Blocks) != 1 || block.Body.Attributes["labels"] != nil {
		p.Work.Fail(fmt.Errorf("%s: a dynamic block must have for_each, one content block and no labels", block.DefRange()))
		return nil
	}
	collection := s.Collection(forEach.Expr)
	if settled := open(p.settle(collection)); is[failure](settled) || isNullConstant(settled) {
		p.Work.Fail(fmt.Errorf("%s:%d: %s fails with the arguments of this call, or they do not fit their types",
			block.TypeRange.Filename, block.TypeRange.Start.Line, block.Labels[0]))
		return nil
	}
	return blocks(p, block.Labels[0], collection, func(p Printer, key, value Term) ([]edit.Entry, edit.Layout) {
		iterator := Object(map[string]Term{"key": key, "value": value})
		return w.entries(s.With(refs.IteratorName(block), iterator), p, block.Body.Blocks[0], fields)
	})
}

// content gives what is inside the block for one element.
type content func(p Printer, key, value Term) ([]edit.Entry, edit.Layout)

// blocks writes a block for each element of a collection, and a dynamic block for those that cannot be listed.
func blocks(p Printer, name string, collection Term, inside content) []edit.Entry {
	entries, needsIndex := segmentBlocks(p, name, segmentsOf(p, collection), inside)
	if needsIndex {
		entries, _ = segmentBlocks(p, name, whole(collection), inside)
	}
	return entries
}

func segmentBlocks(p Printer, name string, segments []segment, inside content) (entries []edit.Entry, needsIndex bool) {
	for i, one := range segments {
		inner, iterator := p, name
		var key, value Term
		var read Demand
		switch {
		case one.over != nil:
			if !tfexpr.IsIdentifier(name) {
				iterator = "item"
			}
			inner, iterator = p.bind(iterator)
			key, value = Key(iterator+".key"), read.On(Element(*one.over, iterator+".value"))
		case one.guard != nil:
			inner = p.Assuming(*one.guard)
		}
		element := one.element(key, value)
		if one.key != nil {
			key = *one.key
		} else if !one.keyed {
			key = Term{shape: position{segments[:i+1], key, value}, notNull: true, write: func(Printer) text {
				needsIndex = true
				return text{code: "0"}
			}}
		}
		body, around := inside(inner, key, element)
		if given, ok := open(element).shape.(object); ok {
			around.Opening, around.Closing = around.Opening+given.layout.Opening, around.Closing+given.layout.Closing
		}
		code := one.wrap(p.at(read.Precision), name, iterator, around.Enclose("{", arranged(body), "", "}"))
		entries = append(entries, edit.Entry{Code: code, Note: one.note, IsBlock: true})
	}
	// Blocks of one type must keep their order.
	for i := range entries {
		if first := entries[0].Note; first == nil {
			entries[i].Outer, entries[i].Note = entries[i].Note, nil
		} else {
			entries[i].Note = (&edit.Note{At: first.At}).Around(entries[i].Note)
		}
	}
	return entries, needsIndex
}

func (s segment) wrap(p Printer, name, iterator, body string) string {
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
	header := "dynamic " + tfexpr.Quote(name) + " {\nfor_each = " + p.Write(forEach) + "\n"
	if iterator != name {
		header += "iterator = " + iterator + "\n"
	}
	return header + "\ncontent " + body + "\n}"
}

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
			return blocks(p, name, OrDefault(list, Tuple()), func(p Printer, _, element Term) (entries []edit.Entry, _ edit.Layout) {
				for _, inner := range field.Fields {
					entries = append(entries, w.assign(p, inner.Name, lookup(element, inner.Name, Null), inner)...)
				}
				return entries, edit.Layout{}
			})
		}
	}
	return []edit.Entry{Argument(name, p.Write(p.trimmed(t, field)), t)}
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
	return field.Shape == model.Plain && (ty == cty.String || !holds(field.Type, cty.String.Equals)) || field.Syntax == model.NestedAttribute && ty.IsObjectType() &&
		!slices.ContainsFunc(field.Fields, func(inner *model.Field) bool {
			return inner.Role != model.ReadOnly && (!ty.HasAttribute(inner.Name) || !takesAsGiven(ty.AttributeType(inner.Name), inner))
		})
}

// Comments gives, a line each, what the caller wrote above a term, and on the first and last line of an object.
func Comments(t Term) (lines string) {
	around := (&edit.Note{}).Around(t.note)
	all := around.Lead + around.Trail
	if s, ok := open(t).shape.(object); ok {
		all = around.Lead + s.layout.Opening + "\n" + around.Trail
	}
	for line := range strings.Lines(all + "\n") {
		if strings.TrimSpace(line) != "" {
			lines += strings.TrimLeft(line, " ")
		}
	}
	return lines
}
