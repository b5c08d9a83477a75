package rig

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Terratest runs the test that `init --terratest` writes, as a user would, on the library in dir.
// Provider settings go into dir/test/providers/NAME.tf, and checks into another _test.go file in dir/test.
// env is Env or a server's Env, with TFMODGEN_APPLY=1 to apply. args are further arguments of `go test`.
func Terratest(t testing.TB, dir string, env map[string]string, args ...string) Result {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, "test", "go.mod")); err != nil {
		Tfmodgen(t, dir, "init", "--terratest").OK(t)
	}
	env = WithGo(t, env)
	if env["TFMODGEN_APPLY"] != "" {
		args = append([]string{"-timeout=0"}, args...)
	}
	return Run(t, Command(filepath.Join(dir, "test"), env, "go", append([]string{"test", "./...", "-v"}, args...)...))
}

// WithGo adds what a go command needs to a copy of an environment.
func WithGo(t testing.TB, env map[string]string) map[string]string {
	t.Helper()
	// env moves HOME, and Go's caches and settings would move with it.
	env = maps.Clone(env)
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		require.NoError(t, err)
		env[name] = strings.TrimSpace(string(value))
	}
	return env
}
