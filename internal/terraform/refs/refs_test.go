package refs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/tfexpr"
)

// load writes the files into a new working directory, and reads dirs.
func loadTree(t *testing.T, files map[string]string, recursive bool, dirs ...string) *Tree {
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	tree, err := Load(t.Context(), dirs, recursive)
	require.NoError(t, err)
	return tree
}

func loadFile(t *testing.T, text string) *Module {
	return loadTree(t, map[string]string{"main.tf": text}, false, ".").Modules[0]
}

func keysAsText(m *Module, address string, states StateSource) string {
	m.tree.States = states
	found, err := m.Instances(address)
	if err != nil {
		return "unknown"
	}
	if found.Implied != nil {
		return fmt.Sprint(found.Implied[0].From, " to ", found.Implied[0].To)
	}
	return strings.NewReplacer(`"`, "", "[", "", "]", "").Replace(fmt.Sprint(found.Keys))
}

func TestKeysFromTheModuleAlone(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "list%d = concat(local.list%d, local.list%[2]d)\nchoice%[1]d = var.x ? local.choice%[2]d : local.choice%[2]d\n", i+1, i)
	}
	for repetition, want := range map[string]string{
		`count = 11`:                                                  "0 1 2 3 4 5 6 7 8 9 10",
		`count = var.x ? 2 : 0`:                                       "0 1",
		`count = var.x`:                                               "unknown",
		`count = 1e9`:                                                 "unknown",
		`count = length([var.x, var.x])`:                              "0 1",
		`count = length(a.counted)`:                                   "0",
		`count = length(a.keyed)`:                                     "0 1",
		`count = local.loop`:                                          "unknown",
		`count = local.choice40`:                                      "0",
		`for_each = toset(local.list40)`:                              "unknown",
		`for_each = a.keyed`:                                          "k l",
		`for_each = a.counted`:                                        "unknown",
		`for_each = var.x ? toset(["a"]) : []`:                        "a",
		`for_each = toset([var.x])`:                                   "unknown",
		`for_each = merge(a.keyed, { m = 1 })`:                        "k l m",
		`for_each = merge(var.x, { m = 1 })`:                          "unknown",
		`for_each = { for k, v in a.keyed : k => v if var.x }`:        "k l",
		`for_each = { for k, v in a.keyed : v.id => v }`:              "unknown",
		`for_each = toset(try(keys({ own = var.x.own }), ["usual"]))`: "own usual",
	} {
		m := loadFile(t, `
variable "x" { default = 1 }
provider "a" {}
resource "a" "counted" { count = var.x ? 1 : 0 }
resource "a" "keyed" { for_each = { k = var.x, l = 2 } }
resource "a" "b" { `+repetition+` }
locals {
  loop    = local.loop
  list0   = ["a"]
  choice0 = var.x ? 1 : 0
`+doubling.String()+"}")
		assert.Equal(t, want, keysAsText(m, "a.b", StateSource{}), repetition)
	}
}

func stateOf(t *testing.T, addresses ...string) State {
	var resources []string
	for _, address := range addresses {
		module, key, _ := strings.Cut(address, " a.")
		name, key, _ := strings.Cut(key+" null", " ")
		key, _, _ = strings.Cut(key, " ")
		resources = append(resources, fmt.Sprintf(`{"module": %q, "mode": "managed", "type": "a", "name": %q, "instances": [{"index_key": %s}]}`, module, name, key))
	}
	state, err := ParseState([]byte(`{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`))
	require.NoError(t, err)
	return state
}

func TestKeysFromStates(t *testing.T) {
	const counted = `resource "a" "b" { count = var.n }` + "\n"
	move := func(from, to string) string { return "moved {\nfrom = " + from + "\nto = " + to + "\n}\n" }
	for name, test := range map[string]struct {
		text, address string
		state         []string // MODULE a.NAME [KEY]
		want          string
	}{
		"as stored":              {counted, "a.b", []string{" a.b 10", " a.b 9", " a.c 1"}, "9 10"},
		"of another":             {counted, "a.b", []string{" a.c 1"}, "unknown"},
		"renamed twice":          {counted + move("a.c", "a.d") + move("a.d", "a.b"), "a.b", []string{" a.c 1"}, "1"},
		"rekeyed":                {counted + move("a.b[3]", "a.b[0]"), "a.b", []string{" a.b 3"}, "0"},
		"out of a module":        {counted + move("module.gone.a.c", "a.b"), "a.b", []string{" a.b 0", "module.gone a.c 2"}, "0 2"},
		"count added":            {counted, "a.b", []string{" a.b"}, "a.b to a.b[0]"},
		"count removed":          {`resource "a" "b" {}`, "a.b", []string{" a.b 0"}, "a.b[0] to a.b"},
		"moved by the user":      {counted + move("a.b", "a.b[1]"), "a.b", []string{" a.b"}, "1"},
		"beside static keys":     {`resource "a" "b" { for_each = { k = 1 } }`, "a.b", []string{` a.b "z"`}, "k z"},
		"of the other kind":      {counted, "a.b", []string{` a.b "z"`}, "unknown"},
		"count added, and named": {counted + move("a.c", "a.b"), "a.b", []string{" a.b"}, "unknown"},
		"the instance first":     {counted + move("a.c", "a.b") + move(`a.c["z"]`, "a.c[4]"), "a.b", []string{` a.c "z"`}, "4"},
		"count added to a call":  {`module "m" { count = 1 }`, "module.m", []string{"module.m a.b"}, "module.m to module.m[0]"},
		"a call":                 {`module "m" { for_each = var.n }`, "module.m", []string{`module.m["x.y"].module.n[0] a.b`, `module.m["z"] a.b`}, "x.y z"},
	} {
		assert.Equal(t, test.want, keysAsText(loadFile(t, test.text), test.address, StateSource{Given: []State{stateOf(t, test.state...)}}), name)
	}
}

func TestKeysFromCallers(t *testing.T) {
	call := func(name, argument string) string {
		return fmt.Sprintf("module %q {\nsource = \"../child\"\n%s\n}\n", name, argument)
	}
	const backend = "terraform {\n  backend \"s3\" {}\n}\n"
	for name, test := range map[string]struct {
		root, other, want string
	}{
		"each call":            {root: call("x", `items = [{ name = "a" }]`) + call("y", `items = [{}, { name = 1 }]`), want: "1 a usual"},
		"the default":          {root: call("x", ""), want: ""},
		"an unknown argument":  {root: call("x", "items = var.items"), want: "unknown"},
		"the state":            {root: backend + call("x", "items = var.items"), want: "stored"},
		"a static outsider":    {root: backend + call("x", ""), other: backend + call("x", "items = [{}]"), want: "stored usual"},
		"an unknown outsider":  {root: backend + call("x", ""), other: backend + call("x", "items = var.items"), want: "stored"},
		"an outsider no state": {root: backend + call("x", ""), other: call("x", "items = var.items"), want: "stored"},
	} {
		tree := loadTree(t, map[string]string{"root/main.tf": test.root, "other/main.tf": test.other, "child/main.tf": `
variable "items" {
  type    = list(object({ name = optional(string, "usual") }))
  default = []
}
resource "a" "b" { for_each = { for item in var.items : item.name => item } }
`}, true, "root")
		pull := func(string) ([]State, error) { return []State{stateOf(t, `module.x a.b "stored"`)}, nil }
		assert.Equal(t, test.want, keysAsText(tree.Modules[1], "a.b", StateSource{Pull: pull}), name)
	}
}

func TestTree(t *testing.T) {
	files := map[string]string{
		".git/HEAD":           "",
		"live/main.tf":        "module \"a\" { source = \"../parts/a\" }\nmodule \"w\" { source = \"../lib/p/r/p_t\" }",
		"live/import.tf.json": `{"import": {"to": "module.a.module.b[each.key].a.b[0]", "id": "1"}}`,
		"parts/a/main.tf":     `module "b" { source = "../b" }`,
		"parts/b/main.tf":     "resource \"a\" \"b\" {}\nmodule \"loop\" { source = \"../a\" }",
		"lib/p/r/p_t/main.tf": "# Code generated by tfmodgen. DO NOT EDIT.\nresource \"p_t\" \"this\" {}",
	}
	paths := func(modules []*Module) (all []string) {
		for _, m := range modules {
			all = append(all, m.Path)
		}
		return all
	}
	assert.Equal(t, []string{"parts/b"}, loadTree(t, files, false, "live").NotEntered)
	tree := loadTree(t, files, true, "live", "parts/a", "./live/")
	assert.Equal(t, []string{"live", "parts/a", "parts/b"}, paths(tree.Modules))
	assert.Equal(t, []string{"live"}, paths(tree.Roots))

	t.Chdir("parts/b")
	tree, err := Load(t.Context(), []string{"."}, false)
	require.NoError(t, err)
	assert.Equal(t, []string{".", "../a", "../../live"}, paths(tree.Modules[0].Lineage()))
	assert.Len(t, tree.Modules[0].Imports["a.b"], 1)
}

func TestFlow(t *testing.T) {
	for text, want := range map[string]string{
		`a.b["k"].id`:                           "id",
		`values(a.b)[*].arn`:                    "arn",
		`[for k, v in a.b : { k = v }][0].k.id`: "id",
		`{ x = a.b, y = 1 }.y`:                  "",
		`length(a.b)`:                           "",
		`try(a.b["k"], null).id`:                "id",
		`jsonencode(a.b)`:                       "whole",
		`(var.x ? a.b : var.y)["k"].id`:         "whole",
		`one(values(a.b)).id`:                   "id spread",
		`lookup(a.b, "k", { id = 1 }).id`:       "id spread typed",
	} {
		m := loadFile(t, `
resource "a" "b" { for_each = var.x }
locals { value = `+text+` }
output "o" { value = local.value }`)
		flow := m.FlowOf(m.Uses["a.b"][0])
		var got []string
		for _, read := range flow.Reads {
			name, _ := tfexpr.StepName(read[0])
			got = append(got, name)
		}
		for i, isSet := range []bool{flow.Whole != nil, flow.Spread != nil, flow.Typed != nil} {
			if isSet {
				got = append(got, []string{"whole", "spread", "typed"}[i])
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestUses(t *testing.T) {
	for text, want := range map[string]int{
		`output "o" { value = "${a.b.id}${resource.a.b.id}" }`:                               2,
		`output "o" { value = [for a in a.b : a.b] }`:                                        1,
		`output "o" { value = { (a.b.id) = data.a.b.id } }`:                                  1,
		`resource "c" "d" { depends_on = ["a.b"] }`:                                          1,
		`resource "c" "d" { provider = a.b }`:                                                0,
		"resource \"c\" \"d\" {\ndynamic \"a\" {\nfor_each = a.b\ncontent { x = a.b }\n}\n}": 1,
		"moved {\nfrom = a.c\nto = a.b\n}":                                                   0,
	} {
		assert.Len(t, loadFile(t, text).Uses["a.b"], want, text)
	}
}

func TestNulls(t *testing.T) {
	for text, want := range map[string][2]bool{ // may be null, shows a null
		`"a${var.open}"`:             {false, false},
		`var.open`:                   {true, false},
		`var.strict`:                 {false, false},
		`var.object.a`:               {true, true},
		`var.open ? 1 : null`:        {true, true},
		`merge(var.open, { a = 1 })`: {false, false},
		`merge(var.open, var.open)`:  {true, false},
	} {
		m := loadFile(t, `
variable "open" {}
variable "strict" { nullable = false }
variable "object" { type = object({ a = optional(string) }) }
locals { value = `+text+` }`)
		expr := m.LocalAt["local.value"]
		assert.Equal(t, want, [2]bool{m.MayBeNull(expr), m.ShowsNull(expr)}, text)
	}
}
