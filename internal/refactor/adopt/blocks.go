package adopt

import (
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// part is one block of a field: an object, or for a dynamic block a list of objects.
type part struct {
	item
	value
	// forEach is nil for a static block.
	forEach hclsyntax.Expression
}

// blocks turns all the blocks of a field into one value. It moves comments into and out of the field's entry.
func (w *callWriter) blocks(g fieldItems, e *entry) value {
	field, place := g.field, g.items[0].node.Range()
	if field.Syntax == model.NestedAttribute {
		w.refuse(NoSchema, place, "the schema has %q as an attribute, not as a block; read it from the version that this directory uses", field.Name)
		return value{}
	}
	// Terraform lets blocks stand for an attribute that is a list or set of objects.
	if field.Syntax != model.Block && (field.Syntax != model.ObjectAttribute || field.Shape != model.List) {
		w.refuse(NoInput, place, "%q is an attribute that the module cannot fill from blocks; write it with =", field.Name)
		return value{}
	}
	parts, static := make([]part, len(g.items)), 0
	for i, it := range g.items {
		block, ok := it.node.(*hclsyntax.Block)
		switch parts[i].item = it; {
		case !ok || block.Type != "dynamic" && len(block.Labels) > 0:
			w.refuse(NoInput, it.node.Range(), "the module cannot take %q in this form", field.Name)
			return value{}
		case block.Type != "dynamic":
			parts[i].value = w.object(field, block)
			static++
		case len(parts) == 1 && field.Shape == model.Object:
			w.checkNeverEmpty(field, place)
			v := w.optionalObject(field, block)
			e.lead += edit.LostComments(w.verbatim(block.Range()), v.plain+v.writeOnly, w.eol)
			return v
		default:
			parts[i].value, parts[i].forEach = w.forExpression(field, block)
			parts[i].lead += edit.LostComments(w.verbatim(block.Range()), parts[i].plain+parts[i].writeOnly, w.eol)
		}
	}
	if static == 0 {
		w.checkNeverEmpty(field, place)
	}
	if field.MaxItems > 0 && static > field.MaxItems {
		w.refuse(NoSchema, place, "the schema allows no more than %d %q blocks", field.MaxItems, field.Name)
	}
	e.lead, parts[0].lead = parts[0].lead, ""
	if len(parts) > 1 {
		e.trail = ""
	}
	v := value{plain: w.join(field, parts, func(p part) entry { return entry{lead: p.lead, value: p.plain, trail: p.trail} })}
	if slices.ContainsFunc(parts, func(p part) bool { return p.writeOnly != "" }) {
		v.writeOnly = w.join(field, parts, func(p part) entry { return entry{value: w.writeOnlyOrEmpty(p)} })
	}
	if field.Syntax == model.ObjectAttribute && static == 0 {
		v.plain = w.nullIfNone(parts) + v.plain
	}
	return v
}

// writeOnlyOrEmpty keeps a part's place in the companion's list, where elements are found by index.
func (w *callWriter) writeOnlyOrEmpty(p part) string {
	switch {
	case p.writeOnly != "":
		return p.writeOnly
	case p.forEach != nil:
		return "[for _ in " + w.operand(p.forEach) + " : {}]"
	}
	return "{}"
}

// nullIfNone starts a conditional that leaves an attribute unset where no block sets it: [] would clear it.
func (w *callWriter) nullIfNone(parts []part) string {
	var lengths []string
	for _, p := range parts {
		lengths = append(lengths, "length("+w.text(p.forEach.Range())+")")
	}
	return strings.Join(lengths, " + ") + " == 0 ? null : "
}

func (w *callWriter) join(field *model.Field, parts []part, entryOf func(part) entry) string {
	isStatic := !slices.ContainsFunc(parts, func(p part) bool { return p.forEach != nil })
	if len(parts) == 1 {
		if only := entryOf(parts[0]).value; !isStatic || field.Shape == model.Object {
			return only
		}
		return "[" + entryOf(parts[0]).value + "]"
	}
	var lines strings.Builder
	for _, p := range parts {
		e := entryOf(p)
		if !isStatic && p.forEach == nil {
			e.value = "[" + e.value + "]"
		}
		lines.WriteString(strings.TrimLeft(e.lead, " \t\r\n") + e.value + "," + e.trail + w.eol)
	}
	switch {
	case isStatic:
		return "[" + w.eol + lines.String() + "]"
	case field.Shape == model.Object:
		return "concat(" + w.eol + lines.String() + "[null]," + w.eol + ")[0]"
	}
	return "concat(" + w.eol + lines.String() + ")"
}

// object turns a static block, or a dynamic block's content, into an object.
func (w *callWriter) object(field *model.Field, block *hclsyntax.Block) value {
	body := w.layoutOf(block)
	var plain, writeOnly []entry
	for _, g := range w.groupByField(field.Fields, body.items, block.DefRange(), false) {
		if attribute, ok := g.items[0].node.(*hclsyntax.Attribute); ok && !g.field.Sensitive {
			w.checkMarkedNull(attribute)
		}
		e, inner := w.entryFor(g)
		if g.field.NestedWriteOnly && !field.NestedWriteOnly && e.key != "" {
			writeOnly = append(writeOnly, e)
			continue
		}
		plain = append(plain, e)
		if inner != "" {
			writeOnly = append(writeOnly, entry{key: e.key, value: inner})
		}
	}
	oneLine := block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line
	v := value{plain: w.braces(body.opening, w.lines(plain)+body.closing, oneLine)}
	if len(writeOnly) > 0 {
		v.writeOnly = w.braces("", strings.TrimLeft(w.lines(writeOnly), " \t\r\n"), oneLine)
	}
	return v
}

func (w *callWriter) braces(opening, lines string, oneLine bool) string {
	switch trimmed := strings.TrimSpace(lines); {
	case trimmed == "" && opening == "":
		return "{}"
	case oneLine && !strings.Contains(trimmed, "\n"):
		return "{" + opening + " " + trimmed + " }"
	}
	return "{" + opening + w.eol + lines + "}"
}

// operand gives an expression in a form that can stand before a colon or a question mark.
func (w *callWriter) operand(expr hcl.Expression) string {
	text := w.text(expr.Range())
	switch expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return "(" + text + ")"
	case *hclsyntax.BinaryOpExpr:
		if strings.Contains(text, "\n") {
			return "(" + text + ")"
		}
	}
	return text
}
