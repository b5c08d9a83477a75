package prove_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestEveryCommandGetsThePlansVariables(t *testing.T) {
	t.Parallel()
	for tool, code := range map[string]string{
		rig.Terraform: `
variable "word" {
  type  = string
  const = true
}
module "empty" { source = "./${var.word}" }`,
		rig.OpenTofu: `
variable "word" { type = string }
terraform {
  encryption {
    key_provider "pbkdf2" "key" { passphrase = "only-for-this-test-${var.word}" }
    method "aes_gcm" "all" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.all }
    plan { method = method.aes_gcm.all }
  }
}`,
	} {
		w := rig.NewWorkdir(t, tool, rig.Env(t))
		w.WriteAll(map[string]string{
			"main.tf":       code + "\n" + `resource "random_pet" "a" { for_each = toset([var.word]) }`,
			"child/main.tf": "",
			"prod.tfvars":   `word = "child"`,
		})
		w.Env["TF_VAR_word"] = "child"
		w.Apply()
		delete(w.Env, "TF_VAR_word")
		w.Env["TF_CLI_ARGS_plan"] = "-var-file=prod.tfvars"
		assert.Contains(t, requireAll(w, "adopt"), proved, tool)
		w.Env["TF_VAR_word"] = "child"
		require.Equal(t, 1, w.RequireOnlyMoves(), tool)
	}
}

func TestOpeningAnEphemeralResourceIsNoDifference(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.OpenTofu, rig.Env(t))
	w.Write("tfmodgen.hcl", randomLibrary)
	w.Write("main.tf", "module \"key\" {\n  source = \"./modules/random/e/random_password\"\n  length = 9\n}\n")
	w.Tfmodgen("gen", "--terraform", w.Tool).OK(t)
	w.Apply()
	assert.Contains(t, requireAll(w, "inline"), proved)
	assert.Contains(t, w.Read("main.tf"), `ephemeral "random_password"`)
}

func TestActionsMustBeInvokedAlike(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	w.WriteAll(map[string]string{
		"watched.tf": `resource "terraform_data" "watched" {}`,
		"plain.tf":   `resource "terraform_data" "plain" {}`,
		"main.tf": `
resource "terraform_data" "trigger" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.say]
    }
  }
}
action "local_command" "say" {
  config {
    command   = "echo"
    arguments = [filesha256("watched.tf")]
  }
}
terraform {
  required_providers {
    local = { source = "hashicorp/local" }
  }
}`,
	})
	w.Run("init").OK(t)
	result := rewrite(w, "adopt", "*.watched", "*.plain")
	assert.Equal(t, map[string]string{"terraform_data.watched": "plan"}, result.left, result.Stderr)
	assert.Contains(t, result.Stdout, "invoke action.local_command.say")
}
