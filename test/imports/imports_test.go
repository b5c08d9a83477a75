// Package imports_test makes objects outside Terraform, and wants adopt to turn their import blocks into calls.
package imports_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type report struct {
	Adopted  []struct{ Address, Call string }
	Imported []struct {
		Address        string
		GeneratedLines int `json:"generated_lines"`
		Variables      []string
	}
	Left       []struct{ Address, Reason, Message string }
	NotGrouped []struct{ Address, Message string } `json:"not_grouped"`
	Diff       string
}

// adopt also checks that no secret, all of which start with hunter2, is in a message or a file.
func adopt(w *rig.Workdir, args ...string) (r report) {
	w.T.Helper()
	result := w.Tfmodgen(append([]string{"adopt", "--json"}, args...)...).OK(w.T)
	require.NoError(w.T, json.Unmarshal([]byte(result.Stdout), &r))
	assert.NotContains(w.T, result.Stdout+result.Stderr, "hunter2")
	for name, text := range w.Snapshot() {
		assert.NotContains(w.T, text, "hunter2", name)
	}
	return r
}

// requireOnlyImports gives the number of objects that the plan imports into calls.
func requireOnlyImports(w *rig.Workdir) (count int) {
	w.T.Helper()
	for _, change := range w.Plan().ResourceChanges {
		require.True(w.T, change.Change.Actions.NoOp(), change.Address)
		if change.Change.Importing != nil && change.ModuleAddress != "" {
			count++
		}
	}
	return count
}

func kubernetesDir(t *testing.T, cluster rig.Kubernetes, tool string) *rig.Workdir {
	w := rig.NewWorkdir(t, tool, cluster.Env(t))
	w.Write("provider.tf", "terraform {\nrequired_providers {\nkubernetes = {}\n}\n}\n"+cluster.Provider())
	return w
}

func TestOnKubernetes(t *testing.T) {
	cluster := rig.StartKubernetes(t)
	t.Run("the page", func(t *testing.T) { followThePage(t, cluster) })
	t.Run("generated code", func(t *testing.T) { cleanGeneratedCode(t, cluster) })
}

var (
	codeBlock = regexp.MustCompile("(?s)```(hcl|sh)\n(?:# (\\S+)\n)?(.*?)```")
	applyLine = regexp.MustCompile(`(?m)^terraform apply$`)
)

// followThePage writes the files of docs/moving-in.md, runs its commands, and looks for the code that it shows.
func followThePage(t *testing.T, cluster rig.Kubernetes) {
	page, err := os.ReadFile(rig.Path("docs", "moving-in.md"))
	require.NoError(t, err)
	cluster.Create(t, "/api/v1/namespaces", `{"metadata": {"name": "billing"}}`)
	cluster.Create(t, "/api/v1/namespaces/billing/resourcequotas", `{"metadata": {"name": "quota"}, "spec": {"hard": {"pods": "5"}}}`)
	cluster.Create(t, "/api/v1/namespaces/billing/secrets",
		`{"metadata": {"name": "database"}, "stringData": {"password": "its-present-value"}}`)
	cluster.RunControllers(t)
	w := kubernetesDir(t, cluster, rig.Terraform)
	blocks := codeBlock.FindAllStringSubmatch(string(page), -1)
	for _, block := range blocks {
		if name := block[2]; name != "" && name != "imports.tf" {
			w.Write(name, block[3])
		}
	}
	// Terraform does not know that a quota which repeats the name has to wait for its namespace.
	w.Apply("-target=kubernetes_namespace_v1.web")
	w.Run("apply", "-auto-approve").OK(t)
	shell := `tfmodgen() { "$0" "$@"; }` + "\n"
	var last rig.Result
	for _, block := range blocks {
		switch language, name, text := block[1], block[2], block[3]; {
		case language == "sh":
			script := shell + applyLine.ReplaceAllString(text, "$0 -auto-approve -no-color")
			last = w.Exec("sh", "-ec", script, rig.Build(t, "./cmd/tfmodgen")).OK(t)
			assert.NotContains(t, last.Stdout+last.Stderr, "its-present-value")
		case name == "imports.tf":
			w.Write(name, text)
		case name == "":
			assert.Contains(t, w.Read("web.tf")+w.Read("data.tf")+w.Snapshot()["imports.tf"], text)
		}
	}
	assert.Contains(t, last.Stdout, "3 imported, 0 added, 0 changed, 0 destroyed")
	assert.Equal(t, 3, strings.Count(last.Stdout, "has moved to"))
}

func cleanGeneratedCode(t *testing.T, cluster rig.Kubernetes) {
	cluster.Create(t, "/api/v1/namespaces/default/services", `{"metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}}`)
	cluster.Create(t, "/api/v1/namespaces/default/secrets", `{"metadata": {"name": "web"}, "stringData": {"a": "hunter2"}}`)
	w := kubernetesDir(t, cluster, rig.OpenTofu)
	w.Write("imports.tf", "import {\r\nto = kubernetes_service_v1.web\r\nid = \"default/web\"\r\n}\r\n")
	w.Run("init").OK(t)
	require.NotZero(t, w.Run("plan", "-generate-config-out=generated.tf").Code, "the provider refuses what is generated")
	const missing = "import {\nto = kubernetes_config_map_v1.gone\nid = \"default/gone\"\n}\n"
	w.Write("missing.tf", missing)
	w.Write("secret.tf", "import {\nto = kubernetes_secret_v1.key\nid = \"default/web\"\nprovider = kubernetes\n}\n")

	before := w.Snapshot()
	preview := adopt(w, "--terraform", w.Tool, "--exclude", "*.gone", "--exclude", "*.key")
	assert.Equal(t, before, w.Snapshot())
	assert.Contains(t, preview.Diff, `+module "web"`)

	result := adopt(w, "--terraform", w.Tool, "--write")
	require.Len(t, result.Left, 1)
	assert.Equal(t, "import", result.Left[0].Reason)
	assert.Equal(t, missing, w.Read("missing.tf"))
	assert.NotRegexp(t, `__generated__|null|= 0\n|moved`, w.Read("generated.tf"))
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(before)), "modules"),
		slices.DeleteFunc(slices.Collect(maps.Keys(w.Snapshot())), func(name string) bool {
			return strings.HasPrefix(name, "modules/")
		}), "no state and no other file is written")
	w.Write("missing.tf", "")
	w.Env["TF_VAR_key_data"] = `{ a = "hunter2" }`
	assert.Equal(t, 2, requireOnlyImports(w))
}
