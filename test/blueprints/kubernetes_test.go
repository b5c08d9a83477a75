package blueprints_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// The read-backs are in testdata/kubernetes. They also save what the server holds, since trivy has hardly any check
// for Kubernetes in Terraform code, and many for manifests.
func TestKubernetesBlueprintsOnARealServer(t *testing.T) {
	t.Parallel()
	dir, scanned := t.TempDir(), t.TempDir()
	modules := []string{"app", "kubernetes_tenant"}
	for _, name := range modules {
		require.NoError(t, os.CopyFS(filepath.Join(dir, "modules", name), os.DirFS(rig.Path("modules", name))))
	}
	require.NoError(t, os.CopyFS(scanned, os.DirFS(dir)))
	require.NoError(t, os.CopyFS(filepath.Join(dir, "test"), os.DirFS("testdata/kubernetes")))
	cluster := rig.StartKubernetes(t)
	cluster.RunControllers(t)
	rig.Write(t, dir, map[string]string{"test/providers/kubernetes.tf": cluster.Provider()})
	env := cluster.Env(t)
	env["TFMODGEN_APPLY"], env["READ_BACK"] = "1", scanned

	printed := rig.Terratest(t, dir, env).OK(t).Stdout
	for _, name := range modules {
		assert.Contains(t, printed, "--- PASS: TestExamples/"+name+"/basic")
		assert.Contains(t, printed, "--- PASS: TestExamples/"+name+"/complete")
	}
	found := rig.Trivy(t, scanned)
	require.NotEmpty(t, found, "the basic example sets no resources, which trivy should see")
	for _, finding := range found {
		assert.Contains(t, []string{"LOW", "MEDIUM"}, finding.Severity, finding)
	}
}
