package verify

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

func TestTheShippedTestLeavesARootAlone(t *testing.T) {
	t.Parallel()
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.Tfmodgen("gen", "--schema", rig.Path("schemas", "random-3.9.0.json.gz"), "--provider-version", "3.9.0", "random_password").OK(t)
			p.WriteAll(map[string]string{"live/terragrunt.hcl": `
terraform { source = "../modules/random/r/random_password" }
generate "settings" {
  path      = "settings.tf"
  if_exists = "overwrite"
  contents  = <<-END
    terraform {
      backend "local" {}
    }
    variable "environment" { type = string }
  END
}
inputs = { length = 12, environment = "test" }`})
			p.Env["TG_TF_PATH"], p.Env["TG_WORKING_DIR"] = rig.Tool(t, tool), filepath.Join(p.Dir, "live")
			for _, command := range []string{"init", "validate"} {
				result := p.tool("terragrunt", command).OK(t)
				assert.NotContains(t, result.Stdout+result.Stderr, "Backend configuration ignored")
			}

			for _, module := range []string{"-chdir=modules/random/r/random_password", "-chdir=modules/random/e/random_password"} {
				p.tool(tool, module, "init").OK(t)
				assert.Contains(t, p.tool(tool, module, "test", "-no-color").OK(t).Stdout, "1 passed, 0 failed")
			}
		})
	}
}

func TestTheShippedTestShowsTheProviderItsValues(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	const module = "-chdir=modules/fussy/r/fussy_secretive"
	p.Tfmodgen(fussy("fussy_secretive")...).OK(t)
	p.tool(rig.Terraform, module, "init").OK(t)
	assert.Contains(t, p.tool(rig.Terraform, module, "test", "-no-color").Stderr, "that is not it")

	p.WriteAll(map[string]string{"tfmodgen.hcl": `module "fussy_secretive" { example = { code = "open sesame" } }`})
	p.Tfmodgen(fussy("fussy_secretive")...).OK(t)
	p.tool(rig.Terraform, module, "test").OK(t)
}
