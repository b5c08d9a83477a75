// Package transparent_test checks that a configuration plans the same through a generated module as it does raw.
// docs/evidence/transparency.md describes the method.
package transparent_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var bothStyles = []randconfig.Style{randconfig.Objects, randconfig.Lists}

// seed is TFMODGEN_SEED, or 1.
func seed(t *testing.T) uint64 {
	t.Helper()
	text := os.Getenv("TFMODGEN_SEED")
	if text == "" {
		return 1
	}
	n, err := strconv.ParseUint(text, 10, 32)
	require.NoError(t, err, "TFMODGEN_SEED must be a whole number")
	return n
}

func readTypes(t *testing.T, file string) []dump.Type {
	t.Helper()
	schemas, err := dump.Read(file)
	require.NoError(t, err)
	return dump.Types(schemas)
}

// library is a folder of generated modules.
type library struct {
	dir   string
	style randconfig.Style
	// hasWholeShapes is true if its outputs keep nested deprecated fields.
	hasWholeShapes bool
}

// generate writes modules whose outputs can be compared with the raw resources in full.
func generate(t *testing.T, types []dump.Type, style randconfig.Style, version string) library {
	t.Helper()
	return generateShapes(t, types, style, version, true)
}

func generateShapes(t *testing.T, types []dump.Type, style randconfig.Style, version string, whole bool) library {
	t.Helper()
	dir := t.TempDir()
	byProvider := map[string][]dump.Type{}
	for _, typ := range types {
		byProvider[typ.Provider] = append(byProvider[typ.Provider], typ)
	}
	for _, types := range byProvider {
		text, err := json.Marshal(dump.Of(types...))
		require.NoError(t, err)
		files := map[string]string{"schema.json": string(text), "tfmodgen.hcl": ""}
		if whole {
			files["tfmodgen.hcl"] = exposeDeprecated(types)
		}
		rig.Write(t, dir, files)
		rig.Tfmodgen(t, dir, "gen", "--schema", "schema.json", "--provider-version", version, "--out", "modules", "--single-blocks", string(style)).OK(t)
	}
	return library{filepath.Join(dir, "modules"), style, whole}
}

// sample is one configuration, with the label that it has in every root module.
type sample struct {
	label string
	randconfig.Config
}

// samples makes one configuration of each type for each of the options, as far as tool can run them.
func samples(t *testing.T, tool string, types []dump.Type, options ...randconfig.Options) []sample {
	t.Helper()
	var all []sample
	for _, typ := range types {
		for i, o := range options {
			o.Ephemeral, o.NullObjects = tool != rig.OldestTerraform, tool != rig.OldestTerraform
			all = append(all, sample{fmt.Sprintf("c%d", len(all)), randconfig.New(typ, seed(t)<<16+uint64(i), o)})
		}
	}
	return all
}

// runnable leaves out the types whose modules need a later version than tool.
func runnable(tool string, types []dump.Type) []dump.Type {
	return slices.DeleteFunc(slices.Clone(types), func(typ dump.Type) bool {
		return tool == rig.OldestTerraform && randconfig.NeedsEphemeralValues(typ)
	})
}

// trial plans samples raw, and then through any number of libraries.
type trial struct {
	tool    string
	apply   bool // also compare the states after apply
	samples []sample
}

// findings holds what is wrong with each type, by dump.Type.Dir.
type findings map[string][]string

// raw observes the raw blocks. Terraform must accept them all: a refusal is a fault of package randconfig.
func (tr trial) raw(t *testing.T) observation {
	t.Helper()
	seen, refused := tr.observe(t, nil)
	refused.report(t, "raw block refused")
	return seen
}

// through observes the modules of lib, and returns how they differ from raw.
func (tr trial) through(t *testing.T, lib library, raw observation) findings {
	t.Helper()
	seen, found := tr.observe(t, &lib)
	planned := func(typ dump.Type) bool { return !seen.refused[typ.Dir()] && !raw.refused[typ.Dir()] }
	for _, s := range tr.samples {
		if dir := s.Type.Dir(); planned(s.Type) {
			require.NotEmpty(t, raw.facts[s.label], "nothing was observed of %s", dir)
			if lines := differences(raw.facts[s.label], seen.facts[s.label]); len(lines) > 0 {
				found[dir] = append(found[dir], strings.Join(lines, "\n")+"\n"+excerpt(s.Call(s.label, dir, lib.style)))
			}
		}
	}
	for _, typ := range typesOf(tr.samples) {
		if lines := differences(raw.received(typ), seen.received(typ)); planned(typ) && len(lines) > 0 {
			found[typ.Dir()] = append(found[typ.Dir()], strings.Join(lines, "\n"))
		}
		if lines := lib.otherWarnings(typ, raw, seen); planned(typ) && len(lines) > 0 {
			found[typ.Dir()] = append(found[typ.Dir()], strings.Join(lines, "\n"))
		}
	}
	return found
}

// check fails the test for every type whose module is not transparent in one of the styles.
func (tr trial) check(t *testing.T, styles ...randconfig.Style) {
	t.Helper()
	raw := tr.raw(t)
	for _, style := range styles {
		tr.through(t, generate(t, typesOf(tr.samples), style, replay.Version), raw).report(t, "--single-blocks "+string(style))
	}
}

func (f findings) report(t *testing.T, context string) {
	t.Helper()
	for _, dir := range slices.Sorted(maps.Keys(f)) {
		t.Errorf("%s (%s, TFMODGEN_SEED=%d), first of %d:\n%s", dir, context, seed(t), len(f[dir]), f[dir][0])
	}
}

func typesOf(samples []sample) []dump.Type {
	var types []dump.Type
	for _, s := range samples {
		types = append(types, s.Type)
	}
	return slices.Compact(types)
}

func excerpt(text string) string {
	const limit = 2500
	if len(text) > limit {
		return text[:limit] + "…"
	}
	return text
}
