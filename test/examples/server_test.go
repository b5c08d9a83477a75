package examples

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

var (
	hclBlock      = regexp.MustCompile("(?s)```hcl\n(.*?)```")
	librarySource = regexp.MustCompile(`"\./(?:demo|modules)/([\w/]+)"`)
)

// readmeCalls makes an example of each block in the README that calls a committed module.
func readmeCalls(t *testing.T) map[string]string {
	readme, err := os.ReadFile(rig.Path("README.md"))
	require.NoError(t, err)
	files := map[string]string{}
	for _, block := range hclBlock.FindAllStringSubmatch(string(readme), -1) {
		source := librarySource.FindStringSubmatch(block[1])
		if source == nil {
			continue
		}
		if _, err := os.Stat(rig.Path("modules", source[1])); err == nil {
			name := fmt.Sprintf("modules/readme/examples/call%d/main.tf", len(files)+1)
			files[name] = librarySource.ReplaceAllString(block[1], `"../../../$1"`)
		}
	}
	require.NotEmpty(t, files, "the README calls no committed module")
	return files
}

func TestKubernetesExamplesApply(t *testing.T) {
	t.Parallel()
	cluster := rig.StartKubernetes(t)
	cluster.RunControllers(t)
	files := readmeCalls(t)
	files["test/providers/kubernetes.tf"] = cluster.Provider()
	dir := committedLibrary(t, files)
	want := examplesIn(t, dir)
	for name := range want {
		if strings.HasPrefix(name, "helm/") || strings.HasPrefix(name, "random/") {
			delete(want, name)
		}
	}
	env := cluster.Env(t)
	env["TFMODGEN_APPLY"] = "1"
	result := rig.Terratest(t, dir, env, "-run=TestExamples/^(app|kubernetes|readme)")
	require.Equal(t, want, verdicts(result), result.Stdout)
	result.OK(t)
}
