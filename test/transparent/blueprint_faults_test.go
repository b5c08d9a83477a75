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

	"tfmodgen/test/randconfig"
)

// blueprintFaults name the inputs that input blocks make as randconfig does: moved1, preset2, added3, key4.
var blueprintFaults = []fault{
	{name: "a set rule is skipped", file: "*.tf", pattern: `-\$\{var\.suffix\}"`, replacement: `"`},
	{
		name: "an optional member is never made", file: "main.tf",
		pattern: `(\nresource .*\n +count += var\.m\d == null \? 0 :) 1`, replacement: "$1 0",
	},
	{
		name: "the entries of a map are mixed up", file: "main.tf",
		pattern: `for_each = (var\.m\d)\n`, replacement: "for_each = { for k, v in $1 : k => $1[\"a\"] }\n",
	},
	{
		name: "an opened block ignores an input", file: "main.tf",
		pattern: `= (var(?:\.\w+)+\.(?:a|user))\n`, replacement: "= \"planted\"\n",
	},
	{
		name: "an opened data source ignores an input", file: "main.tf",
		pattern: `(?s)(\ndata "[^}]*?\n  name += )((?:var|each)[\w.]+)\n`, replacement: "$1\"planted\"\n",
	},
	{
		name:        "a call passes an input wrongly",
		file:        "main.tf",
		pattern:     `(?s)(\nmodule ".*?\n  (?:name|password|\w+_version) += )(?:var|each)[\w.]+\n`,
		replacement: "$1\"planted\"\n",
	},
	{
		name: "the copy of a called module differs", file: "modules/*/main.tf",
		pattern: `(\n +(?:name|a|user|note) += )(?:var|each)[\w.]+\n`, replacement: "$1\"planted\"\n",
	},
	{
		name: "a moved input is lost", file: "main.tf",
		pattern: `(\n +(?:name|a|user|note) += )(?:var|each\.value)\.moved\d+\n`, replacement: "$1\"planted\"\n",
	},
	{
		name:        "null replaces a default",
		file:        "variables.tf",
		pattern:     `(variable "preset\d+" \{\n.*\n  type += \w+\n  default += ).*\n  nullable += false`,
		replacement: "${1}null",
	},
	{
		name:        "added blocks are lost",
		file:        "main.tf",
		pattern:     `for_each = \S+\.added\d+\n`,
		replacement: "for_each = []\n",
	},
	{
		name: "a new key is read wrongly", file: "main.tf",
		pattern: `\[(\S+\.key\d+)\]\[0\]`, replacement: `[$1, "1"][1]`,
	},
	{name: "a shared value comes first", file: "main.tf", pattern: `!= (null \? \S+ : var\.\w+)`, replacement: "== $1"},
	{name: "a shared map is lost", file: "main.tf", pattern: `: merge\(var\.\w+, `, replacement: ": merge({}, "},
}

// Each fault goes into the modules of one or two calls, and must show there. Nothing may show in the sound calls.
func TestPlantedBlueprintFaultsAreFound(t *testing.T) {
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			// Some faults show only in some configurations, so this does not follow the seed.
			tr := newBlueprintTrial(t, tool, randconfig.Objects, contractTypes(t), 60, 2)
			lib := tr.generate(t)
			planted, times := map[string]string{}, map[string]int{}
			// The faults at the end of the list have the fewest places, so they choose first.
			for range 2 {
				for _, f := range slices.Backward(blueprintFaults) {
					for _, i := range slices.Sorted(maps.Keys(tr.calls)) {
						if name := tr.calls[i].Name; name != "" && planted[name] == "" &&
							f.plant(t, filepath.Join(lib.dir, name)) {
							planted[name] = f.name
							times[f.name]++
							break
						}
					}
				}
			}
			maps.DeleteFunc(tr.calls,
				func(i int, call randconfig.Blueprint) bool { return planted[call.Name] == "" && i%15 != 0 })
			var shown []string
			for label := range tr.differences(t, lib) {
				if !strings.Contains(label, "/") {
					assert.Contains(t, planted, label)
					shown = append(shown, planted[label])
				}
			}
			for _, f := range blueprintFaults {
				assert.True(t, slices.Contains(shown, f.name), "%s: planted %d times, and not found", f.name,
					times[f.name])
			}
		})
	}
}

// plant reports whether the module in dir has a place for the fault.
func (f fault) plant(t *testing.T, dir string) (isPlanted bool) {
	paths, err := filepath.Glob(filepath.Join(dir, f.file))
	require.NoError(t, err)
	pattern := regexp.MustCompile(f.pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		isPlanted = isPlanted || pattern.Match(text)
		require.NoError(t, os.WriteFile(path, pattern.ReplaceAll(text, []byte(f.replacement)), 0o644))
	}
	return isPlanted
}
