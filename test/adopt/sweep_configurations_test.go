//go:build sweep

package adopt_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/rig"
)

// TestSweepConfigurations measures the share of resources that are adopted in configurations that people wrote.
// Each is DIR/PROVIDER/NAME/main.tf. One that can be applied on the replay provider must then plan only moves.
func TestSweepConfigurations(t *testing.T) {
	dir := os.Getenv("TFMODGEN_CONFIGURATIONS")
	if dir == "" {
		t.Skip("TFMODGEN_CONFIGURATIONS names no folder of configurations")
	}
	providers, err := os.ReadDir(dir)
	require.NoError(t, err)
	var adopted, total int
	for _, provider := range providers {
		files, err := filepath.Glob(filepath.Join(dir, provider.Name(), "*", "main.tf"))
		require.NoError(t, err)
		types, sum := installedTypes(t, provider.Name()), tally{left: map[string]int{}}
		for _, file := range files {
			t.Run(provider.Name()+"/"+filepath.Base(filepath.Dir(file)), func(t *testing.T) { sum.add(t, file, types) })
		}
		t.Logf("%s: %d configurations, %d of %d resources adopted, left %v, and %d more invalid; %d applied, with %d moves",
			provider.Name(), len(files), sum.adopted, sum.total, sum.left, sum.invalid, sum.applied, sum.moves)
		adopted, total = adopted+sum.adopted, total+sum.total
	}
	require.Positive(t, total)
	assert.GreaterOrEqual(t, 100*adopted, 95*total, "%d of %d are adopted", adopted, total)
}

type tally struct {
	adopted, total, invalid, applied, moves int
	left                                    map[string]int
}

func (sum *tally) add(t *testing.T, path string, all []dump.Type) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		t.Skip("not counted, as it does not parse: ", diags)
	}
	mentioned := slices.DeleteFunc(slices.Clone(all), func(typ dump.Type) bool { return !strings.Contains(string(text), typ.Name) })
	w := replayed(t, rig.Terraform, mentioned)
	w.write("main.tf", string(text))
	w.write("stubs.tf", stubs(file.Body.(*hclsyntax.Body), mentioned))
	schema, err := json.Marshal(dump.Of(mentioned...))
	require.NoError(t, err)
	w.write("schema.json", string(schema))
	valid := w.succeeds("init") && w.succeeds("validate")
	// A provisioner would run its author's commands.
	applied := valid && !strings.Contains(string(text), "provisioner") && w.succeeds("apply", "-auto-approve") && w.succeeds("plan", "-detailed-exitcode")

	result := w.adopt("--write", "--schema", "schema.json")
	for _, r := range result.Adopted {
		if r.File == "main.tf" {
			sum.adopted++
			sum.total++
		}
	}
	for _, r := range result.Left {
		// A resource of another provider has no schema here.
		if r.File != "main.tf" || !strings.HasPrefix(r.Address, mentioned[0].LocalName()+"_") {
			continue
		}
		t.Logf("%s stays: %s", r.Address, r.Message)
		// An excerpt may lack a required argument or have one of another version. Terraform refuses it too.
		if r.Reason == "no_schema" && !valid {
			sum.invalid++
		} else {
			sum.left[r.Reason]++
			sum.total++
		}
	}
	if applied {
		w.run(w.tool, "get")
		sum.moves += w.requireOnlyMoves()
		sum.applied++
	}
}

func (w *workdir) succeeds(args ...string) bool {
	return rig.Run(w.t, rig.Command(w.dir, w.env, w.tool, args...)).Code == 0
}

// stubs declares the variables, resources and data sources that an excerpt reads and leaves out.
func stubs(body *hclsyntax.Body, types []dump.Type) string {
	missing := map[string]string{}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
		if !ok {
			return nil
		}
		names := []string{reference.Traversal.RootName()}
		for _, step := range reference.Traversal[1:] {
			if attribute, ok := step.(hcl.TraverseAttr); ok {
				names = append(names, attribute.Name)
			}
		}
		if names[0] != "data" {
			names = append([]string{"resource"}, names...)
		}
		if len(names) < 3 {
			return nil
		}
		if names[1] == "var" {
			missing["variable "+names[2]] = "variable \"" + names[2] + "\" { default = \"1\" }\n"
		}
		for _, typ := range types {
			if string(typ.Kind) == names[0] && typ.Name == names[1] {
				missing[strings.Join(names[:3], " ")] = randconfig.New(typ, 1, randconfig.Options{Fill: randconfig.Minimal}).Raw(names[2])
			}
		}
		return nil
	})
	for _, block := range body.Blocks {
		delete(missing, strings.Join(append([]string{block.Type}, block.Labels...), " "))
	}
	return strings.Join(slices.Sorted(maps.Values(missing)), "")
}
