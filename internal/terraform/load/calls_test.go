package load

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

func readMemory(t *testing.T, path string, files map[string]string) *Dir {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir, diags := ReadFS(fsys, path)
	require.Empty(t, diags)
	return dir
}

func TestSource(t *testing.T) {
	const declarations = `
locals { up = ".." }
variable "plain" { default = "./a" }
variable "set" { default = "./a" }
variable "open" {}
`
	for arguments, want := range map[string]Source{
		`source = "./net"`:                          {Text: "./net", Dir: "live/net"},
		`source = "..\\net"`:                        {Text: `..\net`, Dir: "net"},
		`source = "/opt/net"`:                       {Text: "/opt/net"},
		`source = "${local.up}/net"`:                {Text: "../net", Dir: "net"},
		`source = var.plain`:                        {Text: "./a", Dir: "live/a", ReadsVariable: true},
		`source = var.set`:                          {Text: "./c", Dir: "live/c", ReadsVariable: true},
		`source = "${var.open}/net"`:                {ReadsVariable: true},
		"source = \"a/b/c\"\nversion = \"1.0\"":     {Text: "a/b/c", Version: "1.0"},
		"source = \"a/b/c\"\nversion = var.open":    {ReadsVariable: true},
		"source = \"./x/${terraform_data.a.id}/y\"": {},
		``: {},
	} {
		dir := readMemory(t, "live", map[string]string{
			"live/main.tf":          declarations + "module \"m\" {\n" + arguments + "\n}",
			"live/terraform.tfvars": `set = "./b"`,
			"live/a.auto.tfvars":    `set = "./c"`,
			"live/prod.tfvars":      `set = "./d"`,
		})
		got := dir.Source(dir.Calls[0])
		got.Range = want.Range
		assert.Equal(t, want, got, arguments)
	}
}

func TestTreeFollowsArgumentsOverridesAndJSON(t *testing.T) {
	root := readMemory(t, ".", map[string]string{
		"main.tf": `
module "a" { source = "./pick" }
module "b" { source = "./gone" }
module "c" { source = "./small" }`,
		"override.tf": "module \"b\" {\n source = \"./pick\"\n size = \"large\"\n}",
		"pick/main.tf.json": `{"variable": {"size": {"type": "string", "default": "small"}},
			"module": {"m": {"source": "../${var.size}"}}}`,
		"small/main.tf": `module "loop" { source = "../pick" }`,
		"large/main.tf": ``,
	})
	all, diags := root.Tree()
	require.Empty(t, diags)
	paths := map[string]bool{}
	for _, dir := range all {
		paths[dir.Path] = true
	}
	assert.Equal(t, map[string]bool{".": true, "pick": true, "small": true, "large": true}, paths)
}

func TestVariableValue(t *testing.T) {
	dir := readMemory(t, ".", map[string]string{"main.tf": `
variable "size" {
  type     = number
  default  = "1"
  nullable = false
}
variable "disk" { type = object({ kind = optional(string, "ssd") }) }
`, "x_override.tf": `variable "size" { default = "2" }`})
	size, _ := dir.Variable("size")
	disk, _ := dir.Variable("disk")
	assert.True(t, size.Value(cty.NilVal).RawEquals(cty.NumberIntVal(2)))
	assert.True(t, size.Value(cty.NullVal(cty.Number)).RawEquals(cty.NumberIntVal(2)))
	assert.False(t, size.Value(cty.StringVal("big")).IsKnown())
	assert.True(t, disk.Required())
	assert.Equal(t, "ssd", disk.Value(cty.EmptyObjectVal).GetAttr("kind").AsString())
}

func TestVersions(t *testing.T) {
	dir := readMemory(t, ".", map[string]string{
		"versions.tf":   `terraform { required_version = "~> 1.5.2" }`,
		"versions.tofu": "language {\n compatible_with { opentofu = \">= 1.12\" }\n}",
		LockFile:        `provider "registry.terraform.io/hashicorp/tls" { version = "4.3.0" }`,
	})
	required := dir.RequiredVersions()
	require.Len(t, required, 2)
	oldest, newest := required[0].Releases()
	assert.Equal(t, []string{"1.5.2", "1.5.39", ">= 1.12"}, []string{oldest.String(), newest.String(), required[1].Text})
	assert.Equal(t, []bool{false, true}, []bool{required[0].OnlyOpenTofu, required[1].OnlyOpenTofu})
	locked, diags := dir.LockedProviders()
	require.Empty(t, diags)
	assert.Equal(t, "registry.terraform.io/hashicorp/tls 4.3.0", locked[0].Source+" "+locked[0].Version.String())
}
