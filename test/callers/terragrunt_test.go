package callers_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

const rootOfUnits = `
generate "backend" {
  path      = "backend.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    terraform {
      backend "local" { path = "${get_terragrunt_dir()}/terraform.tfstate" }
    }
  EOT
}
`

func unit(source, rest string) string {
	return fmt.Sprintf("include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n\n"+
		"terraform {\n  source = %q\n}\n\n%s", source, rest)
}

func TestTerragruntUnits(t *testing.T) {
	t.Parallel()
	w := repository(t, rig.Terragrunt)
	w.WriteAll(map[string]string{
		"live/root.hcl":            rootOfUnits,
		"live/base/terragrunt.hcl": unit(pinned(w, "box", "v1"), "inputs = {\n  label = \"base\" # kept\n}\n"),
		"live/app/terragrunt.hcl": unit("../../modules//box", `dependency "base" {
  config_path  = "../base"
  mock_outputs = { box_id = "mock" }
}

inputs = {
  label = dependency.base.outputs.box_id
}
`),
	})
	units := []*rig.Workdir{w.In("live/base"), w.In("live/app")}
	for _, one := range units {
		one.Run("apply", "-auto-approve").OK(t)
	}
	// A unit has no place for a moved block, so the module has its own.
	w.Write("modules/box/main.tf", secondVersion+"moved {\n  from = terraform_data.extra\n  to = terraform_data.more\n}\n")
	w.Write("tfmodgen.hcl", fmt.Sprintf("library_source = %q\n", pinned(w, "{path}", "v2")))
	w.Commit("v2")

	result := upgrade(w, 0, "--since", "v1", "--write")
	assert.Contains(t, result.Stderr,
		"only in moves. Not planned: the reads of renamed outputs in live/app/terragrunt.hcl.\n")
	assert.Contains(t, units[0].Read("terragrunt.hcl"), `name = "base" # kept`)
	assert.NotContains(t, units[1].Read("terragrunt.hcl"), "box_id")
	for _, one := range units {
		applied := one.Run("apply", "-auto-approve", "-no-color").OK(t).Stdout
		assert.Contains(t, applied, "0 added, 0 changed, 0 destroyed")
	}
}
