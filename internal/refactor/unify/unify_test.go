package unify

import (
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// directory has the locals team = "data" and loop = merge(local.loop).
type directory struct{ t *testing.T }

func (d directory) Value(expr hcl.Expression) cty.Value {
	value, _ := tfexpr.Evaluate(expr, map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"team": cty.StringVal("data"), "loop": cty.DynamicVal})})
	return value
}

func (d directory) BehindLocals(expr hcl.Expression) hcl.Expression {
	if path, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() && tfexpr.Spell(path) == "local.loop" {
		return parse(d.t, "merge(local.loop)")
	}
	return expr
}

// parse takes X and Y for unknown inputs, and K for an unknown key.
func parse(t *testing.T, code string) hcl.Expression {
	expr, diags := tfexpr.Parse(strings.NewReplacer("X", InputPrefix+"x", "Y", InputPrefix+"y", "K", KeyPrefix+"k").Replace(code))
	require.Empty(t, diags)
	return expr
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`"a-${local.team}"`, `"a-data"`, true},
		{`"a-${"${var.b}-c"}"`, `"a-${var.b}-c"`, true},
		{`"a-${var.b}"`, `"a-${var.c}"`, false},
		{`(var.a["b"])`, `var.a.b`, true},
		{`{ a = 1, b = var.b }`, `merge({ b = var.b, a = 2 }, null, { "a" = 1 })`, true},
		{`merge(merge(var.t, { a = 1 }), { a = 1 })`, `merge(var.t, { a = 1 })`, true},
		{`merge({ a = 1 }, var.t)`, `merge(var.t, { a = 1 })`, false},
		{`merge(var.t, {})`, `var.t`, false}, // var.t may be null.
		{`{ a = null }`, `{}`, false},
		{`var.a + 1`, `var.a - 1`, false},
		{`1`, `"1"`, false},
		{`[for v in var.a : v if v]`, `[for v in var.a : v]`, false},
		{`var.a[*].b`, `var.a[*].c`, false},
		{`{ (var.a) = 1 }`, `{ (var.a) = 1 }`, true},
		{`each.value.id`, `box.it[each.key].id`, true},
		{`local.loop`, `local.loop`, false},
	} {
		m := Matcher{Directory: directory{t}, EachValue: parse(t, "box.it[each.key]").(hclsyntax.Expression)}
		assert.Equal(t, c.want, m.Same(parse(t, c.a), parse(t, c.b)), "%s and %s", c.a, c.b)
	}
}

func TestEachValueHasTheAliasOfWhatItStandsFor(t *testing.T) {
	m := Matcher{Directory: directory{t}, EachValue: parse(t, "box.it[each.key]").(hclsyntax.Expression)}
	m.Alias = func(expr hcl.Expression) hcl.Expression {
		if read, isRead := expr.(*hclsyntax.RelativeTraversalExpr); isRead && len(read.Traversal) == 1 {
			if name, _ := tfexpr.StepName(read.Traversal[0]); name == "id" {
				return parse(t, "box.it[each.key].name")
			}
		}
		return nil
	}
	for other, want := range map[string]bool{"id": true, "name": true, "arn": false} {
		assert.Equal(t, want, m.Same(parse(t, "each.value.id"), parse(t, "box.it[each.key]."+other)), other)
	}
}

func TestGuess(t *testing.T) {
	type values = map[string]string
	for _, c := range []struct {
		pattern, target string
		want            values
	}{
		{`X`, `var.a`, values{"x": "var.a"}},
		{`X`, `null`, values{"x": ""}},
		{`"acme-${X}-${Y}"`, `"acme-data-logs"`, values{"x": `"data"`, "y": `"logs"`}},
		{`"acme-${X}-${Y}"`, `"acme-data-raw-logs"`, nil},
		{`"acme-${X}"`, `"old-logs"`, nil},
		{`"acme-data-${X}"`, `"acme-${local.team}-${var.env}-logs"`, values{"x": `"${var.env}-logs"`}},
		{`"acme-${X}-b"`, `"acme-${local.team}-b"`, values{"x": "local.team"}},
		{`"a${X}"`, `"a$${b} \"c\""`, values{"x": `"$${b} \"c\""`}},
		{`merge(X, { Team = Y })`, `{ Team = "data", a = 1 }`, values{"x": "{ a = 1 }", "y": `"data"`}},
		{`merge(X, { Team = "data" })`, `{ Team = "data" }`, values{"x": ""}},
		{`merge({ a = 1 }, X)`, `{ a = 2 }`, values{"x": "{ a = 2 }"}},
		{`merge(X, { Team = Y })`, `merge(var.a, var.b, { Team = var.c })`, values{"x": "merge(var.a, var.b)", "y": "var.c"}},
		{`coalesce(X, K)`, `"all"`, values{"x": "", "k": `"all"`}},
		{`coalesce(X, K)`, `"${var.a}-b"`, values{"x": `"${var.a}-b"`}},
		{`X == null ? null : "${X}-dev"`, `"a-dev"`, values{"x": `"a"`}},
		{`X == null ? null : "${X}-dev"`, `null`, values{"x": ""}},
		{`X && !Y ? 1 : 0`, `1`, values{"x": "true", "y": "false"}},
		{`X && Y ? 1 : 0`, `0`, nil},
		{`jsonencode({ a = [X] })`, `jsonencode({ a = [var.a] })`, values{"x": "var.a"}},
	} {
		got := values{}
		for _, guess := range (Matcher{Directory: directory{t}}).Guess(parse(t, c.pattern), parse(t, c.target)) {
			got[guess.Unknown[len(guess.Unknown)-1:]] = guess.Value.Write(func(place hcl.Range) string { return string(place.SliceBytes([]byte(c.target))) })
		}
		assert.True(t, maps.Equal(c.want, got), "%s as %s gives %v", c.pattern, c.target, got)
	}
}
