package inline

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

func (e *expansion) placeBlocks() {
	e.general().eachBlock(func(b *block) { e.blocks = append(e.blocks, b) })
}

func (e *expansion) writeBlocks() {
	for _, b := range e.blocks {
		outermost := e.general()
		if b.form == filtered && e.repetition.Name == "count" {
			// The block has a for_each whose values are the call's indexes.
			outermost = e.instance(instanceKey{key: partial.Key("each.value")})
		}
		b.text = outermost.at(b.path).write(b)
	}
	e.requireFunctionProviders(e.module)
}

// write gives the code of a new block, with the comments above it.
func (i *instance) write(b *block) string {
	e, m := i.expansion, b.member
	scope, heading := i.inside(b)
	header := partial.Header{
		First: func() []edit.Entry { return i.firstArguments(b) }, Last: i.dependsOn(m), Enabled: i.enabledArgument(b),
	}
	keyword := "module " + tfexpr.Quote(b.name)
	if m.resource != nil {
		keyword = m.resource.Kind + " " + tfexpr.Quote(m.resource.Type) + " " + tfexpr.Quote(b.name)
	}
	if b == e.mainBlock() {
		_, _, layout := edit.NotesIn(e.call.Block.File.Bytes, e.call.Block.Syntax)
		header.Opening = layout.Opening
	} else if heading == "" {
		// A blueprint's input for a member has the member's name.
		given, _ := i.argument(m.block.Name)
		heading = partial.Comments(given)
	}
	if e.pass.options.Copy != nil {
		origin := strings.NewReplacer("\n", " ", "\r", " ").Replace(filepath.ToSlash(place(e.call.Block.DefRange)))
		header.Remarks = "# From " + e.call.Address() + " at " + origin + "\n"
	}
	header.DropsComments = e.pass.options.IsInterim
	if !header.DropsComments {
		heading += strings.ReplaceAll(edit.Heading(m.block.File, m.block.Syntax), "\r", "")
	}
	return i.heading + heading + keyword + " " + scope.Body(i.bodyPrinter(b), m.block.Syntax, m.fields, header)
}

// firstArguments gives the meta-arguments at the top of a new block.
func (i *instance) firstArguments(b *block) []edit.Entry {
	if b.member.resource == nil {
		return append([]edit.Entry{i.sourceOf(b.member)}, i.repetitionArgument(b)...)
	}
	return append(i.repetitionArgument(b), i.providerOf(b.member)...)
}

// repetitionArgument gives a new block's count or for_each, if it has one.
func (i *instance) repetitionArgument(b *block) []edit.Entry {
	e, m := i.expansion, b.member
	switch {
	case b.form == kept && m.repetition.Name == "count":
		count := i.repetitionOf(m).Value
		code := e.printer(partial.Loose).Write(e.ifEnabled(count, partial.Constant(cty.Zero)))
		return []edit.Entry{partial.Argument("count", code, count)}
	case b.form == kept:
		over, _ := partial.Iteration(i.repetitionOf(m).Value)
		code := e.printer(b.eachValue.Precision).ForEach(e.ifEnabled(over, partial.NoInstances(over)))
		return []edit.Entry{partial.Argument("for_each", code, over)}
	case b.form == filtered:
		passing := partial.Filtered(e.instances(), func(key, value partial.Term) partial.Term {
			return e.instance(instanceKey{key: key, value: value}).at(i.path).condition(m)
		})
		return []edit.Entry{partial.Argument("for_each", e.printer(partial.Types).ForEach(passing))}
	case e.repetition != nil:
		code := e.printer(partial.Types).ForEach(e.collection())
		return []edit.Entry{partial.Argument(e.repetition.Name, code, e.collection())}
	}
	return nil
}

// enabledArgument gives the code of a new block's enabled, or "".
func (i *instance) enabledArgument(b *block) string {
	e, enabled := i.expansion, partial.Constant(cty.True)
	if b.form == optional {
		enabled = i.condition(b.member)
	}
	code := e.printer(partial.Loose).Write(e.ifEnabled(enabled, partial.Constant(cty.False)))
	if b.form == kept || code == "true" {
		return ""
	}
	return code
}

// bodyPrinter gives the printer for a new block's body, which Terraform evaluates only if the block has an instance.
func (i *instance) bodyPrinter(b *block) partial.Printer {
	p := i.expansion.printer(partial.Loose)
	switch b.form {
	case filtered, optional:
		return p.Assuming(i.condition(b.member))
	case kept:
		if test, isCondition := partial.Condition(i.repetitionOf(b.member).Value); isCondition {
			return p.Assuming(test)
		}
	}
	return p
}

// sourceOf gives the source argument of a call in the module that moves to the caller.
func (i *instance) sourceOf(call *member) edit.Entry {
	e, source := i.expansion, i.module.dir.Source(call.block)
	if e.call.Block.Attributes["providers"] != nil {
		e.refuse(Unsupported, call.block.DefRange,
			"it passes providers, which %s in its module inherits; move that call to the caller first", call.address)
	}
	if source.Dir != "" {
		source.Text = localSource(e.relativePath(call.block.DefRange, source.Dir))
		if e.pass.options.Copy != nil {
			e.pass.options.Copy.addModule(source.Dir)
		}
	}
	return partial.Argument("source", tfexpr.Quote(source.Text))
}

// localSource makes a relative path one that Terraform takes for a path.
func localSource(relative string) string {
	if relative == "." || relative == ".." {
		return relative + "/"
	} else if strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

// dependsOn joins the depends_on of a member, of the nested calls around it, and of the user's call.
func (i *instance) dependsOn(m *member) []edit.Entry {
	e := i.expansion
	own := i.dependencies(m)
	for path := i.path; path != ""; path = e.nestedAt[path].path {
		call := e.nestedAt[path]
		own = append(own, e.general().at(call.path).dependencies(call.member)...)
	}
	attribute := e.call.Block.Attributes["depends_on"]
	if attribute == nil && len(own) == 0 {
		return nil
	} else if attribute == nil {
		return []edit.Entry{partial.Argument("depends_on", "["+strings.Join(own, ", ")+"]")}
	}
	var edits []edit.Edit
	for _, u := range e.call.In.UsesIn[e.call.Address()] {
		if other := e.pass.byAddress[u.Address]; other != nil && u.IsMeta("depends_on") {
			edits = append(edits, other.dependency(u))
		}
	}
	at := attribute.Expr.Range()
	list := edit.Apply(e.call.Block.File.Bytes, at.Start.Byte, at.End.Byte, edits)
	if len(own) > 0 {
		list = "[" + strings.Join(own, ", ") + ", " + list[1:]
	}
	return []edit.Entry{partial.Argument("depends_on", list, e.argument("depends_on"))}
}

// dependencies gives the new addresses of what a member's own depends_on names.
func (i *instance) dependencies(m *member) (addresses []string) {
	attribute := m.block.Attributes["depends_on"]
	if attribute == nil {
		return nil
	}
	for _, traversal := range attribute.Expr.Variables() {
		address, _ := refs.AddressOf(traversal)
		if other := i.module.memberAt[address]; other != nil {
			i.eachBlockOf(other, func(b *block) { addresses = append(addresses, b.address()) })
		} else {
			i.expansion.refuse(Unsupported, attribute.Range,
				"%s in its module depends on %s, which is no resource", m.address, address)
		}
	}
	return addresses
}

// text gives all that stands in the call's place.
func (e *expansion) text(requirements string) string {
	var texts []string
	main := e.mainBlock()
	for _, b := range e.blocks {
		if b == main {
			texts = slices.Insert(texts, 0, b.text)
		} else {
			texts = append(texts, b.text)
		}
	}
	var locals strings.Builder
	for _, local := range e.locals {
		locals.WriteString(local.name + " = " + local.code + "\n")
	}
	texts = withComments(e.call.Block, texts, locals.String())
	if locals.Len() > 0 {
		texts = append(texts, "locals {\n"+locals.String()+"}")
	}
	if requirements != "" {
		texts = append(texts, requirements)
	}
	return edit.WithLineEnd(strings.Join(texts, "\n\n"), edit.LineEnd(e.call.Block.File, e.call.Block.Syntax))
}
