package adopt_test

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestPendingChangesOfKeysOnlyMove(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		w := newWorkdir(t, tool, rig.Env(t))
		const fallback = `
variable "settings" { default = {} }
resource "terraform_data" "fallback" { for_each = toset(try(keys({ own = var.settings.own }), ["usual"])) }
resource "terraform_data" "teams" { for_each = toset(["x", "y"]) }
output "looked_up" { value = lookup(terraform_data.teams, "z", { id = "none" }).id }
`
		w.Write("main.tf", fallback+`
resource "terraform_data" "gains" {}
resource "terraform_data" "gains_unbounded" {}
resource "terraform_data" "loses" { count = 1 }
`)
		w.Apply()
		w.Write("main.tf", fallback+`
variable "n" { default = 1 }
resource "terraform_data" "gains" { count = var.n > 0 ? 1 : 0 }
resource "terraform_data" "gains_unbounded" { count = var.n }
resource "terraform_data" "loses" {}
`)
		require.Empty(t, w.adopt("--write").Left, tool)
		require.Equal(t, 6, w.RequireOnlyMoves(), tool)
	}
}

// changes gives the planned actions by resource type, which adoption does not change, leaving out what stays as it is.
func (w *workdir) changes(args ...string) map[string][]tfjson.Actions {
	changes := map[string][]tfjson.Actions{}
	for _, change := range w.Plan(args...).ResourceChanges {
		if !change.Change.Actions.NoOp() {
			changes[change.Type] = append(changes[change.Type], change.Change.Actions)
		}
	}
	return changes
}

func TestLaterChangesPlanAsRaw(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("policy.txt", "text")
	w.Write("main.tf", `
variable "label" { default = "one" }
variable "length" { default = 2 }
resource "terraform_data" "network" { input = var.label }
resource "random_pet" "behind_network" { keepers = { network = terraform_data.network.id } }
data "local_file" "late" { filename = replace("policy.txt", random_pet.behind_network.id, "") }
resource "random_id" "server" {
  byte_length = 1
  keepers     = { policy = data.local_file.late.content }
}

resource "random_string" "alone" { length = var.length }
data "local_file" "waiting" { filename = random_string.alone.length > 0 ? "policy.txt" : "" }
`)
	w.Apply()
	label, length := w.changes("-var=label=two"), w.changes("-var=length=3")
	require.Len(t, label, 1)
	require.Contains(t, length, "local_file", "the data source waits")

	require.Equal(t, map[string]string{"random_pet.behind_network": "deferred_read"}, w.adopt("--write").reasons())
	require.Equal(t, 3, w.RequireOnlyMoves())
	require.Equal(t, label, w.changes("-var=label=two"))
	require.Equal(t, length, w.changes("-var=length=3"))
}

func TestEnabledGoesOnTheCall(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.OpenTofu, rig.Env(t))
	w.Write("flag.txt", "on")
	w.Write("main.tf", `
variable "on" { default = true }
variable "label" { default = "one" }
resource "random_pet" "on" {
  lifecycle { enabled = var.on }
}
resource "random_password" "off" {
  length = 8
  lifecycle {
    enabled = !var.on # the other one
  }
}
output "pet" { value = random_pet.on != null ? random_pet.on.id : "none" }
output "length" { value = try(random_password.off.length, 0) }
output "lengths" { value = random_password.off[*].length }

resource "terraform_data" "network" { input = var.label }
resource "random_uuid" "behind_network" { keepers = { network = terraform_data.network.id } }
data "local_file" "flag" { filename = replace("flag.txt", random_uuid.behind_network.id, "") }
resource "random_id" "flagged" {
  byte_length = 1
  lifecycle { enabled = data.local_file.flag.content == "on" }
}
`)
	w.run(w.Tool, "init")
	w.run(w.Tool, "apply", "-auto-approve", "-target=random_uuid.behind_network")
	w.Apply()
	flipped, label := w.changes("-var=on=false"), w.changes("-var=label=two")
	require.Equal(t, map[string]string{"random_uuid.behind_network": "deferred_read"}, w.adopt("--write").reasons())
	require.Equal(t, 3, w.RequireOnlyMoves())
	require.Equal(t, flipped, w.changes("-var=on=false"))
	require.Equal(t, label, w.changes("-var=label=two"))
}
