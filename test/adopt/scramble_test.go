package adopt_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
)

const scramblePrelude = `
variable "on" { default = true }
variable "two" { default = 2 }
variable "none" { default = [] }
variable "one" { default = { text = "only" } }
variable "names" { default = { a = "x", "b c" = "y" } }
`

// scrambler writes random resources as people do: with count, for_each, dynamic blocks, comments and references.
type scrambler struct {
	*rand.Rand
	out      strings.Builder
	src      []byte
	earlier  []declared
	serial   int
	comments int
	// rules are the set rules that most values obey.
	rules randconfig.Rules
	// typeName is that of the resource being written, and path that of the block in it, with a dot after each name.
	typeName, path string
}

// declared is a resource that later ones can read.
type declared struct {
	address, repetition string
	fields              []string
	hasAllOutputs       bool
}

func pick[T any](s *scrambler, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *scrambler) printf(format string, args ...any) { fmt.Fprintf(&s.out, format, args...) }

func (s *scrambler) maybeComment() {
	if s.IntN(12) == 0 {
		s.comments++
		s.printf(pick(s, " # remark%d;", " // remark%d;", " /* remark%d; */"), s.comments)
	}
	s.printf("\n")
}

func (s *scrambler) resource(t *testing.T, typ dump.Type, name string) {
	s.src = []byte(randconfig.New(typ, s.Uint64(), randconfig.Options{Sensitive: s.IntN(3) == 0, Limit: 60}).Raw(name))
	file, diags := hclsyntax.ParseConfig(s.src, "", hcl.InitialPos)
	require.Empty(t, diags)
	d := declared{address: typ.Address(name), repetition: pick(s, "", "", "count", "for_each")}
	s.typeName = typ.Name
	s.printf("resource %q %q {", typ.Name, name)
	s.maybeComment()
	var texts []string
	switch d.repetition {
	case "count":
		s.printf("count = %s\n", pick(s, "1", "2", "var.two", "var.on ? 1 : 0"))
		texts = []string{"count.index"}
	case "for_each":
		s.printf("for_each = %s\n", pick(s, `toset(["a"])`, `{ a = 1, b = 2 }`, "var.names"))
		texts = []string{"each.key", "each.value"}
	}
	if len(s.earlier) > 0 && s.IntN(5) == 0 {
		s.printf("depends_on = [%s]\n", pick(s, s.earlier...).address)
	}
	s.body(file.Body.(*hclsyntax.Body).Blocks[0].Body, typ.Block, texts, true)
	s.printf("}\n\n")

	outputs, _ := randconfig.Outputs(typ)
	d.hasAllOutputs = len(outputs) == len(typ.Block.Attributes)+len(typ.Block.NestedBlocks)
	for _, output := range outputs {
		if output.Member != "count" && hclsyntax.ValidIdentifier(output.Member) {
			d.fields = append(d.fields, output.Member)
			if output.Sensitive { // These are the ones that a module can get wrong.
				d.fields = append(d.fields, output.Member, output.Member)
			}
		}
	}
	if len(d.fields) > 0 {
		s.earlier = append(s.earlier, d)
		// An output must be sensitive or not; the state of terraform_data records every mark.
		s.serial++
		s.printf("resource \"terraform_data\" \"sink%d\" {\n  input = %s\n}\n\n", s.serial, s.reference(d))
		s.printf("output \"out%d\" {\n  value = %s\n  sensitive = true\n}\n\n", s.serial, s.reference(d))
	}
}

func (s *scrambler) reference(d declared) string {
	field := "." + pick(s, d.fields...)
	if d.hasAllOutputs && s.IntN(4) == 0 {
		field = ""
	}
	forms := []string{"%s%s", "try(%s%s, null)"}
	switch d.repetition {
	case "count":
		forms = []string{"%s[0]%s", "%s[*]%s", "%s[var.two - 2]%s", "element(%s, 0)%s", "[for r in %s : r%s]", "one(slice(%s, 0, 1))%s"}
	case "for_each":
		forms = []string{`%s["a"]%s`, "values(%s)[*]%s", "%s[keys(var.names)[0]]%s", "{ for k, r in %s : k => r%s }"}
	}
	return fmt.Sprintf(pick(s, forms...), d.address, field)
}

// body copies a body. texts are the expressions in scope that give a string.
func (s *scrambler) body(body *hclsyntax.Body, schema *tfjson.SchemaBlock, texts []string, isTop bool) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		text := string(body.Attributes[name].Expr.Range().SliceBytes(s.src))
		if obeying := s.obeying(name, text); obeying != "" {
			text = obeying
		} else if attribute := schema.Attributes[name]; attribute != nil && attribute.AttributeType == cty.String && (!isTop || name != "provider") {
			switch {
			case len(texts) > 0 && s.IntN(2) == 0:
				text = `"t-${` + pick(s, texts...) + `}"`
			case len(s.earlier) > 0 && s.IntN(10) == 0:
				text = "sha1(jsonencode(" + s.reference(pick(s, s.earlier...)) + "))"
			case s.IntN(20) == 0:
				s.printf("%s = <<-EOT\n  a # line\n    }\nEOT\n", name)
				continue
			}
		}
		s.printf("%s = %s", name, text)
		s.maybeComment()
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Attributes)) {
		if body.Attributes[name] == nil && !bytes.Contains(s.src, []byte("_ {")) && hclsyntax.ValidIdentifier(name) && !slices.Contains(metaArguments, name) {
			if obeying := s.obeying(name, "null"); obeying != "" {
				s.printf("%s = %s\n", name, obeying)
			}
		}
	}
	for _, block := range body.Blocks {
		switch nested := schema.NestedBlocks[block.Type]; {
		case isTop && block.Type == "_":
			s.printf("_ {\n")
			s.body(block.Body, schema, texts, false)
			s.printf("}\n")
		case nested == nil: // a dynamic block already
			s.printf("%s\n", block.Range().SliceBytes(s.src))
		default:
			s.block(block, nested, texts)
		}
	}
}

func (s *scrambler) block(block *hclsyntax.Block, schema *tfjson.SchemaBlockType, texts []string) {
	defer func(outer string) { s.path = outer }(s.path)
	s.path += block.Type + "."
	if s.IntN(3) > 0 {
		s.printf("%s {", block.Type)
		s.maybeComment()
		s.body(block.Body, schema.Block, texts, false)
		s.printf("}")
		s.maybeComment()
		return
	}
	collections := []string{"var.on ? [1] : []", "!var.on ? [] : [var.one.text]", `["x"]`, "var.one", `toset(["z"])`}
	repeats := schema.NestingMode == tfjson.SchemaNestingModeList || schema.NestingMode == tfjson.SchemaNestingModeSet
	if repeats && schema.MaxItems == 0 {
		collections = append(collections, "var.names", `toset(["q", "p"])`, "range(var.two)")
	}
	nothing := []string{"var.none", "var.on ? [] : [1]", "{}"}
	if schema.MinItems == 0 && s.IntN(4) == 0 {
		collections = nothing
	}
	s.dynamic(block, schema, texts, pick(s, collections...))
	if repeats && s.IntN(6) == 0 {
		s.dynamic(block, schema, texts, pick(s, nothing...))
	}
}

func (s *scrambler) dynamic(block *hclsyntax.Block, schema *tfjson.SchemaBlockType, texts []string, collection string) {
	s.printf("dynamic %q {", block.Type)
	s.maybeComment()
	s.printf("for_each = %s", collection)
	s.maybeComment()
	iterator := block.Type
	if s.IntN(2) == 0 || slices.Contains(strings.Fields("var each count local module null true false for"), iterator) {
		iterator = pick(s, "it", "item")
		s.printf("iterator = %s\n", iterator)
	}
	if s.IntN(3) > 0 {
		texts = append(slices.Clip(texts), iterator+".value", iterator+pick(s, ".value", ".key", `["value"]`), pick(s, iterator+".value", "jsonencode("+iterator+")"))
	}
	s.printf("content {\n")
	s.body(block.Body, schema.Block, texts, false)
	s.printf("}\n}")
	s.maybeComment()
}
