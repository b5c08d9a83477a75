package prove_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestAdoptChangesNoModuleThatOthersMayCall(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	w.WriteAll(map[string]string{
		"tfmodgen.hcl":           randomLibrary + `blueprint "pet" {}`,
		"blueprints/pet/main.tf": `resource "random_pet" "this" { length = 2 }`,
		"main.tf":                `resource "random_pet" "a" { length = 3 }`,
	})
	w.Tfmodgen("gen").OK(t)
	w.Write("blueprints/pet/main.tf", `resource "random_pet" "this" { length = 3 }`)
	before := w.Snapshot()
	result := rewrite(w, "adopt", "--into", "pet", "--prove=false")
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stderr, "run gen first")
	assert.Equal(t, before, w.Snapshot())
}

func TestAdoptWaitsForAnEditToBePublished(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	settings := func(tag string) string {
		source := "git::file://" + w.Dir + "//modules/{path}?ref=" + tag
		return fmt.Sprintf("library_source = %q\n%sblueprint \"pet\" {}\n", source, randomLibrary)
	}
	w.WriteAll(map[string]string{
		"tfmodgen.hcl":           settings("v1"),
		"blueprints/pet/main.tf": `resource "random_pet" "this" { length = 2 }`,
		// No plan has an instance of it.
		"live/main.tf": `
variable "on" { default = false }
resource "random_pet" "a" {
  count  = var.on ? 1 : 0
  length = 3
}`,
	})
	w.Tfmodgen("gen").OK(t)
	w.Commit("v1")
	w.Write("blueprints/pet/main.tf", `resource "random_pet" "this" { length = 3 }`)
	w.Tfmodgen("gen").OK(t)
	live := w.In("live")
	live.Apply("-var=on=true")
	args := []string{"adopt", "--into", "pet", "--dir", "live"}
	assert.Equal(t, map[string]string{"random_pet.a": "not_published"}, rewrite(w, args...).left)

	w.Write("tfmodgen.hcl", settings("v2"))
	w.Tfmodgen("gen").OK(t)
	w.Commit("v2")
	requireAll(w, args...)
	w.Env["TF_VAR_on"] = "true"
	require.Equal(t, 1, live.RequireOnlyMoves())
}

func TestABlueprintMayBringAProvider(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.OpenTofu, rig.Env(t))
	w.WriteAll(map[string]string{
		"tfmodgen.hcl": randomLibrary + `
provider "tls" {
  source  = "hashicorp/tls"
  include = []
}
blueprint "pet" {}`,
		"blueprints/pet/main.tf": "resource \"random_pet\" \"this\" {}\n" +
			`resource "tls_private_key" "key" { algorithm = "ED25519" }`,
		"main.tf": `resource "random_pet" "a" {}`,
	})
	w.Apply()
	assert.Contains(t, requireAll(w, "adopt", "--into", "pet", "--allow-changes"), "would create")
	assert.Len(t, w.Plan().ResourceChanges, 2)
}

func TestAdoptWaitsForAHouseRuleToBePublished(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	settings := fmt.Sprintf(`library_source = %q
provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  include = ["random_pet"]
}
`, "git::file://"+w.Dir+"//modules/{path}?ref=v1")
	w.WriteAll(map[string]string{
		"tfmodgen.hcl": settings + `module "random_pet" { defaults = { prefix = "old" } }`,
		// No plan has an instance of it, and the published default would replace the one in the state.
		"live/main.tf": `
variable "on" { default = false }
resource "random_pet" "a" { count = var.on ? 1 : 0 }`,
	})
	w.Tfmodgen("gen").OK(t)
	w.Commit("v1")
	w.Write("tfmodgen.hcl", settings)
	w.Tfmodgen("gen").OK(t)
	w.In("live").Apply("-var=on=true")
	assert.Equal(t, map[string]string{"random_pet.a": "not_published"}, rewrite(w, "adopt", "--dir", "live").left)
}
