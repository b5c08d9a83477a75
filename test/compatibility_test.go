package test

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// releasedLibrary copies a configuration and library, with its stored files, exactly as a release wrote them.
func releasedLibrary(t *testing.T, commit string, files map[string]string) string {
	t.Helper()
	dir := workspace(t, files)
	require.NoError(t, os.CopyFS(dir, os.DirFS(rig.Path("test", "testdata", "released", commit))))
	require.NoError(t, os.CopyFS(filepath.Join(dir, "schemas"), os.DirFS(rig.Path("schemas"))))
	return dir
}

// publicNames lists what callers and their states depend on: paths, variables with their types, outputs and addresses.
func publicNames(t *testing.T, library map[string]string) (names []string) {
	t.Helper()
	for name, content := range library {
		names = append(names, name)
		if path.Ext(name) != ".tf" {
			continue
		}
		file, diags := hclsyntax.ParseConfig([]byte(content), name, hcl.InitialPos)
		require.Empty(t, diags)
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			words := slices.Concat([]string{path.Dir(name), block.Type}, block.Labels)
			for _, argument := range []string{"type", "default"} {
				if attribute := block.Body.Attributes[argument]; attribute != nil && block.Type == "variable" {
					words = append(words, strings.Fields(string(attribute.Range().SliceBytes(file.Bytes)))...)
				}
			}
			if len(block.Labels) > 0 {
				names = append(names, strings.Join(words, " "))
			}
		}
	}
	return names
}

func TestReleasedLibraryRegenerates(t *testing.T) {
	t.Parallel()
	dir := releasedLibrary(t, "1efcb22", map[string]string{"main.tf": `
module "one" {
  source = "./modules/random/r/random_password"
  length = 20
}

module "many" {
  source = "./modules/random/r/random_password/many"
  items  = { a = { length = 16 } }
}
`})
	live := options(t, rig.Terraform, dir)
	live.PlanFilePath = ""
	terraform.InitAndApplyContext(t, t.Context(), live)
	before := readTree(t, filepath.Join(dir, "modules"))
	require.Len(t, before, 50)

	assert.NotContains(t, rig.Tfmodgen(t, dir, "gen").OK(t).Stderr, "Warning")
	rig.Tfmodgen(t, dir, "gen", "--check").OK(t)

	after := readTree(t, filepath.Join(dir, "modules"))
	kept := publicNames(t, after)
	for _, name := range publicNames(t, before) {
		assert.True(t, slices.Contains(kept, name), "lost: %s", name)
	}
	const learned = "Set at most one of `data`, `data_wo`."
	for _, library := range []map[string]string{before, after} {
		assert.Contains(t, library["kubernetes/r/kubernetes_secret_v1/README.md"], learned, "the hints are not used")
	}
	assert.Zero(t, terraform.InitAndPlanWithExitCodeContext(t, t.Context(), live), "the plan is not empty")
}

func TestReleasedManifestStillGuardsEdits(t *testing.T) {
	t.Parallel()
	const edited = "modules/random/r/random_integer/main.tf"
	dir := releasedLibrary(t, "1efcb22", nil)
	rig.Write(t, dir, map[string]string{edited: "# mine\n"})
	result := rig.Tfmodgen(t, dir, "gen")
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stderr, "work would be lost in 1 file:\n  "+edited+": edited by hand")
}

// This release wrote manifest 2 and descriptions 1, and copied every file of a blueprint.
func TestReleasedBlueprintRegenerates(t *testing.T) {
	t.Parallel()
	dir := releasedLibrary(t, "6532bba", map[string]string{"main.tf": `
module "one" {
  source = "./modules/login"
  team   = "data"
  token  = { length = 12 }
}
`})
	live := options(t, rig.Terraform, dir)
	live.PlanFilePath = ""
	terraform.InitAndApplyContext(t, t.Context(), live)
	before := readTree(t, filepath.Join(dir, "modules"))
	const leaked = "login/notes.txt"
	require.Contains(t, before, leaked)

	assert.Contains(t, rig.Tfmodgen(t, dir, "gen").OK(t).Stderr, "not copied into the module, as its code does not name them: notes.txt")
	rig.Tfmodgen(t, dir, "gen", "--check").OK(t)

	after := readTree(t, filepath.Join(dir, "modules"))
	assert.NotContains(t, after, leaked)
	delete(before, leaked)
	assert.Subset(t, publicNames(t, after), publicNames(t, before))
	assert.Contains(t, after["shop/r/shop_box/variables.tf"], "Text from a page.", "the descriptions are not used")
	assert.Zero(t, terraform.InitAndPlanWithExitCodeContext(t, t.Context(), live), "the plan is not empty")
}
