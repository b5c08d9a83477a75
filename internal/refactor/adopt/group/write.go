package group

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// editsIn gives the edits to the references in a top-level block. A nil one gives none.
type editsIn func(*hclsyntax.Block) []edit.Edit

func (edits editsIn) of(block *hclsyntax.Block) []edit.Edit {
	if edits == nil {
		return nil
	}
	return edits(block)
}

func (o *Options) verbatim(place hcl.Range) string {
	return string(place.SliceBytes(o.files[place.Filename].Bytes))
}

// codeWith gives a function that copies code from any block of the directory, with its edits.
func (o *Options) codeWith(edits editsIn) func(hcl.Range) string {
	return func(place hcl.Range) string {
		file := o.files[place.Filename]
		blocks := file.Syntax.Blocks
		i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Range().End.Byte > place.Start.Byte })
		return edit.Apply(file.Bytes, place.Start.Byte, place.End.Byte, edits.of(blocks[i]))
	}
}

// Write gives the text of the call. It takes the edits to references, by top-level block.
func (g *Group) Write(name, source string, amended map[*hclsyntax.Block][]edit.Edit) string {
	s, primary := g.solver, g.Resources[0]
	edits := editsIn(func(block *hclsyntax.Block) []edit.Edit { return amended[block] })
	codeAt := s.options.codeWith(edits)
	entries := []call.Entry{{Key: "source", Value: tfexpr.Quote(source)}}
	if repetition := primary.repetition; repetition != nil {
		entries = append(entries, call.Entry{Key: repetition.Name, Value: codeAt(repetition.Expr.Range())})
	}
	if providers, _ := g.providers(); providers != "" {
		entries = append(entries, call.Entry{Key: "providers", Value: providers})
	}
	arguments := s.arguments(edits)
	if awaited := g.dependsOn(codeAt); awaited != "" {
		arguments = append(arguments, call.Entry{Key: "depends_on", Value: awaited, Note: edit.Note{Lead: "\n"}})
	}
	if i := slices.IndexFunc(arguments, func(e call.Entry) bool { return e.Key != "" }); i >= 0 {
		arguments[i].Note.Lead = "\n" + arguments[i].Note.Lead
	}
	_, layout := primary.reading.writer.Items(primary.Resource.Syntax)
	body := call.Object(edit.Layout{Opening: layout.Opening}, append(entries, arguments...))
	text := "module " + tfexpr.Quote(name) + " " + body
	var before strings.Builder
	for _, m := range g.Resources {
		note := m.note()
		before.WriteString(note.Lead + s.options.verbatim(m.Resource.Syntax.Range()) + note.Trail + "\n")
	}
	text = strings.TrimSuffix(text, "}") + edit.LostComments(before.String(), text, "\n") + "}"
	return edit.WithLineEnd(text, edit.LineEnd(primary.Resource.File, primary.Resource.Syntax))
}

// note gives the comments around a member's block. Those around the primary stay where they are.
func (m *Member) note() edit.Note {
	if m.IsPrimary() {
		return edit.Note{}
	}
	file, block := m.Resource.File, m.Resource.Syntax
	return edit.Note{Lead: edit.Heading(file, block), Trail: edit.Remark(file, block)}
}

// arguments gives the declared variables, the primary's inputs, and one variable for each role.
func (s *solver) arguments(edits editsIn) (entries []call.Entry) {
	primary, codeAt := s.members.primary(), s.options.codeWith(edits)
	for _, v := range s.blueprint.declared {
		if value := s.solved[slot{field: v.Field}]; value != nil && !isDefault(v, value.Write(s.options.verbatim)) {
			entries = append(entries, call.Entry{Key: v.Name, Value: value.Write(codeAt)})
		}
	}
	w := &inputWriter{s, edits, codeAt, map[*Member]*reading{}}
	add := func(v *model.Variable, entry call.Entry, writeOnly string) {
		if entry.Key == "" && writeOnly == "" {
			entries = append(entries, entry)
		} else {
			entries = append(entries, forVariable(v, entry, writeOnly)...)
		}
	}
	for _, in := range w.reading(primary).inputs {
		if in.field == nil {
			entries = append(entries, in.entry)
		} else if s.blueprint.shapes.byView[in.field] == nil {
			entry, writeOnly := w.entryOf(primary, in)
			add(in.field.Binding.Input, entry, writeOnly)
		}
	}
	for _, v := range s.blueprint.module.Variables {
		if s.blueprint.shapes.byInput[v.Field] != nil && !v.IsCompanion {
			entry, writeOnly := w.shapedEntry(primary, v.Field)
			add(v, entry, writeOnly)
		}
	}
	for _, m := range s.members.all[1:] {
		if m.role.variable() != nil && s.members.playing[m.role][0] == m {
			entries = append(entries, s.roleArguments(m.role, edits)...)
		}
	}
	return entries
}

// reread reads a member again, with its references rewritten, and with the input of each set rule in the place of the
// value that the rule makes.
func (s *solver) reread(m *Member, edits editsIn) *reading {
	own := slices.Clone(edits.of(m.Resource.Syntax))
	for _, e := range m.reading.equations {
		if at, ok := e.ruledInput(m); ok && !isOwnValue(s.solved[at]) {
			own = slices.DeleteFunc(own, func(inner edit.Edit) bool { return at.place.ContainsOffset(inner.Start) })
			own = append(own, edit.Replace(at.place, cmp.Or(s.solved[at].Write(s.options.codeWith(edits)), "null")))
		}
	}
	return s.options.read(m, own)
}

// isDefault holds only for a literal: a local that has the default's value today stays in use.
func isDefault(v *model.Variable, text string) bool {
	value, _ := tfexpr.Evaluate(parsedCode(text).Expr, nil)
	value = v.Declaration.Value(value)
	return !v.Required() && value.IsWhollyKnown() && value.RawEquals(v.Declaration.Value(cty.NilVal))
}

func forVariable(v *model.Variable, entry call.Entry, writeOnly string) []call.Entry {
	if entry.Key != "" {
		entry.Key = v.Name
	}
	if writeOnly == "" {
		return []call.Entry{entry}
	}
	return []call.Entry{entry, {Key: v.Companion.Name, Value: writeOnly}}
}

func (s *solver) roleArguments(r *role, edits editsIn) []call.Entry {
	v, members := r.variable(), s.members.playing[r]
	argument := call.Entry{Key: v.Name}
	var value call.Value
	if members[0].form == entry && r.isMap() {
		var object call.ObjectWriter
		for _, m := range members {
			key, given := s.keys[m], s.memberValue(m, edits)
			item := call.Entry{Key: call.ObjectKey(key), Value: given.Plain, Note: m.note()}
			object.Add(v.Field, &model.Field{Name: key}, item, given.WriteOnly)
		}
		value = object.Value(edit.Layout{})
	} else {
		value, argument.Note = s.memberValue(members[0], edits), members[0].note()
	}
	argument.Value, argument.Note.Lead = value.Plain, "\n"+argument.Note.Lead
	if !r.isOptional() && !v.Required() && !hasKeys(value.Plain) {
		argument.Key = ""
	}
	return forVariable(v, argument, value.WriteOnly)
}

// memberValue gives a member's object, inside the code that stands for its own count or for_each.
func (s *solver) memberValue(m *Member, outer editsIn) call.Value {
	syntax := m.Resource.Syntax
	key, element := "key", "value"
	for bindsName(syntax, key) || bindsName(syntax, element) {
		key, element = key+"_", element+"_"
	}
	own := slices.Clone(outer.of(syntax))
	for _, u := range s.dir.BoundUses[syntax] {
		switch part, place := call.IteratorPart(u); {
		case m.form == mapped:
			own = append(own, call.ToLoopVariables(u, key, element))
		case m.overPrimary && part != "key":
			own = append(own, edit.Replace(place, s.members.primary().Resource.Address()+"[each.key]"))
		}
	}
	edits := editsIn(func(block *hclsyntax.Block) []edit.Edit {
		if block == syntax {
			return own
		}
		return outer.of(block)
	})
	w := &inputWriter{s, edits, s.options.codeWith(edits), map[*Member]*reading{}}
	r := w.reading(m)
	value := w.object(m, m.role.resource.Inputs, r.inputs)
	switch {
	case m.form == mapped:
		over := r.writer.Operand(m.repetition.Expr)
		return value.Between("{ for "+key+", "+element+" in "+over+" : "+key+" => ", " }")
	case m.form != conditional:
		return value
	case m.existsIf:
		return value.Between(r.writer.Operand(m.condition)+" ? ", " : null")
	default:
		return value.Between(r.writer.Operand(m.condition)+" ? null : ", "")
	}
}

// allInputs lists, as code, all that a call passes for a member: its object, and the inputs that were moved out of it.
func (s *solver) allInputs(m *Member) string {
	var values []string
	if m.role.variable() != nil {
		given := s.memberValue(m, nil)
		values = append(values, given.Plain, given.WriteOnly)
	}
	for view, in := range m.reading.byField {
		if s.blueprint.shapes.byView[view] != nil {
			values = append(values, s.valueOf(m, in, s.options.verbatim))
		}
	}
	slices.Sort(values)
	return "[" + strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), "\n,") + "\n]"
}

// bindsName reports whether a loop or a dynamic block inside a block has an iterator of that name.
func bindsName(block *hclsyntax.Block, name string) (found bool) {
	_ = hclsyntax.VisitAll(block.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			found = found || node.KeyVar == name || node.ValVar == name
		case *hclsyntax.Block:
			found = found || node.Type == "dynamic" && refs.IteratorName(node) == name
		}
		return nil
	})
	return found
}

// dependsOn joins what the members wait for outside the group, or gives "".
func (g *Group) dependsOn(codeAt func(hcl.Range) string) string {
	var items []string
	for _, m := range g.Resources {
		for _, u := range g.solver.dir.UsesIn[m.Resource.Address()] {
			if u.IsMeta("depends_on") && g.moved(u.Address) == nil && !slices.Contains(items, codeAt(u.Expr.SrcRange)) {
				items = append(items, codeAt(u.Expr.SrcRange))
			}
		}
	}
	if items == nil {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// providers gives the configurations that the call has to pass, or "".
func (g *Group) providers() (string, *refactor.Refusal) {
	passed := map[string]string{}
	for _, m := range g.solver.members.all {
		inside, own := call.ProviderConfiguration(m.role.resource.Written), call.ProviderConfiguration(m.Resource)
		if earlier, isPassed := passed[inside]; isPassed && earlier != own {
			return "", refactor.Refuse(call.OtherProvider, m.Resource.DefRange,
				"%s uses the provider %s and another member %s, where the blueprint has one for both",
				m.Resource.Address(), own, earlier)
		}
		passed[inside] = own
	}
	for _, required := range g.Module.Requirements() {
		for _, alias := range required.Aliases {
			if name := required.Name + "." + alias; passed[name] == "" {
				return "", refactor.Refuse(call.OtherProvider, g.place(),
					"the blueprint needs the provider %s, and no member shows which that is", name)
			}
		}
	}
	var items []string
	for _, inside := range slices.Sorted(maps.Keys(passed)) {
		if passed[inside] != inside || strings.Contains(inside, ".") {
			items = append(items, inside+" = "+passed[inside])
		}
	}
	if items == nil {
		return "", nil
	}
	return "{ " + strings.Join(items, ", ") + " }", nil
}
