package transparent_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// fault is an edit after which a module is still valid, but no longer transparent.
type fault struct {
	name, file, pattern, replacement string
	// shows is part of the difference that the test must report.
	shows string
}

var faults = map[string]fault{
	"contract/r/contract_objects": {
		"an empty list becomes null", "main.tf", `= (var\.(?:in|e)gress)\n`, "= try(length($1), 1) == 0 ? null : $1\n", "value.ingress[0]: raw nothing, module an object",
	},
	"contract/r/contract_markers": {
		"a marker block is dropped", "main.tf", `var\.marker\[\*\]`, "[]", "value.marker[0]: raw an object, module nothing",
	},
	"contract/r/contract_blocks": {
		"list blocks lose their order and their duplicates", "main.tf", `for_each = var\.list\n`, "for_each = toset(var.list)\n", ".list[",
	},
	"contract/r/contract_sensitive": {
		"a whole block is hidden for one secret in it", "variables.tf", `variable "one" \{`, "$0\nsensitive = true", "sensitive.one",
	},
	"contract/r/contract_nested_write_only": {
		"a nested write-only value is lost", "main.tf", `lookup\(var\.list_write_only\[list\.key\], "pw_wo", null\)`, "null", "pw_wo: raw cty.StringVal",
	},
	"contract/d/contract_attributes": {
		"an output is wired to nothing", "outputs.tf", `value += local\.this\.\w+\n}`, "value = null\n}", sink.Name,
	},
}

// Each fault must be found, and the module without one must pass.
func TestPlantedFaultsAreFound(t *testing.T) {
	const sound = "contract/r/contract_nested"
	types := slices.DeleteFunc(contractTypes(t), func(typ dump.Type) bool { return faults[typ.Dir()].name == "" && typ.Dir() != sound })
	require.Len(t, types, len(faults)+1)
	lib := generate(t, types, randconfig.Objects, replay.Version)
	for dir, f := range faults {
		path := filepath.Join(lib.dir, dir, f.file)
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Regexp(t, f.pattern, string(text), f.name)
		require.NoError(t, os.WriteFile(path, regexp.MustCompile(f.pattern).ReplaceAll(text, []byte(f.replacement)), 0o644))
	}
	// Some faults show only in some configurations, so this does not follow the seed.
	t.Setenv("TFMODGEN_SEED", "1")
	options := append(slices.Repeat([]randconfig.Options{{}}, 15), full)
	tr := trial{tool: rig.Terraform, samples: samples(t, rig.Terraform, types, options...)}
	found := tr.through(t, lib, tr.raw(t))

	assert.ElementsMatch(t, slices.Collect(maps.Keys(faults)), slices.Collect(maps.Keys(found)))
	for dir, f := range faults {
		assert.Contains(t, strings.Join(found[dir], "\n"), f.shows, f.name)
	}
}
