// Package adopt_test applies configurations, adopts them, and wants a plan of nothing but moves.
package adopt_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// workdir adds what these tests do in a folder.
type workdir struct{ *rig.Workdir }

func newWorkdir(t testing.TB, tool string, env map[string]string) *workdir {
	return &workdir{rig.NewWorkdir(t, tool, env)}
}

// replayed gives a directory whose only providers replay the types.
func replayed(t *testing.T, tool string, types []dump.Type) *workdir {
	w := newWorkdir(t, tool, replay.Env(t, replay.Install(t, dump.Of(types...))))
	w.Write("versions.tf", replay.RequiredProviders(types...))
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

func (w *workdir) copyIn(fixture string) {
	require.NoError(w.T, os.CopyFS(w.Dir, os.DirFS(filepath.Join("testdata", fixture))))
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
	Proof      struct{ Allowed []string }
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
	w.T.Helper()
	printed := w.run(rig.Build(w.T, "./cmd/tfmodgen"), append([]string{"adopt", "--prove=false", "--json", "--terraform", w.Tool}, args...)...)
	require.NoError(w.T, json.Unmarshal([]byte(printed), &r))
	return r
}

// run gives the output of a program that must succeed.
func (w *workdir) run(program string, args ...string) string {
	w.T.Helper()
	return w.Exec(program, args...).OK(w.T).Stdout
}
