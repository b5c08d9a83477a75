package adopt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

type provenReport struct {
	report
	rig.Result
	Proof struct {
		Method             string
		Remaining, Allowed []string
	}
	Warnings []string
}

// tryAdopt writes, and takes any exit code.
func (w *workdir) tryAdopt(args ...string) (r provenReport) {
	w.T.Helper()
	args = append([]string{"adopt", "--write", "--json", "--terraform", w.Tool}, args...)
	if r.Result = rig.Run(w.T, rig.Command(w.Dir, w.Env, rig.Build(w.T, "./cmd/tfmodgen"), args...)); r.Stdout != "" {
		require.NoError(w.T, json.Unmarshal([]byte(r.Stdout), &r))
	}
	return r
}

// beforePlan gives a program that runs shell commands before each plan, with $n as the plan's number.
func (w *workdir) beforePlan(commands string) string {
	path := filepath.Join(w.T.TempDir(), "terraform")
	script := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = plan ]; then\n  echo >> \"$0.log\"\n  n=$(wc -l < \"$0.log\")\n  %s\nfi\nexec %q \"$@\"\n", commands, w.Tool)
	require.NoError(w.T, os.WriteFile(path, []byte(script), 0o755))
	return path
}

func TestProvePutsBackWhatMakesADifference(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		w := newWorkdir(t, tool, rig.Env(t))
		w.Write("main.tf", `
variable "keys" { type = set(string) }
variable "label" { default = "one" }
resource "terraform_data" "keyed" { for_each = var.keys }
resource "terraform_data" "reader" { input = [for k in var.keys : terraform_data.keyed[k].id] }
resource "terraform_data" "pending" { input = var.label }
resource "terraform_data" "new" { count = var.label == "one" ? 0 : 1 }
resource "terraform_data" "off" { count = var.label == "three" ? 1 : 0 }
output "watch" { value = filesha256("watched.tf") }
`)
		w.Write("watched.tf", `resource "terraform_data" "watched" {}`)
		w.Env["TF_WORKSPACE"], w.Env["TF_VAR_keys"] = "prod", `["a"]`
		w.Apply()
		w.Write("stale.json", w.run(w.Tool, "show", "-json"))
		w.Env["TF_VAR_keys"] = `["a", "b"]`
		w.Apply()
		state := w.Read("terraform.tfstate.d/prod/terraform.tfstate")
		w.Env["TF_CLI_ARGS_plan"] = "-var label=two -detailed-exitcode"

		result := w.tryAdopt("--state", "stale.json", "--moved-file", "moved.tf")
		result.OK(t)
		require.Equal(t, map[string]string{"terraform_data.watched": "plan"}, result.reasons())
		assert.Contains(t, result.Left[0].Message, "the output watch")
		assert.Len(t, result.Adopted, 5)
		assert.Equal(t, "plan", result.Proof.Method)
		assert.Contains(t, result.Stderr, "no instance of terraform_data.off,")
		assert.Contains(t, result.Stderr, "only in moves. Not planned: the workspace default.\n")
		assert.NotContains(t, w.Read("main.tf"), "moved")
		assert.Equal(t, state, w.Read("terraform.tfstate.d/prod/terraform.tfstate"))
		assert.NoDirExists(t, filepath.Join(w.Dir, ".terraform", "tfmodgen-plan"))
		delete(w.Env, "TF_CLI_ARGS_plan")
		require.Equal(t, 4, w.RequireOnlyMoves(), "a stale --state hides no key")
	}
}

func TestProveChangesNothingWhereItProvesNothing(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("main.tf", `
variable "run" {}
resource "terraform_data" "a" {}
output "run" { value = var.run }
`)
	before := w.Snapshot()

	result := w.tryAdopt("--terraform", w.beforePlan("export TF_VAR_run=$n"))
	assert.Equal(t, 2, result.Code, result.Stderr)
	assert.Equal(t, []string{"the output run would change"}, result.Proof.Remaining)
	assert.Empty(t, result.Adopted)
	assert.Equal(t, before, w.Snapshot())

	for arguments, message := range map[string]string{"": "No value for required variable", "-var run=1 -target=terraform_data.a": "has -target"} {
		w.Env["TF_CLI_ARGS_plan"] = arguments
		result = w.tryAdopt()
		assert.Equal(t, 1, result.Code)
		assert.Contains(t, result.Stderr, message)
		assert.Equal(t, before, w.Snapshot())
	}
}

func TestProvePlansEveryRoot(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("shared/a.tf", `resource "terraform_data" "a" {}`)
	w.Write("shared/b.tf", `resource "terraform_data" "b" {}`)
	w.Write("dev/main.tf", `module "shared" { source = "../shared" }`)
	w.Write("prod/main.tf", w.Read("dev/main.tf")+"\n"+`output "watch" { value = filesha256("../shared/b.tf") }`)
	roots := []*rig.Workdir{w.In("dev"), w.In("prod")}
	for _, root := range roots {
		root.Apply()
	}
	result := w.tryAdopt("--recursive", "--dir", "dev", "--dir", "prod")
	result.OK(t)
	require.Equal(t, map[string]string{"terraform_data.b": "plan"}, result.reasons())
	assert.Contains(t, result.Left[0].Message, "in prod")
	for _, root := range roots {
		require.Equal(t, 1, root.RequireOnlyMoves())
	}
}

func TestWriteValidates(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("main.tf", `
resource "random_pet" "a" {}
output "watch" { value = regex("^resource", file("watched.tf")) }
`)
	w.Write("watched.tf", `resource "random_uuid" "watched" {}`)
	w.run(w.Tool, "init")
	result := w.tryAdopt("--prove=false")
	result.OK(t)
	require.Equal(t, map[string]string{"random_uuid.watched": "validate"}, result.reasons())
	assert.Contains(t, result.Stderr, "no plan was run")
	assert.NoDirExists(t, filepath.Join(w.Dir, "modules/random/r/random_uuid"))
	w.run(w.Tool, "validate")

	// An error that was there before puts nothing back, and nothing is called valid.
	w.Write("more.tf", "resource \"random_pet\" \"b\" {}\noutput \"wrong\" { value = 1 + \"x\" }\n")
	result = w.tryAdopt("--prove=false", "random_pet.b")
	assert.Len(t, result.Adopted, 1, result.Stderr)
	assert.Equal(t, "none", result.Proof.Method)
	assert.Contains(t, result.Stderr, "was not valid before")
}

func TestSignalsLeaveAllOrNone(t *testing.T) {
	t.Parallel()
	rig.AllowHangups()
	fresh := func() *workdir {
		w := newWorkdir(t, rig.Terraform, rig.Env(t))
		w.Write("a.tf", `resource "terraform_data" "a" {}`)
		w.Write("b.tf", `resource "terraform_data" "b" { input = terraform_data.a.id }`)
		return w
	}
	w, args := fresh(), []string{"--moved-file", "moved.tf"}
	before := w.Snapshot()
	w.tryAdopt(args...).OK(t)
	after := w.Snapshot()
	for _, signal := range []string{"HUP", "TERM", "KILL"} {
		w := fresh()
		// The second plan is that of the rewritten files.
		stopping := w.beforePlan(`if [ $n = 2 ]; then kill -` + signal + ` $PPID; sleep 0.2; exit 1; fi`)
		require.NotZero(t, w.tryAdopt(append(args, "--terraform", stopping)...).Code)
		if signal != "KILL" {
			assert.Equal(t, before, w.Snapshot(), signal)
			continue
		}
		assert.Contains(t, w.tryAdopt("--write=false").Stderr, "was killed")
		assert.Contains(t, w.tryAdopt(args...).OK(t).Stderr, "put back 3 files")
		assert.Equal(t, after, w.Snapshot())
	}
}

func TestKillBetweenRenames(t *testing.T) {
	t.Parallel()
	const files = 150
	args := []string{"--prove=false", "--schema", rig.Path("schemas", "random-3.9.0.json.gz")}
	fresh := func() *workdir {
		w := newWorkdir(t, rig.Terraform, rig.Env(t))
		for i := range files {
			w.Write(fmt.Sprintf("%03d.tf", i), fmt.Sprintf("resource \"random_pet\" \"p%d\" {}\n", i))
		}
		return w
	}
	whole := fresh()
	whole.tryAdopt(args...).OK(t)
	for range 40 {
		w := fresh()
		cmd := rig.Command(w.Dir, w.Env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"adopt", "--write"}, args...)...)
		rig.KillWhen(t, cmd, func() bool { return strings.HasPrefix(w.Read("000.tf"), "module") })
		caughtHalfway := strings.HasPrefix(w.Read(fmt.Sprintf("%03d.tf", files-1)), "resource")
		w.tryAdopt(args...).OK(t)
		if caughtHalfway {
			require.Equal(t, whole.Snapshot(), w.Snapshot())
			return
		}
	}
	t.Fatal("no kill fell between two renames")
}

func TestLibrarySourceIsWhatIsProved(t *testing.T) {
	t.Parallel()
	library := newWorkdir(t, rig.Terraform, rig.Env(t))
	library.run(rig.Build(t, "./cmd/tfmodgen"), "gen", "--schema", rig.Path("schemas", "random-3.9.0.json.gz"), "--kind", "resource", "random_pet")
	for _, command := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first", "tag v1"} {
		library.run("git", strings.Fields(command)...)
	}
	source := "git::file://" + library.Dir + "//modules/{path}?ref=v1"
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Write("tfmodgen.hcl", fmt.Sprintf("library_source = %q\n", source))
	w.Write("main.tf", "resource \"random_pet\" \"a\" {}\nresource \"random_uuid\" \"unpublished\" {}\n")
	w.Apply()

	result := w.tryAdopt()
	require.Equal(t, map[string]string{"random_uuid.unpublished": "plan"}, result.reasons(), result.Stderr)
	assert.Contains(t, w.Read("main.tf"), strings.Replace(source, "{path}", "random/r/random_pet", 1))
	require.Equal(t, 1, w.RequireOnlyMoves())

	result = w.tryAdopt("--prove=false")
	assert.Equal(t, map[string]string{"random_uuid.unpublished": "not_published"}, result.reasons())
}
