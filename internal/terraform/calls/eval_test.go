package calls

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

type files = map[string]string

// scan reads files in which a semicolon is a line break. They lie in the current directory.
func scan(t *testing.T, all files, roots ...string) *Found {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range all {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(strings.ReplaceAll(text, ";", "\n")), 0o644))
	}
	found, err := Scan(t.Context(), roots, Options{})
	require.NoError(t, err)
	return found
}

// passing gives a call that passes an expression to a variable of an object type.
func passing(t *testing.T, expr, rest string) *Call {
	t.Helper()
	found := scan(t, files{
		"main.tf": `module "m" {;source = "./m";in = ` + expr + ";};" + rest,
		"m/v.tf":  `variable "in" { type = object({ name = string }) }`,
		"a.yaml":  "a: 1",
	}, ".")
	require.Empty(t, found.Broken)
	return found.Calls[0]
}

// spell writes a value with | between possibilities. `?` is unknown, or after a name an entry that may be absent,
// `~` a doubtful key, `_` a key that is not known, and `…` further entries.
func spell(value Value) string {
	var shapes []string
	for _, shape := range value {
		var parts []string
		for _, entry := range shape.Entries {
			part := spell(entry.Value)
			if shape.Kind == Object {
				name := map[bool]string{true: entry.Name, false: "_"}[entry.Key != nil]
				part = map[bool]string{true: "~"}[entry.Doubtful] + name + map[bool]string{true: "?"}[entry.Maybe] + "=" + part
			}
			parts = append(parts, part)
		}
		if shape.Open {
			parts = append(parts, "…")
		}
		text, isConstant := Value{shape}.name()
		switch {
		case shape.Kind == Object:
			text = "{" + strings.Join(parts, " ") + "}"
		case shape.Kind == List:
			text = "[" + strings.Join(parts, " ") + "]"
		case shape.Kind == Unknown:
			text = "?"
		case !isConstant:
			text = "null"
		}
		shapes = append(shapes, text)
	}
	return strings.Join(slices.Compact(shapes), "|")
}

func TestValues(t *testing.T) {
	for expr, want := range map[string]string{
		`{ a = 1 + 1, b = !true, c = "x${2}", d = null }`: "{a=2 b=false c=x2 d=null}",
		`{ (var.u) = 1, (upper("a")) = 2, 3 = 4 }`:        "{_=1 A=2 3=4}",
		`"${var.u ? "a" : "b"}-${var.u ? 1 : 2}"`:         "a-1|b-1|a-2|b-2",
		`1e9999`: "?",

		`var.u ? { a = 1 } : null`:     "{a=1}|null",
		`true ? { a = 1 } : { b = 2 }`: "{a=1}|{~b=2}",
		`false ? 1 : 2`:                "2",

		`{ a = 1 }.b`:                  "",
		`{ a = 1, b = 2 }[var.u]`:      "?|1|2",
		`[1, 2][1]`:                    "2",
		`[1, 2][2]`:                    "",
		`merge({ a = 1 }, var.u).a`:    "1|?",
		`{ a = 1, (var.u) = 2 }.a`:     "1|2|?",
		`[{ a = 1 }, { a = 2 }][*].a`:  "[1 2]",
		`{ a = 1 }[*].a`:               "[1]",
		`lookup({ a = 1 }, "a", 2)`:    "1",
		`lookup({ a = 1 }, "b", 2)`:    "2",
		`try({}.a, var.u, 1, 2)`:       "?|1",
		`tolist(toset(["b", "a"]))[0]`: "?|b|a",

		`merge({ a = 1, b = 1 }, { a = 2 })`:              "{b=1 a=2}",
		`merge({ a = 1 }, var.u ? { a = 2 } : {})`:        "{a=1 a?=2}",
		`merge([{ a = 1 }, { a = 2 }, { b = 3 }]...)`:     "{a=2 b=3}",
		`concat([1], var.u, [2])`:                         "[1 2 …]",
		`flatten([[1, [2]], 3])`:                          "[1 2 3]",
		`length(concat([1], [2]))`:                        "2",
		`length(var.u ? [1] : [])`:                        "?",
		`jsondecode(jsonencode({ a = 1 }))`:               "{a=1}",
		`yamldecode(var.u ? yamlencode([1]) : var.u)`:     "[1]|?",
		`[for i, v in ["a", "b"] : "${i}${v}"]`:           "[0a 1b]",
		`[for v in [1, 2] : v if v > 1]`:                  "[2]",
		`{ for k, v in { a = 1 } : k => v if var.u }`:     "{a?=1}",
		`{ for k, v in { a = 1 } : k => v if var[k] }`:    "{a?=1}",
		`{ for v in ["a"] : v => v... }`:                  "{a=[a …]}",
		`[for v in { b = 1, a = 2 } : v]`:                 "[1 2 …]",
		`{ for k, v in var.u : k => { a = v } }`:          "{_?={a=?}}",
		`[for f in fileset(".", "*.yaml") : upper(f)]`:    "[A.YAML]",
		`yamldecode(file("${path.module}/a.yaml"))`:       "{a=1}",
		`try(yamldecode(file("absent.yaml")), { b = 1 })`: "?|{b=1}",
	} {
		t.Run(expr, func(t *testing.T) { assert.Equal(t, want, spell(passing(t, expr, "").Inputs[0].Entries[0].Value)) })
	}
}

func TestVariablesAreConverted(t *testing.T) {
	for declaration, want := range map[string]string{
		`default = { a = 1 }`: "?|{a=1 …}",
		`type = object({ a = number }); default = { a = 1, b = 2 }`:          "{~a?=?}|?|{a=1 …}",
		`type = object({ a = optional(number, 1) }); default = { a = null }`: "{~a?=?}|?|{~a=1 …}",
		`type = map(object({ a = number }))`:                                 "{_?={~a?=?}|? …}|?",
	} {
		t.Run(declaration, func(t *testing.T) {
			assert.Equal(t, want, spell(passing(t, "var.v", `variable "v" {;`+declaration+";}").Inputs[0].Entries[0].Value))
		})
	}
}

func TestGaps(t *testing.T) {
	for expr, want := range map[string]Reason{
		`yamldecode(trimspace(file("a.yaml")))`:                            DataNotLiteral,
		`yamldecode("${file("a.yaml")}\nb: 1")`:                            DataNotLiteral,
		`yamldecode(join("\n", [file("a.yaml")]))`:                         DataNotLiteral,
		`[for text in split("---", file("a.yaml")) : yamldecode(text)][0]`: DataNotLiteral,
		`csvdecode(file("a.yaml"))[0]`:                                     DataNotLiteral,
		`yamldecode("a: 1")`:                                               DataNotLiteral,
		`yamldecode("a: ${var.u}")`:                                        DataNotLiteral,
		`provider::deep::merge({ a = 1 }, var.u)`:                          FunctionNotFollowed,
		`provider::deep::merge(yamldecode(file("absent.yaml")))`:           DataMissing,
		`chunklist([{ a = 1 }], 1)[0][0]`:                                  FunctionNotFollowed,
		`setproduct([{ a = 1 }], var.u)[0][0]`:                             FunctionNotFollowed,

		// No written key is lost in these.
		`{ name = trimspace(file("a.yaml")) }`:         "",
		`{ name = provider::p::f({ a = 1 }) }`:         "",
		`{ name = jsonencode({ a = file(var.u) }) }`:   "",
		`provider::p::f(var.u)`:                        "",
		`jsondecode(data.a.b.body)`:                    "",
		`jsondecode(coalesce(var.u, "{}"))`:            "",
		`{ a = { name = 1 } }[trimspace(file(var.u))]`: "",
	} {
		t.Run(expr, func(t *testing.T) {
			var got Reason
			if cause := passing(t, expr, "").Unchecked; cause != nil {
				got = cause.Reason
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestReadsOfOutputs(t *testing.T) {
	for expr, want := range map[string]string{
		`module.m.a[0].b`:                      "a.[].b",
		`module.m["k"].a[var.u]`:               "k.a.[]",
		`module.m.a[*].b`:                      "a.[*].b",
		`[for v in module.m.a : v.b]`:          "a.[for].b",
		`lookup(local.whole, "a", null).b`:     "a.b",
		`try(merge({ x = module.m.a }).x.b)`:   "a.b",
		`module.other.a`:                       "",
		"module.m" + strings.Repeat(".a", 1e3): strings.Repeat("a.", maxReadSteps-1) + "a",
	} {
		t.Run(fmt.Sprintf("%.40s", expr), func(t *testing.T) {
			var longest []string
			for _, read := range passing(t, "null", `locals { whole = module.m };output "o" { value = `+expr+" }").Reads {
				if len(read.Path) > len(longest) {
					longest = read.Path
				}
			}
			assert.Equal(t, want, strings.Join(longest, "."))
		})
	}
}

func TestChainOfLocalsIsBounded(t *testing.T) {
	var locals strings.Builder
	for i := range maxChain {
		fmt.Fprintf(&locals, "l%d = local.l%d;", i+1, i)
	}
	rest := "locals {;l0 = { name = 1 };" + locals.String() + "}"
	assert.Equal(t, cty.True, passing(t, fmt.Sprintf("local.l%d", maxChain-1), rest).Inputs.ToCty().GetAttr("in").GetAttr("name").Equals(cty.NumberIntVal(1)))
	assert.Equal(t, &Unreadable{Reason: TooLargeToFollow}, passing(t, fmt.Sprintf("local.l%d", maxChain), rest).Unchecked)
}
