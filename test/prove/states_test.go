package prove_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestKeysComeFromEveryWorkspace(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("main.tf", `
locals { owners = tomap({ api = { team = "core" }, batch = { team = null } }) }
resource "terraform_data" "by_workspace" { for_each = toset([terraform.workspace]) }
resource "terraform_data" "by_error" {
  for_each = { for name, owner in local.owners : name => owner if try(contains(["core"], owner.team), true) }
}
`)
	w.Apply()
	w.Run("workspace", "new", "prod").OK(t)
	w.Apply()
	assert.Contains(t, requireAll(w, "adopt"), proved+" Not planned: the workspace default.\n")
	require.Equal(t, 3, w.RequireOnlyMoves())
	w.Env["TF_WORKSPACE"] = "default"
	require.Equal(t, 3, w.RequireOnlyMoves())
}

func TestCallersWithComputedSourcesKeepTheirInstances(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	w.WriteAll(map[string]string{
		"shared/main.tf": "variable \"keys\" {}\nresource \"terraform_data\" \"a\" { for_each = toset(var.keys) }\n",
		"dev/main.tf":    "module \"s\" {\n  source = \"../shared\"\n  keys = [\"dev\"]\n}\n",
		"prod/main.tf": `
locals { up = ".." }
module "s" {
  source = "${local.up}/shared"
  keys   = ["prod"]
}`,
	})
	roots := []*rig.Workdir{w.In("dev"), w.In("prod")}
	for _, root := range roots {
		root.Apply()
	}
	assert.Contains(t, requireAll(w, "adopt", "--recursive", "--dir", "dev"), "Not planned: the caller prod.\n")
	for _, root := range roots {
		root.Run("get").OK(t)
		require.Equal(t, 1, root.RequireOnlyMoves())
	}
}

func TestImpliedMovesAreWrittenOut(t *testing.T) {
	t.Parallel()
	for tool, edit := range map[string]map[string]string{
		rig.Terraform: {"blueprints/pair/more.tf": `resource "random_uuid" "second" { count = 1 }`},
		rig.OpenTofu:  {"main.tf": "module \"a\" {\n  source = \"./modules/pair\"\n  count = 1\n}\n"},
	} {
		w := rig.NewWorkdir(t, tool, rig.Env(t))
		w.WriteAll(map[string]string{
			"tfmodgen.hcl":            randomLibrary + `blueprint "pair" {}`,
			"blueprints/pair/main.tf": `resource "random_pet" "this" {}`,
			"blueprints/pair/more.tf": `resource "random_uuid" "second" {}`,
			"main.tf":                 `module "a" { source = "./modules/pair" }`,
		})
		w.Tfmodgen("gen", "--terraform", w.Tool).OK(t)
		w.Apply()
		w.WriteAll(edit)
		w.Tfmodgen("gen", "--terraform", w.Tool).OK(t)
		requireAll(w, "inline", "--prove=false")
		require.Equal(t, 2, w.RequireOnlyMoves(), tool)
	}
}
