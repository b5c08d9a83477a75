package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/provider/schema"
)

const wholeFile = `out           = "lib/out"
min_terraform = "1.10"

provider "old" {
  source        = "hashicorp/aws"
  schema        = "dumps/aws.json"
  version       = "5.1"
  include       = ["aws_s3_*"]
  kinds         = ["data"]
  single_blocks = "list"
}

module "aws_*" {
  defaults = { "a.b" = 1 }
  hide     = ["c"]
  lifecycle { ignore_changes = all }
  validation "name" {
    condition = (
      var.name != ""
    )
    error_message = "No."
  }
}
`

func TestParse(t *testing.T) {
	for name, text := range map[string]string{"LF": wholeFile, "CRLF and a byte-order mark": "\ufeff" + strings.ReplaceAll(wholeFile, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			config, err := Parse([]byte(text), filepath.Join("team", FileName))
			require.NoError(t, err)
			assert.Equal(t, filepath.Join("team", "lib", "out"), config.Out)
			assert.Equal(t, "1.10.0", config.MinTerraform.String())

			provider := config.Providers[0]
			assert.Equal(t, filepath.Join("team", "dumps", "aws.json"), provider.Schema)
			assert.Equal(t, "5.1.0", provider.Version)
			assert.Equal(t, []schema.Kind{schema.Data}, provider.Kinds)
			assert.Equal(t, ListStyle, provider.SingleBlocks)
			assert.True(t, AnyMatches(provider.Include, "aws_s3_bucket"))
			assert.False(t, AnyMatches(provider.Include, "aws_vpc"))

			module := config.Modules[0]
			var rules []string
			for _, rule := range module.Rules {
				rules = append(rules, string(rule.Action)+" "+rule.Path)
			}
			assert.Equal(t, []string{"defaults a.b", "hide c"}, rules)
			assert.True(t, module.Lifecycle.IgnoreChanges.All)
			assert.Equal(t, "(\n      var.name != \"\"\n    )", module.Validations[0].ConditionText)
		})
	}
}

func TestParseRefusals(t *testing.T) {
	provider := func(settings string) string { return "provider \"a\" {\nsource = \"x/a\"\n" + settings + "\n}\n" }
	module := func(settings string) string { return "module \"a\" {\n" + settings + "\n}\n" }
	for _, test := range []struct{ text, summary string }{
		{`ouf = "x"`, "Unsupported argument"},
		{`min_terraform = 1.10`, "Invalid min_terraform"},
		{`min_terraform = "1.2"`, "Invalid min_terraform"},
		{`library_source = "https://example.com/lib"`, "Invalid library_source"},
		{`out = "s3://bucket/modules"`, "Invalid out"},
		{`out = "git::https://example.com/lib.git"`, "Invalid out"},
		{`out = "git@example.com:lib.git"`, "Invalid out"},
		{`out = "~/modules"`, "Invalid out"},
		{provider(`constraint = ">= v1.0"`), "Invalid version constraint"},
		{provider(`constraint = "1.2.3.4"`), "Invalid version constraint"},
		{provider(`version = "v1.0.0"`), "Invalid version constraint"},
		{provider("schema = \"a.json\"\nversion = \"1.2.3.4\""), "Invalid version of the dump"},
		{`provider "a" {}`, "Missing provider source"},
		{`provider "../a" { source = "x/a" }`, "Invalid provider name"},
		{provider("") + `provider "A" { source = "y/a" }`, "Duplicate provider name"},
		{provider(`version = "latest"`), "Invalid version constraint"},
		{provider("schema = \"a.json\"\nversion = \"~> 1.0\""), "Invalid version of the dump"},
		{provider(`include = []`), "Empty include"},
		{provider(`exclude = ["["]`), "Invalid glob"},
		{provider(`kinds = ["module"]`), "Invalid kind"},
		{provider(`single_blocks = "set"`), "Invalid single_blocks"},
		{module(`max_depth = -1`), "Invalid max_depth"},
		{module("require = [\"x\"]\nhide = [\"x\"]"), "Contradicting rules"},
		{module("kind = \"data\"\nlifecycle {}"), "Lifecycle outside a resource"},
		{module(`lifecycle { ignore_changes = ["tags"] }`), "Invalid ignore_changes"},
		{module(`validation "x" { condition = true }`), "Incomplete validation"},
	} {
		_, err := Parse([]byte(test.text), FileName)
		var diags hcl.Diagnostics
		if assert.ErrorAs(t, err, &diags, test.text) && assert.Len(t, diags, 1, test.text) {
			assert.Equal(t, test.summary, diags[0].Summary, test.text)
			assert.NotNil(t, diags[0].Subject, test.text)
		}
	}
}
