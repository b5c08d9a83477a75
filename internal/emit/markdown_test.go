package emit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk"
)

func TestProseKeepsLinksAndCodeSpans(t *testing.T) {
	for text, want := range map[string]string{
		"Set `a_*|b` or `<b>`,\nsee https://example.com/a_b#c": "Set `a_*|b` or `<b>`, see https://example.com/a_b#c",
		"[a *b* `c`](https://example.com/x_(y)?a=1&b)":         "[a \\*b\\* `c`](https://example.com/x_(y)?a=1&b)",
		"(at https://example.com/~a?b&c).":                     "(at <https://example.com/~a?b&c>).",
		"<https://example.com/a>":                              "<https://example.com/a>",
		"![picture](https://example.com/a.png)":                "! [picture](https://example.com/a.png)",
		"[a](javascript:b) [c](d.html)":                        `\[a\](javascript:b) \[c\](d.html)`,
		`[a](https://example.com "title")`:                     `\[a\](https://example.com "title")`,
		"`[a](https://example.com)`":                           "`[a](https://example.com)`",
		"https://example.com/`<b>`":                            "<https://example.com/>`<b>`",
		"www.example.com/<img src=a>":                          `www\.example.com/\<img src=a\>`,
		"s3://bucket/key or www.example.com":                   "s3://bucket/key or www.example.com",
	} {
		assert.Equal(t, want, prose(text))
	}
}

func TestPageTextChangesOnlyProse(t *testing.T) {
	schemas, err := schema.ReadFile("../../test/testdata/contract.json")
	require.NoError(t, err)
	for _, plain := range build(t, schemas, config.ObjectStyle) {
		saved := descriptions.Type{Page: "page", Fields: map[string]string{}}
		model.Visit(plain.Primary.Fields, func(_ *model.Field, path model.Path) bool {
			saved.Fields[path.String()] = "One of `\"a\"` or `\"b\"`, e.g. `[\"10.0.0.0/8\"]`. At least 7."
			return true
		})
		plain.Primary.Provider.Descriptions = &descriptions.File{Types: map[string]descriptions.Type{hints.Key(plain.Primary.Kind, plain.Primary.Type): saved}}
		described, err := walk.BuildModule(plain.Primary.Target, nil)
		require.NoError(t, err)
		requireWellFormed(t, described)
		assert.Equal(t, plain.ExampleFingerprint(), described.ExampleFingerprint(), plain.Primary.Type)
		assert.Equal(t, plain.Primary.HasImplicitID(), described.Primary.HasImplicitID(), plain.Primary.Type)
	}
}
