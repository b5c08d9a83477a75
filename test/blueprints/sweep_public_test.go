//go:build sweep

package blueprints_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/rig"
	"tfmodgen/test/tfcode"
)

// cloud is a real provider, configured for a mock on loopback.
type cloud struct {
	version, schema string
	provider        string
	env             map[string]string
}

// Each folder in TFMODGEN_BLUEPRINTS is a module for aws or google that other people wrote. It is used unchanged as a
// blueprint. Its examples, and the calls of its name in testdata/calls, must plan with the result as with the original.
func TestSweepPublicModules(t *testing.T) {
	folder := os.Getenv("TFMODGEN_BLUEPRINTS")
	require.NotEmpty(t, folder, "set TFMODGEN_BLUEPRINTS to a folder of modules")
	modules, err := os.ReadDir(folder)
	require.NoError(t, err)
	moto := rig.StartMoto(t)
	clouds := map[string]cloud{
		"aws":    {"6.46.0", rig.Dump(t, "aws", "6.46.0"), moto.Provider(), moto.Env(t)},
		"google": mockedGoogle(t, "7.33.0"),
	}
	for _, module := range modules {
		t.Run(module.Name(), func(t *testing.T) {
			source := filepath.Join(folder, module.Name())
			original := tfcode.Read(t, source)
			name, _, _ := strings.Cut(original.OfType("resource")[0].Labels[0], "_")
			require.Contains(t, clouds, name)
			c, dir := clouds[name], t.TempDir()
			rig.Write(t, dir, map[string]string{"tfmodgen.hcl": fmt.Sprintf(
				"out = \".\"\nprovider %q {\nschema = %q\nversion = %q\ninclude = []\n}\nblueprint \"generated\" { source = %q }\n", name, c.schema, c.version, source)})
			rig.Tfmodgen(t, dir, "gen").OK(t)
			require.NoError(t, os.CopyFS(filepath.Join(dir, "original"), os.DirFS(source)))

			examples := callExamples(t, dir, filepath.Join("testdata", "calls", module.Name()), c.provider)
			opts := options(t, rig.Terraform, dir)
			opts.EnvVars = c.env
			plans := plansBySide(t, terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), opts))
			require.NotEmpty(t, plans["original"])
			assert.Len(t, plans["generated"], len(plans["original"]))
			for address, want := range plans["original"] {
				assert.Equal(t, want, plans["generated"][address], address)
			}

			types := tfcode.ReadTypes(t, c.schema)
			before, _ := original.Arguments(t, types)
			after, closed := tfcode.Read(t, filepath.Join(dir, "generated")).Arguments(t, types)
			t.Logf("%d lines, %d resources, %d arguments set; gains %d, and %d stay closed; compared %d planned resources in %d examples",
				original.Lines, len(original.OfType("resource")), len(before), len(after)-len(before), len(closed), len(plans["original"]), examples)
		})
	}
}

func mockedGoogle(t *testing.T, version string) cloud {
	t.Helper()
	// Modules require google-beta even where no resource uses it, so google's own plugin stands in.
	mirror, release := t.TempDir(), filepath.Join(version, runtime.GOOS+"_"+runtime.GOARCH)
	plugins, _ := filepath.Glob(filepath.Join(rig.Plugins(), "registry.terraform.io/hashicorp/google", release, "terraform-provider-*"))
	require.Len(t, plugins, 1, "run `make cloud-tools` first")
	standIn := filepath.Join(mirror, "registry.terraform.io/hashicorp/google-beta", release)
	require.NoError(t, os.MkdirAll(standIn, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(standIn, "terraform-provider-google-beta"), fmt.Appendf(nil, "#!/bin/sh\nexec %q\n", plugins[0]), 0o755))

	return cloud{version, rig.Dump(t, "google", version), rig.GoogleProvider, rig.GoogleEnv(t, mirror)}
}

// callExamples writes a root that calls the examples of both sides, and returns how many each side has.
func callExamples(t *testing.T, dir, ownCalls, provider string) (count int) {
	t.Helper()
	if _, err := os.Stat(ownCalls); err == nil {
		for _, side := range []string{"original", "generated"} {
			require.NoError(t, os.CopyFS(filepath.Join(dir, side, "examples", "own"), os.DirFS(ownCalls)))
		}
	}
	mains, _ := filepath.Glob(filepath.Join(dir, "original", "examples", "*", "main.tf"))
	root := provider
	for _, main := range mains {
		example := filepath.Base(filepath.Dir(main))
		for _, side := range []string{"original", "generated"} {
			keepLocal(t, filepath.Join(dir, side, "examples", example), provider)
			root += fmt.Sprintf("module \"%s_%s\" {\n  source = \"./%[1]s/examples/%[2]s\"\n}\n", side, example)
		}
	}
	rig.Write(t, dir, map[string]string{"main.tf": root})
	return len(mains)
}

// keepLocal points an example's provider blocks at the mock, and gives each call of a registry's module a stub.
func keepLocal(t *testing.T, dir, provider string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "main.tf"))
	require.NoError(t, err)
	file, diags := hclwrite.ParseConfig(text, "main.tf", hcl.InitialPos)
	require.Empty(t, diags)
	outputs, _ := os.ReadFile(filepath.Join(dir, "outputs.tf")) // an example need have none
	files, added := map[string]string{}, ""
	for _, block := range file.Body().Blocks() {
		switch body := block.Body(); {
		case block.Type() == "provider":
			file.Body().RemoveBlock(block)
			if alias := body.GetAttribute("alias"); alias != nil {
				added += strings.Replace(provider, "{\n", "{\n"+string(alias.BuildTokens(nil).Bytes()), 1)
			}
		case block.Type() == "module" && !strings.Contains(string(body.GetAttribute("source").Expr().BuildTokens(nil).Bytes()), `".`):
			stub := "stub_" + block.Labels()[0]
			for name := range body.Attributes() {
				body.RemoveAttribute(name)
			}
			body.SetAttributeValue("source", cty.StringVal("./"+stub))
			reads := regexp.MustCompile(`module\.`+block.Labels()[0]+`\.(\w+)`).FindAllSubmatch(slices.Concat(text, outputs), -1)
			for _, read := range reads {
				files[fmt.Sprintf("%s/%s.tf", stub, read[1])] = fmt.Sprintf("output %q {\n  value = \"arn:aws:iam::123456789012:role/stub\"\n}\n", read[1])
			}
			files[stub+"/main.tf"] = ""
		}
	}
	files["main.tf"] = string(file.Bytes()) + added
	rig.Write(t, dir, files)
}

// plansBySide gives each planned resource as JSON, by its address inside its side.
func plansBySide(t *testing.T, plan *terraform.PlanStruct) map[string]map[string]string {
	t.Helper()
	plans := map[string]map[string]string{"original": {}, "generated": {}}
	for address, change := range plan.ResourceChangesMap {
		side, inner, _ := strings.Cut(strings.TrimPrefix(address, "module."), "_")
		text, err := json.Marshal(change.Change)
		require.NoError(t, err)
		plans[side][inner] = string(text)
	}
	return plans
}
