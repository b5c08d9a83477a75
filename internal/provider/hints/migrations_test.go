package hints

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestDropRefusedIDs(t *testing.T) {
	var (
		planned    = Type{ID: true, Planned: "1"}
		unplanned  = Type{ID: true}
		badExample = Type{ID: true, Planned: "1", Problem: "owner: not an account id"}
		firstSDK   = Type{ID: true, Planned: "1", Problem: ": invalid or unknown key: id"}
		ownWords   = Type{ID: true, Planned: "1", Problem: "no"}
		everyCall  = Type{ID: true, Planned: "1", Problem: "no", RefusesUnknown: true}
	)
	for name, test := range map[string]struct {
		types   map[string]Type
		dropped []string
	}{
		"real ids stay, whatever became of the example": {map[string]Type{"d/a": planned, "d/b": badExample, "d/c": unplanned, "r/d": {}}, nil},
		"the first SDK's refusal":                       {map[string]Type{"d/a": planned, "d/b": firstSDK, "d/c": badExample}, []string{"d/b"}},
		"a refusal that another type shows to be one":   {map[string]Type{"r/a": everyCall, "r/b": ownWords, "d/c": unplanned}, []string{"d/c", "r/a", "r/b"}},
		"a run that ended before its plans":             {map[string]Type{"r/a": unplanned, "d/b": unplanned}, []string{"d/b", "r/a"}},
	} {
		file := &File{Types: map[string]*Type{}}
		for key, facts := range test.types {
			file.Types[key] = &facts
		}
		file.dropRefusedIDs()
		assert.Equal(t, test.dropped, file.RefusedIDs, name)
		for key, facts := range test.types {
			assert.Equal(t, facts.ID && !slices.Contains(test.dropped, key), file.Types[key].ID, "%s: %s", name, key)
		}
	}
}
