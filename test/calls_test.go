package test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const rawAutoscaler = `
resource "kubernetes_horizontal_pod_autoscaler" "raw" {
  metadata {
    name = "web"
  }
  spec {
    max_replicas = 10
    scale_target_ref {
      kind = "Deployment"
      name = "web"
    }
    metric {
      type = "External"
      external {
        metric {
          name = "queue_depth"
          selector {
            match_labels = { queue = "jobs" }
            match_expressions {
              key      = "tier"
              operator = "In"
              values   = ["b", "a"]
            }
          }
        }
        target {
          type  = "Value"
          value = "30"
        }
      }
    }
  }
}
`

func autoscalerCall(name, source string) string {
	return fmt.Sprintf(`
module %q {
  source   = %q
  metadata = { name = "web" }
  spec = {
    max_replicas     = 10
    scale_target_ref = { kind = "Deployment", name = "web" }
    metric = [{
      type = "External"
      external = {
        metric = {
          name = "queue_depth"
          selector = [{
            match_labels      = { queue = "jobs" }
            match_expressions = [{ key = "tier", operator = "In", values = ["b", "a"] }]
          }]
        }
        target = { type = "Value", value = "30" }
      }
    }]
  }
}
`, name, source)
}

func TestAutoscalerPlansAsRaw(t *testing.T) {
	t.Parallel()
	for _, tool := range allTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := withLibrary(t, map[string]string{"main.tf": rawAutoscaler + autoscalerCall("web", "./modules/"+hpa)})
			plan := terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), options(t, tool, dir))
			requireSamePlan(t, plan, "kubernetes_horizontal_pod_autoscaler.raw", "module.web.kubernetes_horizontal_pod_autoscaler.this")
		})
	}
}

func TestGitSource(t *testing.T) {
	t.Parallel()
	repository := withLibrary(t, nil)
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Add modules"},
		{"tag", "v1.0.0"},
	} {
		rig.Run(t, rig.Command(repository, rig.Env(t), "git", args...)).OK(t)
	}
	source := "git::file://" + filepath.ToSlash(repository) + "//modules/" + hpa + "?ref=v1.0.0"
	dir := workspace(t, map[string]string{"main.tf": rawAutoscaler + autoscalerCall("web", source)})
	plan := terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), options(t, rig.Terraform, dir))
	requireSamePlan(t, plan, "kubernetes_horizontal_pod_autoscaler.raw", "module.web.kubernetes_horizontal_pod_autoscaler.this")
}

func planInListStyle(t *testing.T, config string) *terraform.PlanStruct {
	t.Helper()
	dir := workspace(t, map[string]string{"main.tf": config})
	rig.Tfmodgen(t, dir, "gen", "--schema", kubernetesDump, "--provider-version", "3.1.0", "--single-blocks", "list", filepath.Base(hpa)).OK(t)
	return terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), options(t, rig.Terraform, dir))
}

// Calls written for all-lists modules spell out every key, read-only ones too.
func TestListStyle(t *testing.T) {
	t.Parallel()
	plan := planInListStyle(t, rawAutoscaler+`
module "web" {
  source   = "./modules/`+hpa+`"
  metadata = [{ name = "web", namespace = null, uid = null, generation = null }]
  spec = [{
    max_replicas     = 10
    min_replicas     = null
    scale_target_ref = [{ api_version = null, kind = "Deployment", name = "web" }]
    metric = [{
      type = "External"
      pods = []
      external = [{
        metric = [{
          name = "queue_depth"
          selector = [{
            match_labels      = { queue = "jobs" }
            match_expressions = [{ key = "tier", operator = "In", values = ["b", "a"] }]
          }]
        }]
        target = [{ type = "Value", value = "30", average_value = null }]
      }]
    }]
  }]
}`)
	requireSamePlan(t, plan, "kubernetes_horizontal_pod_autoscaler.raw", "module.web.kubernetes_horizontal_pod_autoscaler.this")
}

// The call of another generator's HPA module is kept beside the corpus.
func TestReferenceCallPlansInListStyle(t *testing.T) {
	t.Parallel()
	reference, err := os.ReadFile(filepath.Join(rig.Corpus(t), "..", "hpa-reference.txt"))
	if os.IsNotExist(err) {
		t.Skip("there is no hpa-reference.txt beside TFMODGEN_CORPUS")
	}
	require.NoError(t, err)
	call := regexp.MustCompile(`(?ms)^module ".*?^}`).FindString(string(reference))
	call = regexp.MustCompile(`(?m)^( +(?:name|kind) +)= null`).ReplaceAllString(call, `$1= "example"`)
	call = regexp.MustCompile(`(?m)^( +type +)= null`).ReplaceAllString(call, `$1= "External"`)
	call = regexp.MustCompile(`(?m)^( +api_version +)= null`).ReplaceAllString(call, `$1= "v1"`)
	call = strings.Replace(call, "max_replicas = null", "max_replicas = 3", 1)
	planned := change(t, planInListStyle(t, call), "module.kubernetes_horizontal_pod_autoscaler.kubernetes_horizontal_pod_autoscaler.this")
	assert.True(t, planned.Actions.Create())
}

func TestPasswordLifecycle(t *testing.T) {
	t.Parallel()
	opts := options(t, rig.Terraform, withLibrary(t, map[string]string{"main.tf": `
module "password" {
  source  = "./modules/random/r/random_password"
  length  = 24
  special = false
}

output "password" {
  value     = module.password.result
  sensitive = true
}`}))
	opts.PlanFilePath = ""
	terraform.InitAndApplyContext(t, t.Context(), opts)
	assert.Regexp(t, `^[A-Za-z0-9]{24}$`, terraform.OutputContext(t, t.Context(), opts, "password"))
	assert.Zero(t, terraform.PlanExitCodeContext(t, t.Context(), opts), "the second plan is not empty")
	assert.Equal(t, 1, terraform.GetResourceCount(t, terraform.DestroyContext(t, t.Context(), opts)).Destroy)
}

// Terragrunt runs a module as the root, where an output that holds a secret must be marked.
func TestModuleAsRoot(t *testing.T) {
	t.Parallel()
	opts := options(t, rig.Terraform, filepath.Join(withLibrary(t, nil), "modules", "kubernetes", "r", "kubernetes_secret_v1"))
	opts.EnvVars["TF_VAR_metadata"] = `{"name": "db"}`
	opts.EnvVars["TF_VAR_data"] = `{"password": "hunter2"}`
	out := terraform.InitAndPlanContext(t, t.Context(), opts)
	assert.Contains(t, out, `"db"`)
	assert.NotContains(t, out, "hunter2")
}
