//go:build sweep

package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/engine/catalog"
	"tfmodgen/test/rig"
)

func TestSweepAWS(t *testing.T) {
	names := slices.DeleteFunc(catalog.Names(), func(name string) bool { return !strings.HasPrefix(name, "aws_") })
	dir, _ := newLibrary(t, "aws", names...)
	moto := rig.StartMoto(t)

	t.Run("verify", func(t *testing.T) { rig.Tfmodgen(t, dir, "verify").OK(t) })

	// With mocks, a computed value is made up. Here it is unknown, as it is in a user's first plan.
	t.Run("plan", func(t *testing.T) {
		examples, err := filepath.Glob(filepath.Join(dir, "modules", "*", "examples", "*"))
		require.NoError(t, err)
		code := moto.Provider()
		for i, example := range examples {
			code += fmt.Sprintf("module \"example%d\" { source = \"..%s\" }\n", i, strings.TrimPrefix(example, dir))
		}
		root := filepath.Join(dir, "all")
		rig.Write(t, root, map[string]string{"main.tf": code})
		for _, program := range []string{rig.Terraform, rig.OpenTofu} {
			rig.Run(t, rig.Command(root, moto.Env(t), rig.Tool(t, program), "init", "-upgrade")).OK(t)
			plan := rig.Run(t, rig.Command(root, moto.Env(t), rig.Tool(t, program), "plan", "-no-color")).OK(t)
			assert.NotContains(t, plan.Stdout, "Warning:")
			t.Logf("%s, %d examples: %s", program, len(examples), plannedResources.FindString(plan.Stdout))
		}
	})

	t.Run("apply", func(t *testing.T) {
		checks, err := os.ReadFile("testdata/aws_checks_test.go")
		require.NoError(t, err)
		rig.Write(t, dir, map[string]string{"test/checks_test.go": string(checks), "test/providers/aws.tf": moto.Provider()})
		// moto has no directory buckets.
		applied := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "aws_directory_bucket" })
		env := moto.Env(t)
		env["TFMODGEN_APPLY"] = "1"
		pattern := "-run=TestExamples/^(" + strings.Join(applied, "|") + ")$/^(basic|complete)$"
		result := rig.Terratest(t, dir, env, pattern, "-parallel=3").OK(t)
		for _, name := range applied {
			assert.Contains(t, result.Stdout, "--- PASS: TestExamples/"+name+"/basic")
			assert.Contains(t, result.Stdout, "--- PASS: TestExamples/"+name+"/complete")
		}
		t.Log(result.Stdout)
	})
}
