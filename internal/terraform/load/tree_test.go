package load

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDirsFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"live/z/main.tf", "live/env/prod.tfvars", "elsewhere/main.tf", "unrelated/main.tf"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, nil, 0o644))
	}
	for link, target := range map[string]string{"live/a": "z", "live/out": "../elsewhere", "elsewhere/loop": ".", "live/up": "..", "live/broken": "gone"} {
		require.NoError(t, os.Symlink(target, link))
	}
	dirs, err := Dirs("live", ".tfvars")
	require.NoError(t, err)
	assert.Equal(t, []string{"live/env", "live/out", "live/z"}, dirs)
}
