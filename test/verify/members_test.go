package verify

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const optionalMembers = `
variable "backup" { default = false }
variable "users" { default = [] }
variable "audit" { default = false }
resource "terraform_data" "this" {}
resource "terraform_data" "backup" { count = var.backup ? 1 : 0 }
resource "terraform_data" "users" { for_each = toset(var.users) }
module "audit" {
  source = "./audit"
  count  = var.audit ? 1 : 0
}
module "names" {
  source = "./names"
  count  = 0
}
`

func callWith(arguments string) string {
	return "module \"store\" {\n  source = \"../..\"\n  " + arguments + "\n}\n"
}

func TestMembersThatNoExampleMakesAreAFinding(t *testing.T) {
	t.Parallel()
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.WriteAll(map[string]string{
				"modules/store/main.tf":       optionalMembers,
				"modules/store/audit/main.tf": `resource "terraform_data" "users" {}`,
				"modules/store/names/main.tf": `locals {}`,
				// A namesake outside the module is not its member.
				"modules/store/examples/basic/main.tf": callWith("") + `resource "terraform_data" "backup" {}`,
				"modules/store/examples/users/main.tf": callWith(`users = ["a.b"]`),
			})
			want := []unplanned{{"store", []string{"terraform_data.backup", "module.audit"}}}
			require.Equal(t, want, p.verify("--terraform", tool).Unplanned)

			again := p.verify("--terraform", tool, "--shard", "1/2", "--junit", "junit.xml")
			assert.Equal(t, 2, again.Cached)
			assert.Equal(t, want, again.Unplanned)
			assert.Contains(t, p.Read("junit.xml"), `failures="1"`)

			p.WriteAll(map[string]string{"modules/store/examples/rest/main.tf": callWith("backup = true\naudit = true")})
			assert.Empty(t, p.verify("--terraform", tool).Unplanned)
		})
	}
}

func TestAnExampleIsJudgedAsARootModule(t *testing.T) {
	t.Parallel()
	sized := "variable \"size\" { default = 4 }\n" + callWith("size = var.size")
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.WriteAll(map[string]string{
				"modules/store/main.tf": `
variable "size" { default = 4 }
resource "random_password" "this" { length = var.size }
output "key" {
  value     = random_password.this.result
  sensitive = true
}`,
				"modules/store/examples/a/main.tf":            sized,
				"modules/store/examples/a/terraform.tfvars":   "size = -2\nstray = [\n1]",
				"modules/store/examples/a/z.auto.tfvars.json": `{"size": 6}`,
				"modules/store/examples/b/main.tf":            sized,
				"modules/store/examples/b/terraform.tfvars":   "size = 3",
				"modules/store/examples/c/main.tf":            callWith("") + `output "key" { value = module.store.key }`,
			})
			statuses := func() (all []string) {
				for _, example := range p.verify("--terraform", tool).Examples {
					all = append(all, example.Status)
				}
				return all
			}
			require.Equal(t, []string{"planned", "planned", "failed"}, statuses())
			p.WriteAll(map[string]string{"modules/store/examples/b/terraform.tfvars": "size = -3"})
			require.Equal(t, []string{"planned", "failed", "failed"}, statuses())
		})
	}
}
