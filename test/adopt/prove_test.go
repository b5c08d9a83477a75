package adopt_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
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
	w.t.Helper()
	args = append([]string{"adopt", "--write", "--json", "--terraform", w.tool}, args...)
	if r.Result = rig.Run(w.t, rig.Command(w.dir, w.env, rig.Build(w.t, "./cmd/tfmodgen"), args...)); r.Stdout != "" {
		require.NoError(w.t, json.Unmarshal([]byte(r.Stdout), &r))
	}
	return r
}

// tree gives all that is in the directory, but for what Terraform has installed.
func (w *workdir) tree() map[string]string {
	files := map[string]string{}
	require.NoError(w.t, fs.WalkDir(os.DirFS(w.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.Name() == ".terraform":
		case strings.HasSuffix(path, ".terraform/modules") || strings.HasSuffix(path, ".terraform/providers"):
			return fs.SkipDir
		case entry.IsDir():
			files[path] = "a folder"
		default:
			files[path] = w.read(path)
		}
		return err
	}))
	return files
}

// beforePlan gives a program that runs shell commands before each plan, with $n as the plan's number.
func (w *workdir) beforePlan(commands string) string {
	path := filepath.Join(w.t.TempDir(), "terraform")
	script := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = plan ]; then\n  echo >> \"$0.log\"\n  n=$(wc -l < \"$0.log\")\n  %s\nfi\nexec %q \"$@\"\n", commands, w.tool)
	require.NoError(w.t, os.WriteFile(path, []byte(script), 0o755))
	return path
}

func TestProvePutsBackWhatMakesADifference(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		w := newWorkdir(t, tool, rig.Env(t))
		w.write("main.tf", `
variable "keys" { type = set(string) }
variable "label" { default = "one" }
resource "terraform_data" "keyed" { for_each = var.keys }
resource "terraform_data" "reader" { input = [for k in var.keys : terraform_data.keyed[k].id] }
resource "terraform_data" "pending" { input = var.label }
resource "terraform_data" "new" { count = var.label == "one" ? 0 : 1 }
resource "terraform_data" "off" { count = var.label == "three" ? 1 : 0 }
output "watch" { value = filesha256("watched.tf") }
`)
		w.write("watched.tf", `resource "terraform_data" "watched" {}`)
		w.env["TF_WORKSPACE"], w.env["TF_VAR_keys"] = "prod", `["a"]`
		w.apply()
		w.write("stale.json", w.run(w.tool, "show", "-json"))
		w.env["TF_VAR_keys"] = `["a", "b"]`
		w.apply()
		state := w.read("terraform.tfstate.d/prod/terraform.tfstate")
		w.env["TF_CLI_ARGS_plan"] = "-var label=two -detailed-exitcode"

		result := w.tryAdopt("--state", "stale.json", "--moved-file", "moved.tf")
		result.OK(t)
		require.Equal(t, map[string]string{"terraform_data.watched": "plan"}, result.reasons())
		assert.Contains(t, result.Left[0].Message, "the output watch")
		assert.Len(t, result.Adopted, 5)
		assert.Equal(t, "plan", result.Proof.Method)
		assert.Contains(t, result.Stderr, "no instance of terraform_data.off,")
		assert.Contains(t, result.Stderr, "only in moves. Not planned: the workspace default.\n")
		assert.NotContains(t, w.read("main.tf"), "moved")
		assert.Equal(t, state, w.read("terraform.tfstate.d/prod/terraform.tfstate"))
		assert.NoDirExists(t, filepath.Join(w.dir, ".terraform", "tfmodgen-plan"))
		delete(w.env, "TF_CLI_ARGS_plan")
		require.Equal(t, 4, w.requireOnlyMoves(), "a stale --state hides no key")
	}
}

func TestProveChangesNothingWhereItProvesNothing(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.write("main.tf", `
variable "run" {}
resource "terraform_data" "a" {}
output "run" { value = var.run }
`)
	before := w.tree()

	result := w.tryAdopt("--terraform", w.beforePlan("export TF_VAR_run=$n"))
	assert.Equal(t, 2, result.Code, result.Stderr)
	assert.Equal(t, []string{"the output run would change"}, result.Proof.Remaining)
	assert.Empty(t, result.Adopted)
	assert.Equal(t, before, w.tree())

	for arguments, message := range map[string]string{"": "No value for required variable", "-var run=1 -target=terraform_data.a": "has -target"} {
		w.env["TF_CLI_ARGS_plan"] = arguments
		result = w.tryAdopt()
		assert.Equal(t, 1, result.Code)
		assert.Contains(t, result.Stderr, message)
		assert.Equal(t, before, w.tree())
	}
}

func TestProvePlansEveryRoot(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.write("shared/a.tf", `resource "terraform_data" "a" {}`)
	w.write("shared/b.tf", `resource "terraform_data" "b" {}`)
	w.write("dev/main.tf", `module "shared" { source = "../shared" }`)
	w.write("prod/main.tf", w.read("dev/main.tf")+"\n"+`output "watch" { value = filesha256("../shared/b.tf") }`)
	roots := []*workdir{{t, filepath.Join(w.dir, "dev"), w.tool, w.env}, {t, filepath.Join(w.dir, "prod"), w.tool, w.env}}
	for _, root := range roots {
		root.apply()
	}
	result := w.tryAdopt("--recursive", "--dir", "dev", "--dir", "prod")
	result.OK(t)
	require.Equal(t, map[string]string{"terraform_data.b": "plan"}, result.reasons())
	assert.Contains(t, result.Left[0].Message, "in prod")
	for _, root := range roots {
		require.Equal(t, 1, root.requireOnlyMoves())
	}
}

func TestWriteValidates(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.write("main.tf", `
resource "random_pet" "a" {}
output "watch" { value = regex("^resource", file("watched.tf")) }
`)
	w.write("watched.tf", `resource "random_uuid" "watched" {}`)
	w.run(w.tool, "init")
	result := w.tryAdopt("--prove=false")
	result.OK(t)
	require.Equal(t, map[string]string{"random_uuid.watched": "validate"}, result.reasons())
	assert.Contains(t, result.Stderr, "no plan was run")
	assert.NoDirExists(t, filepath.Join(w.dir, "modules/random/r/random_uuid"))
	w.run(w.tool, "validate")

	// An error that was there before puts nothing back, and nothing is called valid.
	w.write("more.tf", "resource \"random_pet\" \"b\" {}\noutput \"wrong\" { value = 1 + \"x\" }\n")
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
		w.write("a.tf", `resource "terraform_data" "a" {}`)
		w.write("b.tf", `resource "terraform_data" "b" { input = terraform_data.a.id }`)
		return w
	}
	w, args := fresh(), []string{"--moved-file", "moved.tf"}
	before := w.tree()
	w.tryAdopt(args...).OK(t)
	after := w.tree()
	for _, signal := range []string{"HUP", "TERM", "KILL"} {
		w := fresh()
		// The second plan is that of the rewritten files.
		stopping := w.beforePlan(`if [ $n = 2 ]; then kill -` + signal + ` $PPID; sleep 0.2; exit 1; fi`)
		require.NotZero(t, w.tryAdopt(append(args, "--terraform", stopping)...).Code)
		if signal != "KILL" {
			assert.Equal(t, before, w.tree(), signal)
			continue
		}
		assert.Contains(t, w.tryAdopt("--write=false").Stderr, "was killed")
		assert.Contains(t, w.tryAdopt(args...).OK(t).Stderr, "put back 3 files")
		assert.Equal(t, after, w.tree())
	}
}

func TestKillBetweenRenames(t *testing.T) {
	t.Parallel()
	const files = 150
	args := []string{"--prove=false", "--schema", rig.Path("schemas", "random-3.9.0.json.gz")}
	fresh := func() *workdir {
		w := newWorkdir(t, rig.Terraform, rig.Env(t))
		for i := range files {
			w.write(fmt.Sprintf("%03d.tf", i), fmt.Sprintf("resource \"random_pet\" \"p%d\" {}\n", i))
		}
		return w
	}
	whole := fresh()
	whole.tryAdopt(args...).OK(t)
	for range 40 {
		w := fresh()
		cmd := rig.Command(w.dir, w.env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"adopt", "--write"}, args...)...)
		rig.KillWhen(t, cmd, func() bool { return strings.HasPrefix(w.read("000.tf"), "module") })
		caughtHalfway := strings.HasPrefix(w.read(fmt.Sprintf("%03d.tf", files-1)), "resource")
		w.tryAdopt(args...).OK(t)
		if caughtHalfway {
			require.Equal(t, whole.tree(), w.tree())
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
	source := "git::file://" + library.dir + "//modules/{path}?ref=v1"
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.write("tfmodgen.hcl", fmt.Sprintf("library_source = %q\n", source))
	w.write("main.tf", "resource \"random_pet\" \"a\" {}\nresource \"random_uuid\" \"unpublished\" {}\n")
	w.apply()

	result := w.tryAdopt()
	require.Equal(t, map[string]string{"random_uuid.unpublished": "plan"}, result.reasons(), result.Stderr)
	assert.Contains(t, w.read("main.tf"), strings.Replace(source, "{path}", "random/r/random_pet", 1))
	require.Equal(t, 1, w.requireOnlyMoves())

	result = w.tryAdopt("--prove=false")
	assert.Equal(t, map[string]string{"random_uuid.unpublished": "not_published"}, result.reasons())
}
