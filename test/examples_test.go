package test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/files"
	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

var requiredProvider = regexp.MustCompile(`source\s*= "([^"]+)"(?:\s+version = ">= ([^,"]+))?`)

// TestExamples plans the example of every module in modules/, or in the folder that TFMODGEN_MODULES names.
func TestExamples(t *testing.T) {
	t.Parallel()
	library := cmp.Or(os.Getenv("TFMODGEN_MODULES"), "modules")
	if !filepath.IsAbs(library) {
		library = rig.Path(library)
	}
	modules := findModules(t, library)
	for _, module := range modules {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			dir, err := files.CopyTerraformFolderToDest(filepath.Join(library, module), t.TempDir(), "module")
			require.NoError(t, err)
			versions, err := os.ReadFile(filepath.Join(dir, "versions.tf"))
			require.NoError(t, err)
			provider := requiredProvider.FindStringSubmatch(string(versions))
			require.NotNil(t, provider, "versions.tf names no provider")
			opts := exampleOptions(t, dir, provider[1], provider[2])

			if !plansWithNoServer(provider[1], module) {
				terraform.Init(t, opts)
				require.Contains(t, terraform.RunTerraformCommand(t, opts, "test", "-no-color"), "Success! ")
				return
			}
			opts.TerraformDir = filepath.Join(dir, "examples", "basic")
			out := terraform.InitAndPlan(t, opts)
			if isKind(module, "r") {
				require.Equal(t, 1, terraform.GetResourceCount(t, out).Add)
			} else {
				require.Regexp(t, `Read complete|Opening complete|Open complete`, out)
			}
		})
	}
}

func findModules(t *testing.T, library string) (modules []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(library), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if module, isModule := strings.CutSuffix("./"+path, "/examples/basic/main.tf"); isModule {
			modules = append(modules, strings.TrimPrefix(module, "./"))
		}
		return err
	}))
	require.NotEmpty(t, modules, "no module with an example under %s", library)
	return modules
}

func isKind(module, folder string) bool { return filepath.Base(filepath.Dir(module)) == folder }

// plansWithNoServer lists what is known to dial nothing. All else is mocked, so that no test ever configures a cloud provider.
func plansWithNoServer(source, module string) bool {
	dialing := []string{"kubernetes_manifest", "kubernetes_annotations", "kubernetes_labels", "kubernetes_env"}
	switch source {
	case "hashicorp/random":
		return isKind(module, "r") || isKind(module, "e")
	case "hashicorp/kubernetes":
		return isKind(module, "r") && !slices.Contains(dialing, filepath.Base(module))
	default:
		return false
	}
}

// exampleOptions uses the pinned program and mirror. For someone's own library it falls back on
// their Terraform, and on their way of installing a provider that the mirror does not have.
func exampleOptions(t *testing.T, dir, source, version string) *terraform.Options {
	t.Helper()
	if os.Getenv("TFMODGEN_MODULES") == "" {
		return options(t, rig.Terraform, dir)
	}
	binary, err := exec.LookPath(cmp.Or(os.Getenv("TFMODGEN_TERRAFORM"), rig.Path(".tools", "bin", rig.Terraform)))
	if err != nil && os.Getenv("TFMODGEN_TERRAFORM") == "" {
		binary, err = exec.LookPath("terraform")
	}
	require.NoError(t, err, "put terraform on PATH, or name a program in TFMODGEN_TERRAFORM")
	opts := &terraform.Options{TerraformBinary: binary, TerraformDir: dir, NoColor: true, Logger: logger.Discard}
	if files.IsExistingDir(filepath.Join(rig.Plugins(), "registry.terraform.io", source, version)) {
		opts.EnvVars = rig.Env(t)
	}
	return opts
}
