package adopt

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPrintedBlueprintTakesItsResource(t *testing.T) {
	for name, test := range map[string]struct{ written, want string }{
		"a flag":       {"prevent_destroy = true", "prevent_destroy = true"},
		"all":          {"ignore_changes = all", "ignore_changes = all"},
		"paths":        {`ignore_changes = [name, tags["a"]]`, `[name, tags["a"]]`},
		"quoted paths": {`ignore_changes = ["name", lid, "tags[\"a\"]"]`, `[name, lid, tags["a"]]`},
	} {
		t.Run(name, func(t *testing.T) {
			code := "resource \"shop_box\" \"it\" {\nlifecycle { " + test.written + " }\n}\n"
			left := newFixture(t, map[string]string{"main.tf": code}).plan(t).Left
			require.Len(t, left, 1)
			printed := left[0].Blueprint
			assert.Contains(t, printed.Code, test.want)

			result := newFixture(t, map[string]string{"main.tf": code, "tfmodgen.hcl": left[0].Config, printed.Path: printed.Code}).plan(t)
			assert.Empty(t, result.Left)
			assert.Len(t, result.Adopted, 1)
		})
	}
}
