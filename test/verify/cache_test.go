package verify

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestAPassIsRememberedUntilSomethingChanges(t *testing.T) {
	t.Parallel()
	mirror := fussyMirror(t)
	p := newProject(t, mirror)
	secretive := func(code string) string { return `resource "fussy_secretive" "this" { code = ` + code + ` }` }
	files := map[string]string{"shared/main.tf": needsFussy + secretive(`"open sesame"`), "modules/reads/code.txt": "open sesame"}
	handWritten(files, "good", secretive(`"open sesame"`), "")
	handWritten(files, "bad", secretive(`"wrong"`), "")
	handWritten(files, "outer", `module "shared" { source = "../../shared" }`, "")
	handWritten(files, "reads", secretive(`file("${path.module}/code.txt")`), "")
	p.WriteAll(files)
	expect := func(failed int, cached []string, args ...string) {
		t.Helper()
		verdicts, found := p.verify(args...), []string{}
		for _, example := range verdicts.Examples {
			if example.Cached {
				found = append(found, example.Module)
			}
		}
		assert.ElementsMatch(t, cached, found)
		assert.Equal(t, []int{failed, len(cached)}, []int{verdicts.Failed, verdicts.Cached})
	}

	expect(1, nil, "--no-cache")
	expect(1, nil)
	expect(1, []string{"good", "outer"}, "--junit", "junit.xml")
	assert.Equal(t, 2, strings.Count(p.Read("junit.xml"), "Cached"))
	assert.Contains(t, p.Tfmodgen("verify", "modules/good").OK(t).Stderr, "1 of them passed before")
	expect(1, nil, "--no-cache")
	expect(1, nil, "--terraform", rig.OpenTofu)

	// The pass goes by content, so it survives a move, and not a change in a module that is called or a file that is read.
	require.NoError(t, os.Rename(filepath.Join(p.Dir, "modules/good"), filepath.Join(p.Dir, "modules/moved")))
	p.WriteAll(map[string]string{"shared/main_override.tf": secretive(`"wrong"`), "modules/reads/code.txt": "wrong"})
	expect(3, []string{"moved"})

	// The provider is built anew under the same version.
	rig.Write(t, mirror, map[string]string{"registry.terraform.io/tfmodgen/fussy/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH + "/NOTES": "new"})
	expect(3, nil)
}
