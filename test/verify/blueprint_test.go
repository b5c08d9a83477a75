package verify

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const fussyLibrary = `provider "fussy" {
  source  = "tfmodgen/fussy"
  version = "1.0.0"
  include = []
}
`

func TestLearnRepairsTheExampleOfABlueprint(t *testing.T) {
	t.Parallel()
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := fussyProject(t)
			p.WriteAll(map[string]string{
				"tfmodgen.hcl": strings.Replace(fussyLibrary, "[]", `["fussy_sleepy"]`, 1) + `
provider "random" {
  schema  = "` + rig.Path("schemas", "random-3.9.0.json.gz") + `"
  version = "3.9.0"
  include = []
}
module "fussy_sleepy" {
  variable "mood" { type = string }
  set = { name = lower(var.mood) }
}
blueprint "wired" {}`,
				"blueprints/wired/main.tf": `
variable "colour" { type = string }
locals { colour = var.colour }
resource "random_pet" "this" {}
resource "fussy_role" "role" { colour = local.colour }
resource "fussy_role" "heir" { parent_arn = fussy_role.role.arn }`,
			})
			gen := func(args ...string) string {
				return p.Tfmodgen(append([]string{"gen", "--terraform", tool}, args...)...).OK(t).Stderr
			}
			gen()
			before := p.verify("--terraform", tool)
			require.Equal(t, 3, before.Failed)
			require.Len(t, before.of(t, "wired").Problems, 1, "the mock's ARN is to pass")
			assert.Equal(t, "colour", before.of(t, "wired").Problems[0].Input)
			assert.Equal(t, "mood", before.of(t, "fussy/r/fussy_sleepy").Problems[0].Input)

			assert.Contains(t, gen("--learn"), "Probed 2 of 2 modules; examples that pass: 2,")
			assert.Equal(t, 3, p.verify("--terraform", tool).Planned)
			assert.Contains(t, gen("--learn"), "Probed 0 of 2")
			gen("--check")
			p.tool(tool, "-chdir=modules/wired", "init").OK(t)
			p.tool(tool, "-chdir=modules/wired", "test").OK(t)
		})
	}
}

func TestLearnNamesTheHide(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	p.WriteAll(map[string]string{
		"tfmodgen.hcl": fussyLibrary + "blueprint \"refused\" {}\nblueprint \"conflicted\" {}\nblueprint \"wrong\" {}",
		"blueprints/refused/main.tf": `
resource "fussy_plain" "this" {}
resource "fussy_hasty" "extra" {
  count   = var.extra == null ? 0 : 1
  by_name = "x"
}`,
		"blueprints/conflicted/main.tf": `resource "fussy_role" "this" { name = "acme-${var.name}" }`,
		"blueprints/wrong/main.tf":      `resource "fussy_role" "this" { colour = "pink" }`,
	})
	said := p.Tfmodgen("gen", "--learn").OK(t).Stderr
	assert.Contains(t, said, `refused does not plan: the provider refuses every call while some inputs are open; add hide = ["extra.by_arn"] to its blueprint block`)
	assert.Contains(t, said, `name_prefix conflicts with fussy_role.this.name; add hide = ["name_prefix"] to its blueprint block`)
	assert.Contains(t, said, "wrong does not plan: colour: expected colour to be one of", "no hide helps against the blueprint's own value")
	assert.Equal(t, 2, strings.Count(said, "add hide"))

	p.WriteAll(map[string]string{"tfmodgen.hcl": fussyLibrary + `
blueprint "refused" { hide = ["extra.by_arn"] }
blueprint "conflicted" { hide = ["name_prefix"] }`})
	said = p.Tfmodgen("gen", "--learn").OK(t).Stderr
	assert.Contains(t, said, "examples that pass: 2, that fail: 0.")
	assert.NotContains(t, said, "Warning")
	assert.NotContains(t, p.Read("modules/fussy/tfmodgen-hints.json"), "b/wrong")
}

func TestLearnLeavesABlueprintTheInputsThatItReads(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	p.WriteAll(map[string]string{
		"tfmodgen.hcl":              fussyLibrary + `blueprint "subnet" {}`,
		"blueprints/subnet/main.tf": "resource \"fussy_subnet\" \"this\" {}\noutput \"pool\" { value = var.ip_pool }",
	})
	assert.Contains(t, p.Tfmodgen("gen", "--learn").OK(t).Stderr, "subnet does not plan")
	p.Tfmodgen("gen", "--check").OK(t)
}
