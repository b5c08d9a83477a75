//go:build sweep

package callers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const workloads = `
module "settings" {
  source   = "../modules/kubernetes/r/kubernetes_config_map"
  for_each = toset(["a", "b"])

  metadata = { name = each.key }
  data     = { key = "value" }
}

module "web" {
  source = "../modules/kubernetes/r/kubernetes_deployment"

  metadata         = { name = "web" }
  wait_for_rollout = false
  spec = {
    selector = { match_labels = { app = "web" } }
    template = {
      metadata = { labels = { app = "web", settings = module.settings["a"].metadata[0].name } }
      spec     = { container = [{ name = "web", image = "web:1" }] }
    }
  }
}

module "scaler" {
  source = "../modules/kubernetes/r/kubernetes_horizontal_pod_autoscaler"

  metadata = { name = "web" }
  spec = {
    max_replicas     = 3
    scale_target_ref = { api_version = "apps/v1", kind = "Deployment", name = module.web.metadata[0].name }
  }
}
`

func TestSweepOnAnAPIServer(t *testing.T) {
	t.Parallel()
	cluster := rig.StartKubernetes(t)
	t.Run("replace keeps every object", func(t *testing.T) { testReplace(t, cluster) })
	t.Run("a major version", func(t *testing.T) { testMajorVersion(t, cluster) })
}

func testReplace(t *testing.T, cluster rig.Kubernetes) {
	w := rig.NewWorkdir(t, rig.Terraform, cluster.Env(t))
	successors := map[string]string{
		"kubernetes_config_map":                "kubernetes_config_map_v1",
		"kubernetes_deployment":                "kubernetes_deployment_v1",
		"kubernetes_horizontal_pod_autoscaler": "kubernetes_horizontal_pod_autoscaler_v1",
	}
	gen := []string{"gen", "--schema", rig.Path("schemas", "kubernetes-3.1.0.json.gz"), "--kind", "resource"}
	args := []string{"--write"}
	for old, now := range successors {
		gen, args = append(gen, old, now), append(args, "--replace", old+"="+now)
	}
	w.Tfmodgen(gen...).OK(t)
	w.Write("live/main.tf", cluster.Provider()+workloads)
	live := w.In("live")
	live.Apply()
	uids := func() (found []string) {
		for _, path := range []string{
			"api/v1/%s/configmaps/a", "api/v1/%s/configmaps/b", "apis/apps/v1/%s/deployments/web",
			"apis/autoscaling/v1/%s/horizontalpodautoscalers/web",
		} {
			status, body := cluster.Get(t, "/"+fmt.Sprintf(path, "namespaces/default"))
			require.Equal(t, http.StatusOK, status, body)
			var object struct{ Metadata struct{ UID string } }
			require.NoError(t, json.Unmarshal([]byte(body), &object))
			require.NotEmpty(t, object.Metadata.UID)
			found = append(found, object.Metadata.UID)
		}
		return found
	}
	before := uids()

	assert.Contains(t, upgrade(w, 0, args...).Stderr, "only in moves and 4 imports")
	live.Apply()
	assert.Equal(t, before, uids())
	state := live.Run("state", "list").OK(t).Stdout
	for old, now := range successors {
		assert.Contains(t, state, "."+now+".this")
		assert.NotContains(t, state, "."+old+".this")
	}
	assert.Zero(t, live.RequireOnlyMoves())
}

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
