package examples

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

var bothTools = []string{rig.Terraform, rig.OpenTofu}

// randomLibrary is a folder with a blueprint of the random provider, which starts quickly.
func randomLibrary(t *testing.T, tool, code string) *rig.Workdir {
	w := rig.NewWorkdir(t, tool, rig.Env(t))
	w.WriteAll(map[string]string{
		"tfmodgen.hcl": `
provider "random" {
  schema  = "` + rig.Path("schemas", "random-3.9.0.json.gz") + `"
  version = "3.9.0"
  include = []
}
blueprint "b" {}`,
		"blueprints/b/main.tf": code,
	})
	return w
}

func TestGeneratedTestFailsOnPlantedFaults(t *testing.T) {
	t.Parallel()
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			w := randomLibrary(t, tool, `
resource "random_password" "this" {}
resource "random_pet" "always" {}
resource "random_integer" "port" { count = var.port == null ? 0 : 1 }
resource "random_shuffle" "orders" { for_each = var.orders }`)
			w.Tfmodgen("gen").OK(t)
			module := w.In("modules/b")
			module.Run("init").OK(t)
			assert.Contains(t, module.Run("test", "-no-color").OK(t).Stdout, "2 passed, 0 failed")

			code := strings.Join(strings.FieldsFunc(module.Read("main.tf"), func(r rune) bool { return r == ' ' }), " ")
			for _, fault := range []struct{ right, wrong, message string }{
				{"length = var.length", "length = 99", "length does not reach random_password.this"},
				{"null ? 0 : 1", "null ? 0 : 0", "must plan 1 of random_integer.port"},
				{"input = each.value.input", `input = ["other"]`, "input does not reach random_shuffle.orders"},
			} {
				require.Contains(t, code, fault.right)
				module.Write("main.tf", strings.Replace(code, fault.right, fault.wrong, 1))
				result := module.Run("test", "-no-color")
				assert.Equal(t, 1, result.Code, fault.wrong)
				assert.Contains(t, result.Stdout+result.Stderr, fault.message)
			}
		})
	}
}

func TestAMemberThatCanNeverPlanFailsVerify(t *testing.T) {
	t.Parallel()
	w := randomLibrary(t, rig.Terraform, `
resource "random_pet" "this" {}
resource "random_password" "secret" {
  count  = var.secret == null ? 0 : 1
  length = var.length == null ? -1 : -2
}`)
	assert.Contains(t, w.Tfmodgen("gen", "--learn").OK(t).Stderr, "in examples/complete, in random_password.secret")
	result := w.Tfmodgen("verify")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stdout, "FAILED    modules/b/examples/complete")

	// An example of one's own replaces the complete one, and must then make the member itself.
	w.Write("blueprints/b/examples/mine/main.tf", `module "b" { source = "../.." }`)
	w.Tfmodgen("gen").OK(t)
	assert.Contains(t, w.Read("modules/b/README.md"), "[`basic`](examples/basic), [`mine`](examples/mine).")
	result = w.Tfmodgen("verify")
	assert.Equal(t, 2, result.Code)
	assert.Equal(t, "UNPLANNED modules/b\n  random_password.secret\n", result.Stdout)
}

func TestLearnRepairsThePagesExample(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	page := func(name, code string) {
		w.Write(
			"docs/resources/"+name+".md",
			"# random_"+name+"\n\n```hcl\nresource \"random_"+name+"\" \"a\" {\n"+code+"\n}\n```\n",
		)
	}
	page("pet", `prefix = "from-the-page"`)
	page("password", "length = -5\noverride_special = \"kept\"")
	gen := []string{"gen", "--schema", rig.Path("schemas", "random-3.9.0.json.gz"), "--provider-version", "3.9.0",
		"--kind", "resource", "random_pet", "random_password"}
	w.Tfmodgen(append(gen, "--docs", ".", "--learn")...).OK(t)
	w.Tfmodgen("verify").OK(t)
	assert.Contains(t, w.Read("modules/random/r/random_pet/examples/basic/main.tf"), `prefix = "from-the-page"`)
	assert.Contains(t, w.Read("modules/random/r/random_password/examples/basic/main.tf"), `"kept"`)
	assert.Contains(t, w.Read("modules/random/r/random_pet/README.md"), "Values of the example, and descriptions")
	w.Tfmodgen(append(gen, "--check")...).OK(t)
	assert.Contains(t, w.Tfmodgen(append(gen, "--learn")...).OK(t).Stderr, "Probed 0 of 2")
}
