package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/tfexpr"
)

// reading is a member's body, laid beside its role's.
type reading struct {
	writer *callWriter
	inputs []*input
	// equations must hold, or the plan would show a change.
	equations []equation
	// closed holds the blocks that the blueprint repeats or makes dynamic. Their number may depend on the inputs.
	closed      []closedBlocks
	differences []Difference
	// iterators holds what the dynamic blocks of the blueprint bind around the body that is being read.
	iterators map[string]partial.Term
}

// input is what a call passes for one field. It has no field if it is only comments.
type input struct {
	field *model.Field
	entry
	writeOnly string
	// inner holds the inputs of a block that the blueprint writes once.
	inner []*input
}

// equation says that the module's code for an argument has to give the value that the resource has.
type equation struct {
	path  string
	field *model.Field // nil for a meta-argument
	// written is the blueprint's code. With no Expr, the set rules start from what the call passes.
	written tfexpr.Code
	// target is the resource's value. If it stands in no file, it was parsed from its File.
	target    tfexpr.Code
	iterators map[string]partial.Term
	place     hcl.Range
}

// ruledInput gives the slot for what a set rule must be given to make the target, if the call can pass other code than the target.
func (e equation) ruledInput(m *member) (s slot, ok bool) {
	if e.written.Expr != nil || !e.field.IsInput() || e.target.Expr == nil || e.target.Expr.Range().Filename == "" {
		return s, false
	}
	return slot{m, e.field, e.target.Expr.Range()}, true
}

type closedBlocks struct {
	path         string
	field        *model.Field
	written, own []*hclsyntax.Block
	iterators    map[string]partial.Term
	place        hcl.Range
}

// read takes the edits to the references inside the resource.
func (p *planner) read(m *member, edits []edit.Edit) *reading {
	r := p.newReading(m, edits)
	r.inputs = r.body("", m.role.Fields, m.role.Written.Syntax.Body, m.Syntax, m.DefRange)
	r.lifecycle(lifecycleOf(m.role.Written.Syntax), lifecycleOf(m.Syntax))
	r.finish()
	return r
}

func (p *planner) newReading(m *member, edits []edit.Edit) *reading {
	// The writer notes its findings on the candidate, and a body is read many times.
	return &reading{writer: p.newCallWriter(new(*m.candidate), edits)}
}

// finish adds what the writer has found in the fields that the blueprint does not write.
func (r *reading) finish() {
	for _, set := range r.writer.sets {
		e := equation{path: set.field.Name, field: set.field, target: parsedCode(set.text), place: set.place}
		if set.expr != nil && set.field.Shape == model.Plain {
			e.target = tfexpr.Code{Expr: set.expr, File: r.writer.File.Bytes}
		}
		r.equations = append(r.equations, e)
	}
	r.differences = append(r.differences, r.writer.changes...)
}

// parsedCode has no Expr if the text is no expression.
func parsedCode(text string) tfexpr.Code {
	expr, diags := tfexpr.Parse(text)
	if diags.HasErrors() {
		return tfexpr.Code{}
	}
	return tfexpr.Code{Expr: expr, File: []byte(text + "\n")}
}

func (r *reading) differ(place hcl.Range, detail string) {
	if !slices.ContainsFunc(r.differences, func(d Difference) bool { return d.Detail == detail }) {
		r.differences = append(r.differences, Difference{r.writer.Address(), place, detail})
	}
}

// body goes through a block of the resource, in its order. That is nil if the resource lacks a block which the blueprint writes.
func (r *reading) body(above string, fields []*model.Field, written *hclsyntax.Body, own *hclsyntax.Block, place hcl.Range) (inputs []*input) {
	w := r.writer
	var items []item
	if own != nil {
		items, place = w.layoutOf(own).items, own.DefRange()
	}
	given := w.groupByField(fields, items, place, above == "")
	for _, field := range fields {
		if field.Binding.Written != nil && !slices.ContainsFunc(given, func(g fieldItems) bool { return g.field == field }) {
			given = append(given, fieldItems{field: field})
		}
	}
	for _, g := range given {
		in := &input{field: g.field}
		switch {
		case g.field == nil:
			in.lead, in.trail = g.items[0].lead, g.items[0].trail
		case g.field.Binding.Written == nil:
			if attribute, ok := g.items[0].node.(*hclsyntax.Attribute); ok && !g.field.Sensitive && (above != "" || w.member.role.Inputs != nil) {
				w.checkMarkedNull(attribute)
			}
			in.entry, in.writeOnly = w.entryFor(g)
		default:
			r.writtenField(in, above+g.field.Name, g, blocksNamed(written, g.field.Name), place)
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func blocksNamed(body *hclsyntax.Body, name string) (blocks []*hclsyntax.Block) {
	for _, block := range body.Blocks {
		if block.Type == "_" {
			blocks = append(blocks, blocksNamed(block.Body, name)...)
		} else if tfexpr.BlockName(block) == name {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// writtenField leaves in the input's value what the call passes if the blueprint's code does not show what it wants.
func (r *reading) writtenField(in *input, path string, g fieldItems, written []*hclsyntax.Block, place hcl.Range) {
	w, field := r.writer, g.field
	var own []*hclsyntax.Block
	var argument *hclsyntax.Attribute
	for i, it := range slices.Backward(g.items) {
		if block, isBlock := it.node.(*hclsyntax.Block); isBlock {
			own = slices.Insert(own, 0, block)
		} else {
			argument = it.node.(*hclsyntax.Attribute)
		}
		if i == 0 {
			in.lead, in.trail, place = it.lead, it.trail, it.node.Range()
		}
	}
	switch code := field.Binding.Written.Code; {
	case code.Expr != nil:
		target := parsedCode("null")
		if argument != nil {
			target, in.value = tfexpr.Code{Expr: argument.Expr, File: w.File.Bytes}, w.valueText(argument)
		} else if own != nil {
			in.value = w.blocks(g, &entry{}).plain
			target = parsedCode(in.value)
		}
		r.equations = append(r.equations, equation{path, field, code, target, r.iterators, place})
	case argument != nil:
		w.refuse(Differs, place, "the blueprint writes %q as a block", path)
	case !field.IsOpened():
		if field.IsInput() && own != nil {
			in.value = w.blocks(g, &entry{}).plain
		}
		r.closed = append(r.closed, closedBlocks{path, field, written, own, r.iterators, place})
	case own == nil:
		r.differ(place, "it has no "+tfexpr.Quote(path)+" block, which the blueprint would add")
		equations, differences := r.equations, r.differences
		in.inner = r.body(path+".", field.Fields, written[0].Body, nil, place)
		r.equations, r.differences = equations, differences
	case len(own) > 1 || own[0].Type == "dynamic":
		w.refuse(Differs, place, "the blueprint always makes one %q block", path)
	default:
		in.inner = r.body(path+".", field.Fields, written[0].Body, own[0], place)
	}
}

// lifecycle wants the resource's conditions and triggers in the blueprint too. checkLifecycle compares the settings.
func (r *reading) lifecycle(written, own *hclsyntax.Body) {
	w := r.writer
	compare := func(path string, theirs, mine *hclsyntax.Attribute) {
		switch {
		case theirs != nil && mine != nil:
			code := tfexpr.Code{Expr: theirs.Expr, File: w.member.role.Written.File.Bytes}
			r.equations = append(r.equations, equation{path: path, written: code, target: tfexpr.Code{Expr: mine.Expr, File: w.File.Bytes}, place: mine.SrcRange})
		case mine != nil:
			w.refuse(Lifecycle, mine.SrcRange, "the blueprint lacks this %s", path)
		case theirs != nil:
			r.differ(w.DefRange, "it has no "+path+", which the blueprint would add")
		}
	}
	compare("replace_triggered_by", written.Attributes["replace_triggered_by"], own.Attributes["replace_triggered_by"])
	for _, name := range []string{"precondition", "postcondition", "action_trigger"} {
		theirs := blocksNamed(written, name)
		for i, block := range blocksNamed(own, name) {
			if i >= len(theirs) || name == "action_trigger" {
				w.refuse(Lifecycle, block.DefRange(), "the blueprint lacks this %s", name)
				break
			}
			compare(name, theirs[i].Body.Attributes["condition"], block.Body.Attributes["condition"])
		}
	}
}
