package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

func blueprintBlock(t *testing.T, body string) *Blueprint {
	config, err := Parse([]byte("blueprint \"queue\" {\n"+body+"\n}\n"), FileName)
	require.NoError(t, err)
	return config.Blueprints[0]
}

func TestTheBlockWinsOverTheFile(t *testing.T) {
	block := blueprintBlock(t, `
share    = []
defaults = { delay = 2, legacy = true }
hide     = ["old"]
many     = false
input "days" { default = 7 }
input "owner" { description = "Who is paged." }`)
	joined, diags := block.WithFile([]byte(`
primary = "aws_sqs_queue.main"
share   = ["tags"]
open    = ["data.a.b"]
files   = ["scripts/*"]
require = ["delay", "name"]
expose  = ["legacy", "old"]
many    = true
input "days" {
  from        = "logs.retention"
  default     = 30
  description = "How long logs are kept."
}`), BlueprintFileName)
	require.Empty(t, diags)

	var rules []string
	for _, rule := range joined.Rules.Rules {
		rules = append(rules, string(rule.Action)+" "+rule.Path)
	}
	assert.Equal(t, []string{"require name", "expose legacy", "defaults delay", "defaults legacy", "hide old"}, rules)
	assert.Equal(t, "aws_sqs_queue.main", joined.Primary.Path)
	assert.Empty(t, joined.Share)
	assert.Equal(t, "data.a.b", joined.Open[0].Path)
	assert.Equal(t, "scripts/*", joined.FileGlobs[0].Pattern)
	assert.False(t, *joined.Rules.Many)
	require.Len(t, joined.Inputs, 2)
	days := joined.Inputs[0]
	assert.Equal(t, "logs.retention", days.From.Path)
	assert.Equal(t, "How long logs are kept.", days.Description)
	assert.True(t, days.Default.Value.RawEquals(cty.NumberIntVal(7)))
	assert.Nil(t, block.Primary, "the block is left as it was")
}

func TestBlueprintFileRefusals(t *testing.T) {
	for text, summary := range map[string]string{
		`source = "x"`:                   "Setting of the library",
		`shares = []`:                    "Unsupported argument",
		`files = ["["]`:                  "Invalid glob",
		`input "a..b" {}`:                "Invalid input path",
		`input "a" { type = text }`:      "Invalid type specification",
		"input \"a\" {}\ninput \"a\" {}": "Duplicate input block",
		"input \"a\" {\nfrom = \"b\"\ntype = string\n}": "Contradicting arguments",
	} {
		_, diags := blueprintBlock(t, "").WithFile([]byte(text), BlueprintFileName)
		if assert.Len(t, diags, 1, text) {
			assert.Equal(t, summary, diags[0].Summary, text)
			assert.Equal(t, BlueprintFileName, diags[0].Subject.Filename, text)
		}
	}
}
