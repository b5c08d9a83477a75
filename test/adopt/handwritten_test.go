package adopt_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// handwritten gives a folder with the files of an archive in testdata/handwritten.
func handwritten(t *testing.T, tool, name string) *rig.Workdir {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "handwritten", name+".txtar"))
	require.NoError(t, err)
	w := rig.NewWorkdir(t, tool, rig.Env(t))
	for _, file := range archive.Files {
		w.Write(file.Name, string(file.Data))
	}
	return w
}

// inlineUnproved leaves the judgement to the test, so that no proof hides a fault by putting a call back.
func inlineUnproved(w *rig.Workdir, args ...string) {
	result := w.Tfmodgen(append([]string{"inline", "--write", "--prove=false", "--terraform", w.Tool}, args...)...)
	require.NotContains(w.T, result.OK(w.T).Stderr, " stays ")
}

func TestHandwrittenModulesOnlyMove(t *testing.T) {
	t.Parallel()
	w := handwritten(t, rig.Terraform, "terraform")
	w.Apply()
	require.Contains(t, w.Tfmodgen("inline").OK(t).Stderr, "Nothing to inline")
	inlineUnproved(w, "--recursive", "types", "once", "once_each", "marks", "module.ids", "language", "nested")
	require.Equal(t, 15, w.RequireOnlyMoves())
	require.NotContains(t, w.Read("main.tf"), "tls_public_key")

	// Only new resources show whether each uuid is still called once.
	w.Run("apply", "-auto-approve", "-state=other.tfstate").OK(t)
	require.JSONEq(t, "[true, true, true]", w.Run("output", "-state=other.tfstate", "-json", "same").OK(t).Stdout)
}

func TestEnabledIsInlined(t *testing.T) {
	t.Parallel()
	w := handwritten(t, rig.OpenTofu, "tofu")
	w.Apply()
	inlineUnproved(w, "on", "off", "without", "each")
	require.Equal(t, 22, w.RequireOnlyMoves())

	// The switches still work, and on the same resources.
	actions := map[string]int{}
	for _, change := range w.Plan("-var=on=false", "-var=off=true").ResourceChanges {
		actions[string(change.Change.Actions[0])]++
	}
	require.Equal(t, map[string]int{"create": 6, "delete": 6, "no-op": 16}, actions)
}
