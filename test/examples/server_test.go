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

var librarySource = regexp.MustCompile(`"\./(?:demo|modules)/([\w/]+)"`)

// readmeCalls makes an example of each block in the README that calls a committed module.
func readmeCalls(t *testing.T) map[string]string {
	files := map[string]string{}
	for _, block := range fencedCode(t, "README.md", "hcl") {
		source := librarySource.FindStringSubmatch(block)
		if source == nil {
			continue
		}
		if _, err := os.Stat(rig.Path("modules", source[1])); err == nil {
			name := fmt.Sprintf("modules/readme/examples/call%d/main.tf", len(files)+1)
			files[name] = librarySource.ReplaceAllString(block, `"../../../$1"`)
		}
	}
	require.NotEmpty(t, files, "the README calls no committed module")
	return files
}

// The examples of the blueprints are applied in test/blueprints.
func TestKubernetesExamplesApply(t *testing.T) {
	t.Parallel()
	cluster := rig.StartKubernetes(t)
	cluster.RunControllers(t)
	files := readmeCalls(t)
	files["test/providers/kubernetes.tf"] = cluster.Provider()
	dir := committedLibrary(t, files)
	want := examplesIn(t, dir)
	for name := range want {
		if !strings.HasPrefix(name, "kubernetes/") && !strings.HasPrefix(name, "readme/") {
			delete(want, name)
		}
	}
	env := cluster.Env(t)
	env["TFMODGEN_APPLY"] = "1"
	result := rig.Terratest(t, dir, env, "-run=TestExamples/^(kubernetes|readme)$")
	require.Equal(t, want, verdicts(result), result.Stdout)
	result.OK(t)
}
