package adopt

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// callWriter turns one resource block into the text of a call. It copies the user's expressions and
// comments, and leaves indentation to the formatter. It goes on after a refusal, and keeps the first.
type callWriter struct {
	*planner
	*candidate
	edits   []edit.Edit
	eol     string
	sets    []setField
	refusal *Refusal
}

// item is an argument or a block, with the comments and blank lines above it and the comment after it.
type item struct {
	lead, trail string
	node        hclsyntax.Node
}

// layout is what stands between a block's braces.
type layout struct {
	opening, closing string
	items            []item
}

// entry is one `key = value` of a call or an object. With no key, it is only comments.
type entry struct {
	lead, key, value, trail string
}

// value is the text for a field: what goes into its variable, and what goes into the write-only companion.
type value struct {
	plain, writeOnly string
}

func (p *planner) checkArguments(c *candidate) *Refusal {
	w := p.newCallWriter(c, nil)
	call := w.write()
	if w.refusal != nil {
		return w.refusal
	}
	return w.checkCall(call)
}

// newCallWriter takes the edits to the references inside the resource.
func (p *planner) newCallWriter(c *candidate, edits []edit.Edit) *callWriter {
	return &callWriter{planner: p, candidate: c, edits: slices.Clip(edits), eol: edit.LineEnd(c.File, c.Syntax)}
}

func (w *callWriter) write() string {
	c := w.candidate
	body := w.layoutOf(c.Syntax)
	entries := []entry{{key: "source", value: tfexpr.Quote(c.source)}}
	if c.Attributes["provider"] == nil && c.ProviderName() != c.module.Provider.LocalName() {
		entries = append(entries, entry{key: "providers", value: w.providers(c.ProviderName())})
	}
	header := len(entries)
	given := w.groupByField(c.module.Fields, body.items, c.DefRange, true)
	for _, g := range given {
		first := g.items[0]
		if g.field == nil {
			entries = append(entries, w.metaArgument(first))
			continue
		}
		main, writeOnly := w.entryFor(g)
		if variable := g.field.Binding.Input; variable != nil {
			main.key = variable.Name
			if writeOnly != "" {
				entries = append(entries, main)
				main = entry{lead: w.eol, key: variable.Companion.Name, value: writeOnly}
			}
		}
		entries = append(entries, main)
	}
	if len(entries) > header && !isRepetition(entries[header].key) && !strings.HasPrefix(strings.TrimLeft(entries[header].lead, " \t"), w.eol) {
		entries[header].lead = w.eol + entries[header].lead
	}
	arguments := w.lines(entries)
	if enabled := enabledArgument(c.Syntax); enabled != nil {
		arguments += w.eol + "lifecycle " + w.braces("", w.lines([]entry{{key: "enabled", value: w.valueText(enabled)}}), false) + w.eol
	}
	opening, rest := "module "+tfexpr.Quote(c.name)+" {"+body.opening+w.eol, arguments+body.closing+"}"
	return opening + edit.LostComments(w.verbatim(c.Syntax.Range()), opening+rest, w.eol) + rest
}

func isRepetition(key string) bool { return key == "count" || key == "for_each" || key == "providers" }

func (w *callWriter) refuse(reason Reason, place hcl.Range, format string, args ...any) {
	if w.refusal == nil {
		w.refusal = refuse(reason, place, format, args...)
	}
}

// differ is refuse for what a house rule would change, which the user can allow. A group decides for its members.
func (w *callWriter) differ(place hcl.Range, detail, advice string) {
	if d := (Difference{w.Address(), place, detail}); !w.AllowChanges && w.member == nil {
		w.refuse(HouseRules, place, "%s%s", detail, advice)
	} else if !slices.Contains(w.changes, d) {
		w.changes = append(w.changes, d)
	}
}

func (w *callWriter) verbatim(place hcl.Range) string { return string(place.SliceBytes(w.File.Bytes)) }

func (w *callWriter) text(place hcl.Range) string {
	return edit.Apply(w.File.Bytes, place.Start.Byte, place.End.Byte, w.edits)
}

// valueText gives all that follows an argument's equals sign.
func (w *callWriter) valueText(attribute *hclsyntax.Attribute) string {
	return strings.TrimLeft(w.text(hcl.Range{Start: attribute.EqualsRange.End, End: attribute.SrcRange.End}), " \t")
}

func (w *callWriter) layoutOf(block *hclsyntax.Block) layout {
	var body layout
	at, trail := block.OpenBraceRange.End.Byte, &body.opening
	nodes := edit.Items(block.Body)
	body.items = make([]item, len(nodes))
	for i, node := range nodes {
		body.items[i].node = node
		*trail, body.items[i].lead = edit.SplitAtLineEnd(string(w.File.Bytes[at:node.Range().Start.Byte]))
		at, trail = node.Range().End.Byte, &body.items[i].trail
	}
	*trail, body.closing = edit.SplitAtLineEnd(string(w.File.Bytes[at:block.CloseBraceRange.Start.Byte]))
	return body
}

func (w *callWriter) lines(entries []entry) string {
	var text strings.Builder
	for _, e := range entries {
		if e.key != "" {
			text.WriteString(e.lead + e.key + " = " + e.value + e.trail + w.eol)
		} else if remarks := edit.LostComments(e.lead+e.trail+w.eol, "", w.eol); remarks != "" {
			text.WriteString(remarks)
		}
	}
	return text.String()
}

func (w *callWriter) providers(configuration string) string {
	return "{ " + w.module.Provider.LocalName() + " = " + configuration + " }"
}

func (w *callWriter) metaArgument(it item) entry {
	e := entry{lead: it.lead, trail: it.trail}
	attribute, ok := it.node.(*hclsyntax.Attribute)
	if !ok {
		return e // A lifecycle block, which the module has too.
	}
	e.key, e.value = attribute.Name, w.valueText(attribute)
	if attribute.Name == "provider" {
		if unquoted, isQuoted := w.Literal("provider"); isQuoted {
			e.value = unquoted
		}
		// A call inherits the default configuration, and cannot pass one whose name the module does not declare.
		if name := w.ProviderName(); strings.TrimSpace(e.value) == name && !slices.ContainsFunc(w.Providers, func(p *load.Provider) bool { return p.Name == name }) {
			return entry{lead: it.lead, trail: it.trail}
		}
		e.key, e.value = "providers", w.providers(e.value)
	}
	return e
}

// fieldItems is all that a body says about one field: an argument, or any number of blocks. A meta-argument has no field.
type fieldItems struct {
	field *model.Field
	items []item
}

// groupByField puts each field's blocks where its first one stands, and checks what the body leaves out.
func (w *callWriter) groupByField(fields []*model.Field, items []item, place hcl.Range, isTop bool) []fieldItems {
	var groups []fieldItems
	var add func(items []item, mayBeMeta bool)
	add = func(items []item, mayBeMeta bool) {
		for _, it := range items {
			name, isBlock := nameOf(it.node)
			field := model.Find(fields, name)
			switch i := slices.IndexFunc(groups, func(g fieldItems) bool { return g.field == field }); {
			case mayBeMeta && isBlock && name == "_":
				add(w.layoutOf(it.node.(*hclsyntax.Block)).items, false)
			case mayBeMeta && isMetaArgument(it.node):
				groups = append(groups, fieldItems{items: []item{it}})
			case field == nil || field.Role == model.ReadOnly:
				w.refuse(NoSchema, it.node.Range(), "the schema has no argument %q here; read it from the version that this directory uses", name)
			case i >= 0:
				groups[i].items = append(groups[i].items, it)
			default:
				groups = append(groups, fieldItems{field, []item{it}})
			}
		}
	}
	add(items, isTop)
	for _, field := range fields {
		if !slices.ContainsFunc(groups, func(g fieldItems) bool { return g.field == field }) {
			w.checkUnset(field, place)
		}
	}
	return groups
}

func isMetaArgument(node hclsyntax.Node) bool {
	if attribute, ok := node.(*hclsyntax.Attribute); ok {
		return slices.Contains([]string{"count", "for_each", "provider", "depends_on"}, attribute.Name)
	}
	return node.(*hclsyntax.Block).Type == "lifecycle"
}

func nameOf(node hclsyntax.Node) (name string, isBlock bool) {
	block, isBlock := node.(*hclsyntax.Block)
	switch {
	case !isBlock:
		return node.(*hclsyntax.Attribute).Name, false
	case block.Type == "dynamic" && len(block.Labels) == 1:
		return block.Labels[0], true
	}
	return block.Type, true
}

// entryFor gives a field's entry, which has no key if the module needs none, and its write-only part.
func (w *callWriter) entryFor(g fieldItems) (e entry, writeOnly string) {
	first := g.items[0]
	e = entry{lead: first.lead, key: objectKey(g.field.Name), trail: first.trail}
	var v value
	var expr hclsyntax.Expression
	attribute, isAttribute := first.node.(*hclsyntax.Attribute)
	switch {
	case isAttribute && (len(g.items) > 1 || g.field.Syntax == model.Block):
		w.refuse(NoSchema, attribute.NameRange, "%q does not fit the schema as an argument", g.field.Name)
	case isAttribute:
		v.writeOnly = w.inspect(g.field, attribute.Expr)
		v.plain, expr = w.valueText(attribute), attribute.Expr
	default:
		v = w.blocks(g, &e)
	}
	if e.value = v.plain; !w.isPassed(g.field, v.plain, expr, first.node.Range()) {
		if e.key = ""; v.writeOnly != "" {
			w.refuse(HouseRules, first.node.Range(), "a house rule makes %q, so the module has no input for the write-only values in it", g.field.Name)
		}
	}
	return e, v.writeOnly
}

// objectKey quotes what an object would take for a keyword, or could not spell.
func objectKey(name string) string {
	if !tfexpr.IsIdentifier(name) || slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return tfexpr.Quote(name)
	}
	return name
}
