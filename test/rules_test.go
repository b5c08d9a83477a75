package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// ruledWorkspace generates the library of one folder of testdata, whose main.tf calls it.
// Each module call `x` there has a raw twin, also named x, that spells out what the rules are to make of the call.
func ruledWorkspace(t *testing.T, name string) string {
	t.Helper()
	files := readTree(t, filepath.Join("testdata", name))
	files["tfmodgen.hcl"] = strings.ReplaceAll(files["tfmodgen.hcl"], "ROOT", filepath.ToSlash(rig.Path()))
	dir := workspace(t, files)
	result := rig.Tfmodgen(t, dir, "gen").OK(t)
	require.NotContains(t, result.Stderr, "does not plan")
	terraform.RunTerraformCommandContext(t, t.Context(), options(t, rig.Terraform, dir), "fmt", "-check", "-recursive", "-diff", "modules")
	return dir
}

// requireTwinsAlike compares every raw resource with the wrapped one of the same name. In many/, the name is the item's key.
func requireTwinsAlike(t *testing.T, plan *terraform.PlanStruct, twins int) {
	t.Helper()
	compared := 0
	for address, wrapped := range plan.ResourceChangesMap {
		if wrapped.ModuleAddress == "" {
			continue
		}
		name := strings.TrimPrefix(wrapped.ModuleAddress, "module.")
		if _, key, isItem := strings.Cut(name, `["`); isItem {
			name = strings.TrimSuffix(key, `"]`)
		}
		requireSamePlan(t, plan, wrapped.Type+"."+name, address)
		compared++
	}
	require.Equal(t, twins, compared)
}

func TestHouseRulesPlanAsWritten(t *testing.T) {
	t.Parallel()
	for _, tool := range allTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := ruledWorkspace(t, "rules")
			requireTwinsAlike(t, terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), options(t, tool, dir)), 7)
		})
	}
}

func TestHouseRulesRefuseAndExamplesFollowThem(t *testing.T) {
	t.Parallel()
	dir := ruledWorkspace(t, "rules")
	secret := "source = \"./modules/kubernetes/r/kubernetes_secret_v1\"\n"
	const good = `metadata = { name = "acme-a", labels = {} }` + "\n"
	opts := options(t, rig.Terraform, dir)
	for call, message := range map[string]string{
		good + `immutable = false`:                      `An argument named "immutable" is not expected`,
		good + `binary_data = {}`:                       `An argument named "binary_data" is not expected`,
		good + `data_wo_revision = 1`:                   `An argument named "data_wo_revision" is not expected`,
		`metadata = { name = "acme-a" }`:                `"labels" is required`,
		`metadata = { name = "acme-a", labels = null }`: `metadata.labels must not be null`,
		`metadata = { name = "other", labels = {} }`:    `Names start with acme-.`,
	} {
		rig.Write(t, dir, map[string]string{"main.tf": "module \"x\" {\n" + secret + call + "\n}\n"})
		_, err := terraform.InitAndPlanContextE(t, t.Context(), opts)
		require.Error(t, err, call)
		assert.Contains(t, strings.Join(strings.Fields(err.Error()), " "), message)
	}

	var examples strings.Builder
	for _, module := range findModules(t, filepath.Join(dir, "modules")) {
		examples.WriteString("module \"" + filepath.Base(module) + "\" {\n  source = \"./modules/" + module + "/examples/basic\"\n}\n")
		requireTflintClean(t, filepath.Join(dir, "modules", module))
	}
	rig.Write(t, dir, map[string]string{"main.tf": examples.String()})
	out := terraform.InitAndPlanContext(t, t.Context(), opts)
	assert.Equal(t, 4, terraform.GetResourceCount(t, out).Add)
	assert.Contains(t, out, `"acme-example"`)
	assert.Contains(t, out, `"from-the-user"`)
}

func TestLifecycleRules(t *testing.T) {
	t.Parallel()
	call := func(owner string) map[string]string {
		return map[string]string{"main.tf": `module "pet" {
  source  = "./modules/random/r/random_pet"
  keepers = { owner = "` + owner + `" }
}`}
	}
	dir := workspace(t, call("ann"))
	rig.Write(t, dir, map[string]string{"tfmodgen.hcl": `
module "random_*" {
  lifecycle {
    prevent_destroy = false
    ignore_changes  = [keepers["owner"], override_special]
  }
}
module "random_pet" {
  lifecycle {
    prevent_destroy = true
  }
}`})
	rig.Tfmodgen(t, dir, "gen", "--schema", rig.Path("schemas", "random-3.9.0.json.gz"), "random_pet").OK(t)
	opts := options(t, rig.Terraform, dir)
	opts.PlanFilePath = ""
	terraform.InitAndApplyContext(t, t.Context(), opts)
	rig.Write(t, dir, call("bob"))
	assert.Zero(t, terraform.PlanExitCodeContext(t, t.Context(), opts))
	_, err := terraform.DestroyContextE(t, t.Context(), opts)
	assert.ErrorContains(t, err, "Instance cannot be destroyed")
}

func TestManyInstances(t *testing.T) {
	t.Parallel()
	for _, tool := range allTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			opts := options(t, tool, ruledWorkspace(t, "many"))
			assert.NotContains(t, terraform.InitAndPlanContext(t, t.Context(), opts), "hunter")
			plan := terraform.ShowWithStructContext(t, t.Context(), opts)
			requireTwinsAlike(t, plan, 4)
			assert.Equal(t, map[string]any{"own": "kubernetes.io/basic-auth", "inherited": "Opaque"}, plan.RawPlan.OutputChanges["types"].After)
		})
	}
}

// Terragrunt runs many/ as the root, and passes its inputs as JSON in the environment.
func TestManyAsRootKeepsSecrets(t *testing.T) {
	t.Parallel()
	dir := workspace(t, map[string]string{"tfmodgen.hcl": `module "*" { many = true }`})
	rig.Tfmodgen(t, dir, "gen", "--schema", kubernetesDump, "--provider-version", "3.1.0", "kubernetes_secret_v1").OK(t)
	many := filepath.Join(dir, "modules", "kubernetes", "r", "kubernetes_secret_v1", "many")
	requireTflintClean(t, many)
	opts := options(t, rig.Terraform, many)
	opts.EnvVars["TF_VAR_items"] = `{"a": {"metadata": {"name": "first"}, "data": {"k": "hunter2"}}, "b": {"metadata": {"name": "second"}, "data_wo_revision": 1}}`
	opts.EnvVars["TF_VAR_items_write_only"] = `{"b": {"data_wo": {"k": "hunter3"}}}`
	out := terraform.InitAndPlanContext(t, t.Context(), opts)
	assert.Equal(t, 2, terraform.GetResourceCount(t, out).Add)
	assert.Contains(t, out, `"first"`)
	assert.NotContains(t, out, "hunter")
	assert.NotContains(t, terraform.ShowContext(t, t.Context(), opts), "hunter3")
}
