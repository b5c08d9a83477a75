package group

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/tfexpr"
)

// reading is the result of going through a member's body and its role's side by side.
type reading struct {
	member *Member
	// writer holds the differences and the refusal.
	writer  *call.Writer
	options *Options
	inputs  []*input
	// byField holds the inputs at every depth.
	byField   map[*model.Field]*input
	equations []equation
	closed    []closedBlocks
	// iterators holds the iterators of the blueprint's dynamic blocks around the body that is being read.
	iterators map[string]partial.Term
}

// input is what the member has for one field. It has no field if it is only comments.
type input struct {
	field     *model.Field
	path      string
	entry     call.Entry
	writeOnly string
	// expr is the value in the user's file. It is nil for blocks.
	expr hclsyntax.Expression
	// inner holds the inputs of a block that the blueprint writes once.
	inner []*input
	// isAbsent is set if the member has no such block, and the blueprint need not make one.
	isAbsent bool
}

// equation says that the module's code for an argument has to give the value that the resource has.
type equation struct {
	path  string
	field *model.Field // nil for a meta-argument
	// written is the blueprint's code. It has no Expr where only a set rule stands between the input and the argument.
	written tfexpr.Code
	// target is the user's code. Code that was made from blocks stands in no file, and has no Filename.
	target    tfexpr.Code
	iterators map[string]partial.Term
	place     hcl.Range
}

// ruledInput gives the slot for the input of a set rule, if the call can pass other code there than the target.
func (e equation) ruledInput(m *Member) (s slot, ok bool) {
	if e.written.Expr != nil || e.field == nil || !e.field.IsInput() ||
		e.target.Expr == nil || e.target.Expr.Range().Filename == "" {
		return s, false
	}
	return slot{member: m, field: e.field, place: e.target.Expr.Range()}, true
}

// closedBlocks are the blocks of a field that the blueprint writes several times, or as dynamic. They are compared once
// there are inputs, on which their number may depend.
type closedBlocks struct {
	path         string
	field        *model.Field
	written, own []*hclsyntax.Block
	iterators    map[string]partial.Term
	place        hcl.Range
}

// read takes the edits to the references inside the resource.
func (o *Options) read(m *Member, edits []edit.Edit) *reading {
	r, written, own := o.newReading(m, edits), m.role.resource.Written.Syntax, m.Resource.Syntax
	r.writer.CheckLifecycle()
	r.inputs = r.body("", m.role.fields, written.Body, own, m.Resource.DefRange)
	r.lifecycle(call.LifecycleOf(written), call.LifecycleOf(own))
	r.addSetRules()
	return r
}

func (o *Options) newReading(m *Member, edits []edit.Edit) *reading {
	subject := call.Subject{Dir: o.Dir, Resource: m.Resource, Module: m.role.view, Secrets: o.Secrets}
	subject.Mode = call.InBlueprint
	return &reading{member: m, options: o, writer: subject.Writer(edits), byField: map[*model.Field]*input{}}
}

// addSetRules adds an equation for each field that a house rule sets, and the blueprint does not write.
func (r *reading) addSetRules() {
	for _, set := range r.writer.Sets {
		e := equation{path: set.Field.Name, field: set.Field, target: parsedCode(set.Text), place: set.Place}
		if set.Expr != nil && set.Field.Shape == model.Plain {
			e.target = r.member.code(set.Expr)
		}
		r.equations = append(r.equations, e)
	}
}

// parsedCode has no Expr if the text is no expression.
func parsedCode(text string) tfexpr.Code {
	expr, diags := tfexpr.Parse(text)
	if diags.HasErrors() {
		return tfexpr.Code{}
	}
	return tfexpr.Code{Expr: expr, File: []byte(text + "\n")}
}

// body goes through one of the user's blocks in its order. own is nil if the user lacks a block of the blueprint's.
func (r *reading) body(
	above string, fields []*model.Field, written *hclsyntax.Body, own *hclsyntax.Block, place hcl.Range,
) (inputs []*input) {
	var items []call.Item
	if own != nil {
		items, _ = r.writer.Items(own)
		place = own.DefRange()
	}
	fields, kept := r.keepStored(above, fields, items)
	all := r.writer.ByField(fields, items, place, above == "")
	for _, field := range fields {
		isGiven := func(given call.FieldItems) bool { return given.Field == field }
		if field.Binding.Written != nil && !slices.ContainsFunc(all, isGiven) {
			all = append(all, call.FieldItems{Field: field})
		}
	}
	for _, given := range all {
		in := &input{field: given.Field}
		var blocks []*hclsyntax.Block
		for _, item := range given.Items {
			if block, isBlock := item.Node.(*hclsyntax.Block); isBlock {
				blocks = append(blocks, block)
			} else {
				in.expr = item.Node.(*hclsyntax.Attribute).Expr
			}
		}
		at := place
		if len(given.Items) > 0 {
			in.entry.Note, at = given.Items[0].Note, given.Items[0].Node.Range()
		}
		if given.Field != nil {
			in.path = above + given.Field.Name
		}
		switch field := given.Field; {
		case field == nil:
		case field.Binding.Written == nil:
			if above != "" || r.member.role.resource.Inputs != nil {
				r.writer.CheckMarkedNull(given)
			}
			in.entry, in.writeOnly = r.writer.EntryFor(given)
		default:
			if count := r.member.furtherCount(field, blocks); count > 0 && in.expr == nil {
				r.addFurther(field.Binding.Written, given.Items[len(blocks)-count:])
				blocks, given.Items = blocks[:len(blocks)-count], given.Items[:len(blocks)-count]
			}
			both := closedBlocks{above + field.Name, field, blocksNamed(written, field.Name), blocks, r.iterators, at}
			r.writtenField(in, given, both)
		}
		inputs = append(inputs, in)
		r.byField[in.field] = in
	}
	return append(inputs, kept...)
}

// keepStored is for the arguments that the member leaves out and the module has a default for. It takes those from the
// fields that would not change: since the state has the default's value, or since the call can pass the state's.
func (r *reading) keepStored(
	above string, fields []*model.Field, items []call.Item,
) (rest []*model.Field, kept []*input) {
	for _, field := range fields {
		isSet := func(item call.Item) bool {
			attribute, isAttribute := item.Node.(*hclsyntax.Attribute)
			return isAttribute && attribute.Name == field.Name
		}
		isOpen := field.Binding.Written == nil && field.Binding.Expressions == nil
		if !isOpen || !field.HasDefault() || slices.ContainsFunc(items, isSet) {
			rest = append(rest, field)
			continue
		}
		switch literal := storedLiteral(field, r.options.storedValue(r.member.Resource, above+field.Name)); {
		case r.options.isStored(r.member, above+field.Name, field, field.Value):
		case literal != "" && !r.options.AllowChanges:
			in := &input{field: field, entry: call.Entry{Key: call.ObjectKey(field.Name), Value: literal}}
			kept, r.byField[field] = append(kept, in), in
		default:
			rest = append(rest, field)
		}
	}
	return rest, kept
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

// writtenField reads a field that the blueprint writes. It keeps the user's own code as the input's value, which the
// call passes unless the solver finds another.
func (r *reading) writtenField(in *input, given call.FieldItems, both closedBlocks) {
	w, field, path, place := r.writer, given.Field, both.path, both.place
	code := field.Binding.Written.Code
	inner := &hclsyntax.Body{}
	if len(both.written) > 0 {
		inner = tfexpr.BlockContent(both.written[0])
	}
	if len(both.own) > 0 && (code.Expr != nil || field.IsInput() && !field.IsOpened()) {
		in.entry.Value = w.Blocks(given, &call.Entry{}).Plain
	}
	switch {
	case code.Expr != nil:
		target := parsedCode("null")
		if both.own != nil {
			target = parsedCode(in.entry.Value)
		} else if in.expr != nil {
			target, in.entry.Value = r.member.code(in.expr), w.ValueText(given.Items[0].Node.(*hclsyntax.Attribute))
		}
		// No flag allows this, as the user's value would be lost.
		if tfexpr.IsNull(code.Expr) && !tfexpr.IsNull(target.Expr) && field.Binding.Expressions == nil {
			w.Refuse(call.NoInput, place,
				"the blueprint keeps %q unset; take it out, or set it through a resource of its own", path)
		}
		r.equations = append(r.equations, equation{path, field, code, target, r.iterators, place})
	case in.expr != nil:
		w.Refuse(call.Differs, place, "the blueprint writes %q as a block", path)
	case field.IsOpened() && field.Binding.Written.IsRepeated:
		r.openedAmongOthers(in, both, inner)
	case !field.IsOpened():
		r.closed = append(r.closed, both)
	case both.own == nil:
		w.Differ(place, "it has no "+tfexpr.Quote(path)+" block, which the blueprint would add")
		// That one difference stands for all that is inside the block.
		equations, differences := r.equations, w.Differences
		in.inner = r.body(path+".", field.Fields, inner, nil, place)
		r.equations, w.Differences = equations, differences
	case len(both.own) > 1 || both.own[0].Type == "dynamic":
		w.Refuse(call.Differs, place, "the blueprint always makes one %q block", path)
	default:
		in.inner = r.body(path+".", field.Fields, inner, both.own[0], place)
	}
}

// openedAmongOthers is for a block that the blueprint repeats, and whose first one takes inputs. Those come from the
// user's first block. All that the blueprint writes in them is compared as for closed blocks.
func (r *reading) openedAmongOthers(in *input, both closedBlocks, written *hclsyntax.Body) {
	equations, closed := r.equations, r.closed
	switch in.isAbsent = len(both.own) == 0; {
	case in.isAbsent:
	case both.own[0].Type == "dynamic":
		r.writer.Refuse(call.Differs, both.place,
			"the blueprint takes one object for its %q blocks, which a dynamic block does not give; write them out", both.path)
	default:
		in.inner = r.body(both.path+".", in.field.Fields, written, both.own[0], both.place)
	}
	r.equations, r.closed = equations, closed
	r.closed = append(r.closed, both)
}

// openText gives the code of the inputs that the blueprint hands on as they are, to compare two blocks by.
func openText(inputs []*input) string {
	var parts []string
	for _, in := range inputs {
		if in.field != nil && in.field.IsInput() && !isSlot(in.field) {
			parts = append(parts, in.field.Name+"="+withoutComments(in.entry.Value+in.writeOnly)+openText(in.inner))
		}
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

// lifecycle requires the blueprint to have the resource's conditions and triggers too.
func (r *reading) lifecycle(written, own *hclsyntax.Body) {
	w, m := r.writer, r.member
	compare := func(path string, theirs, mine *hclsyntax.Attribute) {
		switch {
		case theirs != nil && mine != nil:
			e := equation{path: path, written: m.role.code(theirs.Expr), target: m.code(mine.Expr), place: mine.SrcRange}
			r.equations = append(r.equations, e)
		case mine != nil:
			w.Refuse(call.Lifecycle, mine.SrcRange, "the blueprint lacks this %s", path)
		case theirs != nil:
			w.Differ(m.Resource.DefRange, "it has no "+path+", which the blueprint would add")
		}
	}
	if enabled := own.Attributes["enabled"]; enabled != nil {
		w.Refuse(call.Lifecycle, enabled.SrcRange, "a resource in a blueprint's call cannot have an enabled of its own")
	}
	const triggers = "replace_triggered_by"
	compare(triggers, written.Attributes[triggers], own.Attributes[triggers])
	for _, name := range []string{"precondition", "postcondition", "action_trigger"} {
		theirs := blocksNamed(written, name)
		for i, block := range blocksNamed(own, name) {
			if i >= len(theirs) || name == "action_trigger" {
				w.Refuse(call.Lifecycle, block.DefRange(), "the blueprint lacks this %s", name)
				break
			}
			compare(name, theirs[i].Body.Attributes["condition"], block.Body.Attributes["condition"])
		}
	}
}
