// Package test proves the product with real Terraform, OpenTofu and providers.
package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var (
	allTools       = []string{rig.Terraform, rig.OldestTerraform, rig.OpenTofu}
	kubernetesDump = rig.Path("schemas", "kubernetes-3.1.0.json.gz")
)

const hpa = "kubernetes/r/kubernetes_horizontal_pod_autoscaler"

func options(t *testing.T, tool, dir string) *terraform.Options {
	t.Helper()
	return &terraform.Options{
		TerraformBinary: rig.Tool(t, tool), TerraformDir: dir, EnvVars: rig.Env(t),
		PlanFilePath: filepath.Join(t.TempDir(), "plan"), NoColor: true, Logger: logger.Discard,
	}
}

// workspace makes a scratch directory that holds the given files.
func workspace(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	rig.Write(t, dir, files)
	return dir
}

// withLibrary makes a workspace that also has a copy of the committed modules.
func withLibrary(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := workspace(t, files)
	require.NoError(t, os.CopyFS(filepath.Join(dir, "modules"), os.DirFS(rig.Path("modules"))))
	return dir
}

func change(t *testing.T, plan *terraform.PlanStruct, address string) *tfjson.Change {
	t.Helper()
	require.Contains(t, plan.ResourceChangesMap, address)
	return plan.ResourceChangesMap[address].Change
}

// requireSamePlan compares the values, the unknowns and the sensitive marks of two planned resources.
func requireSamePlan(t *testing.T, plan *terraform.PlanStruct, raw, wrapped string) {
	t.Helper()
	want, err := json.Marshal(change(t, plan, raw))
	require.NoError(t, err)
	got, err := json.Marshal(change(t, plan, wrapped))
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(got), wrapped)
}
