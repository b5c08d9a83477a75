package test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestCommittedLibraryIsFresh(t *testing.T) {
	t.Parallel()
	result := rig.Tfmodgen(t, rig.Path(), "gen", "--check")
	require.Zero(t, result.Code, "run `make generate`:\n%s%s", result.Stdout, result.Stderr)
}

func requireTflintClean(t *testing.T, dir string) {
	t.Helper()
	config := workspace(t, map[string]string{"tflint.hcl": "plugin \"terraform\" {\n  enabled = true\n  preset  = \"all\"\n}\n"})
	rig.Run(t, rig.Command(dir, rig.Env(t), rig.Tool(t, rig.Tflint), "--no-color", "--config", filepath.Join(config, "tflint.hcl"))).OK(t)
}

func TestCommittedLibraryPassesTflint(t *testing.T) {
	t.Parallel()
	for _, module := range findModules(t, rig.Path("modules")) {
		requireTflintClean(t, rig.Path("modules", module))
	}
}

func TestWholeKubernetesFromThePlugin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	result := rig.Tfmodgen(t, dir, "gen", "--provider", "hashicorp/kubernetes", "--plugin-dir", rig.Plugins()).OK(t)
	assert.NotContains(t, result.Stderr, "Warning")
	modules := findModules(t, filepath.Join(dir, "modules"))
	require.Len(t, modules, 110)

	// The committed dump is the real one.
	rig.Tfmodgen(t, dir, "gen", "--check", "--schema", kubernetesDump, "--provider-version", "3.1.0").OK(t)

	var root strings.Builder
	for i, module := range modules {
		fmt.Fprintf(&root, "module \"m%d\" {\n  source = \"./modules/%s/examples/basic\"\n}\n", i, module)
	}
	rig.Write(t, dir, map[string]string{"main.tf": root.String()})
	opts := options(t, rig.Terraform, dir)
	terraform.RunTerraformCommandContext(t, t.Context(), opts, "fmt", "-check", "-recursive", "-diff")
	terraform.InitAndValidateContext(t, t.Context(), opts)

	example := options(t, rig.Terraform, filepath.Join(dir, "modules", hpa, "examples", "basic"))
	assert.Equal(t, 1, terraform.GetResourceCount(t, terraform.InitAndPlanContext(t, t.Context(), example)).Add)
}

func TestCorpusGivesWholeModules(t *testing.T) {
	t.Parallel()
	corpus := rig.Corpus(t)
	for _, sample := range []struct {
		dump, kind, glob string
		modules          int
		output           string
	}{
		{"cpln.json", "resource", "cpln_workload", 1, "container"},
		{"duploai.json", "data", "duploai_app_service", 1, "id"},
		{"k8s.json", "data", "*pulp*", 3, "yaml"},
	} {
		dir := t.TempDir()
		result := rig.Tfmodgen(t, dir, "gen", "--schema", filepath.Join(corpus, sample.dump), "--provider-version", "1.0.0", "--kind", sample.kind, sample.glob).OK(t)
		assert.NotContains(t, result.Stderr, "left out")
		modules := findModules(t, filepath.Join(dir, "modules"))
		require.Len(t, modules, sample.modules)
		for _, module := range modules {
			files := readTree(t, filepath.Join(dir, "modules", module))
			require.Len(t, files, 7)
			assert.Contains(t, files["outputs.tf"], fmt.Sprintf("output %q", sample.output))
			delete(files, "README.md")
			for name, content := range files {
				_, diags := hclsyntax.ParseConfig([]byte(content), name, hcl.InitialPos)
				assert.Empty(t, diags, module)
			}
		}
	}
}

// readTree returns the contents of every file under dir, by slash-separated path.
func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	}))
	return files
}
