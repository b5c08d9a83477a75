package test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func findModules(t *testing.T, library string) (modules []string) {
	t.Helper()
	require.NoError(t, fs.WalkDir(os.DirFS(library), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if module, isModule := strings.CutSuffix("./"+path, "/examples/basic/main.tf"); isModule {
			modules = append(modules, strings.TrimPrefix(module, "./"))
		}
		return err
	}))
	require.NotEmpty(t, modules, "no module with an example under %s", library)
	return modules
}

func isKind(module, folder string) bool { return filepath.Base(filepath.Dir(module)) == folder }
