package diff

import (
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

func TestTypeChanges(t *testing.T) {
	parse := func(text string) cty.Type {
		expr, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		ty, diags := typeexpr.TypeConstraint(expr)
		require.Empty(t, diags)
		return ty
	}
	for _, c := range []struct {
		old, now         string
		callers, readers bool
	}{
		{"number", "string", true, false},
		{"string", "bool", false, false},
		{"string", "any", true, true},
		{"any", "string", false, false},
		{"string", "list(string)", false, false},
		{"list(number)", "set(string)", true, false},
		{"set(string)", "list(string)", true, false},
		{"list(string)", "map(string)", false, false},
		{"list(list(object({a = bool})))", "list(list(object({a = bool, b = bool})))", true, true},
		{"map(list(object({a = bool})))", "map(list(object({b = bool})))", false, false},
	} {
		assert.Equal(t, c.callers, converts(parse(c.old), parse(c.now)), "input from %s to %s", c.old, c.now)
		assert.Equal(t, c.readers, extends(parse(c.old), parse(c.now)), "output from %s to %s", c.old, c.now)
	}
}

func TestNextVersion(t *testing.T) {
	for current, want := range map[string][]string{
		"1.4.2":  {"1.4.2", "1.4.3", "1.5.0", "2.0.0"},
		"v0.4.2": {"v0.4.2", "v0.4.3", "v0.4.3", "v0.5.0"},
	} {
		for i, bump := range []Bump{None, Patch, Minor, Major} {
			assert.Equal(t, want[i], bump.Next(version.Must(version.NewSemver(current))))
		}
	}
}
