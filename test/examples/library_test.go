package examples

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/check/verify"
	"tfmodgen/test/rig"
)

// examplesIn gives the verdict that each example of the library in dir must get.
func examplesIn(t *testing.T, dir string) map[string]string {
	examples, err := verify.Find(filepath.Join(dir, "modules"))
	require.NoError(t, err)
	want := map[string]string{}
	for _, example := range examples {
		want[path.Join(example.Module, example.Name)] = "PASS"
		if strings.Contains(example.Module, "/e/") {
			want[path.Join(example.Module, example.Name)] = "SKIP"
		}
	}
	return want
}

func TestCommittedExamplesPlan(t *testing.T) {
	t.Parallel()
	dir := committedLibrary(t, nil)
	require.Equal(t, examplesIn(t, dir), verdicts(rig.Terratest(t, dir, rig.Env(t)).OK(t)))
}
