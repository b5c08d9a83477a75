package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
)

const callee = `
variable "meta" {
  type = object({
    name      = optional(string)
    namespace = optional(string)
    tags      = optional(map(string))
    owner     = optional(object({ team = optional(string) }))
    old       = optional(string) # Deprecated: Use name.
    quoted    = optional(string, "# Deprecated.")
  })
}
variable "ports"  { type = list(object({ port = number, protocol = optional(string) })) }
variable "byname" { type = map(object({ port = number })) }
variable "pair"   { type = tuple([object({ a = string }), object({ b = string })]) }
variable "sized"  { type = object({ size = number }) }
variable "labels" { type = map(string) }
variable "free"   {}
variable "gone"   { deprecated = "Use meta." }
variable "stale"  { description = "(DEPRECATED) Use meta." }
variable "alive"  { description = "Deprecated API versions to allow." }
`

func write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// paths lints a directory and gives the path of each finding, having checked that its range is its key.
func paths(t *testing.T, dir string) string {
	t.Helper()
	found, err := calls.Scan(t.Context(), []string{dir}, calls.Options{IsGenerated: model.IsGenerated})
	require.NoError(t, err)
	require.Empty(t, found.Broken)
	findings, err := Check(t.Context(), found)
	require.NoError(t, err)
	var paths []string
	for _, finding := range ofKeys(findings) {
		assertAtKey(t, finding)
		paths = append(paths, finding.Path)
	}
	return strings.Join(paths, " ")
}

// ofKeys leaves out the missing inputs, as each case sets few of the callee's variables.
func ofKeys(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(finding Finding) bool { return finding.Rule == MissingInput })
}

func assertAtKey(t *testing.T, finding Finding) {
	t.Helper()
	at := finding.Subject
	src, err := os.ReadFile(at.Filename)
	require.NoError(t, err)
	line := []rune(strings.Split(strings.TrimPrefix(string(src), "\uFEFF"), "\n")[at.Start.Line-1])
	if key := strings.Trim(string(line[at.Start.Column-1:at.End.Column-1]), `"'`); !strings.ContainsAny(key, "($") {
		assert.True(t, strings.HasSuffix("."+finding.Path, "."+key), "%s is reported at %s", finding.Path, key)
	}
}

func TestExpressions(t *testing.T) {
	// In arguments, locals and rest, a semicolon is a line break.
	for _, c := range []struct{ name, arguments, locals, rest, want string }{
		{name: "literal", arguments: `meta = { namspace = "a", owner = { "colour" = 1 } }`, want: "meta.namspace meta.owner.colour"},
		{name: "collections", arguments: `ports = [{ port = 1 }, { x = 1 }]; byname = { any = { y = 1 } }; pair = [{ a = 1 }, { a = 1 }]`, want: "ports.x byname.y pair.a"},
		{name: "input", arguments: `mta = null`, want: "mta"},
		{name: "locals", arguments: `meta = local.a`, locals: `a = (local.b.c[0]); b = { c = [{ x = 1 }, { unreached = 1 }] }`, want: "meta.x"},
		{name: "conditional", arguments: `meta = var.c ? { x = 1 } : { y = 1 }`, want: "meta.x meta.y"},
		{name: "typo in the branch not taken", arguments: `meta = local.c ? null : { namspace = 1, y = 1 }`, locals: `c = true`, want: "meta.namspace"},
		{name: "merge", arguments: `meta = merge(local.a, var.b, var.c ? { y = 1 } : {})`, locals: `a = { x = 1 }`, want: "meta.y meta.x"},
		{name: "merge of a list", arguments: `meta = merge([{ x = 1 }, { name = 1 }]...)`, want: "meta.x"},
		{name: "for over unknown", arguments: `ports = [for p in var.ps : { x = p } if p != 0]; byname = { for k, v in var.m : k => { y = v } }`, want: "ports.x byname.y"},
		{name: "for over known", arguments: `ports = [for p in local.ps : p]`, locals: `ps = [{ x = 1 }]`, want: "ports.x"},
		{name: "for that keeps keys", arguments: `meta = { for k, v in local.a : k => v if v != null }`, locals: `a = { x = 1, namspace = var.n }`, want: "meta.x meta.namspace"},
		{name: "for over nothing", arguments: `ports = [for p in [] : { x = p }]`, want: "ports.x"},
		{name: "list functions", arguments: `ports = concat(flatten([[{ a = 1 }]]), values({ k = { b = 1 } }), tolist(toset([{ c = 1 }])))`, want: "ports.a ports.b ports.c"},
		{name: "choosing functions", arguments: `meta = try(var.m, coalesce(var.n, lookup(local.by, var.env, { a = 1 })))`, locals: `by = { prod = { b = 1 } }`, want: "meta.a meta.b"},
		{name: "splat", arguments: `ports = local.a[*].p`, locals: `a = [{ p = { x = 1 }, other = 1 }]`, want: "ports.x"},
		{name: "computed key", arguments: `meta = { (local.k) = 1, "${local.k}y" = 1 }`, locals: `k = "x"`, want: "meta.x meta.xy"},
		{name: "for_each", arguments: `for_each = local.a; meta = each.value.m`, locals: `a = { p = { m = { x = 1 } }, q = { m = { y = 1 } } }`, want: "meta.x meta.y"},
		{name: "for_each of keys", arguments: `for_each = toset(["p"]); meta = local.a[each.key]`, locals: `a = { p = { x = 1 }, q = { y = 1 } }`, want: "meta.x"},
		{name: "count", arguments: `count = length(local.a); meta = local.a[count.index]`, locals: `a = [{ x = 1 }, { y = 1 }]`, want: "meta.x meta.y"},
		{name: "once for all instances", arguments: `for_each = toset(["p", "q"]); meta = { x = each.key }`, want: "meta.x"},
		{name: "typo in a shared object", arguments: `meta = local.a`, locals: `a = { namspace = 1, other = 1 }`, rest: `output "o" { value = local.a }`, want: "meta.namspace"},
		{name: "typo in a variable's type", arguments: `meta = var.m`, rest: `variable "m" { type = object({ namspace = string, other = string, old = string }) }`, want: "meta.namspace"},
		{name: "variable's default", arguments: `meta = var.m`, rest: `variable "m" { default = { x = 1 } }`, want: "meta.x"},
		{name: "default of a typed variable", arguments: `meta = var.m`, rest: `variable "m" {; type = object({ name = optional(string) }); default = { x = 1 }; }`, want: "m.x"},
		{name: "deprecated", arguments: `meta = { old = 1, quoted = 1 }; gone = 1; stale = 1; alive = 1`, want: "meta.old gone stale"},

		{name: "free keys", arguments: `meta = { tags = { x = 1 } }; labels = { x = 1 }; free = { x = { y = 1 } }; depends_on = []; providers = {}; ignore_nested_deprecations = true`},
		{name: "whole objects", arguments: `meta = aws_vpc.a; sized = module.b.this; ports = data.x.y.ports`},
		{name: "null", arguments: `meta = { uid = null, status = [], old = null }; gone = null`},
		{name: "unknown key", arguments: `meta = { (var.k) = 1, "${var.k}x" = { y = 1 } }`},
		{name: "unknown function", arguments: `meta = provider::p::f({ x = 1 })`},
		{name: "read by name", arguments: `meta = local.a; free = local.a.replicas`, locals: `a = { name = 1, replicas = 1 }`},
		{name: "read by name in each", arguments: `for_each = { p = { name = 1, n = 1 } }; meta = each.value; free = lookup(each.value, "n", 0)`},
		{name: "read by a resource", arguments: `meta = local.a.p`, locals: `a = { p = { n = 1 } }`, rest: `resource "r" "r" {; for_each = local.a; b { n = each.value.n }; }`},
		{name: "taken by another input", arguments: `meta = local.a; sized = local.a`, locals: `a = { name = 1, size = 1 }`},
		{name: "taken as a map", arguments: `meta = local.a; labels = local.a`, locals: `a = { name = 1, tag = 1 }`},
		{name: "taken by an unread module", arguments: `meta = local.a`, locals: `a = { x = 1 }`, rest: `module "r" {; source = "a/b/c"; in = local.a; }`},
		{name: "replaced by merge", arguments: `meta = merge({ x = 1, owner = { y = 1 } }, { x = null, owner = {} })`},
		{name: "filtered out", arguments: `meta = { for k, v in local.a : k => v if !contains(["x"], k) }`, locals: `a = { x = 1 }`},
		{name: "perhaps filtered out", arguments: `meta = { for k, v in local.a : k => v if contains(var.keep, k) }`, locals: `a = { x = 1 }`},
		{name: "items of another kind", arguments: `ports = [for v in local.a : v.c if v.kind == "p"]`, locals: `a = [{ kind = "p", c = { port = 1 } }, { kind = "q", c = { x = 1 } }]`},
		{name: "items perhaps of another kind", arguments: `ports = [for v in local.a : v.c if v.kind == var.k]`, locals: `a = [{ kind = "q", c = { x = 1 } }]`},
		{name: "instances of another kind", arguments: `for_each = { q = { x = 1 } }; meta = each.key == "p" ? each.value : null`},
		{name: "sorted order", arguments: `meta = values(local.a)[0]`, locals: `a = { z = { x = 1 }, a = { name = 1 } }`},
		{name: "shadowed name", arguments: `ports = [for local in var.ps : local.a]`, locals: `a = { x = 1 }`},
		{name: "cycle", arguments: `meta = local.a`, locals: `a = merge(local.b); b = local.a`},
		{name: "expressions that fail", arguments: `meta = [merge(), lookup(1), {}[null], [][-1], null.a, { (null) = 1 }, 1 / 0, range(1e9), "a"[*].b][9]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := fmt.Sprintf("module \"m\" {;source = \"./m\";%s;};locals {;%s;};%s;", c.arguments, c.locals, c.rest)
			assert.Equal(t, c.want, paths(t, write(t, map[string]string{"m/v.tf": callee, "main.tf": strings.ReplaceAll(text, ";", "\n")})))
		})
	}
}

func TestFileForms(t *testing.T) {
	call := "module \"m\" {\n source = \"./m\"\n meta = local.a\n}\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"CRLF and a mark": {map[string]string{
			"m/v.tf": "\uFEFF" + strings.ReplaceAll(callee, "\n", "\r\n"),
			"a.tofu": "\uFEFF" + strings.ReplaceAll(call+"locals { a = { x = 1, old = 1 } }", "\n", "\r\n"),
		}, "meta.x meta.old"},
		"generated example": {map[string]string{
			"m/v.tf": "# Code generated by tfmodgen. DO NOT EDIT.\n" + callee,
			"a.tf":   "# Code generated by tfmodgen. DO NOT EDIT.\n" + call + "locals { a = { x = 1, old = 1 } }",
		}, "meta.x"},
		"JSON": {map[string]string{
			"m/v.tf.json": `{"variable": {"meta": {"type": "object({name = string})"}}}`,
			"a.tf.json":   `{"locals": {"a": {"x": 1}}, "module": {"m": {"//": "c", "source": "./m", "meta": "${local.a}"}}}`,
		}, "meta.x"},
		"override of a local": {map[string]string{
			"m/v.tf": callee, "a.tf": call + "locals { a = { x = 1 } }", "override.tf": "locals { a = { y = 1 } }",
		}, "meta.y"},
		"override of an argument": {map[string]string{
			"m/v.tf": callee, "a.tf": call + "locals { a = { x = 1 } }", "override.tf": `module "m" { meta = { y = 1 } }`,
		}, "meta.y"},
		"override of a type": {map[string]string{
			"m/v.tf": callee, "m/override.tf": `variable "meta" { type = object({ x = number }) }`, "a.tf": call + "locals { a = { x = 1, name = 1 } }",
		}, "meta.name"},
		"a declaration for each tool": {map[string]string{
			"m/v.tf": callee, "m/v.tofu": `variable "meta" { type = object({ x = number }) }`, "a.tf": call + "locals { a = { x = 1, name = 1 } }",
		}, ""},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, paths(t, write(t, c.files))) })
	}
}

func TestGrowthIsBounded(t *testing.T) {
	text := "module \"m\" {\n source = \"./m\"\n meta = { x = [local.l99, local.c99, local.s99, local.loops] }\n}\nlocals {\n l0 = { a = 1 }\n c0 = { a = 1 }\n s0 = \"ab\"\n"
	for i := range 99 {
		text += fmt.Sprintf("l%[1]d = [local.l%[2]d, local.l%[2]d]\nc%[1]d = var.c ? local.c%[2]d : local.c%[2]d\n", i+1, i)
		text += fmt.Sprintf("s%[1]d = \"${local.s%[2]d}${local.s%[2]d}\"\n", i+1, i)
	}
	text += "r = range(1000)\nloops = [for a in local.r : [for b in local.r : [for c in local.r : c]]]\n}\n"
	text += "module \"n\" {\n source = \"./m\"\n meta = { y = 1 }\n}\n"
	assert.Equal(t, "meta.x meta.y", paths(t, write(t, map[string]string{"m/v.tf": callee, "main.tf": text})))
}

func TestTypos(t *testing.T) {
	for _, pair := range []string{"namspace namespace", "nmae name", "matchLabels match_labels", "protocal protocol", "Name name"} {
		written, meant, _ := strings.Cut(pair, " ")
		assert.True(t, isTypo(written, meant), pair)
	}
	for _, pair := range []string{"id ip", "min_size max_size", "cidr_ipv4 cidr_ipv6", "subnet_id subnet_ids", "port sort", "role rule"} {
		written, meant, _ := strings.Cut(pair, " ")
		assert.False(t, isTypo(written, meant), pair)
	}
}

// BenchmarkThousandCalls reads and checks 1,000 calls of the library's deployment module, every tenth with a typo.
func BenchmarkThousandCalls(b *testing.B) {
	variables, err := os.ReadFile("../../../modules/kubernetes/r/kubernetes_deployment_v1/variables.tf")
	require.NoError(b, err)
	var text strings.Builder
	for i := range 1000 {
		key := "namespace"
		if i%10 == 0 {
			key = "namspace"
		}
		fmt.Fprintf(&text, `
locals {
  meta%[1]d = { name = "app-%[1]d", %[2]s = "prod", labels = { app = "app-%[1]d" } }
}
module "app%[1]d" {
  source   = "./deployment"
  metadata = merge(local.meta%[1]d, { annotations = var.annotations })
  spec = {
    replicas = var.large ? 5 : 1
    selector = { match_labels = local.meta%[1]d.labels }
    template = {
      metadata = { labels = local.meta%[1]d.labels }
      spec     = { container = [for name in ["app", "proxy"] : { name = name, image = "${name}:1", port = [{ container_port = 80 }] }] }
    }
  }
}`, i, key)
	}
	dir := write(b, map[string]string{"deployment/variables.tf": string(variables), "main.tf": text.String()})
	for b.Loop() {
		found, err := calls.Scan(b.Context(), []string{dir}, calls.Options{})
		require.NoError(b, err)
		findings, err := Check(b.Context(), found)
		require.NoError(b, err)
		require.Len(b, findings, 100)
	}
}
