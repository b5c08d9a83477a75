package examples

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/check/verify"
	"tfmodgen/test/rig"
)

func TestCommittedExamplesPlan(t *testing.T) {
	t.Parallel()
	examples, err := verify.Find(rig.Path("modules"))
	require.NoError(t, err)
	want := map[string]string{}
	for _, example := range examples {
		want[path.Join(example.Module, example.Name)] = "PASS"
		if strings.Contains(example.Module, "/e/") {
			want[path.Join(example.Module, example.Name)] = "SKIP"
		}
	}
	require.Equal(t, want, verdicts(rig.Terratest(t, committedLibrary(t, nil), rig.Env(t)).OK(t)))
}
