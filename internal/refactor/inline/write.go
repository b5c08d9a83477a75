package inline

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// general gives the instance that stands for any of the call's, as the new blocks' own count or for_each names it.
func (e *expansion) general() *instance {
	if e.all == nil {
		// The for_each may lead back here, through a reference to another call.
		e.all = e.instance(instanceKey{key: partial.Key("each.key"), value: partial.Code("each.value")})
		if e.repetition != nil && e.repetition.Name == "count" {
			e.all = e.instance(instanceKey{key: partial.Key("count.index")})
		} else if e.repetition != nil {
			e.all = e.instance(instanceKey{key: partial.Key("each.key"), value: partial.Element(e.collection(), "each.value")})
		}
	}
	return e.all
}

// collection gives the value of the call's count or for_each.
func (e *expansion) collection() partial.Term {
	t, _ := e.pass.scope(e.File, e.work).Arguments(e.Syntax)(e.repetition.Name)
	return t
}

// instances gives something to iterate over that has the keys of the call's instances.
func (e *expansion) instances() partial.Term {
	if e.repetition.Name == "count" {
		return partial.Call("range", e.collection())
	}
	return e.collection()
}

func (e *expansion) printer(precision partial.Precision) partial.Printer {
	return partial.Printer{Work: e.work, Precision: precision, ForScanners: e.pass.Copy != nil}
}

// scannerComment matches what tells a scanner to pass over a finding in the whole block.
var scannerComment = regexp.MustCompile(`(?m)^.*((trivy|tfsec):ignore|(checkov|bridgecrew|cortex):skip).*\n`)

func (e *expansion) writeBlocks() {
	main := e.mainBlock()
	e.general().eachBlock(func(i *instance, b *block) {
		if b.form == filtered && e.repetition.Name == "count" {
			i = e.instance(instanceKey{key: partial.Key("each.value")}).at(i.path)
		}
		if text := i.write(b); b == main {
			e.texts = slices.Insert(e.texts, 0, text)
		} else {
			e.texts = append(e.texts, text)
		}
	})
}

func (i *instance) write(b *block) string {
	scope, heading := i.inside(b)
	p := i.printer(partial.Loose)
	var header partial.Header
	switch repetition := refs.Repetition(b.Block); {
	case b.form == kept:
		collection := i.repetitionOf(b.member)
		if test, isCondition := partial.Condition(collection); isCondition {
			p = p.Assuming(test)
		} else if repetition.Name == "for_each" {
			collection, _ = partial.Iteration(collection)
		}
		header.First = append(header.First, partial.Argument(repetition.Name, i.printer(partial.Loose).Write(collection), collection))
	case b.form == filtered:
		header.First = append(header.First, partial.Argument("for_each", p.Write(partial.Filtered(i.instances(), func(key, value partial.Term) partial.Term {
			return i.instance(instanceKey{key: key, value: value}).at(i.path).condition(b.member)
		}))))
		p = p.Assuming(i.condition(b.member))
	case i.repetition != nil:
		header.First = append(header.First, partial.Argument(i.repetition.Name, p.Write(i.collection()), i.collection()))
	}
	keyword := "module " + tfexpr.Quote(b.name)
	if b.resource == nil {
		header.First = slices.Insert(header.First, 0, i.sourceOf(b.member))
	} else {
		keyword = b.resource.Kind + " " + tfexpr.Quote(b.resource.Type) + " " + tfexpr.Quote(b.name)
		header.First = append(header.First, i.providerOf(b.member)...)
	}
	header.Last = i.dependsOn(b.member)
	if b == i.mainBlock() {
		_, _, layout := edit.NotesIn(i.File.Bytes, i.Syntax)
		header.Opening = layout.Opening
	} else if given, ok := i.argument(b.Name); ok && b.form != unrolled || ok && heading == "" {
		heading += partial.Comments(given)
	}
	if i.pass.Copy != nil {
		header.Remarks = "# From " + i.Address() + " at " + strings.Map(oneLine, filepath.ToSlash(place(i.DefRange))) + "\n"
	}
	heading = i.heading + heading + strings.ReplaceAll(edit.Heading(b.File, b.Syntax), "\r", "")
	return heading + keyword + " " + scope.Body(p, b.Syntax, b.fields, header)
}

func oneLine(r rune) rune {
	if r == '\n' || r == '\r' {
		return ' '
	}
	return r
}

func (i *instance) sourceOf(call *member) edit.Entry {
	source, _ := call.Literal("source")
	if i.Attributes["providers"] != nil {
		i.refuse(Unsupported, call.DefRange, "it passes providers, which %s in its module inherits", call.address)
	}
	if locate.IsLocal(source) && !filepath.IsAbs(source) {
		dir := locate.Join(i.module.Path, source)
		if source = localSource(i.relativePath(call.DefRange, dir)); i.pass.Copy != nil {
			i.pass.Copy.addModule(dir)
		}
	}
	return partial.Argument("source", tfexpr.Quote(source))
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

// dependsOn joins the member's depends_on and the call's.
func (i *instance) dependsOn(m *member) []edit.Entry {
	var own []string
	if attribute := m.Attributes["depends_on"]; attribute != nil {
		for _, traversal := range attribute.Expr.Variables() {
			address, _ := refs.AddressOf(traversal)
			if other := i.module.member(address); other != nil {
				i.eachBlockOf(other, func(_ *instance, b *block) { own = append(own, b.address()) })
			} else {
				i.refuse(Unsupported, attribute.Range, "%s in its module depends on %s, which is no resource", m.address, address)
			}
		}
	}
	attribute := i.Attributes["depends_on"]
	if attribute == nil && len(own) == 0 {
		return nil
	} else if attribute == nil {
		return []edit.Entry{partial.Argument("depends_on", "["+strings.Join(own, ", ")+"]")}
	}
	var edits []edit.Edit
	for _, u := range i.In.UsesIn[i.Address()] {
		if other := i.pass.byAddress[u.Address]; other != nil && u.IsMeta("depends_on") {
			edits = append(edits, other.dependency(u))
		}
	}
	list := edit.Apply(i.File.Bytes, attribute.Expr.Range().Start.Byte, attribute.Expr.Range().End.Byte, edits)
	if len(own) > 0 {
		list = "[" + strings.Join(own, ", ") + ", " + list[1:]
	}
	given, _ := i.pass.scope(i.File, i.work).Arguments(i.Syntax)("depends_on")
	return []edit.Entry{partial.Argument("depends_on", list, given)}
}

// text gives all that stands in the call's place.
func (e *expansion) text(isRead map[string]bool, requirements string) string {
	texts := slices.Clone(e.texts)
	var locals strings.Builder
	for _, local := range e.locals {
		if isRead["local."+local.name] {
			locals.WriteString(local.name + " = " + local.code + "\n")
		}
	}
	// What was said of the whole call holds for each of its resources.
	lost := edit.LostComments(string(e.Syntax.Range().SliceBytes(e.File.Bytes)), strings.Join(texts, "\n")+"\n"+locals.String(), "\n")
	above := scannerComment.FindAllString(strings.ReplaceAll(edit.Heading(e.File, e.Syntax), "\r", ""), -1)
	skips := slices.DeleteFunc(scannerComment.FindAllString(topComments(e.File.Bytes, e.Syntax), -1), func(line string) bool { return !strings.Contains(line, ":skip") })
	for i := range texts {
		missing := edit.LostComments(strings.Join(skips, ""), texts[i], "\n")
		if i == 0 {
			missing = lost + edit.LostComments(missing, lost, "\n")
		}
		if texts[i] = withRemarks(texts[i], missing); i > 0 {
			texts[i] = strings.Join(above, "") + texts[i]
		}
	}
	if len(texts) == 0 && lost != "" {
		texts = []string{strings.TrimSuffix(lost, "\n")}
	}
	if locals.Len() > 0 {
		texts = append(texts, "locals {\n"+locals.String()+"}")
	}
	if requirements != "" {
		texts = append(texts, requirements)
	}
	return edit.WithLineEnd(strings.Join(texts, "\n\n"), edit.LineEnd(e.File, e.Syntax))
}

// topComments gives the comments in a block that are not inside an argument's value, a line each.
func topComments(src []byte, block *hclsyntax.Block) string {
	var values []edit.Edit
	for _, attribute := range block.Body.Attributes {
		values = append(values, edit.Replace(attribute.Expr.Range(), ""))
	}
	return edit.LostComments(edit.Apply(src, block.Range().Start.Byte, block.Range().End.Byte, values), "", "\n")
}

// withRemarks puts lines below the one on which a block opens.
func withRemarks(block, lines string) string {
	if lines == "" {
		return block
	}
	tokens, _ := hclsyntax.LexConfig([]byte(block), "", hcl.InitialPos)
	i := slices.IndexFunc(tokens, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenOBrace })
	opened := tokens[i].Range.End.Byte
	remark, rest := edit.SplitAtLineEnd(block[opened:])
	if tokens[i+1].Type == hclsyntax.TokenCBrace {
		remark, rest = "", "}"
	}
	return block[:opened] + remark + "\n" + lines + rest
}
