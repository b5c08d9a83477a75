package group

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// inputWriter writes the solved inputs, with one set of edits to the references in them.
type inputWriter struct {
	solver   *solver
	edits    editsIn
	codeAt   func(hcl.Range) string
	readings map[*Member]*reading
}

func (w *inputWriter) reading(m *Member) *reading {
	if w.readings[m] == nil {
		w.readings[m] = w.solver.reread(m, w.edits)
	}
	return w.readings[m]
}

// entryOf gives an input's entry, which has no key if the call leaves it out, and its write-only part.
func (w *inputWriter) entryOf(m *Member, in *input) (entry call.Entry, writeOnly string) {
	entry, field, writeOnly := in.entry, in.field, in.writeOnly
	if field == nil {
		return entry, ""
	}
	isPassed := entry.Key != ""
	switch {
	case field.IsOpened():
		value := w.object(m, field, in.inner)
		entry.Value, writeOnly = value.Plain, value.WriteOnly
		isPassed = hasKeys(value.Plain) || field.Role == model.Required ||
			field.Binding.Written.IsRepeated && !field.HasDefault() && !in.isAbsent
	case field.Binding.Written != nil:
		entry.Value = w.solver.valueOf(m, in, w.codeAt)
		isPassed = entry.Value != ""
	}
	entry.Key = ""
	if isPassed && field.IsInput() && entry.Value != "null" && !givesDefault(field, entry.Value) {
		entry.Key = call.ObjectKey(field.Name)
	}
	return entry, writeOnly
}

// givesDefault holds only for a literal: a local that has the default's value today stays in use.
func givesDefault(field *model.Field, text string) bool {
	expr := parsedCode(text).Expr
	if !field.HasDefault() || field.IsOpened() || expr == nil {
		return false
	}
	value, _ := tfexpr.Evaluate(expr, nil)
	return value.IsWhollyKnown() && call.SameValue(field, value, field.Value)
}

func hasKeys(object string) bool { return !tfexpr.IsEmpty(parsedCode(object).Expr) }

// object writes the inputs of a member, or of a block that the blueprint writes once.
func (w *inputWriter) object(m *Member, field *model.Field, inputs []*input) call.Value {
	var object call.ObjectWriter
	shapes := w.solver.blueprint.shapes
	for _, in := range inputs {
		if shapes.byView[in.field] == nil {
			entry, writeOnly := w.entryOf(m, in)
			object.Add(field, in.field, entry, writeOnly)
		}
	}
	for _, key := range slices.Concat(field.Fields, shapes.keys[field]) {
		if key.IsExtra && key.IsInput() {
			entry, writeOnly := w.shapedEntry(m, key)
			object.Add(field, key, entry, writeOnly)
		}
	}
	return object.Value(edit.Layout{})
}

// shapedEntry is entryOf for an input that an input block has made.
func (w *inputWriter) shapedEntry(m *Member, key *model.Field) (entry call.Entry, writeOnly string) {
	switch holder, view := w.solver.holderOf(m, key); {
	case holder == nil:
		entry.Value = w.solver.solved[slot{member: m, field: key}].Write(w.codeAt)
		if entry.Value == "" || givesDefault(key, entry.Value) {
			return entry, ""
		}
	case w.reading(holder).byField[view] == nil:
		return entry, ""
	default:
		entry, writeOnly = w.entryOf(holder, w.reading(holder).byField[view])
		if entry.Key == "" {
			return entry, writeOnly
		}
	}
	entry.Key = call.ObjectKey(key.Name)
	return entry, writeOnly
}
