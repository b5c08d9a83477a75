package call

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
)

// part is one block of a field. Its value is an object, or for a dynamic block a list of objects.
type part struct {
	note  edit.Note
	value Value
	// forEach is nil for a static block.
	forEach hclsyntax.Expression
}

// Blocks turns all the blocks of a field into one value. It moves comments into and out of the field's entry.
func (w *Writer) Blocks(given FieldItems, entry *Entry) Value {
	field, place := given.Field, given.Items[0].Node.Range()
	if field.Syntax == model.NestedAttribute {
		w.Refuse(NoSchema, place, "the schema has %q as an attribute, not as a block; "+ReadOwnSchema, field.Name)
		return Value{}
	}
	// Terraform lets blocks stand for an attribute that is a list or set of objects.
	if field.Syntax != model.Block && (field.Syntax != model.ObjectAttribute || field.Shape != model.List) {
		w.Refuse(NoInput, place, "%q is an attribute that the module cannot fill from blocks; write it with =", field.Name)
		return Value{}
	}
	parts, static := make([]part, len(given.Items)), 0
	for i, item := range given.Items {
		parts[i] = part{note: item.Note}
		switch block, isBlock := item.Node.(*hclsyntax.Block); {
		case !isBlock || block.Type != "dynamic" && len(block.Labels) > 0:
			w.Refuse(NoInput, item.Node.Range(), "the module cannot take %q in this form", field.Name)
			return Value{}
		case block.Type != "dynamic":
			parts[i].value = w.object(field, block)
			static++
		case len(parts) == 1 && field.Shape == model.Object:
			w.checkNeverEmpty(field, place)
			value := w.optionalObject(field, block)
			entry.Note.Lead += w.lostComments(block, value)
			return value
		default:
			parts[i].value, parts[i].forEach = w.forExpression(field, block)
			parts[i].note.Lead += w.lostComments(block, parts[i].value)
		}
	}
	if static == 0 {
		w.checkNeverEmpty(field, place)
	}
	if field.MaxItems > 0 && static > field.MaxItems {
		w.Refuse(NoSchema, place, "the schema allows no more than %d %q blocks", field.MaxItems, field.Name)
	}
	entry.Note.Lead, parts[0].note.Lead = parts[0].note.Lead, ""
	if len(parts) > 1 {
		entry.Note.Trail = ""
	}
	value := Value{Plain: join(field, parts, plainEntry)}
	if slices.ContainsFunc(parts, func(p part) bool { return p.value.WriteOnly != "" }) {
		value.WriteOnly = join(field, parts, w.writeOnlyEntry)
	}
	if field.Syntax == model.ObjectAttribute && static == 0 {
		value.Plain = w.nullIfNone(parts) + value.Plain
	}
	return value
}

func (w *Writer) lostComments(block *hclsyntax.Block, value Value) string {
	return edit.LostComments(w.verbatim(block.Range()), value.Plain+value.WriteOnly, "\n")
}

func plainEntry(p part) edit.Entry {
	p.note.Lead = strings.TrimLeft(p.note.Lead, "\n")
	return edit.Entry{Code: p.value.Plain, Note: &p.note}
}

// writeOnlyEntry gives empty objects for a part with no write-only values, as the module pairs the lists by index.
func (w *Writer) writeOnlyEntry(p part) edit.Entry {
	switch {
	case p.value.WriteOnly != "":
		return edit.Entry{Code: p.value.WriteOnly}
	case p.forEach != nil:
		return edit.Entry{Code: "[for _ in " + w.Operand(p.forEach) + " : {}]"}
	}
	return edit.Entry{Code: "{}"}
}

// nullIfNone starts a conditional that leaves an attribute unset where no block sets it: [] would clear it.
func (w *Writer) nullIfNone(parts []part) string {
	var lengths []string
	for _, p := range parts {
		lengths = append(lengths, "length("+w.text(p.forEach.Range())+")")
	}
	return strings.Join(lengths, " + ") + " == 0 ? null : "
}

func join(field *model.Field, parts []part, entryOf func(part) edit.Entry) string {
	isStatic := !slices.ContainsFunc(parts, func(p part) bool { return p.forEach != nil })
	if len(parts) == 1 {
		if !isStatic || field.Shape == model.Object {
			return entryOf(parts[0]).Code
		}
		return "[" + entryOf(parts[0]).Code + "]"
	}
	entries := make([]edit.Entry, len(parts))
	for i, p := range parts {
		entries[i] = entryOf(p)
		if !isStatic && p.forEach == nil {
			entries[i].Code = "[" + entries[i].Code + "]"
		}
	}
	switch lines := (edit.Layout{}); {
	case isStatic:
		return lines.Enclose("[", entries, ",", "]")
	case field.Shape == model.Object:
		return lines.Enclose("concat(", append(entries, edit.Entry{Code: "[null]"}), ",", ")[0]")
	default:
		return lines.Enclose("concat(", entries, ",", ")")
	}
}

// object turns a static block, or a dynamic block's content, into an object.
func (w *Writer) object(field *model.Field, block *hclsyntax.Block) Value {
	items, layout := w.Items(block)
	var object ObjectWriter
	for _, given := range w.ByField(field.Fields, items, block.DefRange(), false) {
		w.CheckMarkedNull(given)
		entry, writeOnly := w.EntryFor(given)
		object.Add(field, given.Field, entry, writeOnly)
	}
	return object.Value(layout)
}

// Operand gives an expression in a form that can stand before a colon or a question mark.
func (w *Writer) Operand(expr hcl.Expression) string {
	text := w.text(expr.Range())
	_, isConditional := expr.(*hclsyntax.ConditionalExpr)
	_, isOperation := expr.(*hclsyntax.BinaryOpExpr)
	if isConditional || isOperation && strings.Contains(text, "\n") {
		return "(" + text + ")"
	}
	return text
}
