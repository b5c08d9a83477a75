// Package verify tests `verify` and `gen --learn` against real programs and providers.
package verify

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

var bothTools = []string{rig.Terraform, rig.OpenTofu}

// project is a library's folder.
type project struct{ *rig.Workdir }

func newProject(t testing.TB, mirrors ...string) *project {
	return &project{rig.NewWorkdir(t, rig.Terraform, rig.Env(t, mirrors...))}
}

// fussyProject also has terraform-provider-fussy, as tfmodgen/fussy.
func fussyProject(t testing.TB) *project { return newProject(t, fussyMirror(t)) }

func fussyMirror(t testing.TB) string {
	mirror := t.TempDir()
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		dir := filepath.Join(mirror, host, "tfmodgen", "fussy", "1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
		rig.Write(t, dir, map[string]string{"terraform-provider-fussy": "#!/bin/sh\nexec '" + rig.Build(t, "./test/verify/terraform-provider-fussy") + "'\n"})
		require.NoError(t, os.Chmod(filepath.Join(dir, "terraform-provider-fussy"), 0o755))
	}
	return mirror
}

type report struct {
	Planned, Validated, Failed, Cached int
	Examples                           []verdict
	Unplanned                          []unplanned
}

type unplanned struct {
	Module  string
	Members []string
}

type verdict struct {
	Module, Example, Status, Reason string
	Cached                          bool
	Problems                        []struct{ Input, Message, File string }
}

func readReport(t testing.TB, result rig.Result) (r report) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &r), result.Stderr)
	require.Equal(t, min(r.Failed+len(r.Unplanned), 1)*2, result.Code, result.Stderr)
	return r
}

func (p *project) verify(args ...string) report {
	p.T.Helper()
	return readReport(p.T, p.Tfmodgen(append([]string{"verify", "--json"}, args...)...))
}

func (r report) of(t testing.TB, module string) verdict {
	t.Helper()
	for _, example := range r.Examples {
		if example.Module == module {
			return example
		}
	}
	require.Failf(t, "no verdict", "on %s in %v", module, r)
	return verdict{}
}
