// Package upkeep tests init, diff and lint against real Terraform, OpenTofu and providers.
package upkeep

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func run(t *testing.T, dir, program string, args ...string) rig.Result {
	t.Helper()
	return rig.Run(t, rig.Command(dir, rig.Env(t), program, args...))
}

func TestGenWorksFromInit(t *testing.T) {
	dir := t.TempDir()
	rig.Write(t, dir, map[string]string{"main.tf": `
terraform {
  required_providers {
    k8s = { source = "hashicorp/kubernetes", version = "~> 2.0" }
    tls = { source = "hashicorp/tls" }
  }
}
resource "random_pet" "a" {}
resource "terraform_data" "a" {}
data "kubernetes_secret_v1" "unread" {
  count    = 0
  provider = k8s
  metadata { name = "a" }
}
resource "kubernetes_namespace_v1" "a" {
  provider = k8s
  metadata { name = "a" }
}
`})
	terraform := rig.Tool(t, rig.Terraform)
	run(t, dir, terraform, "init").OK(t)
	rig.Tfmodgen(t, dir, "init").OK(t)
	var generated struct{ Modules []string }
	require.NoError(t, json.Unmarshal([]byte(rig.Tfmodgen(t, dir, "gen", "--json").OK(t).Stdout), &generated))
	assert.ElementsMatch(t, []string{"kubernetes/d/kubernetes_secret_v1", "kubernetes/r/kubernetes_namespace_v1", "random/r/random_pet"}, generated.Modules)

	// The modules must fit the versions that the directory has locked.
	rig.Write(t, dir, map[string]string{"calls.tf": `
module "pet" { source = "./modules/random/r/random_pet" }
module "namespace" {
  source   = "./modules/kubernetes/r/kubernetes_namespace_v1"
  metadata = { name = "b" }
}
`})
	run(t, dir, terraform, "init", "-lockfile=readonly").OK(t)
	assert.Contains(t, run(t, dir, terraform, "plan", "-no-color").OK(t).Stdout, "5 to add")
}

func TestDiffOfInstalledProviders(t *testing.T) {
	result := rig.Tfmodgen(t, t.TempDir(), "diff", "hashicorp/kubernetes@2.37.1", "hashicorp/kubernetes@3.1.0", "--breaking", "--json")
	require.Equal(t, 2, result.Code, result.Stderr)
	var report struct {
		Changes []struct{ Type, Change string }
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report))
	types := map[string][]string{}
	for _, change := range report.Changes {
		types[change.Change] = append(types[change.Change], change.Type)
	}
	assert.Len(t, types, 2)
	assert.Equal(t, []string{"kubernetes_pod_security_policy", "kubernetes_pod_security_policy_v1beta1"}, types["removed"])
	assert.Contains(t, types["versions"], "kubernetes_config_map_v1", "a new major version of the provider is breaking")
}
