package callers_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// testMajorVersion takes pinned calls from kubernetes 2 to 3. No one version of the provider suits both libraries.
func testMajorVersion(t *testing.T, cluster rig.Kubernetes) {
	w := rig.NewWorkdir(t, rig.Terraform, cluster.Env(t))
	release := func(tag, version string) {
		w.Write("tfmodgen.hcl", fmt.Sprintf(`library_source = %q
provider "kubernetes" {
  source  = "hashicorp/kubernetes"
  version = %q
  kinds   = ["resource"]
  include = ["kubernetes_config_map_v1"]
}`, pinned(w, "{path}", tag), version))
		w.Tfmodgen("gen").OK(t)
		w.Commit(tag)
	}
	release("v1", "2.37.1")
	for _, name := range []string{"first", "second"} {
		w.Write("live/"+name+".tf", fmt.Sprintf("module %q {\n  source   = %q\n  metadata = { name = %[1]q }\n}\n",
			name, pinned(w, "kubernetes/r/kubernetes_config_map_v1", "v1")))
	}
	w.Write("live/backend.tf", "terraform {\n  backend \"local\" { path = \"own.tfstate\" }\n}\n")
	live := w.In("live")
	live.Apply()
	release("v2", "3.1.0")

	before := live.Snapshot()
	assert.Contains(t, upgrade(w, 1, "--write", "first").Stderr, "must go together")
	assert.Equal(t, before, live.Snapshot())
	live.RequireOnlyMoves()

	result := upgrade(w, 0, "--write")
	assert.Contains(t, result.Stderr, "Proved")
	require.Contains(t, result.Diff, `+  version     = "3.1.0"`)
	live.RequireOnlyMoves()
}
