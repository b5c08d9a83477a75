//go:build sweep

package upkeep

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/base/progress"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/engine/starter"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/test/rig"
)

func TestSweepStarters(t *testing.T) {
	for name, version := range map[string]string{"aws": "6.46.0", "azurerm": "4.74.0", "google": "7.33.0"} {
		t.Run(name, func(t *testing.T) {
			starters, dir := startersOf(t, name, version)
			children := map[string]bool{}
			for _, blueprint := range starters {
				for _, child := range blueprint.Children {
					children[child.Resource.Type] = true
				}
				if blueprint.Primary.Type == "aws_s3_bucket" {
					assert.Len(t, blueprint.Children, 22)
				}
			}
			t.Logf("%d types have children, and %d are children", len(starters), len(children))
			require.Greater(t, len(starters), 100)
			validateStarters(t, dir, starters)
		})
	}
}

// startersOf gives the starter of each type of a provider that has children, and a folder with the provider's dump.
func startersOf(t *testing.T, name, version string) (starters []*starter.Blueprint, dir string) {
	t.Helper()
	dir = t.TempDir()
	rig.Write(t, dir, map[string]string{"versions.tf": fmt.Sprintf("terraform {\n required_providers {\n %s = { source = \"hashicorp/%[1]s\", version = %q }\n }\n}", name, version)})
	run(t, dir, rig.Tool(t, rig.Terraform), "init").OK(t)
	rig.Write(t, dir, map[string]string{"schema.json": run(t, dir, rig.Tool(t, rig.Terraform), "providers", "schema", "-json").OK(t).Stdout})
	e, err := engine.Open(engine.Options{Progress: progress.New(io.Discard), Warn: func(text string) { t.Error(text) }})
	require.NoError(t, err)
	offer, err := e.Offered(t.Context(), engine.Source{Schema: dir + "/schema.json"}, engine.Selection{Kinds: []schema.Kind{schema.Resource}})
	require.NoError(t, err)
	for _, target := range offer.Types {
		blueprint, err := starter.NewBlueprint(target)
		require.NoError(t, err)
		if len(blueprint.Children) > 0 {
			starters = append(starters, blueprint)
		}
	}
	return starters, dir
}

// validateStarters generates each starter as it is written, and has the provider validate its example and module.
func validateStarters(t *testing.T, dir string, starters []*starter.Blueprint) {
	t.Helper()
	provider := starters[0].Primary.Provider.Folder
	settings, files := fmt.Sprintf("provider %q {\n schema = \"schema.json\"\n include = []\n}\n", provider), map[string]string{}
	for _, blueprint := range starters {
		settings += fmt.Sprintf("blueprint %q {}\n", blueprint.DefaultName())
		files["blueprints/"+blueprint.DefaultName()+"/main.tf"] = string(blueprint.Code())
	}
	files["tfmodgen.hcl"] = settings
	rig.Write(t, dir, files)
	rig.Tfmodgen(t, dir, "gen").OK(t)
	rig.Tfmodgen(t, dir, "lint", "--strict", "--require-checked").OK(t)
	// Terraform's time grows faster than its graph.
	for batch := range slices.Chunk(starters, 60) {
		var calls strings.Builder
		for i, blueprint := range batch {
			fmt.Fprintf(&calls, "module \"m%d\" { source = \"./modules/%s/examples/basic\" }\n", i, blueprint.DefaultName())
		}
		rig.Write(t, dir, map[string]string{"main.tf": calls.String()})
		run(t, dir, rig.Tool(t, rig.Terraform), "get").OK(t)
		if result := run(t, dir, rig.Tool(t, rig.Terraform), "validate", "-no-color"); result.Code != 0 {
			t.Error(result.Stderr)
		}
	}
}
