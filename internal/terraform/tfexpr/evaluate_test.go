package tfexpr

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

func parse(t *testing.T, text string) hcl.Expression {
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	require.Empty(t, diags, text)
	return expr
}

func outcome(value cty.Value, diags hcl.Diagnostics) string {
	switch {
	case diags.HasErrors():
		return "fails"
	case !value.IsWhollyKnown():
		return "unknown"
	}
	return strings.Join(strings.Fields(Literal(value)), " ")
}

func TestEvaluate(t *testing.T) {
	roots := map[string]cty.Value{"local": cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("x"), "later": cty.DynamicVal})}
	for text, want := range map[string]string{
		`"${local.a}-${1 + 2}"`:                              `"x-3"`,
		`"%{for s in ["a", "b"]}${s}%{endfor}"`:              `"ab"`,
		`{ local = -1, (local.a) = !true }`:                  `{ local = -1 x = false }`,
		`{ for k, v in { a = 1, b = 2 } : k => v if v > 1 }`: `{ b = 2 }`,
		`[{ a = 1 }, { a = 2 }][*].a[0 + 0]`:                 "fails",
		`([{ a = 1 }, { a = 2 }][*].a)[0 + 1]`:               "2",
		`core::max([1, 3]...)`:                               "3",
		`length({ a = var.x })`:                              "1",
		`lookup({ web = 2 }, "web", 0)`:                      "2",
		`lookup(tomap({ web = "a" }), "db", 0)`:              `"0"`,
		`lookup({ web = 2 }, "db", null)`:                    "null",
		`lookup({ web = 2 }, "db")`:                          "fails",
		`coalesce(null, "", 3)`:                              `"3"`,
		`coalesce("", var.x, "b")`:                           "unknown",
		`replace("a.b", "/[.]/", "-")`:                       `"a-b"`,
		`replace("a.b", ".", "/")`:                           `"a/b"`,
		`[one([]), one(["a"]), element(["a", "b"], 3)]`:      `[null, "a", "b"]`,
		`one([1, 2])`:                                        "fails",
		`try(contains(["a"], null), true)`:                   "unknown",
		`can(element(["a"], -1))`:                            "unknown",
		`var.x`:                                              "unknown",
		`timestamp()`:                                        "unknown",
		`local.missing`:                                      "fails",
		`upper([])`:                                          "fails",
		`try(local.missing, local.a)`:                        `"x"`,
		`try(local.a, var.x)`:                                `"x"`,
		`try(local.missing)`:                                 "fails",
		`[can(local.missing), can(local.a)]`:                 "[false, true]",
		`try(keys({ a = var.x.y }), ["b"])`:                  "unknown",
		`try(keys({ a = local.later.y }), ["b"])`:            "unknown",
		`try(keys({ a = file("gone") }), ["b"])`:             "unknown",
		`can(length([var.x.y]))`:                             "unknown",
		`[for x in [var.x] : try(length([x.y]), 0)]`:         "unknown",
		`length(toset([for i in range(1000) : "${i}"]))`:     "1000",
	} {
		assert.Equal(t, want, outcome(Evaluate(parse(t, text), roots)), text)
	}
}

func TestWorkIsBounded(t *testing.T) {
	const many = "range(1000)"
	doubling := `"xx"`
	for range 60 {
		doubling = `[for s in [` + doubling + `] : "${s}${s}"][0]`
	}
	for _, text := range []string{
		doubling,
		"[for a in " + many + " : [for b in " + many + " : [for c in " + many + " : 0 if false]]]",
		"setproduct(" + strings.Repeat(many+", ", 9) + many + ")",
		"setproduct([for i in range(9) : " + many + "]...)",
		"distinct(flatten([for i in range(9) : range(i * 1000, i * 1000 + 1000)]))",
		`format("%999999999d", 1)`,
		`"a${1e99999999}"`,
		`try(format("%999999999d", 1), "the fallback")`,
	} {
		assert.Equal(t, "unknown", outcome(Evaluate(parse(t, text), nil)), text)
	}
}

func TestEndedContextStopsEvaluation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	evaluator := NewEvaluator(ctx)
	assert.Equal(t, "2", outcome(evaluator.Value(parse(t, "1 + 1"), nil)))
	cancel()
	assert.Equal(t, "unknown", outcome(evaluator.Value(parse(t, "1 + 1"), nil)))
}

func TestCall(t *testing.T) {
	assert.Equal(t, cty.StringVal("A"), Call("upper", []cty.Value{cty.StringVal("a")}))
	assert.Equal(t, cty.DynamicVal, Call("upper", nil))
	assert.Equal(t, cty.DynamicVal, Call("uuid", nil))
}
