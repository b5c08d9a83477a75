package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

func requiring(name, source, version string) string {
	return fmt.Sprintf(
		"terraform {\nrequired_providers {\n%s = { source = %q, version = %q }\n}\n}\n",
		name,
		source,
		version,
	)
}

func TestSurvey(t *testing.T) {
	const vpc = `resource "aws_vpc" "a" {}` + "\n"
	for _, c := range []struct {
		name  string
		files map[string]string
		want  string
	}{
		{"an implied provider", map[string]string{"live/main.tf": vpc}, "aws hashicorp/aws  [aws_vpc]"},
		{
			"a lock file wins over a constraint",
			map[string]string{
				"live/main.tf":             vpc + requiring("aws", "hashicorp/aws", ">= 5"),
				"live/.terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/aws" { version = "6.1.0" }`,
			},
			"aws hashicorp/aws 6.1.0 [aws_vpc]",
		},
		{
			"a module outside the root, which calls itself",
			map[string]string{"live/main.tf": `module "a" { source = "../a" }`, "a/main.tf": vpc + `module "a" { source = "./" }`},
			"aws hashicorp/aws  [aws_vpc]",
		},
		{
			"a module that is yet to be generated",
			map[string]string{"live/main.tf": vpc + `module "a" { source = "../modules/a" }`}, "aws hashicorp/aws  [aws_vpc]",
		},
		{
			"namesakes",
			map[string]string{"live/a/main.tf": vpc, "live/b/main.tf": vpc + requiring("aws", "acme/aws", "1.0.0")},
			"aws-acme acme/aws 1.0.0 [aws_vpc]; aws-hashicorp hashicorp/aws  [aws_vpc]",
		},
		{"only Terraform's own", map[string]string{"live/main.tf": `resource "terraform_data" "a" {}`}, "no provider is used"},
		{"a bad constraint", map[string]string{"live/main.tf": requiring("aws", "hashicorp/aws", "new")}, "Invalid version"},
	} {
		dir := t.TempDir()
		for name, text := range c.files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
		providers, err := Survey([]string{filepath.Join(dir, "live")})
		if err != nil {
			assert.ErrorContains(t, err, c.want, c.name)
			continue
		}
		var found []string
		for _, p := range providers {
			found = append(found, fmt.Sprintf("%s %s %s %s", p.Name, p.Source, p.Version, p.Types))
		}
		assert.Equal(t, c.want, strings.Join(found, "; "), c.name)
		_, err = config.Parse(Render(providers, true), config.FileName)
		assert.NoError(t, err, c.name)
	}
}

func TestBlueprintWiresChildren(t *testing.T) {
	schemas, err := schema.ReadFile("../../walk/testdata/acme.json")
	require.NoError(t, err)
	provider := &model.Provider{Schema: schemas[0], Address: schemas[0].Address, SingleBlocks: config.ObjectStyle}
	for typeName, want := range map[string]string{
		"acme_group": `resource "acme_group" "this" { }`,
		"acme_bucket": `resource "acme_bucket" "this" { } ` +
			`resource "acme_bucket_lock" "lock" { count = var.lock == null ? 0 : 1 bucket = acme_bucket.this.name } ` +
			`resource "acme_bucket_policy" "policy" { count = var.policy == null ? 0 : 1 bucket = acme_bucket.this.name }`,
	} {
		blueprint, err := NewBlueprint(model.Target{Provider: provider, Kind: schema.Resource, Type: typeName})
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(strings.Fields(string(blueprint.Code())), " "))
	}
}

func TestConfigureKeepsTheFileAsItIsSaved(t *testing.T) {
	for src, want := range map[string]string{
		"out = \"a\"\n":   "out = \"a\"\n\nblueprint \"b\" {\n}\n",
		"out = \"a\"":     "out = \"a\"\n\nblueprint \"b\" {\n}\n",
		"out = \"a\"\r\n": "out = \"a\"\r\n\r\nblueprint \"b\" {\r\n}\r\n",
	} {
		assert.Equal(t, want, string(Configure([]byte(src), nil, []BlueprintBlock{{Name: "b"}})))
	}
}
