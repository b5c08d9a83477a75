package inputschema_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/test/randconfig"
)

// misspelling is a key that no schema has.
const misspelling = "misspelled_key"

// asData gives the inputs of a random call as decoded JSON.
func asData(t *testing.T, config randconfig.Config) map[string]any {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte(config.Call("call", "", randconfig.Objects)), "", hcl.InitialPos)
	require.Empty(t, diags)
	inputs := map[string]any{}
	for name, argument := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		value, diags := argument.Expr.Value(nil)
		require.Empty(t, diags)
		value, err := cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
			if part.IsNull() {
				return cty.NullVal(cty.String), nil // one of no type would be written with its type
			}
			return part, nil
		})
		require.NoError(t, err)
		text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		require.NoError(t, err)
		var data any
		require.NoError(t, json.Unmarshal(text, &data))
		inputs[name] = data
	}
	delete(inputs, "source")
	return inputs
}

// mutate makes one mistake that a person could make, or one harmless change, somewhere in a copy of the data.
func mutate(random *rand.Rand, data any, isTop bool) any {
	goDeeper := isTop || random.IntN(4) > 0
	switch data := data.(type) {
	case map[string]any:
		if len(data) == 0 && isTop {
			return map[string]any{misspelling: "x"}
		} else if len(data) > 0 && goDeeper {
			changed, key := maps.Clone(data), slices.Sorted(maps.Keys(data))[random.IntN(len(data))]
			switch random.IntN(8) {
			case 0:
				delete(changed, key)
			case 1:
				changed[misspelling] = data[key]
			default:
				changed[key] = mutate(random, data[key], false)
			}
			return changed
		}
	case []any:
		if len(data) > 0 && goDeeper {
			if random.IntN(5) == 0 {
				return slices.Repeat(data, 3)
			}
			changed, i := slices.Clone(data), random.IntN(len(data))
			changed[i] = mutate(random, data[i], false)
			return changed
		}
	}
	others := []any{nil, "text", "-1.5e3", "true", 7.0, false, []any{}, map[string]any{}}
	return others[random.IntN(len(others))]
}
