package transparent_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/rig"
)

var (
	tools = []string{rig.Terraform, rig.OldestTerraform, rig.OpenTofu}

	minimal = randconfig.Options{Fill: randconfig.Minimal}
	full    = randconfig.Options{Fill: randconfig.Full}
	// Terraform puts off reading a data source, or opening an ephemeral resource, that has an unknown argument.
	known = randconfig.Options{Sensitive: true}
	mixed = randconfig.Options{Sensitive: true, Unknown: true}
)

func contractTypes(t *testing.T) []dump.Type {
	t.Helper()
	return readTypes(t, rig.Path("test", "testdata", "contract.json"))
}

func TestContractSchema(t *testing.T) { checkContract(t, minimal, full, known, mixed) }

func checkContract(t *testing.T, options ...randconfig.Options) {
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			trial{tool: tool, samples: samples(t, tool, runnable(tool, contractTypes(t)), options...)}.check(t, bothStyles...)
		})
	}
}

// After apply, the values that were unknown in the plan must have gone to the same places.
func TestContractSchemaApplied(t *testing.T) {
	trial{tool: rig.Terraform, apply: true, samples: samples(t, rig.Terraform, contractTypes(t), mixed)}.check(t, randconfig.Objects)
}

// The seed also picks the types, beside a few that are always there for their shape.
func TestRealTypes(t *testing.T) {
	always := []string{"helm/r/helm_release", "kubernetes/r/kubernetes_manifest", "kubernetes/r/kubernetes_deployment_v1"}
	files, err := filepath.Glob(rig.Path("schemas", "*.json.gz"))
	require.NoError(t, err)
	var types []dump.Type
	random := rand.New(rand.NewPCG(seed(t), 0))
	for _, file := range files {
		all := readTypes(t, file)
		for rank, i := range random.Perm(len(all)) {
			taken := slices.ContainsFunc(types, func(typ dump.Type) bool { return typ.Dir() == all[i].Dir() })
			if !taken && (rank < 4 || slices.Contains(always, all[i].Dir())) {
				types = append(types, all[i])
			}
		}
	}
	require.Greater(t, len(types), len(always))
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			trial{tool: tool, samples: samples(t, tool, runnable(tool, types), full, mixed)}.check(t, bothStyles...)
		})
	}
}
