package partial

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

func (w writer) dynamic(s Scope, p Printer, block *hclsyntax.Block, fields []*model.Field) []edit.Entry {
	forEach := block.Body.Attributes["for_each"]
	if forEach == nil || len(block.Body.Blocks) != 1 || block.Body.Attributes["labels"] != nil {
		p.Work.Fail(fmt.Errorf("%s: a dynamic block must have for_each, one content block and no labels",
			block.DefRange()))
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
	hides := slices.Contains(keywords, name) || slices.Contains(p.Bound, name)
	if s.over == nil && (hides || !tfexpr.IsIdentifier(name)) {
		_, iterator = p.bind("once")
	}
	header := "dynamic " + tfexpr.Quote(name) + " {\nfor_each = " + p.Write(forEach) + "\n"
	if iterator != name {
		header += "iterator = " + iterator + "\n"
	}
	return header + "\ncontent " + body + "\n}"
}
