package partial

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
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

// Body writes the braces of one of a module's top-level blocks, and all between them. With no schema, fields is nil.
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

func (w writer) argument(
	s Scope, p Printer, block *hclsyntax.Block, attribute *hclsyntax.Attribute, fields []*model.Field,
) []edit.Entry {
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
	if w.isCondition(block) && attribute.Name == "condition" {
		return []edit.Entry{Argument(attribute.Name, withReference(p.at(Loose).Write(t)))}
	}
	if block.Type == "module" {
		// null is not the same as no argument: it replaces a variable's default.
		return []edit.Entry{Argument(attribute.Name, p.at(Types).Write(t), t)}
	}
	return w.assign(p, attribute.Name, t, model.Find(fields, attribute.Name))
}

// isCondition reports whether a block is a precondition or a postcondition.
func (w writer) isCondition(block *hclsyntax.Block) bool {
	return w.lifecycle != nil && slices.Contains(w.lifecycle.Body.Blocks, block)
}

// withReference keeps the value of a condition, and makes sure that it refers to something, as Terraform demands.
func withReference(code string) string {
	expr, diags := hclsyntax.ParseExpression([]byte(code+"\n"), "", hcl.InitialPos)
	if diags.HasErrors() || len(expr.Variables()) > 0 {
		return code
	}
	return "[" + code + ", path.module][0]"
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
	if condition := block.Body.Attributes["condition"]; condition != nil && w.isCondition(block) {
		if holds, isStatic := StaticBool(p.settle(IgnoringMarks(s.Eval(condition.Expr)))); isStatic && holds {
			return nil
		}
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
