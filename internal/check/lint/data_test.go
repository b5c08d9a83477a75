package lint

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/calls"
)

type files = map[string]string

// outcome lints one call with these arguments, and gives FILE:LINE:PATH for each finding, and why the call is unchecked.
func outcome(t *testing.T, arguments, rest string, others files) (string, calls.Reason) {
	t.Helper()
	text := fmt.Sprintf("module \"m\" {;source = \"./m\";%s;};%s;", arguments, rest)
	all := files{"m/v.tf": callee, "main.tf": strings.ReplaceAll(text, ";", "\n")}
	maps.Copy(all, others)
	t.Chdir(write(t, all))
	found, err := calls.Scan(t.Context(), []string{"."}, calls.Options{})
	require.NoError(t, err)
	findings, err := Check(t.Context(), found)
	require.NoError(t, err)
	var places []string
	for _, f := range ofKeys(findings) {
		assertAtKey(t, f)
		places = append(places, fmt.Sprintf("%s:%d:%s", filepath.ToSlash(f.Subject.Filename), f.Subject.Start.Line, f.Path))
	}
	var reason calls.Reason
	for _, call := range found.Unchecked() {
		reason = call.Unchecked.Reason
	}
	return strings.Join(places, " "), reason
}

func TestData(t *testing.T) {
	const (
		meta  = `meta = yamldecode(file("${path.module}/a.yaml"))`
		each  = `for_each = { for f in fileset(path.module, "d/**/*.{yml,yaml}") : trimsuffix(basename(f), ".yaml") => yamldecode(file(f)) }; meta = each.value`
		typed = `variable "m" { type = object({ name = optional(string), more = optional(any) }) }`
	)
	for _, c := range []struct {
		name, arguments, rest string
		files                 files
		want                  string
		gap                   calls.Reason
	}{
		{name: "YAML", arguments: meta, files: files{"a.yaml": "name: a\nowner:\n  'x': 1\nold: 1"}, want: "a.yaml:3:meta.owner.x a.yaml:4:meta.old"},
		{name: "CRLF and a mark", arguments: meta, files: files{"a.yaml": "\uFEFFx: é\r\nowner: {team: é, z: 1}\r\n"}, want: "a.yaml:1:meta.x a.yaml:2:meta.owner.z"},
		{name: "JSON", arguments: `ports = jsondecode(file("a.json"))`, files: files{"a.json": "[{\"port\": \"${\"},\n{\"x\": 1}]"}, want: "a.json:2:ports.x"},
		{name: "merge key", arguments: `ports = yamldecode(file("a.yaml")).ports`, files: files{"a.yaml": "base: &b\n  x: 1\nports:\n- <<: *b\n- <<: *b"}, want: "a.yaml:2:ports.x"},
		{name: "fileset", arguments: each, files: files{"d/a.yaml": "x: 1", "d/e/b.yml": "z: 1", "d/c.txt": "w: 1"}, want: "d/a.yaml:1:meta.x d/e/b.yml:1:meta.z"},
		{name: "for_each of a fileset", arguments: `for_each = fileset("d", "*"); meta = yamldecode(file("d/${each.key}"))`, files: files{"d/a": "x: 1"}, want: "d/a:1:meta.x"},
		{
			name: "path from a default", arguments: `meta = yamldecode(file("${var.p.dir}/a.yaml"))`, files: files{"d/a.yaml": "x: 1"}, want: "d/a.yaml:1:meta.x",
			rest: `variable "p" {; type = object({ dir = optional(string, "d") }); default = {}; }`,
		},
		{
			name: "path from .tfvars", arguments: `meta = yamldecode(file(format("%s.yaml", var.env)))`, rest: `variable "env" {}`, want: "b.yaml:1:meta.z",
			files: files{"a.tfvars": `env = "a"`, "b.tfvars": `env = "b"`, "b.yaml": "z: 1", "c.yaml": "x: 1"},
		},
		{
			name: "path from the root", rest: `module "c" { source = "./c" }`, want: "a.yaml:1:meta.x",
			files: files{"a.yaml": "x: 1", "c/c.tf": "module \"m\" {\nsource = \"../m\"\nmeta = yamldecode(file(\"${path.root}/a.yaml\"))\n}"},
		},
		{
			name: ".tfvars through any", arguments: `meta = var.m`, rest: `variable "m" { default = { unused = 1 } }`,
			files: files{"terraform.tfvars": "m = { x = 1 }", "env/prod.tfvars.json": `{"m": {"z": 1}}`}, want: "env/prod.tfvars.json:1:meta.z terraform.tfvars:1:meta.x",
		},
		{name: ".tfvars against its type", arguments: `meta = var.m.more`, rest: typed, files: files{"a.auto.tfvars": "m = {\nx = 1\nmore = { z = 1 }\n}"}, want: "a.auto.tfvars:2:m.x a.auto.tfvars:3:meta.z"},
		{name: "misspelled variable", rest: `variable "replicas" {}`, files: files{"terraform.tfvars": "replcas = 1\nother = 1"}, want: "terraform.tfvars:1:replcas"},

		{name: ".tfvars of another module", rest: typed, files: files{"old/a.tfvars": "m = { x = 1 }\nother = 1"}},
		{name: "key read by name", arguments: `for_each = yamldecode(file("a.yaml")); meta = each.value; free = each.value.size`, files: files{"a.yaml": "a: {name: a, size: 1}"}},
		{name: "key read in another directory", arguments: meta, files: files{"a.yaml": "size: 1", "z/z.tf": `output "o" { value = yamldecode(file("../a.yaml")).size }`}},
		{name: "key that holds an anchor", arguments: meta, files: files{"a.yaml": "$schema: s\ncommon:\n  o: &o {team: a}\nowner: *o"}},
		{name: "key that a merge replaces", arguments: meta, files: files{"a.yaml": "owner: {x: 1}\n<<: {owner: {team: a}}"}},
		{name: "items of another kind", arguments: `ports = [for v in yamldecode(file("a.yaml")) : v.c if v.use]`, files: files{"a.yaml": "- {use: no, c: {x: 1}}"}},
		{name: "empty folder", arguments: each},
		{name: "optional file", arguments: `meta = try(yamldecode(file("a.yaml")).a, {}); sized = fileexists("b") ? jsondecode(file("b")) : null`},
		{name: "unread text", arguments: `meta = { name = yamldecode(file(var.p)).name }; free = jsondecode(templatefile("a", {}))`},

		{name: "missing file", arguments: meta, gap: calls.DataMissing},
		{name: "broken file", arguments: each, files: files{"d/a.yaml": "a: [", "d/b.yaml": "x: 1"}, want: "d/b.yaml:1:meta.x", gap: calls.DataBroken},
		{name: "broken .tfvars", arguments: `meta = var.m`, rest: typed, files: files{"a.tfvars": "m = {"}, gap: calls.DataBroken},
		{name: "deep JSON", arguments: `meta = jsondecode(file("a"))`, files: files{"a": strings.Repeat("[", 200_000)}, gap: calls.DataBroken},
		{name: "deep YAML", arguments: meta, files: files{"a.yaml": strings.Repeat("[", 200_000)}, gap: calls.DataBroken},
		{name: "unknown path", arguments: `meta = merge({ name = 1 }, yamldecode(file(var.p)).meta)`, gap: calls.PathNotStatic},
		{name: "unknown folder", arguments: `ports = [for f in fileset(var.p, "*") : yamldecode(file(f))]`, gap: calls.PathNotStatic},
		{name: "template", arguments: `meta = { for k, v in yamldecode(templatefile("a", {})) : k => v }`, gap: calls.DataNotLiteral},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, gap := outcome(t, c.arguments, c.rest, c.files)
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.gap, gap)
		})
	}
}

// chain repeats a line 40 times, with %[1]d for its number and %[2]d for the one before.
func chain(line string) (text string) {
	for i := range 40 {
		text += fmt.Sprintf(line, i+1, i) + "\n"
	}
	return text
}

func TestDoublingIsCountedAsUnchecked(t *testing.T) {
	for name, step := range map[string]string{
		"objects":     `{ a = local.l%[2]d, b = local.l%[2]d }`,
		"concat":      `concat([local.l%[2]d], [local.l%[2]d])`,
		"conditional": `true ? [local.l%[2]d] : [local.l%[2]d]`,
		"index":       `[local.l%[2]d, local.l%[2]d, flatten(local.l%[2]d)[var.a][flatten(local.l%[2]d)[var.b]]]`,
		"loops":       `[for a in flatten([local.l%[2]d, 1]) : [for b in flatten([local.l%[2]d]) : true ? b : local.l%[2]d]]`,
	} {
		t.Run(name, func(t *testing.T) {
			got, gap := outcome(t, `meta = { x = 1 }; ports = [for v in [local.l40] : merge(v, local.l12, local.l13, local.l14, local.l15, local.l16, local.l17, local.l18)]`, "locals {;l0 = { port = 1 };"+chain("l%[1]d = "+step)+"}", nil)
			assert.Contains(t, got, "meta.x")
			assert.Equal(t, calls.TooLargeToFollow, gap)
		})
	}
	t.Run("aliases", func(t *testing.T) {
		_, gap := outcome(t, `meta = yamldecode(file("a.yaml"))`, "", files{"a.yaml": "a0: &a0 [1]\n" + chain("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d, *a%[2]d]")})
		assert.Equal(t, calls.TooLargeToFollow, gap)
	})
}

func TestCancelledScanGivesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := calls.Scan(ctx, []string{write(t, files{"v.tf": callee})}, calls.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}
