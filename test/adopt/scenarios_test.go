package adopt_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

func TestHardFormsOnlyMove(t *testing.T) {
	t.Parallel()
	types := contractTypes(t)
	// Terraform takes blocks for an attribute only in a schema that the old SDK could have made.
	objects := types[slices.IndexFunc(types, func(typ dump.Type) bool { return typ.Name == "contract_objects" })].Block
	maps.DeleteFunc(objects.Attributes, func(name string, _ *tfjson.SchemaAttribute) bool { return name != "ingress" && name != "egress" })
	objects.NestedBlocks = nil
	w := replayed(t, rig.Terraform, types)
	w.copyIn("forms")
	// The state is made without the import block, as the replay provider imports nothing, and before one of the user's moves.
	final := w.Read("main.tf")
	earlier := regexp.MustCompile(`(?s)\nimport \{.*?\n\}|\nmoved \{\n  from = contract_empty.rekeyed.*?\n\}`).ReplaceAllString(final, "")
	w.Write("main.tf", strings.Replace(earlier, "for name in keys(var.ports)", `for name in ["web", "https"]`, 1))
	w.Apply()
	w.Write("main.tf", final)

	require.Equal(t, map[string]string{
		"contract_blocks.marked":         "sensitive",
		"contract_blocks.marked_null":    "sensitive",
		"contract_empty.trigger":         "replace_triggered_by",
		"contract_empty.triggered":       "lifecycle",
		"contract_attributes.deprecated": "no_output",
	}, w.adopt("--write").reasons())
	require.Equal(t, 15, w.RequireOnlyMoves())
	require.Equal(t, 15, w.inlineAll())
}

func TestHouseRulesChangeNothing(t *testing.T) {
	t.Parallel()
	w := replayed(t, rig.Terraform, contractTypes(t))
	w.copyIn("rules")
	w.Apply()

	result := w.adopt("--write", "--exclude", "contract_markers.same")
	left := map[string]string{"contract_nested.opaque": "house_rules", "contract_markers.plain": "lifecycle", "contract_markers.other": "lifecycle"}
	for _, name := range strings.Fields("other_fixed lacks_fixed lacks_default null_default lacks_required sets_hidden invalid") {
		left["contract_attributes."+name] = "house_rules"
	}
	require.Equal(t, left, result.reasons())
	require.Regexp(t, `only a plan can tell whether the validation of .* holds for contract_attributes.unsure`, result.Warnings)

	advice := result.Left[len(result.Left)-1]
	w.Write("tfmodgen.hcl", w.Read("tfmodgen.hcl")+advice.Config)
	w.Write(advice.Blueprint.Path, advice.Blueprint.Code)
	result = w.adopt("--write", "--into", advice.Blueprint.Name, "--allow-changes", "contract_markers.other")
	require.Empty(t, result.NotGrouped, "with the printed blueprint")
	require.Empty(t, result.Left)
	require.Len(t, result.Changes, 1, "it gains create_before_destroy")
	require.Equal(t, 4, w.RequireOnlyMoves())
}

func TestChildModuleTakesKeysFromAllItsCallers(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("main.tf", `
module "team" {
  source   = "./team"
  for_each = { a = ["x"], b = ["y", "z"] }
  names    = each.value
}
output "pets" { value = module.team }
`)
	w.Write("team/main.tf", `
variable "names" {}
resource "random_pet" "pet" { for_each = toset(var.names) }
output "ids" { value = values(random_pet.pet)[*].id }
`)
	w.Apply()
	args := []string{"--write", "--dir", "team", "--schema", rig.Path("schemas", "random-3.9.0.json.gz"), "--provider-version", "3.9.0"}
	require.Equal(t, map[string]string{"random_pet.pet": "unknown_keys"}, w.adopt(args...).reasons())
	require.Empty(t, w.adopt(append(args, "--state", "terraform.tfstate")...).Left)
	w.run(w.Tool, "get")
	require.Equal(t, 3, w.RequireOnlyMoves())
	require.Equal(t, 3, w.inlineAll("--recursive"))
}

func TestStateIsThatOfTheSelectedWorkspace(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("main.tf", `resource "terraform_data" "a" { for_each = toset([terraform.workspace]) }`)
	w.Apply()
	w.Env["TF_WORKSPACE"] = "prod"
	w.Apply()
	require.Empty(t, w.adopt("--write").Left)
	require.Equal(t, 1, w.RequireOnlyMoves())
}

func TestDiffAppliesAsWriteDoes(t *testing.T) {
	t.Parallel()
	for _, apply := range [][]string{{"git", "apply", "change.diff"}, {"patch", "--binary", "-p1", "-i", "change.diff"}} {
		w := newWorkdir(t, rig.Terraform, rig.Env(t))
		w.copyIn("real")
		files := map[string]string{
			"my env/main.tf":    "\uFEFF" + strings.ReplaceAll(w.Read("main.tf"), "\n", "\r\n"),
			"my env/outputs.tf": w.Read("outputs.tf") + `resource "random_pet" "last" {}`,
		}
		args := []string{"--dir", "my env", "--schema", rig.Path("schemas", "random-3.9.0.json.gz")}
		rig.Write(t, w.Dir, files)
		w.Write("change.diff", w.adopt(args...).Diff)
		require.NoDirExists(t, filepath.Join(w.Dir, "modules"))
		w.run(apply[0], apply[1:]...)
		patched := map[string]string{}
		for name := range files {
			patched[name] = w.Read(name)
		}

		rig.Write(t, w.Dir, files)
		require.NoError(t, os.Chmod(filepath.Join(w.Dir, "my env", "main.tf"), 0o600))
		w.adopt(append(args, "--write")...)
		for name, before := range files {
			require.NotEqual(t, before, w.Read(name))
			require.Equal(t, patched[name], w.Read(name), apply[0])
		}
		main := w.Read("my env/main.tf")
		require.Equal(t, strings.Count(main, "\n"), strings.Count(main, "\r\n"))
		require.True(t, strings.HasPrefix(main, "\uFEFF"))
		info, err := os.Stat(filepath.Join(w.Dir, "my env", "main.tf"))
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode())
	}
}
