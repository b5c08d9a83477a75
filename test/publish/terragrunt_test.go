package publish_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

// The limits, and the way round them, are those that docs/configuration.md states.
func TestManyUnderTerragrunt(t *testing.T) {
	source := filepath.Join(randomLibrary(t, "", nil), "modules", pet) + "//many"
	const (
		asInputs = `inputs = { items = yamldecode(file("items.yaml")) }`
		asFile   = `generate "items" {
  path              = "items.auto.tfvars.json"
  if_exists         = "overwrite"
  disable_signature = true
  contents          = jsonencode({ items = yamldecode(file("items.yaml")) })
}`
	)
	unit := func(passing, prefix string) *rig.Workdir {
		return newCaller(t, rig.Terragrunt, map[string]string{
			"terragrunt.hcl": fmt.Sprintf("terraform {\n  source = %q\n}\n%s\n", source, passing), "items.yaml": fmt.Sprintf("a: { prefix: %q }\n", prefix),
		})
	}
	const address = `module.this["a"].random_pet.this`
	fits, tooLong := "${a}"+strings.Repeat("x", 130_000), "%{ ${a}"+strings.Repeat("x", 132_000)

	assert.True(t, fits == plannedPrefix(t, plannedChanges(unit(asInputs, fits)), address))
	assert.Contains(t, unit(asInputs, tooLong).Run("plan").Stderr, "argument list too long")
	assert.Contains(t, unit(asInputs, "100%{x}").Run("plan").Stderr, "Invalid template control keyword")
	assert.True(t, tooLong == plannedPrefix(t, plannedChanges(unit(asFile, tooLong)), address))
}
