// Package blueprints_test proves blueprints with real providers.
package blueprints_test

import (
	"path/filepath"
	"testing"

	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func options(t *testing.T, tool, dir string) *terraform.Options {
	t.Helper()
	return &terraform.Options{
		TerraformBinary: rig.Tool(t, tool), TerraformDir: dir, EnvVars: rig.Env(t),
		PlanFilePath: filepath.Join(t.TempDir(), "plan"), NoColor: true, Logger: logger.Discard,
	}
}
