package examples

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"tfmodgen/test/rig"
)

// fencedCode gives the contents of a page's code blocks in one language.
func fencedCode(t *testing.T, page, language string) (blocks []string) {
	text, err := os.ReadFile(rig.Path(page))
	require.NoError(t, err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	require.NotEmpty(t, blocks)
	return blocks
}

type jobStep struct {
	Name, Run string
	Dir       string `yaml:"working-directory"`
}

func TestTheWorkflowPagesJob(t *testing.T) {
	t.Parallel()
	const page = "docs/workflow.md"
	w := rig.NewWorkdir(t, rig.Terraform, rig.WithGo(t, rig.Env(t)))
	w.Env["PATH"] = filepath.Dir(rig.Build(t, "./cmd/tfmodgen")) + string(os.PathListSeparator) + w.Env["PATH"]
	w.Env["BASE"], w.Env["GITHUB_STEP_SUMMARY"] = "base", filepath.Join(t.TempDir(), "summary.md")
	shell := func(dir, script string) rig.Result { return w.In(dir).Exec("bash", "-ec", script) }

	w.Write("live/main.tf", "resource \"kubernetes_config_map_v1\" \"raw\" {\n  metadata { name = \"raw\" }\n}\n")
	commands := fencedCode(t, page, "sh")
	shell(".", commands[0]).OK(t)
	for _, code := range fencedCode(t, page, "hcl")[:2] {
		name, _, _ := strings.Cut(strings.TrimPrefix(code, "# "), "\n")
		w.Write(name, code)
	}
	shell(".", commands[1]).OK(t)
	const call = `module "map" {
  source   = "../modules/kubernetes/r/kubernetes_config_map_v1"
  metadata = { name = "a", labels = {} }
}`
	w.Write("live/calls.tf", call)
	w.Commit("base")

	var workflow struct {
		Jobs map[string]struct{ Steps []jobStep }
	}
	require.NoError(t, yaml.Unmarshal([]byte(fencedCode(t, page, "yaml")[0]), &workflow))
	failing := func(isRun func(jobStep) bool) (names []string) {
		for _, step := range workflow.Jobs["library"].Steps {
			if !isRun(step) {
				continue
			}
			if result := shell(step.Dir, step.Run); result.Code != 0 {
				t.Log(result.Stdout, result.Stderr)
				names = append(names, step.Name)
			}
		}
		return names
	}
	usesTfmodgen := func(step jobStep) bool { return strings.HasPrefix(step.Run, "tfmodgen ") }
	require.Empty(t, failing(func(step jobStep) bool { return usesTfmodgen(step) || step.Name == "Terratest" }))
	assert.FileExists(t, filepath.Join(w.Dir, "verify.xml"))

	// The job must also be able to fail.
	w.Write("live/calls.tf", strings.Replace(call, "labels", "lables", 1))
	w.Write("tfmodgen.hcl", w.Read("tfmodgen.hcl")+`module "kubernetes_config_map_v1" { hide = ["data"] }`+"\n")
	assert.Equal(t, []string{"The modules are up to date", "No call has a misspelled key"}, failing(usesTfmodgen))
	w.Tfmodgen("gen").OK(t)
	assert.Equal(t, []string{"No call has a misspelled key", "No change breaks a caller"}, failing(usesTfmodgen))
}

// Renovate and Go both use RE2's syntax.
func TestRenovatesPatternFindsTheProviders(t *testing.T) {
	var settings struct {
		CustomManagers []struct{ MatchStrings []string }
	}
	require.NoError(t, json.Unmarshal([]byte(fencedCode(t, "docs/workflow.md", "json")[0]), &settings))
	pattern := regexp.MustCompile(settings.CustomManagers[0].MatchStrings[0])
	configuration, err := os.ReadFile(rig.Path("tfmodgen.hcl"))
	require.NoError(t, err)
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(string(configuration), -1) {
		found = append(found, match[pattern.SubexpIndex("depName")]+" "+match[pattern.SubexpIndex("currentValue")])
	}
	assert.Equal(t, []string{"hashicorp/kubernetes 3.1.0", "hashicorp/helm 3.1.2", "hashicorp/random 3.9.0"}, found)
}
