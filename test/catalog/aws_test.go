//go:build sweep

package catalog_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

	t.Run("refused", func(t *testing.T) {
		result := rig.Run(t, planCommand(t, moto, dir, "aws_refused"))
		require.NotZero(t, result.Code)
		said := strings.Join(strings.Fields(result.Stderr), " ")
		for _, message := range []string{
			"Set tls_only = false", "set create_key = false", "Say who may assume", "To write secret_string_wo",
			"Set role together with", "add them to yours", "clients has no effect", "Name a zone", "must be a key of subnets",
			"NAT gateways need one tier",
		} {
			assert.Contains(t, said, message)
		}
	})

	t.Run("switched", func(t *testing.T) {
		plan := rig.Run(t, planCommand(t, moto, dir, "aws_switched")).OK(t).Stdout
		made := map[string]int{}
		for _, match := range regexp.MustCompile(`# module\.(\w+)\S+ will be created`).FindAllStringSubmatch(plan, -1) {
			made[match[1]]++
		}
		assert.Equal(t, map[string]int{
			"bucket": 1, "bucket_json": 4, "queue": 3, "topic": 1, "signing_key": 1, "table": 1, "function": 1,
			"self_invoking": 5, "network_balancer": 6, "gateway_balancer": 3, "network": 11,
		}, made)
		// Four resources of the bucket, and the function with its log group.
		assert.Len(t, regexp.MustCompile(`region += "eu-west-1"`).FindAllString(plan, -1), 6)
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
		// Most of the time goes into the provider's fixed waits, minutes for each queue, so many run at once.
		result := rig.Terratest(t, dir, env, pattern, "-parallel=10").OK(t)
		for _, name := range applied {
			assert.Contains(t, result.Stdout, "--- PASS: TestExamples/"+name+"/basic")
			assert.Contains(t, result.Stdout, "--- PASS: TestExamples/"+name+"/complete")
		}
		t.Log(result.Stdout)
	})
}

// planCommand copies a folder of testdata into the library, and initialises it.
func planCommand(t *testing.T, moto rig.Moto, library, folder string) *exec.Cmd {
	root, terraform := filepath.Join(library, folder), rig.Tool(t, rig.Terraform)
	require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Join("testdata", folder))))
	rig.Write(t, root, map[string]string{"provider.tf": moto.Provider()})
	rig.Run(t, rig.Command(root, moto.Env(t), terraform, "init")).OK(t)
	return rig.Command(root, moto.Env(t), terraform, "plan", "-no-color")
}
