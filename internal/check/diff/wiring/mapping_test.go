package wiring

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const variables = `
variable "a" { type = string }
variable "b" { type = string }
variable "on" { type = bool }
variable "list" { type = list(string) }
variable "any" {}
variable "rules" { type = list(object({ port = number })) }
`

func folderOf(code string, others ...string) Folder {
	files := fstest.MapFS{"main.tf": {Data: []byte(code)}}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return Folder{files, "."}
}

func compare(t *testing.T, old, now Folder) *Mapping {
	t.Helper()
	mapping, diags := Compare(old, now, nil)
	require.Empty(t, diags)
	return mapping
}

func TestDifferences(t *testing.T) {
	for _, c := range []struct {
		old, now string
		differs  bool
	}{
		{`x = "${var.a}-b"`, `x = "${var.a}${"-"}${lower("B")}"`, false},
		{`x = var.on && var.a == ""`, `x = var.a == "" && var.on`, false},
		{`x = var.on ? 1 : 2`, `x = !var.on ? 2 : 1`, false},
		{`x = lookup(var.any, "k", 1)`, `x = try(var.any.k, 1)`, false},
		{`x = var.rules[*].port`, `x = [for rule in var.rules : rule.port]`, false},
		{`x = null`, ``, false},
		{`b { x = 1 }`, "dynamic \"b\" {\nfor_each = [1]\ncontent { x = b.value }\n}", false},
		{"x = <<E\na\nb\nE", "x = <<E\r\na\r\nb\r\nE\r", false},
		{`x = "a\nb"`, `x = "a\r\nb"`, true},
		{`x = "${var.a}-${var.b}"`, `x = "${var.b}-${var.a}"`, true},
		{`x = var.on && var.any`, `x = var.on || var.any`, true},
		{`x = [for s in var.list : s]`, `x = [for s in toset(var.list) : s]`, true},
		{`x = [for s in var.list : s]`, `x = [for s in var.list : s if var.on]`, true},
		{`x = merge(var.any, { k = 1 })`, `x = merge({ k = 1 }, var.any)`, true},
		{`x = merge(var.any, { k = null })`, `x = merge(var.any, { j = null })`, true},
		{`x = length({ k = null, j = var.a })`, `x = length({ j = var.a })`, true},
		{`x = jsonencode({ k = null, j = var.a })`, `x = jsonencode({ j = var.a })`, true},
		{`x = [for p in var.list : [for q in var.list : p]]`, `x = [for p in var.list : [for q in var.list : q]]`, true},
		{`provider = acme.east`, `provider = acme.west`, true},
		{`lifecycle { ignore_changes = [x] }`, ``, true},
		{`count = var.on ? 1 : 0`, `count = var.on ? 2 : 0`, true},
	} {
		module := func(body string) Folder {
			return folderOf(variables + "resource \"acme_web\" \"this\" {\n" + body + "\n}\n")
		}
		assert.Equal(t, c.differs, len(compare(t, module(c.old), module(c.now)).Differences) > 0, "%s to %s", c.old, c.now)
	}
}

func TestTemplatesAndProvidersAreCode(t *testing.T) {
	const code = `resource "acme_web" "this" { x = file("${path.module}/x.txt") }`
	assert.Empty(t, compare(t, folderOf(code, "x.txt", "a\n"), folderOf(code, "x.txt", "a\r\n")).Differences)
	assert.Len(t, compare(t, folderOf(code, "x.txt", "a"), folderOf(code, "x.txt", "b")).Differences, 1)
	assert.Len(t, compare(t, folderOf(`provider "acme" { zone = 1 }`),
		folderOf(`provider "acme" { zone = 2 }`)).Differences, 1)
}

func TestLosses(t *testing.T) {
	resource := func(label, repetition string) string {
		return fmt.Sprintf("resource \"acme_web\" %q {\n%s\n}\n", label, repetition)
	}
	moved := func(from, to string) string {
		return "moved {\nfrom = acme_web." + from + "\nto = acme_web." + to + "\n}\n"
	}
	const counted, keyed = "count = length(var.list)", "for_each = toset(var.list)"
	for _, c := range []struct {
		old, now string
		isLost   bool
	}{
		{resource("a", ""), resource("a", counted), false},
		{resource("a", counted), resource("a", ""), true},
		{resource("a", "count = var.on ? 1 : 0"), resource("a", ""), false},
		{resource("a", "count = 0"), "", false},
		{`data "acme_web" "a" {}`, "", false},
		{resource("a", ""), resource("c", "") + moved("b", "c") + moved("a", "b"), false},
		{resource("a", ""), resource("c", "") + moved("b", "c"), true},
		{resource("a", counted), resource("a", keyed) + moved("a[0]", `a["x"]`), false},
		{resource("a", keyed) + moved("a[0]", `a["x"]`), resource("a", "") + moved("a[0]", `a["x"]`), true},
		{resource("a", counted), resource("b", keyed) + moved("a", "b"), true},
	} {
		losses := compare(t, folderOf(variables+c.old), folderOf(variables+c.now)).Losses()
		assert.Equal(t, c.isLost, len(losses) > 0, "%s to %s", c.old, c.now)
	}
}

func TestLocalsThatDoubleOrGoRound(t *testing.T) {
	var code strings.Builder
	code.WriteString(variables + "locals {\nloop = local.loop\nl0 = var.a\nt0 = var.a\nc0 = [1]\n")
	for i := range 200 {
		fmt.Fprintf(&code, "l%d = [local.l%d, local.l%[2]d]\nt%[1]d = \"${local.t%[2]d}${local.t%[2]d}\"\n", i+1, i)
		fmt.Fprintf(&code, "c%d = [local.c%d, local.c%[2]d]\n", i+1, i)
	}
	code.WriteString("}\nresource \"acme_web\" \"this\" { x = [local.l200, local.t200, local.c200, local.loop] }\n")
	assert.Empty(t, compare(t, folderOf(code.String()), folderOf(code.String())).Differences)
}
