package partial

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
)

func TestBodies(t *testing.T) {
	const (
		rules   = `list(object({ port = optional(number), note = optional(string) }))`
		dynamic = "dynamic \"rule\" {\nfor_each = x\ncontent {\nnote = rule.value.note\nport = rule.value.port\n}\n}"
		indexed = "dynamic \"rule\" {\nfor_each = x\ncontent {\nport = rule.key\n}\n}"
	)
	inner := []*model.Field{{Name: "note", Type: cty.String}, {Name: "port", Type: cty.Number}}
	fields := []*model.Field{
		{Name: "ingress", Syntax: model.ObjectAttribute, Nesting: model.Set, Shape: model.List, Fields: inner},
		{Name: "rule", Syntax: model.Block, Nesting: model.List, Shape: model.List, Fields: inner},
	}
	each := func(name, over, content string) string {
		return "dynamic \"" + name + "\" {\nfor_each = " + over + "\n\ncontent {\n" + content + "\n}\n}"
	}
	for name, c := range map[string]struct {
		module, argument, want string
		forScanners            bool
	}{
		"plain blocks, in the caller's order and with its comments": {
			module: dynamic, argument: "[\n# first\n{\nport = 1 # one\nnote = \"a\"\n},\n{ port = u }, # second\n]",
			want: "# first\nrule {\nport = 1 # one\nnote = \"a\"\n}\n\nrule {\nport = u\n} # second",
		},
		"the module's own block stays first": {
			module: "rule {\nport = 0\n}\n" + dynamic, argument: `[{ port = 1 }]`, want: "rule {\nport = 0\n}\n\nrule {\nport = 1\n}",
		},
		"a loop":      {module: dynamic, argument: `[for p in u : { port = p }]`, want: each("rule", "u", "port = rule.value")},
		"a filter":    {module: dynamic, argument: `[for p in u : { port = p } if p > 1]`, want: each("rule", "[for p in u : p if p > 1]", "port = rule.value")},
		"a condition": {module: dynamic, argument: `u ? [] : [{ port = 1 }]`, want: each("rule", "u ? [] : [1]", "port = 1")},
		"a mix": {
			module: dynamic, argument: `concat([{ port = 1 }], [for k, p in u : { note = k }])`,
			want: "rule {\nport = 1\n}\n\n" + each("rule", "u", "note = rule.key"),
		},
		"an unknown list": {
			module: dynamic, argument: `u`, want: each("rule", "u", "note = lookup(rule.value, \"note\", null)\nport = lookup(rule.value, \"port\", null)"),
		},
		"an index that only the whole list tells": {
			module: indexed, argument: `[for p in u : { port = p }]`, want: each("rule", "[for p in u : { port = p }]", "port = rule.key"),
		},
		"blocks for an attribute":      {module: "ingress = x", argument: `[{ port = 22 }]`, want: "ingress {\nport = 22\n}"},
		"an attribute that is cleared": {module: "ingress = x", argument: `[]`, want: "ingress = []"},
		"an attribute that may be cleared": {
			module: "ingress = x", argument: `[for p in u : { port = p }]`, want: "ingress = [for p in u : { port = p, note = null }]",
		},
		"the same for scanners": {
			module: "ingress = x", argument: `[for p in u : { port = p }]`, forScanners: true, want: each("ingress", "u", "port = ingress.value"),
		},
		"an attribute that is never cleared": {
			module: "ingress = x", argument: `length(u) == 0 ? null : [for p in u : { port = p }]`, want: each("ingress", "u", "port = ingress.value"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			work, src := &Work{}, "resource \"a\" \"this\" {\n"+c.module+"\n}\n"
			file, diags := hclsyntax.ParseConfig([]byte(src), "main.tf", hcl.InitialPos)
			require.Empty(t, diags)
			x, _ := variable(t, rules, c.argument, work)
			body := moduleScope(src, x, work).Body(Printer{Work: work, ForScanners: c.forScanners}, file.Body.(*hclsyntax.Body).Blocks[0], fields, Header{})
			require.NoError(t, work.Err)
			require.Equal(t, edit.Format("{\n"+c.want+"\n}"), edit.Format(body))
		})
	}
}

func TestRequiredBlockStaysUnderAConditionThatNeverHolds(t *testing.T) {
	const src = `resource "a" "this" {
  dynamic "outer" {
    for_each = x[*]
    content {
      dynamic "inner" {
        for_each = outer.value.inner[*]
        content {}
      }
    }
  }
}`
	for minItems, isWritten := range []bool{false, true} {
		file, diags := hclsyntax.ParseConfig([]byte(src), "main.tf", hcl.InitialPos)
		require.Empty(t, diags)
		work := &Work{}
		x, _ := variable(t, `object({ inner = object({}) })`, `u ? null : { inner = u ? {} : null }`, work)
		fields := []*model.Field{{Name: "outer", Syntax: model.Block, Fields: []*model.Field{{Name: "inner", Syntax: model.Block, MinItems: minItems}}}}
		body := moduleScope(src, x, work).Body(Printer{Work: work}, file.Body.(*hclsyntax.Body).Blocks[0], fields, Header{})
		require.NoError(t, work.Err)
		require.Equal(t, isWritten, strings.Contains(body, `dynamic "inner"`), body)
	}
}
