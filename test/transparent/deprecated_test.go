package transparent_test

import (
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

const (
	agingLibrary = `
provider "all" {
  source  = "tfmodgen/aging"
  schema  = "schema.json"
  version = "99.0.0"
}
blueprint "pair" {}
`
	agingBlueprint = `
terraform {
  required_providers {
    aging = { source = "tfmodgen/aging" }
  }
}
resource "aging_box" "this" {}
resource "aging_box" "spare" {
  count = var.spare == null ? 0 : 1
}
`
	agingArguments = `
  lid   = { name = "a" }
  slots = [{ name = "b" }]
  trays = { top = { name = "c" } }
  index = [{ name = "d" }]
  rule  = [{ name = "e", secret = "f", filter = { name = "g" }, grant = [{ name = "h" }] }, { name = "i" }]
`
	fullBox = `{"id": "aging_box.id", "lid": {"name": "a"}, "slots": [{"name": "b"}], "trays": {"top": {"name": "c"}}, "rule": [
		{"name": "e", "secret": "f", "uid": "aging_box.rule.uid", "filter": {"name": "g"}},
		{"name": "i", "secret": null, "uid": "aging_box.rule.uid", "filter": null}]}`
	emptyBox = `{"id": "aging_box.id", "lid": null, "slots": null, "trays": null, "rule": []}`
)

// applyAging generates the library with the rules, applies the calls, and returns the plan's warnings and the output "out".
func applyAging(t *testing.T, tool, rules, calls string) (warnings facts, out string) {
	t.Helper()
	file := rig.Path("test", "testdata", "deprecated.json")
	types := readTypes(t, file)
	r := newRoot(t, tool, replay.Env(t, replay.Install(t, dump.Of(types...))), nil)
	rig.Write(t, r.Dir, map[string]string{
		"tfmodgen.hcl":            strings.Replace(agingLibrary, "schema.json", file, 1) + rules,
		"blueprints/pair/main.tf": agingBlueprint,
		"main.tf":                 replay.RequiredProviders(types...) + calls,
	})
	rig.Tfmodgen(t, r.Dir, "gen").OK(t)
	warnings = facts{}
	for _, d := range readDiagnostics(t, runAll(r, "init", "apply -json -auto-approve").OK(t).Stdout) {
		warnings[d.Summary] = placeOf(d)
	}
	return warnings, runAll(r, "output -json out").OK(t).Stdout
}

func agingCall(name, source, arguments string) string {
	return fmt.Sprintf("module %q {\nsource = %q\n%s}\n", name, "./modules/"+source, arguments)
}

func agingOutput(value string) string {
	return "output \"out\" {\nsensitive = true\nvalue = " + value + "\n}\n"
}

func TestModulesAndBlueprintsDoNotWarn(t *testing.T) {
	calls := agingCall("full", "all/r/aging_box", agingArguments) + agingCall("empty", "all/r/aging_box", "") +
		agingCall("pair", "pair", agingArguments+"spare = {"+agingArguments+"}\n") +
		agingOutput("[module.full.this, module.empty.this, module.pair.this, merge(module.pair.spare, module.pair.spare_sensitive)]")
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			warnings, out := applyAging(t, tool, "", calls)
			assert.Empty(t, warnings)
			assert.JSONEq(t, "["+fullBox+","+emptyBox+","+fullBox+","+fullBox+"]", out)
		})
	}
}

func TestWholeShapesWarn(t *testing.T) {
	for name, test := range map[string]struct {
		rules, more string
		warns       bool
	}{
		"in a set that is exposed":  {rules: `module "*" { expose = ["index"] }`, warns: true},
		"for one field of it":       {rules: `module "*" { expose = ["index.name"] }`, warns: true},
		"in a set that is named":    {rules: `module "*" { outputs = ["index"] }`, warns: true},
		"unless the call says none": {rules: `module "*" { expose = ["index"] }`, more: "ignore_nested_deprecations = true\n"},
	} {
		t.Run(name, func(t *testing.T) {
			warnings, out := applyAging(t, rig.Terraform, test.rules, agingCall("box", "all/r/aging_box", agingArguments+test.more)+agingOutput("module.box.index"))
			require.JSONEq(t, `[{"name": "d", "old": null}]`, out)
			assert.Equal(t, test.warns, warnings[deprecatedValue] != "", warnings)
		})
	}
}

func TestExposeBringsBackOnlyWhatItNames(t *testing.T) {
	rules := `module "*" { expose = ["rule.filter.old"] }`
	call := agingCall("box", "all/r/aging_box", agingArguments)
	_, out := applyAging(t, rig.Terraform, rules, call+agingOutput("[module.box.rule[0].filter, module.box.lid]"))
	assert.JSONEq(t, `[{"name": "g", "old": null}, {"name": "a"}]`, out)
}

// Terraform marks all that is read from a deprecated type, so its module cannot have outputs with no warning at all.
func TestDeprecatedTypeWarnsOnce(t *testing.T) {
	r := newRoot(t, rig.Terraform, rig.Env(t), nil)
	rig.Write(t, r.Dir, map[string]string{"main.tf": `
module "one" {
  source   = "./modules/kubernetes/r/kubernetes_namespace"
  metadata = { name = "web" }
}
output "name" { value = module.one.this.metadata[0].name }
`})
	rig.Tfmodgen(t, r.Dir, "gen", "--schema", rig.Path("schemas", "kubernetes-3.1.0.json.gz"), "--provider-version", "3.1.0",
		"--kind", "resource", "kubernetes_namespace").OK(t)
	var summaries []string
	for _, d := range decodeJSON[tfjson.ValidateOutput](t, runAll(r, "init", "validate -json").OK(t).Stdout).Diagnostics {
		summaries = append(summaries, d.Summary)
	}
	assert.ElementsMatch(t, []string{"Deprecated Resource", deprecatedValue}, summaries)
}
