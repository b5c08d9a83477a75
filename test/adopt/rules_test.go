package adopt_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestComputedRulesChangeNothing(t *testing.T) {
	t.Parallel()
	for _, run := range []struct{ tool, style string }{{rig.Terraform, "object"}, {rig.OpenTofu, "list"}} {
		w := replayed(t, run.tool, append(contractTypes(t), readTypes(t, rig.Path("test", "testdata", "deprecated.json"))...))
		w.copyIn("computed")
		w.Apply()

		result := w.adopt("--write", "--single-blocks", run.style)
		require.Equal(t, map[string]string{
			"contract_attributes.other_team": "house_rules", "contract_attributes.beyond_only": "house_rules",
			"contract_blocks.lacks_block": "house_rules", "contract_blocks.may_lack_block": "house_rules",
			"aging_box.read_whole": "no_output", "aging_box.read_old": "no_output",
		}, result.reasons(), run)
		require.Equal(t, 5, w.RequireOnlyMoves(), run)
	}
}

// To OpenTofu, hashicorp/random with Terraform's host and without are two providers.
func TestSpelledOutHostStaysTheSameProvider(t *testing.T) {
	t.Parallel()
	const source = "registry.terraform.io/hashicorp/random"
	top := newWorkdir(t, rig.OpenTofu, rig.Env(t))
	spelled, plain := top.below("spelled"), top.below("plain")
	spelled.Write("main.tf", `
terraform {
  required_providers {
    random = { source = "`+source+`" }
  }
}
resource "random_pet" "a" {}
`)
	spelled.Apply()
	require.Empty(t, spelled.adopt("--write", "--out", "../library").Left)
	require.Equal(t, 1, spelled.RequireOnlyMoves())
	require.Equal(t, source, spelled.Plan().ResourceChanges[0].ProviderName)

	plain.Write("main.tf", `resource "random_uuid" "b" {}`)
	plain.run(plain.Tool, "init")
	require.Equal(t, map[string]string{"random_uuid.b": "provider"}, plain.adopt("--write", "--out", "../library").reasons())
}
