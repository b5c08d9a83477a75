package calls

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// spellType has `!` after a deprecated field, and `*` for a type with no keys to check.
func spellType(t *Type) string {
	var parts []string
	switch {
	case t == nil:
		return "*"
	case t.Element != nil:
		return map[bool]string{true: "map ", false: "list "}[t.IsMap] + spellType(t.Element)
	case t.Fields == nil:
		for _, element := range t.Tuple {
			parts = append(parts, spellType(element))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		parts = append(parts, name+map[bool]string{true: "!"}[t.Fields[name].Deprecated]+"="+spellType(t.Fields[name].Type))
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func TestTypes(t *testing.T) {
	for constraint, want := range map[string]string{
		`map(list(string))`: "*",
		`object({})`:        "{}",
		`object(1)`:         "*",
		`map(set(object({ a = optional(object({ b = any }), {}) })))`:               "map list {a={b=*}}",
		`tuple([string, object({ a = bool })])`:                                     "[* {a=*}]",
		`object({;a = string # Deprecated: Use b.;b = string // Not deprecated.;})`: "{a!=* b=*}",
		`object({;a = object({ b = string }) # Deprecated.;})`:                      "{a!={b=*}}",
	} {
		t.Run(constraint, func(t *testing.T) {
			found := scan(t, files{"main.tf": `module "m" { source = "./m" }`, "m/v.tf": `variable "v" {;type = ` + constraint + ";}"}, ".")
			assert.Equal(t, want, spellType(found.Calls[0].Variables.Fields["v"].Type))
		})
	}
}

func TestDeprecation(t *testing.T) {
	for text, want := range map[string]string{
		"Deprecated: Use zones.":                 "Use zones.",
		"(DEPRECATED) Use\r\nzones.\r\n\r\nMore": "Use zones.",
		"**Deprecated** Use zones.":              "Use zones.",
		"DEPRECATED Old zone.":                   "Old zone.",
		"Deprecated in 2.0":                      "Deprecated in 2.0",
		"Deprecated. The zone.":                  "",
	} {
		advice, deprecated := deprecation(text)
		assert.True(t, deprecated, text)
		assert.Equal(t, want, advice)
	}
	for _, text := range []string{"Deprecated API versions to allow.", "Not deprecated.", "deprecated_zones", ""} {
		_, deprecated := deprecation(text)
		assert.False(t, deprecated, text)
	}
}
