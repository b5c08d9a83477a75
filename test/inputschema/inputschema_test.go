// Package inputschema_test has an independent validator and Terraform judge the same random inputs.
package inputschema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// sample is the inputs of one call.
type sample struct {
	module, subdir string // under modules/; subdir is "" or "many"
	inputs         map[string]any
	// isMutated marks inputs that may hold a mistake, and isDynamic a type with dynamically typed values.
	isMutated, isDynamic bool
}

func encode(t *testing.T, data any) string {
	t.Helper()
	text, err := json.Marshal(data)
	require.NoError(t, err)
	return string(text)
}

const dropped = "the misspelled key is dropped"

var sampleName = regexp.MustCompile(`sample\d+`)

// terraformVerdicts says why Terraform refuses each sample or drops a part of it, by name. It plans
// all samples together, again and again without the refused ones, since one error hides others.
func terraformVerdicts(t *testing.T, dir string, env map[string]string, samples map[string]sample) map[string]string {
	t.Helper()
	root := t.TempDir()
	for name, s := range samples {
		// With a copy of the module for each call, every diagnostic names its sample.
		require.NoError(t, os.CopyFS(filepath.Join(root, name), os.DirFS(filepath.Join(dir, "modules", s.module))))
		call := fmt.Sprintf("module %q {\nsource = \"./%s/%s\"\n", name, name, s.subdir)
		for input := range s.inputs {
			call += fmt.Sprintf("%s = jsondecode(file(\"%s.json\")).%[1]s\n", input, name)
		}
		rig.Write(t, root, map[string]string{name + ".tf": call + "}\n", name + ".json": encode(t, s.inputs)})
	}
	terraform := func(args ...string) rig.Result {
		return rig.Run(t, rig.Command(root, env, rig.Tool(t, rig.Terraform), args...))
	}
	verdicts := map[string]string{}
	for _, command := range [][]string{{"init", "-json"}, {"plan", "-json", "-out=plan"}} {
		for result := terraform(command...); result.Code != 0; result = terraform(command...) {
			before := len(verdicts)
			for line := range strings.Lines(result.Stdout) {
				if name := sampleName.FindString(line); name != "" && strings.Contains(line, `"@level":"error"`) {
					verdicts[name] = line
					require.NoError(t, os.RemoveAll(filepath.Join(root, name+".tf")))
				}
			}
			require.Greater(t, len(verdicts), before, "%s%s", result.Stderr, result.Stdout)
		}
	}
	var plan tfjson.Plan
	require.NoError(t, json.Unmarshal([]byte(terraform("show", "-json", "plan").OK(t).Stdout), &plan))
	planned := map[string]string{}
	for _, change := range plan.ResourceChanges {
		planned[sampleName.FindString(change.Address)] += change.Address + encode(t, change.Change.After)
	}
	for name, s := range samples {
		if verdicts[name] == "" && strings.Contains(encode(t, s.inputs), misspelling) && !strings.Contains(planned[name], misspelling) {
			verdicts[name] = dropped
		}
	}
	return verdicts
}

func isAboutNull(err *jsonschema.ValidationError) bool {
	wrongType, ok := err.ErrorKind.(*kind.Type)
	return ok && wrongType.Got == "null" || len(err.Causes) == 1 && isAboutNull(err.Causes[0])
}

// requireSameVerdicts holds each module's schema to Terraform's verdicts, of which there must be many of both kinds.
func requireSameVerdicts(t *testing.T, dir string, env map[string]string, all []sample) {
	t.Helper()
	samples := map[string]sample{}
	for i, s := range all {
		samples[fmt.Sprint("sample", i)] = s
	}
	refused, compiler := terraformVerdicts(t, dir, env, samples), jsonschema.NewCompiler()
	excused := 0
	for name, s := range samples {
		schema, err := compiler.Compile(filepath.Join(dir, "modules", s.module, s.subdir, "inputs.schema.json"))
		require.NoError(t, err)
		invalid, _ := errors.AsType[*jsonschema.ValidationError](schema.Validate(s.inputs))
		switch {
		case (invalid != nil) == (refused[name] != ""):
		case s.isMutated && s.isDynamic && invalid == nil && refused[name] != dropped:
			excused++ // JSON Schema cannot say that the elements of a collection need a common type
		case s.isMutated && invalid != nil && isAboutNull(invalid):
			excused++ // Terraform leaves null for a nested required argument to the provider, and the replay provider takes anything
		default:
			t.Errorf("%s/%s with %s\nthe schema: %v\nTerraform: %.600s", s.module, s.subdir, encode(t, s.inputs), invalid, refused[name])
		}
	}
	assert.LessOrEqual(t, excused, len(samples)/25)
	assert.Greater(t, min(len(refused), len(samples)-len(refused)), len(samples)/5)
	t.Logf("of %d samples, Terraform refuses %d or drops a key of them; %d verdicts differ for a known reason", len(samples), len(refused), excused)
}

// asItems spreads inputs over one item and the defaults.
func asItems(random *rand.Rand, inputs map[string]any) map[string]any {
	item, defaults := map[string]any{}, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		[]map[string]any{item, item, defaults}[random.IntN(3)][name] = inputs[name]
	}
	return map[string]any{"items": map[string]any{"first": item}, "defaults": defaults}
}

func checkTypes(t *testing.T, types []dump.Type, seeds uint64) {
	t.Helper()
	dir := t.TempDir()
	rig.Write(t, dir, map[string]string{"schema.json": encode(t, dump.Of(types...)), "tfmodgen.hcl": "module \"*\" {\njson_schema = true\nmany = true\n}\n"})
	rig.Tfmodgen(t, dir, "gen", "--schema", "schema.json").OK(t)
	var samples []sample
	random := rand.New(rand.NewPCG(seeds, 0))
	for _, typ := range types {
		for seed := range seeds {
			inputs := asData(t, randconfig.New(typ, seed, randconfig.Options{Limit: 25, NullObjects: true}))
			samples = append(samples, sample{module: typ.Dir(), inputs: inputs})
			// A plan does not show whether a key of a write-only value arrived.
			if !randconfig.NeedsEphemeralValues(typ) {
				mutated := func() map[string]any { return mutate(random, inputs, true).(map[string]any) }
				isDynamic := dump.BlockType(typ.Block).HasDynamicTypes()
				samples = append(samples, sample{typ.Dir(), "", mutated(), true, isDynamic}, sample{typ.Dir(), "many", asItems(random, mutated()), true, isDynamic})
			}
		}
	}
	requireSameVerdicts(t, dir, replay.Env(t, replay.Install(t, dump.Of(types...))), samples)
}

func resources(t *testing.T, path ...string) []dump.Type {
	t.Helper()
	schemas, err := dump.Read(rig.Path(path...))
	require.NoError(t, err)
	return slices.DeleteFunc(dump.Types(schemas), func(typ dump.Type) bool { return typ.Kind != dump.Resource })
}

func TestContractSchema(t *testing.T) {
	checkTypes(t, resources(t, "test", "testdata", "contract.json"), 2)
}
