package fspath

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReal(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(root, "deep", "live"), 0o755))
	require.NoError(t, os.Symlink(filepath.Join("deep", "live"), filepath.Join(root, "link")))
	t.Chdir(filepath.Join(root, "link"))
	for path, want := range map[string]string{
		".":                         "deep/live",
		"../modules":                "deep/modules",
		root + "/link/not/yet/made": "deep/live/not/yet/made",
	} {
		assert.Equal(t, filepath.Join(root, want), Real(path), path)
	}
}
