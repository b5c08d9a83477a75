package adopt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// below gives a root in a subdirectory.
func (w *workdir) below(dir string) *workdir {
	return &workdir{w.In(dir)}
}

var treeFiles = map[string]string{
	"team/main.tf": `
variable "names" {}
resource "random_pet" "pet" {
  provider = random
  for_each = toset(var.names)
}
resource "random_integer" "imported" {
  count = 1
  min   = 1
  max   = 9
}
resource "random_uuid" "arrives" { count = length(var.names) }
module "inner" {
  source = "./inner"
  size   = length(random_pet.pet)
}
output "ids" { value = values(random_pet.pet)[*].id }
`,
	"team/inner/main.tf": `
variable "size" {}
resource "terraform_data" "seat" { count = var.size }
`,
	"main.tf": `
provider "random" { alias = "other" }
variable "teams" { default = { a = ["x"], b = ["y", "z"] } }
module "team" {
  source    = "./team"
  for_each  = var.teams
  names     = each.value
  providers = { random = random.other }
}
import {
  for_each = var.teams
  to       = module.team[each.key].random_integer.imported[0]
  id       = "5,1,9"
}
resource "random_id" "top" {
  provider    = random
  byte_length = 1
}
output "pets" { value = module.team }
`,
}

func TestRecursiveRunMovesEveryCall(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		w := newWorkdir(t, tool, rig.Env(t))
		rig.Write(t, w.Dir, treeFiles)
		// Before, the root had the UUIDs of team b. Their move is still pending.
		w.Write("main.tf", treeFiles["main.tf"]+`resource "random_uuid" "old" { count = 2 }`)
		w.Write("team/main.tf", strings.Replace(treeFiles["team/main.tf"], "count = length(var.names)", "count = length(var.names) % 2", 1))
		w.Apply()
		rig.Write(t, w.Dir, treeFiles)
		w.Write("moved.tf", "moved {\n from = random_uuid.old\n to = module.team[\"b\"].random_uuid.arrives\n}\n")

		require.Equal(t, []string{"team", filepath.Join("team", "inner")}, w.adopt().NotEntered)
		result := w.adopt("--write", "--recursive")
		require.Empty(t, result.Left, tool)
		require.Empty(t, result.NotEntered)
		require.Equal(t, 12, w.RequireOnlyMoves(), tool)
		require.Contains(t, w.Read("main.tf"), "module.team[each.key].module.imported[0].random_integer.this")
	}
}

func TestChildAloneIsSafe(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	rig.Write(t, w.Dir, treeFiles)
	w.Write("team/plain.tf", `resource "random_pet" "plain" { provider = random }`)
	w.Apply()

	result := w.adopt("--write", "--dir", "team")
	require.Equal(t, map[string]string{
		"random_integer.imported": "file", "random_pet.pet": "unknown_keys", "random_uuid.arrives": "unknown_keys",
	}, result.reasons())
	require.Contains(t, strings.Join(result.Warnings, "\n"), "team is called from .")
	w.run(w.Tool, "get")
	require.Equal(t, 2, w.RequireOnlyMoves())
}

func TestSecretsOfCallersKeepTheirMarks(t *testing.T) {
	t.Parallel()
	types := contractTypes(t)
	w := replayed(t, rig.Terraform, types)
	w.Write("child/versions.tf", w.Read("versions.tf"))
	w.Write("main.tf", `
variable "secret" {
  default   = { a = "1" }
  sensitive = true
}
variable "absent" {
  type      = string
  default   = null
  sensitive = true
}
module "child" {
  source = "./child"
  secret = var.secret
  absent = var.absent
  public = ["a"]
}
`)
	w.Write("child/main.tf", `
variable "secret" { type = map(string) }
variable "absent" { type = string }
variable "public" { type = list(string) }
resource "contract_blocks" "by_secret" {
  required_single {}
  required_one {}
  dynamic "list_of_one" {
    for_each = length(var.secret) > 0 ? [1] : []
    content { a = "x" }
  }
}
resource "contract_blocks" "nested_null" {
  required_single { a = var.absent }
  required_one {}
}
resource "contract_attributes" "top_null" {
  name           = "a"
  size           = 1
  required_names = []
  note           = var.absent
}
resource "contract_blocks" "by_public" {
  required_single { a = var.secret.a }
  required_one {}
  dynamic "list" {
    for_each = var.public
    content { a = list.value }
  }
}
`)
	w.Apply()
	require.Equal(t, map[string]string{"contract_blocks.by_secret": "sensitive", "contract_blocks.nested_null": "sensitive"}, w.adopt("--write", "--dir", "child").reasons())
	w.run(w.Tool, "get")
	require.Equal(t, 2, w.RequireOnlyMoves())
}

func TestRootsShareChildrenAndLinkedFiles(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("child/main.tf", `
variable "names" {}
resource "terraform_data" "shared" { for_each = var.names }
`)
	w.Write("common/common.tf", `
module "child" {
  source = "../child"
  names  = var.names
}
resource "terraform_data" "linked" { for_each = var.names }
output "own" { value = [terraform_data.own.id, terraform_data.guarded.id] }
`)
	guards := map[string]string{"dev": "", "prod": "lifecycle { prevent_destroy = true }"}
	for name, guard := range guards {
		w.Write(name+"/main.tf", `
variable "names" { default = { `+name+` = 1 } }
resource "terraform_data" "own" {}
resource "terraform_data" "guarded" {
  `+guard+`
}
`)
		require.NoError(t, os.Symlink("../common/common.tf", filepath.Join(w.Dir, name, "common.tf")))
		w.below(name).Apply()
	}
	withoutProd := w.adopt("--recursive", "--dir", "dev")
	require.Equal(t, map[string]string{
		"terraform_data.linked": "file", "terraform_data.own": "file", "terraform_data.guarded": "file",
	}, withoutProd.reasons(), "prod shares the file, and is not in the run")
	for name := range guards {
		require.Contains(t, withoutProd.Diff, `from = terraform_data.shared["`+name+`"]`, "both states give keys")
	}

	result := w.adopt("--write", "--recursive", "--dir", "dev", "--dir", "prod")
	require.Len(t, result.Left, 2)
	require.Equal(t, map[string]string{"terraform_data.guarded": "lifecycle"}, result.reasons())
	for name := range guards {
		require.Equal(t, 3, w.below(name).RequireOnlyMoves(), name)
		_, err := os.Readlink(filepath.Join(w.Dir, name, "common.tf"))
		require.NoError(t, err, "it is still a link")
	}
}
