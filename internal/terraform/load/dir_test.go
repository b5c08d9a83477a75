package load

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func TestFilesAreRecognisedAndOrdered(t *testing.T) {
	dir, diags := Read(write(t, map[string]string{
		"a_override.tf": "", "b.tf": "", "b.tofu": "", "c.tf.json": "{}", "override.tofu.json": "{}",
		".hidden.tf": "{", "b.tf~": "{", "x.tfvars": "{", "package.json": "{",
	}))
	require.Empty(t, diags)
	type kind struct {
		name                     string
		json, override, shadowed bool
	}
	var got []kind
	for _, file := range dir.Files {
		got = append(got, kind{filepath.Base(file.Path), file.IsJSON(), file.Override, file.Shadowed})
	}
	assert.Equal(t, []kind{
		{"b.tf", false, false, true},
		{"b.tofu", false, false, false},
		{"c.tf.json", true, false, false},
		{"a_override.tf", false, true, false},
		{"override.tofu.json", true, true, false},
	}, got)
}

func TestRangesCountTheMarkAndLineEnds(t *testing.T) {
	native := "\uFEFFresource \"a_b\" \"é\" {\r\n  x = 1\r\n  y {}\r\n}\r\n"
	dir, diags := Read(write(t, map[string]string{
		"a.tf":      native,
		"b.tf.json": "\uFEFF{\r\n\"data\": {\"a_b\": {\"c\": {\"x\": 1}}}}",
	}))
	require.Empty(t, diags)
	require.Len(t, dir.Resources, 2)
	assert.Equal(t, native, string(dir.Files[0].Bytes))
	assert.Equal(t, native[3:len(native)-2], string(dir.Resources[0].Syntax.Range().SliceBytes(dir.Files[0].Bytes)))
	assert.Equal(t, "data.a_b.c", dir.Resources[1].Address())
	for _, resource := range dir.Resources {
		place := resource.Attributes["x"].Expr.Range()
		assert.Equal(t, "1", string(place.SliceBytes(resource.File.Bytes)))
		assert.Equal(t, 2, place.Start.Line)
	}
}

func TestDeclarations(t *testing.T) {
	dir, diags := Read(write(t, map[string]string{"main.tf": `
terraform {
  required_providers {
    cf  = { source = "cloudflare/cloudflare", version = "~> 5.0", configuration_aliases = [cf.eu] }
    tls = "4.3.0"
  }
}
resource "cloudflare_zone" "a" { provider = cf.eu }
resource "cloudflare_zone" "b" { provider = cf.eu[each.key] }
resource "terraform_data" "c" {}
ephemeral "random_password" "d" {}
check "up" {
  data "http" "e" {}
}
module "m" { source = "./m" }
variable "v" {}
output "o" { value = 1 }
locals {
  z = 1
  y = 2
}
`}))
	require.Empty(t, diags)
	sources := map[string]string{}
	for _, resource := range dir.Resources {
		sources[resource.Address()] = dir.ProviderSource(resource.ProviderName())
	}
	assert.Equal(t, map[string]string{
		"cloudflare_zone.a":           "cloudflare/cloudflare",
		"cloudflare_zone.b":           "cloudflare/cloudflare",
		"terraform_data.c":            BuiltInProvider,
		"ephemeral.random_password.d": "hashicorp/random",
		"data.http.e":                 "hashicorp/http",
	}, sources)
	assert.Equal(t, []string{"~> 5.0", "4.3.0"}, []string{dir.Providers[0].Version, dir.Providers[1].Version})
	source := dir.Source(dir.Calls[0]).Text
	assert.Equal(t, []string{"./m", "v", "o", "z", "y"},
		[]string{source, dir.Variables[0].Name, dir.Outputs[0].Name, dir.Locals[0].Name, dir.Locals[1].Name})
}

func TestBrokenFileIsReportedAndOthersAreKept(t *testing.T) {
	dir, diags := Read(write(t, map[string]string{"a.tf": "\nresource {", "b.tf": `variable "v" {}`}))
	require.True(t, diags.HasErrors())
	assert.Equal(t, 2, diags[0].Subject.Start.Line)
	assert.Len(t, dir.Variables, 1)

	_, diags = Read(filepath.Join(t.TempDir(), "missing"))
	assert.ErrorContains(t, diags, "missing")
}
