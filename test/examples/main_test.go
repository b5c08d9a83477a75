// Package examples proves the examples with the test that `init --terratest` writes, and proves that test.
package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// committedLibrary makes a folder with a copy of modules/, and the given files.
func committedLibrary(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "modules"), os.DirFS(rig.Path("modules"))))
	rig.Write(t, dir, files)
	return dir
}

var subtestVerdict = regexp.MustCompile(`--- (\w+): TestExamples/(\S+)`)

// verdicts gives PASS, FAIL or SKIP for each MODULE/EXAMPLE that the test ran.
func verdicts(result rig.Result) map[string]string {
	found := map[string]string{}
	for _, match := range subtestVerdict.FindAllStringSubmatch(result.Stdout, -1) {
		found[match[2]] = match[1]
	}
	return found
}
