//go:build sweep

package adopt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

const typesInRound = 40

// TestSweep is TestRandomConfigurationsOnlyMove at length. TFMODGEN_SEED is the first seed, and
// TFMODGEN_ROUNDS the number of seeds for each provider.
func TestSweep(t *testing.T) {
	first, err := strconv.ParseUint(cmp.Or(os.Getenv("TFMODGEN_SEED"), "10"), 10, 64)
	require.NoError(t, err)
	rounds, err := strconv.ParseUint(cmp.Or(os.Getenv("TFMODGEN_ROUNDS"), "4"), 10, 64)
	require.NoError(t, err)
	for _, provider := range []struct {
		name  string
		types func(*testing.T) []dump.Type
	}{
		{"contract", contractTypes},
		{"kubernetes", func(t *testing.T) []dump.Type { return readTypes(t, rig.Path("schemas", "kubernetes-3.1.0.json.gz")) }},
		{"cloudflare", func(t *testing.T) []dump.Type { return readTypes(t, filepath.Join(rig.Corpus(t), "cloudflare.json")) }},
		{"aws", func(t *testing.T) []dump.Type { return resourcesOf(installedTypes(t, "aws")) }},
		{"google", func(t *testing.T) []dump.Type { return resourcesOf(installedTypes(t, "google")) }},
	} {
		t.Run(provider.name, func(t *testing.T) {
			// Terraform takes minutes over the handful of types with tens of thousands of fields.
			types := slices.DeleteFunc(provider.types(t), func(typ dump.Type) bool {
				text, _ := json.Marshal(typ.Block)
				return len(text) > 500_000
			})
			for seed := first; seed < first+rounds; seed++ {
				tool, style := []string{rig.Terraform, rig.OpenTofu}[seed/2%2], []string{"object", "list"}[seed%2]
				// OpenTofu 1.11 crashes on a null in a list of nested attributes, in the raw resource already.
				if provider.name == "cloudflare" {
					tool = rig.Terraform
				}
				t.Run(fmt.Sprint(seed, "/", tool, "/", style), func(t *testing.T) { adoptRandom(t, tool, style, sample(types, typesInRound, seed), seed) })
				t.Run(fmt.Sprint(seed, "/", tool, "/", style, "/rules"), func(t *testing.T) {
					adoptRandomUnderRules(t, tool, style, sample(types, typesInRound, seed), seed)
				})
				t.Run(fmt.Sprint(seed, "/", tool, "/", style, "/blueprints"), func(t *testing.T) {
					calls, back := inlineAndAdoptBack(t, tool, style, sample(types, typesInRound, seed), 16, seed)
					t.Logf("%d of %d calls of blueprints came back", back, calls)
				})
			}
		})
	}
}

// installedTypes reads the newest version of a provider in the mirror.
func installedTypes(t *testing.T, name string) []dump.Type {
	return allTypes(t, rig.Dump(t, name, ">= 0"))
}
