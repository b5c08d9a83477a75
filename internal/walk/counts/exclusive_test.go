package counts

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExclusiveCounts(t *testing.T) {
	// The text is its own file name, so that an expression can be spelled.
	parse := func(text string) hcl.Expression {
		expr, diags := hclsyntax.ParseExpression([]byte(text), text, hcl.InitialPos)
		require.Empty(t, diags)
		return expr
	}
	textOf := func(expr hcl.Expression) string {
		return string(expr.Range().SliceBytes([]byte(expr.Range().Filename)))
	}
	locals := map[string]hcl.Expression{"on": parse("var.create && var.a"), "loop": parse("!local.loop")}
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"var.a", "!var.a", true},
		{"local.on", "var.create && !(var.a)", true},
		{`var.mode == "x"`, `"y" == var.mode`, true},
		{`var.mode != "x"`, `var.mode != "y"`, false},
		{"var.a == null", "var.a != null", true},
		{"var.a == true", "!var.a", true},
		{"length(var.a) > 0", "length(var.a) == 0", true},
		{"var.n >= 2", "var.n < 3", false},
		{"var.a == var.b", "var.b != var.a", true},
		{"contains(var.a, 1)", "!contains(var.a, 1)", true},
		{"var.a", "var.b", false},
		{"var.a || var.b", "!var.a", false},
		{"var.a", "false", false},
		{"local.loop", "var.a", false},
	} {
		assert.Equal(t, c.want, AreExclusive(locals, textOf, parse(c.a+" ? 1 : 0"), parse(c.b+" ? 1 : 0")), "%s; %s", c.a, c.b)
	}
}
