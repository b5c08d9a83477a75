package example_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
	"tfmodgen/internal/walk/example"
)

func acme(t *testing.T) *model.Provider {
	schemas, err := schema.ReadFile("../testdata/acme.json")
	require.NoError(t, err)
	return &model.Provider{Schema: schemas[0], Address: schemas[0].Address, SingleBlocks: config.ObjectStyle}
}

// buildBlueprint takes the blueprint's files by name.
func buildBlueprint(t *testing.T, settings string, files map[string]string) *model.Module {
	t.Helper()
	dir := t.TempDir()
	parsed, err := config.Parse([]byte(settings+"\nblueprint \"b\" {}\n"), filepath.Join(dir, config.FileName))
	require.NoError(t, err)
	for name, text := range files {
		path := filepath.Join(parsed.Blueprints[0].Source, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text+"\n"), 0o644))
	}
	folder, err := blueprint.Read(parsed.Blueprints[0], filepath.Join(dir, "modules"))
	require.NoError(t, err)
	module, err := walk.BuildBlueprint(folder, []*model.Provider{acme(t)}, parsed.Modules)
	require.NoError(t, err)
	return module
}

// spell writes values with no spaces, and with ' for ".
func spell(values map[string]cty.Value) string {
	text := strings.NewReplacer(" ", "", `"`, "'").Replace(tfexpr.Literal(cty.ObjectVal(values)))
	text = strings.NewReplacer("{\n", "{", "\n}", "}").Replace(text)
	return strings.ReplaceAll(text[1:len(text)-1], "\n", " ")
}

// group is a member that needs no input.
func group(label, repetition string) string {
	return fmt.Sprintf("resource \"acme_group\" %q {\n%s\ntags = []\nversion = \"1\"\n}\n", label, repetition)
}

func flag(name string) string {
	return fmt.Sprintf("variable %q {\ntype = bool\ndefault = false\n}\n", name)
}

const primary = "resource \"acme_user\" \"this\" {}\n"

func TestCompleteExamples(t *testing.T) {
	for _, c := range []struct{ name, code, want string }{
		{"no optional member", "", "complete:"},
		{
			"an object and a map",
			`resource "acme_bucket_policy" "policy" { count = var.policy == null ? 0 : 1 }
			resource "acme_bucket" "buckets" { for_each = var.buckets }`,
			"complete:buckets={example={name='example'}} policy={bucket='example' document='example'}",
		},
		{
			"two flags behind a local",
			flag("a") + flag("b") + "locals { on = var.a && var.b }\n" + group("x", "count = local.on ? 1 : 0"),
			"complete:a=true b=true",
		},
		{
			"members that exclude each other",
			`variable "mode" { default = "" }` + "\n" + group("x", `count = var.mode == "x" ? 1 : 0`) +
				group("y", `count = var.mode == "y" ? 1 : 0`),
			"complete:mode='x' complete_y:mode='y'",
		},
		{
			"a precondition that parts two members",
			flag("a") + flag("b") + group("x", "count = var.a ? 1 : 0") + group("y", `count = var.b ? 1 : 0
			lifecycle {
			  precondition {
			    condition     = !var.a
			    error_message = "No."
			  }
			}`),
			"complete:a=true complete_y:b=true",
		},
		{
			"a member that reads another, which must then be on",
			flag("a") + flag("b") + group("y", "count = var.b ? length(acme_group.x) : 0") +
				group("x", "count = var.a ? 1 : 0"),
			"complete:a=true b=true",
		},
		{
			"a filter on entries",
			"variable \"zones\" {\ntype = map(object({ nat = optional(bool, false) }))\ndefault = {}\n}\n" +
				group("x", "for_each = { for key, zone in var.zones : key => zone if zone.nat }"),
			"complete:zones={example={nat=true}}",
		},
		{
			"a map that makes no member",
			"variable \"labels\" {\ntype = map(string)\ndefault = {}\n}", "complete:labels={example='example'}",
		},
		{"a member that nothing turns on", group("x", "count = 0"), "complete:"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var examples []string
			for _, e := range buildBlueprint(t, "", map[string]string{"main.tf": primary + c.code}).CompleteExamples {
				examples = append(examples, e.Name+":"+spell(e.Arguments)+e.Problem)
			}
			assert.Equal(t, c.want, strings.Join(examples, " "))
		})
	}
}

func TestBasicExampleOfCodeThatFailsOnNull(t *testing.T) {
	const nullable = "variable \"a\" {\ntype = string\ndefault = null\n}\nvariable \"b\" {\ntype = string\ndefault = null\n}\n"
	for _, c := range []struct{ expr, want, problem string }{
		{expr: "coalesce(var.a, var.b)", want: "a='example'"},
		{expr: "var.a == null ? var.b : var.a", want: "a='example'"},
		{expr: `coalesce(var.a, "x")`},
		{expr: `{}[var.a == null ? "x" : "y"]`, problem: "main.tf:9: "},
	} {
		code := nullable + `resource "acme_bucket" "this" { name = ` + c.expr + " }"
		module := buildBlueprint(t, "", map[string]string{"main.tf": code})
		assert.Equal(t, c.want, spell(module.Example), c.expr)
		assert.Equal(t, c.problem, module.ExampleProblem[:min(len(module.ExampleProblem), 11)], c.expr)
	}
}

func TestOwnExamplesFeedTheTest(t *testing.T) {
	module := buildBlueprint(t, "", map[string]string{
		"main.tf": `resource "acme_bucket" "this" {}
			resource "acme_bucket_lock" "locks" {
			  for_each = var.locks
			  bucket   = "${var.name}-${each.key}"
			}`,
		"examples/locked/main.tf": `locals { name = "logs" }
			module "logs" {
			  source = "../../"
			  name   = local.name
			  tags   = { Key = aws_kms_key.key.arn }
			  locks  = { a = { rule = [{ mode = file("mode.txt") }] } }
			}`,
	})
	require.Equal(t, []string{"basic", "locked"}, module.ExampleNames())
	var asserted []string
	for _, assertion := range module.TestRuns[1].Assertions {
		asserted = append(asserted, assertion.Subject+" "+tfexpr.Literal(assertion.Value))
	}
	assert.Equal(t, []string{
		`acme_bucket.this[*] 1`,
		`acme_bucket.this.name "logs"`,
		`acme_bucket.this.tags["Key"] "arn:aws:kms:us-east-1:123456789012:key/00000000-0000-4000-8000-000000000001"`,
		`acme_bucket_lock.locks 1`,
		`acme_bucket_lock.locks["a"].bucket "logs-a"`,
		`acme_bucket_lock.locks["a"].rule[0].mode "example"`,
	}, asserted)
}

func TestABlueprintsOwnExampleWinsOverThatOfAType(t *testing.T) {
	const rule = `module "acme_bucket" { example = { name = "typed", "log.target" = "t" } }`
	files := map[string]string{
		"main.tf": primary + `resource "acme_bucket" "extra" { count = var.extra == null ? 0 : 1 }`,
	}
	assert.Equal(t, "extra={log={target='t'} name='typed'}", spell(buildBlueprint(t, rule, files).Example))

	files["blueprint.hcl"] = `example = { password = "mine" }`
	module := buildBlueprint(t, rule, files)
	assert.Equal(t, "password='mine'", spell(module.Example))
	assert.Equal(t, "extra={name='typed'} password='mine'", spell(module.CompleteExamples[0].Arguments))
}

func TestMocksCoverWhatAnOwnExampleReads(t *testing.T) {
	module := buildBlueprint(t, "", map[string]string{
		"main.tf": primary,
		"examples/logged/main.tf": bucket(`name = "a"`) + `module "b" {
			  source   = "../.."
			  password = acme_bucket.a.arn
			}`,
	})
	require.Len(t, module.Mocks, 1)
	assert.Equal(t, "acme_bucket", module.Mocks[0].Resource.Type)
	assert.Equal(t, "arn='arn:aws:s3:::example'", spell(module.Mocks[0].Defaults.AsValueMap()))
}

func bucket(lines string) string { return "resource \"acme_bucket\" \"a\" {\n" + lines + "\n}\n" }

func TestFromPage(t *testing.T) {
	resource, err := walk.ReadResource(model.Target{Provider: acme(t), Kind: schema.Resource, Type: "acme_bucket"})
	require.NoError(t, err)
	for _, c := range []struct {
		name     string
		snippets []string
		want     string
	}{
		{"blocks, and no meta-argument", []string{bucket("count = 2\nname = \"a\"\nlog { target = \"b\" }")}, "log={target='b'} name='a'"},
		{"a literal of another block", []string{`resource "x_y" "z" { name = "far" }` + "\n" + bucket("name = x_y.z.name")}, "name='far'"},
		{"a variable's default", []string{`variable "v" { default = "near" }` + "\n" + bucket(`name = "${var.v}-1"`)}, "name='near-1'"},
		{"a reference", []string{bucket(`name = "${aws_vpc.a[0].id}/${x_y.z.name}"`)}, "name='vpc-0123456789abcdef0/example'"},
		{"a file", []string{bucket("name = \"a\"\ntags = { key = file(\"k\") }")}, "name='a' tags={key='example'}"},
		{"jsonencode", []string{bucket("name = jsonencode({ A = x_y.z.name })")}, `name='{\'A\':\'example\'}'`},
		{"a document", []string{bucket("name = <<X\n{ \"b\": 1,\n \"a\": 2 }\nX")}, `name='{\'a\':2,\'b\':1}'`},
		{
			"the first that fits",
			[]string{"$ terraform import {", bucket("size = 1"), bucket("name = []"), bucket(`acl = "a"`), bucket(`name = "e"`)},
			"name='e'",
		},
		{"one that stands alone", []string{bucket("name = x_y.z.name"), bucket(`name = "alone"`)}, "name='alone'"},
		{"not an excerpt", []string{bucket("name = x_y.z.name"), bucket("# ... more ...\nname = \"part\"")}, "name='example'"},
		{"too many blocks", []string{bucket("log {}\nlog {}")}, ""},
		{"an infinite number", []string{bucket("name = 1e999999999")}, ""},
		{"a data source", []string{`data "acme_bucket" "a" { name = "a" }`}, ""},
	} {
		assert.Equal(t, c.want, spell(example.FromPage(resource, c.snippets)), c.name)
	}
}

func TestWhatWinsOverThePage(t *testing.T) {
	page := descriptions.Type{Example: hints.Values{
		"name": cty.StringVal("page"), "log": cty.ObjectVal(map[string]cty.Value{"target": cty.StringVal("t")}),
	}}
	learned := hints.Values{"name": cty.StringVal("learned"), "log": cty.NullVal(cty.String)}
	validation := "validation \"name\" {\ncondition = %s\nerror_message = \"No.\"\n}"
	for _, c := range []struct {
		name, rules string
		hints       hints.Type
		want        string
	}{
		{name: "nothing", want: "log={target='t'} name='page'"},
		{name: "example", rules: `example = { name = "mine" }`, want: "log={target='t'} name='mine'"},
		{name: "fixed", rules: `fixed = { "log.target" = "f" }`, want: "name='page'"},
		{name: "a default", rules: `defaults = { name = "d" }`, want: "log={target='t'}"},
		{name: "hide", rules: `hide = ["log"]`, want: "name='example'"},
		{name: "a validation", rules: fmt.Sprintf(validation, `var.name == "v"`), want: "log={target='t'} name='v'"},
		{name: "hints", hints: hints.Type{Example: learned, Page: page.ExampleFingerprint()}, want: "name='learned'"},
		{name: "hints from before the page", hints: hints.Type{Example: learned}, want: "log={target='t'} name='page'"},
		{name: "a refusal", hints: hints.Type{Page: page.ExampleFingerprint(), PageRefused: true}, want: "name='example'"},
	} {
		provider := acme(t)
		provider.Descriptions = &descriptions.File{Types: map[string]descriptions.Type{"r/acme_bucket": page}}
		provider.Hints = &hints.File{Types: map[string]*hints.Type{"r/acme_bucket": &c.hints}}
		parsed, err := config.Parse([]byte("module \"*\" {\n"+c.rules+"\n}\n"), config.FileName)
		require.NoError(t, err)
		module, err := walk.BuildModule(
			model.Target{Provider: provider, Kind: schema.Resource, Type: "acme_bucket"},
			parsed.Modules,
		)
		require.NoError(t, err)
		assert.Equal(t, c.want, spell(module.Example), c.name)
	}
}
