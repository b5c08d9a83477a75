package partial

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

func parse(t *testing.T, code string) hclsyntax.Expression {
	t.Helper()
	file, diags := hclsyntax.ParseConfig([]byte("a = "+code+"\n"), "test.tf", hcl.InitialPos)
	require.Empty(t, diags, code)
	return file.Body.(*hclsyntax.Body).Attributes["a"].Expr
}

// callerTerm is the term for a caller's expression, of whose names nothing is known.
func callerTerm(t *testing.T, code string, work *Work) Term {
	return Scope{
		Source: []byte("a = " + code + "\n"), Work: work,
		Resolve: func(*hclsyntax.ScopeTraversalExpr) (Term, int) { return Term{}, 0 },
		Caller:  func(hcl.Expression) (cty.Value, bool) { return cty.DynamicVal, false },
	}.Eval(parse(t, code))
}

func moduleScope(src string, x Term, work *Work) Scope {
	return Scope{Source: []byte(src), Work: work, Resolve: func(reference *hclsyntax.ScopeTraversalExpr) (Term, int) {
		if reference.Traversal.RootName() == "x" {
			return x, 1
		}
		return Term{}, 0
	}}
}

func variable(t *testing.T, ty, argument string, work *Work) (Term, Constraint) {
	declared, diags := load.DecodeVariable("x", hcl.Attributes{"type": {Expr: parse(t, ty)}})
	require.Empty(t, diags)
	constraint := ConstraintOf(declared)
	return constraint.Convert(callerTerm(t, argument, work)), constraint
}

// Each case gives a module's expression over a variable x, and the caller's argument, which may read u.
// The code that is left must give the module's own value for each of the values of u.
func TestResidualCode(t *testing.T) {
	const rule = `object({ port = optional(number, 80), tags = optional(map(string)) })`
	for _, c := range []struct{ ty, argument, module, want, values string }{
		{"string", `"a"`, `"acme-${x}-${upper(x)}"`, `"acme-a-A"`, `[0]`},
		{"string", `"${u}-b"`, `"acme-${x}"`, `"acme-${u}-b"`, `["a"]`},
		{"string", `u`, `"${"$"}${x}"`, `"${"$"}${u}"`, `["a"]`},
		{"string", `u`, `x == "1"`, `tostring(u) == "1"`, `[1, "1", 2]`},
		{"number", `"2"`, `x * 3`, `6`, `[0]`},
		{"number", `u + 1`, `x * 3`, `(u + 1) * 3`, `[1]`},
		{"number", `u - 1`, `5 - x`, `5 - (u - 1)`, `[1]`},
		{"bool", `u > 1 ? true : false`, `x ? "a" : "b"`, `(u > 1 ? true : false) ? "a" : "b"`, `[1, 2]`},
		{"string", "<<EOT\nline\nEOT", `[x, 1]`, "[(<<EOT\nline\nEOT\n), 1]", `[0]`},
		{"number", "[u\n+ 1][0]", `x`, "tonumber([u\n+ 1][0])", `[1]`},
		{"any", "[u\n+ 1]", `x[0]`, "(u\n+ 1)", `[1]`},
		{"set(string)", `["b", "a", "b"]`, `[for k, v in x : k]`, `["a", "b"]`, `[0]`},
		{"set(string)", `u`, `[for k, v in x : k]`, `[for k, v in toset([for item in u : tostring(item)]) : k]`, `[["b", "a", "b"]]`},
		{"list(string)", `u`, `x[0]`, `tostring((u[*])[0])`, `[["a"], toset(["b"])]`},
		{rule, `{}`, `x.port`, `80`, `[0]`},
		{rule, `{ port = u }`, `x.port + 0`, `(u == null ? 80 : u) + 0`, `[null, 1]`},
		{rule, `u`, `x.port + 0`, `(lookup(u, "port", null) == null ? 80 : lookup(u, "port", null)) + 0`, `[{}, { port = 1 }, { port = null }]`},
		{rule, `u ? { port = 1 } : null`, `x == null ? 0 : 1`, `u ? 1 : 0`, `[true, false]`},
		{rule, `u ? { port = 1 } : null`, `try(x.port, 2)`, `u ? 1 : 2`, `[true, false]`},
		{"any", `{ a = { k = u } }`, `can(keys(x.a)) ? lookup(x.a, "k", null) : null`, `u`, `[1]`},
		{"any", `{}`, `can(keys(x.a)) ? lookup(x.a, "k", null) : null`, `null`, `[1]`},
		{"any", `u ? { k = 1 } : null`, `can(keys(x)) ? lookup(x, "k", null) : null`, `u ? 1 : null`, `[true, false]`},
		{"any", `u`, `can(keys(x)) ? lookup(x, "k", null) : null`, `can(keys(u)) ? lookup(u, "k", null) : null`, `[null, {}, { k = 1 }]`},
		{rule, `null`, `try(x.port, 2)`, `2`, `[0]`},
		{rule, `null`, `x != null && can(x.port)`, `false`, `[0]`},
		{rule, `{ tags = { a = "b" } }`, `merge(x.tags, { c = "d" })`, "{ a = \"b\", c = \"d\" }", `[0]`},
		{rule, `{}`, `merge(x.tags, { c = "d" })`, "{\nc = \"d\"\n}", `[0]`},
		{rule, `sensitive({ port = 1 })`, `x`, `sensitive({ port = 1, tags = null })`, `[0]`},
		{"list(" + rule + ")", `sensitive([{ port = 1 }])`, `x`, `sensitive([{ port = 1, tags = null }])`, `[0]`},
		{rule, `{ port = 1, typo = 2 }`, `x`, `{ port = 1, tags = null }`, `[0]`},
		{"list(" + rule + ")", `[for p in u : { port = p + 1 }]`, `x[*].port`, `[for item in u : item + 1]`, `[[1, 2], []]`},
		{"any", `[for item in u : [for v in item : v]]`, `[for v in x : [for item in v : [v[0], item]]]`, "", `[[[1, 2], [3]]]`},
		{"any", `u`, `[for v in [1, 2] : [for item in x : v + item]]`, `[[for item in u : 1 + item], [for item in u : 2 + item]]`, `[[1]]`},
		{"any", `{ a = 1, b = u }`, `{ for k, v in x : k => v if k != "a" }`, "{\nb = u\n}", `[1]`},
		{"any", `{ a = 1, b = u }`, `{ for k, v in x : k => v if v > 1 }`, `{ for k, v in { a = 1, b = u } : k => v if v > 1 }`, `[1, 2]`},
		{"any", `{ a = u }`, `[lookup(x, "a", 0), lookup(x, "b", 2), length(x)]`, `[u, 2, 1]`, `[1]`},
		{"any", `u`, `[x, ["a"]][x == null ? 1 : 0]`, "", `[null, [{ a = 1 }, { b = [] }]]`},
		{"any", `u`, `"%{for v in x}${v},%{endfor}"`, `"%{for v in u}${v},%{endfor}"`, `[[1, 2]]`},
		{"any", `u`, `{ (x) = 1, "a${x}" = 2 }`, `{ (u) = 1, "a${u}" = 2 }`, `["k"]`},
		{"any", `u[*].a`, `x[0]`, `(u[*].a)[0]`, `[[{ a = [1] }, { a = [2] }]]`},
		{"any", `u ? [1, "a"] : null`, `flatten([x == null ? [] : x])`, "", `[true, false]`},
		{"any", `[u]`, `try(jsondecode(x), x)[0]`, `u`, `[1]`},
		{"any", `"[1]"`, `try(jsondecode(x), x)[0]`, `1`, `[1]`},
		{"string", `null`, `try(trimsuffix(x, ".fifo"), "")`, `""`, `[1]`},
		{"string", `"${u}-a"`, `try(trimsuffix(x, ".fifo"), "")`, `trimsuffix("${u}-a", ".fifo")`, `["b"]`},
		{"string", `"On"`, `try(tobool(x) ? "On" : "Off", x)`, `"On"`, `[1]`},
		{"any", `u`, `{ for k, v in x : k => [v] if 1 < 2 }`, `{ for k, v in u : k => [v] }`, `[{ a = 1 }]`},
		{"any", `[]`, `merge(x...)`, `{}`, `[1]`},
		{"any", `[{ a = u }, { b = 2 }]`, `merge(x...).a`, `u`, `[1]`},
		{"string", `u`, `coalesce(null, "", x, "b")`, `coalesce(tostring(u), "b")`, `[null, "", "a"]`},
	} {
		t.Run(c.module+" of "+c.argument, func(t *testing.T) {
			work := &Work{}
			x, constraint := variable(t, c.ty, c.argument, work)
			code := Printer{Work: work, Precision: Values}.Write(moduleScope("a = "+c.module+"\n", x, work).Eval(parse(t, c.module)))
			require.NoError(t, work.Err)
			if c.want != "" {
				require.Equal(t, edit.Format(c.want), edit.Format(code))
			}
			for _, u := range value(t, c.values, nil).AsValueSlice() {
				given, ok := constraint.apply(value(t, c.argument, map[string]cty.Value{"u": u}))
				require.True(t, ok)
				require.JSONEq(t, asJSON(t, value(t, c.module, map[string]cty.Value{"x": given})), asJSON(t, value(t, code, map[string]cty.Value{"u": u})), code)
			}
		})
	}
}

// functions adds those that the static evaluator leaves to Terraform.
var functions = func() map[string]function.Function {
	untyped := func(impl func(args []cty.Value) cty.Value) function.Function {
		return function.New(&function.Spec{
			VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args), nil },
		})
	}
	same := untyped(func(args []cty.Value) cty.Value { return args[0] })
	all := map[string]function.Function{
		"try": tryfunc.TryFunc, "can": tryfunc.CanFunc, "sensitive": same, "nonsensitive": same,
		"lookup": untyped(func(args []cty.Value) cty.Value {
			if item, ok := args[0].AsValueMap()[args[1].AsString()]; ok {
				return item
			}
			return args[2]
		}),
		"coalesce": untyped(func(args []cty.Value) cty.Value {
			return args[slices.IndexFunc(args, func(v cty.Value) bool { return !v.IsNull() && !v.RawEquals(cty.StringVal("")) })]
		}),
	}
	maps.Copy(all, tfexpr.Functions)
	return all
}()

func value(t *testing.T, code string, roots map[string]cty.Value) cty.Value {
	t.Helper()
	v, diags := parse(t, code).Value(&hcl.EvalContext{Variables: roots, Functions: functions})
	require.Empty(t, diags, code)
	require.True(t, v.IsWhollyKnown(), code)
	return v
}

func asJSON(t *testing.T, v cty.Value) string {
	text, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	require.NoError(t, err)
	return string(text)
}

func TestCallersCodeKeepsItsText(t *testing.T) {
	for _, code := range []string{
		`upper("a") == "A" ? 1 + 2 : -3`, `{ a = 1 }.a`, "[\n  1, # one\n  (2),\n][0]", `concat([1], [null])[0]`, `[for k, v in u : v if k != "a"]`,
		`u.*.a.0`, `u[*].a[*].b[u.i]`, `"${u}"`, "<<-EOT\n  %{if u}a%{else}${u}%{endif}\n  EOT", `provider::a::b(u...)`, `{ "a.b" : 1, (u) = 2 }`, `!(u && u)`, `1e3`,
	} {
		require.Equal(t, code, Printer{}.Write(callerTerm(t, code, nil)))
	}
}

func TestWorkIsBounded(t *testing.T) {
	work, x := &Work{}, Code("u")
	for range 40 {
		x = Tuple(x, x)
	}
	code := Printer{Work: work}.Write(x)
	require.ErrorContains(t, work.Err, "too large")
	require.True(t, strings.HasPrefix(code, "[[["))
}
