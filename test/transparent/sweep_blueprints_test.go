//go:build sweep

package transparent_test

import (
	"cmp"
	"os"
	"slices"
	"testing"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

// TestSweepBlueprints makes random blueprints and rules of real types: one call for every two resource types.
func TestSweepBlueprints(t *testing.T) {
	tool := cmp.Or(os.Getenv("TFMODGEN_SWEEP_TOOL"), rig.Terraform)
	eachSource(t, realProviders, func(t *testing.T, _ source, types []dump.Type) {
		// The giant types take minutes for each instance, and TestSweepPlans has them.
		types = slices.DeleteFunc(runnable(tool, types), func(typ dump.Type) bool { return typ.Kind != dump.Resource || size(typ.Block) > 4000 })
		t.Logf("%d types", len(types))
		for i, batch := range batches(types, 60, 4000) {
			t.Run(batch[0].Name, func(t *testing.T) {
				t.Parallel()
				tr := newBlueprintTrial(t, tool, bothStyles[i%2], batch, 1+len(batch)/2, seed(t)+uint64(i))
				tr.differences(t, tr.generate(t)).report(t, "blueprints")
			})
		}
	})
}
