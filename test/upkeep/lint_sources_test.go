package upkeep

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const droppingModule = `
variable "meta" { type = object({ namespace = optional(string, "default") }) }
output "namespace" { value = var.meta.namespace }
`

// gitLibrary makes a tagged repository, and has Git read it, and nothing else, for example.com/acme/lib.git.
func gitLibrary(t *testing.T) {
	dir := t.TempDir()
	rig.Write(t, dir, map[string]string{
		"app/main.tf":         droppingModule,
		"unit/terragrunt.hcl": `terraform { source = "git@example.com:acme/lib.git//app?ref=k8s/v1.0.0" }` + "\ninputs = { meta = values.meta }",
		"gitconfig": fmt.Sprintf(`[url "file://%s"]
insteadOf = ssh://git@example.com/acme/lib.git
insteadOf = https://example.com/acme/lib.git
[protocol]
allow = never
[protocol "file"]
allow = always
[user]
name = test
email = test@example.com
`, dir),
	})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "gitconfig"))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "first"}, {"tag", "k8s/v1.0.0"}} {
		run(t, dir, "git", args...).OK(t)
	}
}

type lintCounts struct{ Checked, Errors, Unchecked int }

func lintCountsOf(t *testing.T, dir string) lintCounts {
	t.Helper()
	var report struct {
		Checked, Errors int
		Unchecked       []struct{}
	}
	result := rig.Tfmodgen(t, dir, "lint", "--json")
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	return lintCounts{report.Checked, report.Errors, len(report.Unchecked)}
}

func TestLintReadsWhatInitInstalled(t *testing.T) {
	gitLibrary(t)
	var calls string
	for i, source := range []string{
		"git@example.com:acme/lib.git//app?ref=k8s/v1.0.0",
		"git::git@example.com:acme/lib.git//./app/?ref=k8s/v1.0.0&depth=1",
		"git::https://example.com/acme/lib.git//app?ref=k8s/v1.0.0&depth=1",
	} {
		calls += fmt.Sprintf("module \"m%d\" {\n source = %q\n meta = { namspace = \"prod\" }\n}\n", i, source)
	}
	for tool, dataDir := range map[string]string{rig.Terraform: "data", rig.OpenTofu: t.TempDir()} {
		t.Run(tool, func(t *testing.T) {
			t.Setenv("TF_DATA_DIR", dataDir)
			dir := t.TempDir()
			rig.Write(t, dir, map[string]string{"main.tf": calls + `output "namespace" { value = module.m0.namespace }`})
			assert.Equal(t, lintCounts{Unchecked: 3}, lintCountsOf(t, dir))
			run(t, dir, rig.Tool(t, tool), "init").OK(t)
			assert.Contains(t, run(t, dir, rig.Tool(t, tool), "plan", "-no-color").OK(t).Stdout, `namespace = "default"`)
			assert.Equal(t, lintCounts{Checked: 3, Errors: 3}, lintCountsOf(t, dir))
		})
	}
}

func TestLintReadsWhatTerragruntWrote(t *testing.T) {
	gitLibrary(t)
	t.Setenv("TG_TF_PATH", rig.Tool(t, rig.Terraform))
	terragrunt, dir := rig.Tool(t, "terragrunt"), t.TempDir()
	rig.Write(t, dir, map[string]string{
		"terragrunt.stack.hcl": `
unit "remote" {
  source = "git::https://example.com/acme/lib.git//unit?ref=k8s/v1.0.0"
  path   = "remote"
  values = { meta = { namspace = "prod" } }
}`,
		"json/terragrunt.hcl.json": `{"terraform": {"source": "../modules//outer"}}`,
		"modules/outer/main.tf": `
module "app" {
  source = "git::https://example.com/acme/lib.git//app?ref=k8s/v1.0.0"
  meta   = { namspace = "prod" }
}`,
	})
	assert.Equal(t, lintCounts{Checked: 1, Unchecked: 2}, lintCountsOf(t, dir))

	run(t, filepath.Join(dir, "json"), terragrunt, "init").OK(t)
	run(t, dir, terragrunt, "stack", "generate").OK(t)
	unit := filepath.Join(dir, ".terragrunt-stack", "remote")
	assert.Contains(t, run(t, unit, terragrunt, "plan", "-no-color").OK(t).Stdout, `namespace = "default"`)
	assert.Equal(t, lintCounts{Checked: 3, Errors: 2}, lintCountsOf(t, dir))

	// The cache holds one version of a package, and says nothing about another.
	require.NoError(t, os.WriteFile(filepath.Join(unit, "terragrunt.hcl"), []byte(`terraform { source = "git@example.com:acme/lib.git//app?ref=v2" }`), 0o644))
	assert.Equal(t, lintCounts{Checked: 2, Errors: 1, Unchecked: 1}, lintCountsOf(t, dir))
}
