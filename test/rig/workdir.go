package rig

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Terragrunt is the pinned Terragrunt. It runs the pinned Terraform.
const Terragrunt = "terragrunt"

// Workdir is a user's folder, with the program and the environment that run there.
type Workdir struct {
	T   testing.TB
	Dir string
	// Tool is the path of Terraform, OpenTofu or Terragrunt.
	Tool string
	Env  map[string]string
}

// NewWorkdir makes an empty folder for a pinned program. The environment comes from Env or the like.
func NewWorkdir(t testing.TB, tool string, env map[string]string) *Workdir {
	env["TG_TF_PATH"], env["TG_NON_INTERACTIVE"] = Tool(t, Terraform), "true"
	return &Workdir{T: t, Dir: t.TempDir(), Tool: Tool(t, tool), Env: env}
}

// In gives a folder below, with the same program and environment.
func (w *Workdir) In(name string) *Workdir {
	return &Workdir{T: w.T, Dir: filepath.Join(w.Dir, name), Tool: w.Tool, Env: w.Env}
}

// Write creates one file.
func (w *Workdir) Write(name, text string) { w.WriteAll(map[string]string{name: text}) }

// WriteAll creates files, keyed by slash-separated path.
func (w *Workdir) WriteAll(files map[string]string) { Write(w.T, w.Dir, files) }

// Read gives the text of a file.
func (w *Workdir) Read(name string) string {
	w.T.Helper()
	text, err := os.ReadFile(filepath.Join(w.Dir, name))
	require.NoError(w.T, err)
	return string(text)
}

// Snapshot is SnapshotAll without what Terraform has installed.
func (w *Workdir) Snapshot() map[string]string { return w.snapshot(true) }

// SnapshotAll maps every path to its content, and a folder to "".
func (w *Workdir) SnapshotAll() map[string]string { return w.snapshot(false) }

func (w *Workdir) snapshot(skipInstalled bool) map[string]string {
	files := map[string]string{}
	require.NoError(w.T, fs.WalkDir(os.DirFS(w.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		isInstalled := strings.HasSuffix(path, ".terraform/modules") || strings.HasSuffix(path, ".terraform/providers")
		switch {
		case err != nil || skipInstalled && entry.Name() == ".terraform":
		case skipInstalled && isInstalled:
			return fs.SkipDir
		case entry.IsDir():
			files[path] = ""
		default:
			files[path] = w.Read(path)
		}
		return err
	}))
	return files
}

// Exec runs any program. Any exit code is a result.
func (w *Workdir) Exec(program string, args ...string) Result {
	w.T.Helper()
	return Run(w.T, Command(w.Dir, w.Env, program, args...))
}

// Run runs the folder's own program.
func (w *Workdir) Run(args ...string) Result {
	w.T.Helper()
	return w.Exec(w.Tool, args...)
}

// Command prepares the built tfmodgen.
func (w *Workdir) Command(args ...string) *exec.Cmd {
	return Command(w.Dir, w.Env, Build(w.T, "./cmd/tfmodgen"), args...)
}

// Tfmodgen runs the built tfmodgen.
func (w *Workdir) Tfmodgen(args ...string) Result {
	w.T.Helper()
	return Run(w.T, w.Command(args...))
}

// Commit commits the whole folder to its Git repository, which it makes if need be, and tags that commit.
func (w *Workdir) Commit(tag string) {
	w.T.Helper()
	w.Write(".gitignore", ".terraform*\n.terragrunt-cache\n*.tfstate*\n")
	commit := "-c user.name=test -c user.email=test@example.com commit -qm " + tag
	for _, command := range []string{"init -q", "add .", commit, "tag " + tag} {
		w.Exec("git", strings.Fields(command)...).OK(w.T)
	}
}

// Apply initialises the folder and applies it.
func (w *Workdir) Apply(args ...string) {
	w.T.Helper()
	w.Run("init", "-no-color").OK(w.T)
	w.Run(append([]string{"apply", "-auto-approve", "-no-color"}, args...)...).OK(w.T)
}

// Plan plans the folder, which must be initialised.
func (w *Workdir) Plan(args ...string) (plan tfjson.Plan) {
	w.T.Helper()
	file := filepath.Join(w.T.TempDir(), "plan")
	w.Run(append([]string{"plan", "-no-color", "-out=" + file}, args...)...).OK(w.T)
	require.NoError(w.T, json.Unmarshal([]byte(w.Run("show", "-json", file).OK(w.T).Stdout), &plan))
	return plan
}

// RequireOnlyMoves plans, wants no resource and no output to change, and returns the number of moves.
// A sensitive mark that comes or goes counts: Terraform plans an update for it.
func (w *Workdir) RequireOnlyMoves() (moves int) {
	w.T.Helper()
	plan, isSame := w.Plan(), true
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.NoOp() {
			details, _ := json.Marshal(change.Change)
			isSame = assert.Fail(w.T, change.Address+" changes", "%s\n%s", details, w.callOf(change.ModuleAddress))
		}
		if change.PreviousAddress != "" {
			moves++
		}
	}
	for name, change := range plan.OutputChanges {
		if !change.Actions.NoOp() {
			isSame = assert.Fail(w.T, "output "+name+" changes", "%v becomes %v", change.Before, change.After)
		}
	}
	require.True(w.T, isSame, "the plan has more than moves")
	return moves
}

// callOf gives the text of a call in main.tf, to show with a failure.
func (w *Workdir) callOf(module string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(module, "module."), "[")
	text, _ := os.ReadFile(filepath.Join(w.Dir, "main.tf"))
	_, call, _ := strings.Cut(string(text), `module "`+name+`" {`)
	call, _, _ = strings.Cut(call, "\n}\n")
	return call
}
