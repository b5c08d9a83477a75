// Package adopt_test applies configurations, adopts them, and wants a plan of nothing but moves.
package adopt_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type workdir struct {
	t         *testing.T
	dir, tool string
	env       map[string]string
}

func newWorkdir(t *testing.T, tool string, env map[string]string) *workdir {
	return &workdir{t, t.TempDir(), rig.Tool(t, tool), env}
}

// replayed gives a directory whose only providers replay the types.
func replayed(t *testing.T, tool string, types []dump.Type) *workdir {
	w := newWorkdir(t, tool, replay.Env(t, replay.Install(t, dump.Of(types...))))
	w.write("versions.tf", replay.RequiredProviders(types...))
	return w
}

func allTypes(t *testing.T, path string) []dump.Type {
	schemas, err := dump.Read(path)
	require.NoError(t, err)
	return dump.Types(schemas)
}

func resourcesOf(types []dump.Type) []dump.Type {
	return slices.DeleteFunc(types, func(typ dump.Type) bool { return typ.Kind != dump.Resource })
}

func readTypes(t *testing.T, path string) []dump.Type { return resourcesOf(allTypes(t, path)) }

func contractTypes(t *testing.T) []dump.Type {
	return readTypes(t, rig.Path("test", "testdata", "contract.json"))
}

func (w *workdir) write(name, text string) { rig.Write(w.t, w.dir, map[string]string{name: text}) }

func (w *workdir) read(name string) string {
	text, err := os.ReadFile(filepath.Join(w.dir, name))
	require.NoError(w.t, err)
	return string(text)
}

func (w *workdir) copyIn(fixture string) {
	require.NoError(w.t, os.CopyFS(w.dir, os.DirFS(filepath.Join("testdata", fixture))))
}

func (w *workdir) run(program string, args ...string) string {
	w.t.Helper()
	return rig.Run(w.t, rig.Command(w.dir, w.env, program, args...)).OK(w.t).Stdout
}

func (w *workdir) apply() {
	w.t.Helper()
	w.run(w.tool, "init", "-no-color")
	w.run(w.tool, "apply", "-auto-approve", "-no-color")
}

type adoption struct {
	Address, File string
	Moves         []struct{ From, To string }
}

type report struct {
	Adopted []adoption
	Left    []struct {
		Address, File, Reason, Message, Config string
		Blueprint                              *struct{ Name, Path, Code string }
	}
	NotGrouped []struct{ Address, Blueprint, Reason, Message string } `json:"not_grouped"`
	Changes    []struct{ Address, Message string }
	Diff       string
	Warnings   []string
	NotEntered []string `json:"not_entered"`
}

func (r report) reasons() map[string]string {
	reasons := map[string]string{}
	for _, left := range r.Left {
		reasons[left.Address] = left.Reason
	}
	return reasons
}

// adopt runs with no proof unless args ask for one, as the rewrite has to be right by itself.
func (w *workdir) adopt(args ...string) (r report) {
	w.t.Helper()
	printed := w.run(rig.Build(w.t, "./cmd/tfmodgen"), append([]string{"adopt", "--prove=false", "--json", "--terraform", w.tool}, args...)...)
	require.NoError(w.t, json.Unmarshal([]byte(printed), &r))
	return r
}

func (w *workdir) plan(args ...string) (plan tfjson.Plan) {
	w.t.Helper()
	w.run(w.tool, append([]string{"plan", "-no-color", "-out=plan"}, args...)...)
	require.NoError(w.t, json.Unmarshal([]byte(w.run(w.tool, "show", "-json", "plan")), &plan))
	return plan
}

// requireOnlyMoves plans, wants no resource and no output to change, and returns the number of moves.
// A sensitive mark that comes or goes counts: Terraform plans an update for it.
func (w *workdir) requireOnlyMoves() (moves int) {
	w.t.Helper()
	plan := w.plan()
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.NoOp() {
			details, _ := json.Marshal(change.Change)
			assert.Fail(w.t, change.Address+" changes", "%s\n%s", details, w.callOf(change.ModuleAddress))
		}
		if change.PreviousAddress != "" {
			moves++
		}
	}
	for name, change := range plan.OutputChanges {
		assert.True(w.t, change.Actions.NoOp(), "output %s: %v becomes %v", name, change.Before, change.After)
	}
	if w.t.Failed() {
		w.t.FailNow()
	}
	return moves
}

func (w *workdir) callOf(module string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(module, "module."), "[")
	text, _ := os.ReadFile(filepath.Join(w.dir, "main.tf"))
	_, call, _ := strings.Cut(string(text), `module "`+name+`" {`)
	call, _, _ = strings.Cut(call, "\n}\n")
	return call
}
