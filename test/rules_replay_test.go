package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func replayOptions(t *testing.T, tool, dir string) *terraform.Options {
	t.Helper()
	schemas, err := dump.Read(filepath.Join("testdata", "contract.json"))
	require.NoError(t, err)
	opts := options(t, tool, dir)
	opts.EnvVars = replay.Env(t, replay.Install(t, schemas))
	return opts
}

func TestHouseRulesInsideAttributes(t *testing.T) {
	t.Parallel()
	for _, tool := range allTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			requireTwinsAlike(t, terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), replayOptions(t, tool, ruledWorkspace(t, "loose"))), 6)
		})
	}
}

func TestManyPlansForEveryRowOfTheContract(t *testing.T) {
	t.Parallel()
	dir := ruledWorkspace(t, "loose")
	readmeCall := regexp.MustCompile("(?s)```hcl\nmodule \"[^\"]+\"(.*?)```")
	var calls strings.Builder
	resources := 0
	for _, module := range findModules(t, filepath.Join(dir, "modules")) {
		readme, err := os.ReadFile(filepath.Join(dir, "modules", module, "many", "README.md"))
		require.NoError(t, err)
		calls.WriteString(`module "` + strings.ReplaceAll(module, "/", "-") + `"` + readmeCall.FindStringSubmatch(string(readme))[1])
		if isKind(module, "r") {
			resources++
		}
	}
	rig.Write(t, dir, map[string]string{"main.tf": calls.String()})
	require.Equal(t, resources, terraform.GetResourceCount(t, terraform.InitAndPlanContext(t, t.Context(), replayOptions(t, rig.Terraform, dir))).Add)
}
