package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// amendments holds the edits to references, by top-level block.
type amendments map[*hclsyntax.Block][]edit.Edit

func (f *fit) fileOf(place hcl.Range) *load.File {
	return f.Files[slices.IndexFunc(f.Files, func(file *load.File) bool { return file.Path == place.Filename })]
}

// codeWith gives a function that copies code from any block of the directory, with its edits.
func (f *fit) codeWith(edits func(*hclsyntax.Block) []edit.Edit) func(hcl.Range) string {
	return func(place hcl.Range) string {
		file := f.fileOf(place)
		i := slices.IndexFunc(file.Syntax.Blocks, func(block *hclsyntax.Block) bool { return block.Range().ContainsOffset(place.Start.Byte) })
		return edit.Apply(file.Bytes, place.Start.Byte, place.End.Byte, edits(file.Syntax.Blocks[i]))
	}
}

func (a amendments) in(block *hclsyntax.Block) []edit.Edit { return a[block] }

// write gives the text of the call.
func (g *group) write(name, source string, amended amendments) string {
	w := g.members[0].writer
	entries := []entry{{key: "source", value: tfexpr.Quote(source)}}
	if repetition := g.repetition(); repetition != nil {
		entries = append(entries, entry{key: repetition.Name, value: g.codeWith(amended.in)(repetition.Expr.Range())})
	}
	if providers, _ := g.providers(); providers != "" {
		entries = append(entries, entry{key: "providers", value: providers})
	}
	arguments := g.arguments(amended)
	if awaited := g.dependsOn(amended); awaited != "" {
		arguments = append(arguments, entry{lead: w.eol, key: "depends_on", value: awaited})
	}
	if i := slices.IndexFunc(arguments, func(e entry) bool { return e.key != "" }); i >= 0 {
		arguments[i].lead = w.eol + strings.TrimLeft(arguments[i].lead, " \t\r\n")
	}
	opening, rest := "module "+tfexpr.Quote(name)+" {"+w.layoutOf(w.Syntax).opening+w.eol, w.lines(append(entries, arguments...))
	before := w.verbatim(w.Syntax.Range()) + w.eol
	for _, m := range g.resources()[1:] {
		before += edit.Heading(m.File, m.Syntax) + m.writer.verbatim(m.Syntax.Range()) + edit.Remark(m.File, m.Syntax) + w.eol
	}
	return opening + rest + edit.LostComments(before, opening+rest, w.eol) + "}"
}

// arguments gives the declared variables, the primary's inputs, and one variable for each role.
func (f *fit) arguments(amended amendments) (entries []entry) {
	for _, v := range f.Variables {
		if value := f.solved[slot{field: v.Field}]; v.Declaration != nil && value != nil && !f.isDefault(v, value.Write(f.verbatim)) {
			entries = append(entries, entry{key: v.Name, value: value.Write(f.codeWith(amended.in))})
		}
	}
	primary := f.members[0]
	for _, in := range f.read(primary, f.withRuledInputs(primary, amended[primary.Syntax], f.codeWith(amended.in))).inputs {
		e, writeOnly := f.entryOf(primary, in, f.codeWith(amended.in))
		if e.key == "" && writeOnly == "" {
			entries = append(entries, e)
		} else {
			entries = append(entries, forVariable(in.field.Binding.Input, e, writeOnly)...)
		}
	}
	for i, m := range f.resources() {
		if i > 0 && f.playing(m.role)[0] == m {
			entries = append(entries, f.roleArguments(m.role, amended)...)
		}
	}
	return entries
}

// withRuledInputs adds the edits that put, in the place of a value, what a set rule makes it from.
func (f *fit) withRuledInputs(m *member, edits []edit.Edit, codeAt func(hcl.Range) string) []edit.Edit {
	for _, e := range m.equations {
		if s, ok := e.ruledInput(m); ok && !isOwnValue(f.solved[s]) {
			edits = slices.DeleteFunc(slices.Clone(edits), func(inner edit.Edit) bool { return s.place.ContainsOffset(inner.Start) })
			edits = append(edits, edit.Replace(s.place, cmp.Or(f.solved[s].Write(codeAt), "null")))
		}
	}
	return edits
}

// isDefault holds only for a literal: a local that has the default's value today stays in use.
func (f *fit) isDefault(v *model.Variable, text string) bool {
	value, _ := tfexpr.Evaluate(parsedCode(text).Expr, nil)
	return !v.Required() && value.IsNull() == v.Default.IsNull() && sameValue(v.Field, value, v.Default)
}

func forVariable(v *model.Variable, e entry, writeOnly string) []entry {
	if e.key != "" {
		e.key = v.Name
	}
	if writeOnly == "" {
		return []entry{e}
	}
	return []entry{e, {key: v.Companion.Name, value: writeOnly}}
}

// entryOf gives an input's entry, which has no key if the call leaves it out, and its write-only part.
func (f *fit) entryOf(m *member, in *input, codeAt func(hcl.Range) string) (e entry, writeOnly string) {
	if e = in.entry; in.field == nil || in.field.Binding.Written == nil {
		if e.value == "null" {
			e.key = ""
		}
		return e, in.writeOnly
	}
	if in.field.IsOpened() {
		e.value, writeOnly = f.object(m, in.field, in.inner, codeAt)
	} else {
		e.value = f.valueOf(m, in, codeAt)
	}
	if in.field.IsInput() && e.value != "" && (!in.field.IsOpened() || hasKeys(e.value) || in.field.Role == model.Required) {
		e.key = objectKey(in.field.Name)
	}
	return e, writeOnly
}

func hasKeys(object string) bool { return !tfexpr.IsEmpty(parsedCode(object).Expr) }

// object writes the inputs of a member, or of a block that the blueprint writes once.
func (f *fit) object(m *member, field *model.Field, inputs []*input, codeAt func(hcl.Range) string) (plain, writeOnly string) {
	var plains, writeOnlies []entry
	for _, in := range inputs {
		e, inner := f.entryOf(m, in, codeAt)
		if e.key != "" && in.field.NestedWriteOnly && !field.NestedWriteOnly {
			writeOnlies = append(writeOnlies, e)
			continue
		}
		if plains = append(plains, e); inner != "" {
			writeOnlies = append(writeOnlies, entry{key: objectKey(in.field.Name), value: inner})
		}
	}
	braces := func(entries []entry) string {
		return m.writer.braces("", strings.TrimLeft(m.writer.lines(entries), " \t\r\n"), false)
	}
	if writeOnlies == nil {
		return braces(plains), ""
	}
	return braces(plains), braces(writeOnlies)
}

func (f *fit) roleArguments(r *role, amended amendments) []entry {
	v, w := r.variable(), f.members[0].writer
	if v == nil {
		return nil
	}
	members := f.playing(r)
	if members[0].form != mapEntry {
		m := members[0]
		given := f.memberValue(m, amended)
		e := entry{lead: w.eol + edit.Heading(m.File, m.Syntax), key: v.Name, value: given.plain, trail: edit.Remark(m.File, m.Syntax)}
		if !r.isOptional() && !v.Required() && !hasKeys(given.plain) {
			e.key = ""
		}
		return forVariable(v, e, given.writeOnly)
	}
	var plains, writeOnlies []entry
	for _, m := range members {
		key, _ := f.keyOf(m)
		given := f.memberValue(m, amended)
		plains = append(plains, entry{lead: edit.Heading(m.File, m.Syntax), key: objectKey(key), value: given.plain, trail: edit.Remark(m.File, m.Syntax)})
		if given.writeOnly != "" {
			writeOnlies = append(writeOnlies, entry{key: objectKey(key), value: given.writeOnly})
		}
	}
	writeOnly := ""
	if writeOnlies != nil {
		writeOnly = w.braces("", w.lines(writeOnlies), false)
	}
	return forVariable(v, entry{lead: w.eol, key: v.Name, value: w.braces("", w.lines(plains), false)}, writeOnly)
}

// memberValue gives a member's object, inside what stands for its own count or for_each.
func (f *fit) memberValue(m *member, amended amendments) (v value) {
	key, element := "key", "value"
	for bindsName(m.Syntax, key) || bindsName(m.Syntax, element) {
		key, element = key+"_", element+"_"
	}
	edits := slices.Clone(amended[m.Syntax])
	for _, u := range f.BoundUses[m.Syntax] {
		switch part, place := iteratorMember(u); {
		case m.form == mapped:
			edits = append(edits, edit.Replace(place, map[string]string{"key": key, "value": element, "": "{ key = " + key + ", value = " + element + " }"}[part]))
		case m.overPrimary && part != "key":
			edits = append(edits, edit.Replace(place, f.members[0].Address()+"[each.key]"))
		}
	}
	codeAt := f.codeWith(func(block *hclsyntax.Block) []edit.Edit {
		if block == m.Syntax {
			return edits
		}
		return amended[block]
	})
	reading := f.read(m, f.withRuledInputs(m, edits, codeAt))
	v.plain, v.writeOnly = f.object(m, m.role.Inputs, reading.inputs, codeAt)
	switch {
	case m.form == mapped:
		over := reading.writer.operand(refs.Repetition(&m.Block).Expr)
		return v.between("{ for "+key+", "+element+" in "+over+" : "+key+" => ", " }")
	case m.form != conditional:
		return v
	case f.isMadeIfTrue(m):
		return v.between(reading.writer.operand(m.choice.Condition)+" ? ", " : null")
	default:
		return v.between(reading.writer.operand(m.choice.Condition)+" ? null : ", "")
	}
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

// checkScope refuses a member whose inputs differ between its instances, where the call passes one object for all.
func (g *group) checkScope(m *member) *Refusal {
	if m.form != conditional && m.form != repeated || m.role.variable() == nil {
		return nil
	}
	given := g.memberValue(m, nil)
	code := parsedCode("[" + given.plain + ", " + given.writeOnly + "]")
	if code.Expr == nil || slices.ContainsFunc(code.Expr.Variables(), func(r hcl.Traversal) bool { return r.RootName() == "each" || r.RootName() == "count" }) {
		return refuse(Differs, m.DefRange, "its arguments differ between its instances, and the blueprint takes one object for all")
	}
	return nil
}

// dependsOn joins what the members wait for outside the group, or gives "".
func (g *group) dependsOn(amended amendments) string {
	var items []string
	for _, m := range g.resources() {
		for _, u := range g.UsesIn[m.Address()] {
			if item := g.codeWith(amended.in)(u.Expr.SrcRange); u.IsMeta("depends_on") && g.memberAt(u.Address) == nil && !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	if items == nil {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// providers gives the configurations that the call has to pass, or "".
func (g *group) providers() (string, *Refusal) {
	passed := map[string]string{}
	for _, m := range g.members {
		inside, own := configurationOf(m.role.Written), configurationOf(m.Resource)
		if earlier, isPassed := passed[inside]; isPassed && earlier != own {
			return "", refuse(OtherProvider, m.DefRange, "%s uses the provider %s and another member %s, where the blueprint has one for both", m.Address(), own, earlier)
		}
		passed[inside] = own
	}
	for _, required := range g.Requirements() {
		for _, alias := range required.Aliases {
			if name := required.Name + "." + alias; passed[name] == "" {
				return "", refuse(OtherProvider, g.members[0].DefRange, "the blueprint needs the provider %s, and no member shows which that is", name)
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

// configurationOf gives the provider of a block, with its alias.
func configurationOf(resource *load.Resource) string {
	provider := resource.Attributes["provider"]
	if provider == nil {
		return resource.ProviderName()
	}
	if unquoted, isQuoted := resource.Literal("provider"); isQuoted {
		return unquoted
	}
	return string(provider.Expr.Range().SliceBytes(resource.File.Bytes))
}
