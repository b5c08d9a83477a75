package upkeep

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/rig"
)

// TestLintOnRandomCalls makes valid calls of every kubernetes module. None may be reported,
// and each must be once a key of one of its blocks is misspelled.
func TestLintOnRandomCalls(t *testing.T) {
	file := rig.Path("schemas", "kubernetes-3.1.0.json.gz")
	schemas, err := dump.Read(file)
	require.NoError(t, err)
	for _, style := range []randconfig.Style{randconfig.Objects, randconfig.Lists} {
		t.Run(string(style), func(t *testing.T) {
			dir := t.TempDir()
			rig.Tfmodgen(t, dir, "gen", "--schema", file, "--single-blocks", string(style)).OK(t)
			files := map[string]string{}
			var want []string
			random := rand.New(rand.NewPCG(1, 1))
			for _, typ := range dump.Types(schemas) {
				for seed, label := range []string{"a", "b", "c"} {
					config := randconfig.New(typ, uint64(seed), randconfig.Options{Sensitive: true, Unknown: true})
					name := string(typ.Kind) + "_" + typ.Name + "_" + label
					call := config.Call(name, "../modules/"+typ.Dir(), style)
					files["valid/"+name+".tf"] = call
					if keys := blockKeys(t, call, typ.Block); len(keys) > 0 {
						at := keys[random.IntN(len(keys))]
						files["typos/"+name+".tf"] = call[:at] + "q" + call[at:]
						want = append(want, "module."+name)
					}
				}
			}
			rig.Write(t, dir, files)
			var report struct {
				Checked  int
				Findings []struct{ Severity, Call string }
			}
			require.NoError(t, json.Unmarshal([]byte(rig.Tfmodgen(t, dir, "lint", "--json", "valid", "typos").Stdout), &report))
			var got []string
			for _, finding := range report.Findings {
				if finding.Severity == "error" {
					got = append(got, finding.Call)
				}
			}
			assert.Equal(t, len(files), report.Checked)
			assert.Greater(t, len(want), 200)
			assert.ElementsMatch(t, want, got)
			t.Logf("%d valid calls, %d with a typo", len(files)-len(want), len(want))
		})
	}
}

// blockKeys gives the offset just inside each key that a call sets to a string or a number within a block.
func blockKeys(t *testing.T, call string, block *tfjson.SchemaBlock) (offsets []int) {
	file, diags := hclsyntax.ParseConfig([]byte(call), "", hcl.InitialPos)
	require.Empty(t, diags)
	var visit func(expr hcl.Expression, block *tfjson.SchemaBlock)
	visit = func(expr hcl.Expression, block *tfjson.SchemaBlock) {
		elements, _ := hcl.ExprList(expr)
		for _, element := range elements {
			visit(element, block)
		}
		pairs, _ := hcl.ExprMap(expr)
		for _, pair := range pairs {
			name := strings.Trim(string(pair.Key.Range().SliceBytes(file.Bytes)), `"`)
			if nested := block.NestedBlocks[name]; nested != nil {
				visit(pair.Value, nested.Block)
			} else if value, _ := pair.Value.Value(nil); value.Type().IsPrimitiveType() {
				offsets = append(offsets, pair.Key.Range().Start.Byte+1)
			}
		}
	}
	for name, argument := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		if nested := block.NestedBlocks[name]; nested != nil {
			visit(argument.Expr, nested.Block)
		}
	}
	slices.Sort(offsets)
	return offsets
}
