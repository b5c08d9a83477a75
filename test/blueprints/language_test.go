package blueprints_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

// generateLabel makes a library of one blueprint, with many/ and JSON schemas.
func generateLabel(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	rig.Write(t, dir, map[string]string{"tfmodgen.hcl": "blueprint \"label\" {\n many = true\n json_schema = true\n}"})
	rig.Write(t, dir, files)
	rig.Tfmodgen(t, dir, "gen", "--schema", rig.Path("schemas", "random-3.9.0.json.gz")).OK(t)
	return dir
}

func planText(t *testing.T, tool, dir string) string {
	t.Helper()
	env := rig.Env(t)
	rig.Run(t, rig.Command(dir, env, rig.Tool(t, tool), "init")).OK(t)
	return rig.Run(t, rig.Command(dir, env, rig.Tool(t, tool), "plan", "-no-color")).OK(t).Stdout
}

func TestManyTakesAConstantOnceForAllItems(t *testing.T) {
	t.Parallel()
	for tool, marker := range map[string]string{rig.Terraform: "const = true", rig.OpenTofu: ""} {
		dir := generateLabel(t, map[string]string{
			"blueprints/label/main.tf": `
variable "style" {
  type    = string
  default = "short"
  ` + marker + `
}
module "words" { source = "./${var.style}" }
resource "random_pet" "this" { prefix = module.words.first }`,
			"blueprints/label/short/main.tf": `output "first" { value = "s" }`,
			"blueprints/label/long/main.tf":  `output "first" { value = "lengthy" }`,
			"main.tf":                        "module \"all\" {\n source = \"./modules/label/many\"\n style = \"long\"\n items = { a = {} }\n}",
		})
		assert.Contains(t, planText(t, tool, dir), `"lengthy"`, tool)
	}
}

func TestManyPassesOnDeprecations(t *testing.T) {
	t.Parallel()
	const call = "module \"all\" {\n source = \"./modules/label/many\"\n items = { a = { tag = \"x\" } }\n}\n"
	dir := generateLabel(t, map[string]string{"main.tf": call, "blueprints/label/main.tf": `
variable "tag" {
  type       = string
  default    = null
  deprecated = "Use prefix."
}
resource "random_pet" "this" { keepers = { tag = var.tag } }
output "title" {
  value      = random_pet.this.id
  deprecated = "Read id."
}`})
	assert.Contains(t, rig.Tfmodgen(t, dir, "lint").OK(t).Stdout, "items.tag is deprecated. Use prefix.")
	assert.NotContains(t, planText(t, rig.Terraform, dir), "Read id.")
	rig.Write(t, dir, map[string]string{"main.tf": call + `output "titles" { value = module.all.title }`})
	assert.Contains(t, planText(t, rig.Terraform, dir), "Read id.")
}

func TestBlueprintsAndRulesTakeNewerNames(t *testing.T) {
	t.Parallel()
	dir := generateLabel(t, map[string]string{
		"tfmodgen.hcl": `
blueprint "label" {}
module "random_pet" {
  set = { prefix = "${tofu.workspace}-${templatestring(input, { n = 1 })}" }
}`,
		"blueprints/label/main.tf": `
locals { pattern = "$${space}:" }
resource "random_pet" "this" { separator = templatestring(local.pattern, { space = tofu.workspace }) }`,
		"main.tf": "module \"one\" {\n source = \"./modules/label\"\n prefix = \"web$${n}\"\n}",
	})
	plan := planText(t, rig.OpenTofu, dir)
	assert.Contains(t, plan, `"default-web1"`)
	assert.Contains(t, plan, `"default:"`)
}
