//go:build sweep

package transparent_test

import (
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// deprecatedFrom keeps the types that are not deprecated themselves, but have a deprecated field at that depth or deeper.
func deprecatedFrom(depth int, types []dump.Type) []dump.Type {
	return slices.DeleteFunc(slices.Clone(types), func(typ dump.Type) bool {
		return deepestDeprecated(typ.Block) < depth
	})
}

// TestSweepWarnings looks for warnings from modules that have deprecated fields: in a plan
// on the replay provider, and from the real provider while the variables are unknown.
func TestSweepWarnings(t *testing.T) {
	eachSource(t, realProviders, func(t *testing.T, s source, types []dump.Type) {
		nested := deprecatedFrom(2, types)
		for _, batch := range batches(nested, 30, 4000) {
			tr := trial{tool: rig.Terraform, samples: samples(t, rig.Terraform, batch, full)}
			lib := generateShapes(t, batch, randconfig.Objects, replay.Version, false)
			seen, refused := tr.observe(t, &lib)
			refused.report(t, "default outputs")
			assertNoWarnings(t, batch, seen.diagnostics)
		}

		types = deprecatedFrom(1, types)
		t.Logf("%d types have deprecated fields, and %d of them nested ones", len(types), len(nested))
		for _, batch := range batches(types, 150, 30000) {
			lib := generateShapes(t, batch, randconfig.Objects, s.version, false)
			r := s.callingRoot(t, lib, batch)
			assertNoWarnings(t, batch, decodeJSON[tfjson.ValidateOutput](t, runAll(r, "init", "validate -json").Stdout).Diagnostics)
		}
	})
}

func assertNoWarnings(t *testing.T, types []dump.Type, diagnostics []tfjson.Diagnostic) {
	t.Helper()
	for _, typ := range types {
		assert.Empty(t, warningsOf(typ, diagnostics), typ.Dir())
	}
}
