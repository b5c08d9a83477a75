package examples

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// secretModule has a data source that dials a server, so it plans only if its provider is mocked.
const secretModule = `
variable "length" { default = 8 }
data "kubernetes_namespace_v1" "home" {
  metadata { name = "default" }
}
resource "random_password" "this" { length = var.length }
`

const callOfSecret = `module "secret" { source = "../.." }` + "\n"

func TestTerratestPlansWrittenExamples(t *testing.T) {
	t.Parallel()
	for _, program := range []string{rig.Terraform, rig.OpenTofu} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			rig.Write(t, dir, map[string]string{
				"tfmodgen.hcl":                           `out = "lib"`,
				"lib/secret/main.tf":                     secretModule,
				"lib/secret/examples/undeclared/main.tf": "\ufeff" + callOfSecret,
				"lib/secret/examples/configured/main.tf": `
terraform {
  backend "http" {}
}
provider "kubernetes" {
  alias       = "other"
  config_path = "missing"
}
module "secret" {
  source    = "../.."
  providers = { kubernetes = kubernetes.other }
}`,
				"lib/secret/examples/tfvars/main.tf": `
variable "length" { default = 8 }
module "secret" {
  source = "../.."
  length = var.length
}`,
				"lib/secret/examples/tfvars/terraform.tfvars": "length = -1",
				"lib/secret/examples/empty/main.tf":           "locals {}",
				"lib/secret/examples/renamed/main.tf": callOfSecret + `
terraform {
  required_providers { k8s = { source = "hashicorp/kubernetes" } }
}`,
				"lib/legacy/main.tf":                "provider \"random\" {}\nresource \"random_pet\" \"this\" {}",
				"lib/legacy/examples/basic/main.tf": callOfSecret,
			})
			env := rig.Env(t)
			env["TFMODGEN_TERRAFORM"] = program
			result := rig.Terratest(t, dir, env)
			require.Equal(t, map[string]string{
				"secret/undeclared": "PASS", "secret/configured": "PASS",
				"secret/tfvars": "FAIL", "secret/empty": "FAIL", "secret/renamed": "FAIL", "legacy/basic": "FAIL",
			}, verdicts(result), result.Stdout)
			for _, reason := range []string{"must be at least 1", "plans nothing", "local name", "has a provider block"} {
				assert.Contains(t, result.Stdout, reason)
			}
		})
	}
}

func TestTerratestNeverPassesWithoutAPlan(t *testing.T) {
	t.Parallel()
	dir, env := t.TempDir(), rig.Env(t)
	rig.Write(t, dir, map[string]string{"modules/note/examples/basic/main.tf": `resource "terraform_data" "note" {}`})
	rig.Terratest(t, dir, env).OK(t)

	// Go would answer this second run from its cache, if the test let it.
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "modules", "note")))
	result := rig.Terratest(t, dir, env)
	require.NotZero(t, result.Code)
	require.Contains(t, result.Stdout, "no example in ../modules was planned")
}

func TestTerratestAppliesChecksAndDestroys(t *testing.T) {
	t.Parallel()
	dir, made := t.TempDir(), t.TempDir()
	example := func(name, content string) string {
		return `
resource "local_file" "this" {
  filename = "` + filepath.ToSlash(filepath.Join(made, name)) + `"
  content  = ` + content + `
}
output "file" { value = local_file.this.filename }
`
	}
	rig.Write(t, dir, map[string]string{
		"modules/note/examples/good/main.tf":     example("good", `"hello"`),
		"modules/note/examples/wrong/main.tf":    example("wrong", `"goodbye"`),
		"modules/note/examples/restless/main.tf": example("restless", "timestamp()"),
		"modules/note/examples/half/main.tf": example("half", `"hello"`) +
			`resource "terraform_data" "late" { input = regex("never", local_file.this.id) }`,
		"modules/pet/examples/basic/main.tf": `resource "random_pet" "this" {}`,
		"test/providers/local.tf":            `provider "local" {}`,
		"test/checks_test.go": `package test

import (
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/require"
)

func init() {
	checks["note"] = func(t *testing.T, _ string, options *terraform.Options) {
		require.Equal(t, "hello", read(t, terraform.OutputContext(t, t.Context(), options, "file")))
	}
}
`,
	})
	env := rig.Env(t)
	env["TFMODGEN_APPLY"] = "1"
	result := rig.Terratest(t, dir, env)
	require.Equal(t, map[string]string{
		"note/good": "PASS", "note/wrong": "FAIL", "note/restless": "FAIL", "note/half": "FAIL", "pet/basic": "FAIL",
	}, verdicts(result), result.Stdout)
	for _, reason := range []string{"goodbye", "is not empty", "did not match", `write a provider "random" block`} {
		assert.Contains(t, result.Stdout, reason)
	}
	left, err := os.ReadDir(made)
	require.NoError(t, err)
	require.Empty(t, left, result.Stdout)
}

func TestInitTerratestOverwritesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	rig.Write(t, dir, map[string]string{"test/go.sum": "mine"})
	refused := rig.Tfmodgen(t, dir, "init", "--terratest")
	require.Equal(t, 1, refused.Code)
	require.Contains(t, refused.Stderr, "go.sum exists already")
	require.NoFileExists(t, filepath.Join(dir, "test", "go.mod"))

	written := rig.Tfmodgen(t, dir, "init", "--terratest", "--json", "ci/go").OK(t)
	require.JSONEq(t, `{"files": ["ci/go/examples_test.go", "ci/go/go.mod", "ci/go/go.sum"]}`, written.Stdout)
	code, err := os.ReadFile(filepath.Join(dir, "ci", "go", "examples_test.go"))
	require.NoError(t, err)
	require.Contains(t, string(code), `const library = "../../modules"`)
}
