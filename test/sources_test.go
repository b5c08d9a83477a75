package test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

const passwordModule = "random/r/random_password"

// requireAsCommitted holds a module's code to the one that was generated from the committed dump.
func requireAsCommitted(t *testing.T, out string) {
	t.Helper()
	want, got := readTree(t, rig.Path("modules", passwordModule)), readTree(t, filepath.Join(out, passwordModule))
	for _, name := range []string{"main.tf", "outputs.tf", "versions.tf"} {
		require.Equal(t, want[name], got[name], name)
	}
}

func TestSchemaSources(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := workspace(t, map[string]string{
				"live/main.tf": "resource \"random_pet\" \"x\" {}\nresource \"terraform_data\" \"x\" {}\n",
				"team.hcl":     "out = \"configured\"\nprovider \"random\" {\n  source  = \"hashicorp/random\"\n  version = \"~> 3.0\"\n}\n",
			})
			env := rig.Env(t)
			env["TF_CLI_ARGS"] = "-not-a-flag"
			gen := func(in string, args ...string) rig.Result {
				return rig.Run(t, rig.Command(filepath.Join(dir, in), env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"gen", "--terraform", tool}, args...)...))
			}

			gen(".", "--provider", "hashicorp/random@>= 3", "--provider", "hashicorp/local", "--out", "installed").OK(t)
			requireAsCommitted(t, filepath.Join(dir, "installed"))
			assert.DirExists(t, filepath.Join(dir, "installed", "local", "d", "local_file"))

			gen(".", "--config", "team.hcl").OK(t)
			requireAsCommitted(t, filepath.Join(dir, "configured"))

			uninitialised := gen(".", "--dir", "live")
			assert.Equal(t, 1, uninitialised.Code)
			assert.Contains(t, uninitialised.Stderr, "run `terraform init` there first")

			terraform.InitContext(t, t.Context(), options(t, tool, filepath.Join(dir, "live")))
			assert.NotContains(t, gen(".", "--dir", "live", "--out", "from-dir").OK(t).Stderr, "Warning")
			requireAsCommitted(t, filepath.Join(dir, "from-dir"))
			gen("live", "random_password").OK(t)
			requireAsCommitted(t, filepath.Join(dir, "live", "modules"))

			builtIn := options(t, tool, filepath.Join(dir, "from-dir", "terraform", "r", "terraform_data", "examples", "basic"))
			assert.Equal(t, 1, terraform.GetResourceCount(t, terraform.InitAndPlanContext(t, t.Context(), builtIn)).Add)

			unknown := gen(".", "--provider", "hashicorp/random@99.0.0")
			assert.Equal(t, 1, unknown.Code)
			assert.Contains(t, unknown.Stderr, "cannot install hashicorp/random 99.0.0")
		})
	}
}

func TestCachedSchemaStartsNoTerraform(t *testing.T) {
	t.Parallel()
	dir, env := t.TempDir(), rig.Env(t)
	gen := func(args ...string) rig.Result {
		return rig.Run(t, rig.Command(dir, env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"gen", "random_password"}, args...)...))
	}
	isCached := func(args ...string) bool {
		return gen(append([]string{"--terraform", "./missing"}, args...)...).Code == 0
	}
	exact := []string{"--provider", "hashicorp/random@3.9.0"}

	gen(append(exact, "--no-cache")...).OK(t)
	assert.False(t, isCached(exact...), "--no-cache wrote the cache")
	assert.Contains(t, gen(append(exact, "--terraform", rig.OldestTerraform)...).OK(t).Stderr, "does not report write-only arguments")
	assert.False(t, isCached(exact...), "an incomplete dump was cached")

	gen("--provider", "hashicorp/random").OK(t)
	assert.True(t, isCached(append(exact, "--out", "cached")...))
	requireAsCommitted(t, filepath.Join(dir, "cached"))
	assert.False(t, isCached(append(exact, "--no-cache")...))
	assert.False(t, isCached("--provider", "hashicorp/random@~> 3.9"), "a range was answered from the cache")

	dumps, err := filepath.Glob(filepath.Join(env["XDG_CACHE_HOME"], "tfmodgen", "schemas", "*", "*", "*.json"))
	require.NoError(t, err)
	require.Len(t, dumps, 1)
	require.NoError(t, os.Truncate(dumps[0], 100))
	gen(exact...).OK(t)
	assert.True(t, isCached(exact...), "a damaged dump was not replaced")
}

func TestCacheKeepsOriginsApart(t *testing.T) {
	t.Parallel()
	env := rig.Env(t)
	// The stand-in is a development build of hashicorp/random that has one type of its own.
	devBuild := replay.Install(t, dump.Of(dump.Type{Provider: "registry.terraform.io/hashicorp/random", Kind: dump.Resource, Name: "random_dev", Block: &tfjson.SchemaBlock{}}))
	config, err := os.ReadFile(env["TF_CLI_CONFIG_FILE"])
	require.NoError(t, err)
	overrides := fmt.Sprintf("{\n  dev_overrides {\n    \"hashicorp/random\" = %q\n  }\n", mustGlob(t, devBuild+"/registry.terraform.io/*/*/*/*")[0])
	dir := workspace(t, map[string]string{"dev.tfrc": strings.Replace(string(config), "{\n", overrides, 1)})
	devEnv := maps.Clone(env)
	devEnv["TF_CLI_CONFIG_FILE"] = filepath.Join(dir, "dev.tfrc")
	list := func(env map[string]string, program string) rig.Result {
		return rig.Run(t, rig.Command(dir, env, rig.Build(t, "./cmd/tfmodgen"), "list", "--provider", "hashicorp/random@3.9.0", "--terraform", program)).OK(t)
	}
	cache := filepath.Join(env["XDG_CACHE_HOME"], "tfmodgen", "schemas")
	cached := func() []string { return mustGlob(t, cache+"/v2/*/*.json") }

	assert.Contains(t, list(devEnv, rig.Terraform).Stdout, "random_dev")
	assert.Empty(t, cached(), "a development build was cached")
	assert.Contains(t, list(env, rig.Terraform).Stdout, "random_pet")
	assert.Contains(t, list(devEnv, rig.Terraform).Stdout, "random_dev", "the cache hid a development build")
	list(env, rig.OpenTofu)
	require.Len(t, cached(), 2)

	for _, file := range cached() {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, bytes.ReplaceAll(text, []byte("random_pet"), []byte("random_cached")), 0o644))
	}
	assert.Contains(t, list(env, rig.Terraform).Stdout, "random_cached")

	fallback := list(env, "./missing")
	assert.Contains(t, fallback.Stdout, "random_cached")
	assert.Contains(t, fallback.Stderr, "whichever program made it")
}

// helm has an import identity and random has deprecation messages, and only Terraform reports them.
func TestLibraryChecksUnderEitherProgram(t *testing.T) {
	t.Parallel()
	env := rig.Env(t)
	dir := workspace(t, map[string]string{"tfmodgen.hcl": `
provider "helm" {
  source  = "hashicorp/helm"
  version = "3.1.2"
  include = ["helm_release"]
}
provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  include = ["random_string"]
}
`})
	gen := func(program string, args ...string) rig.Result {
		return rig.Run(t, rig.Command(dir, env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"gen", "--terraform", program}, args...)...))
	}
	gen(rig.OpenTofu).OK(t)
	assert.Contains(t, gen(rig.Terraform, "--check").OK(t).Stderr, "gen adds them")
	require.NoError(t, os.Remove(filepath.Join(dir, "modules/helm/r/helm_release/main.tf")))
	assert.Equal(t, 2, gen(rig.Terraform, "--check").Code, "real drift is forgiven too")

	gen(rig.Terraform).OK(t)
	whole := readTree(t, filepath.Join(dir, "modules"))
	assert.Contains(t, whole["helm/r/helm_release/README.md"], "identity = {")
	assert.Contains(t, whole["random/r/random_string/variables.tf"], "Deprecated: ")
	assert.NotContains(t, gen(rig.OpenTofu, "--check").OK(t).Stderr, "Warning")
	gen(rig.OpenTofu, "random_string").OK(t)
	gen(rig.OpenTofu).OK(t)
	assert.Equal(t, whole, readTree(t, filepath.Join(dir, "modules")))
}
