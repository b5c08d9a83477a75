// Package rig gives the tests the pinned programs, the provider mirror and a built tfmodgen.
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// The programs that scripts/tools.sh installs.
const (
	Terraform       = "terraform"
	OldestTerraform = "terraform-1.3"
	OpenTofu        = "tofu"
	Tflint          = "tflint"
)

var (
	scratch string
	builds  sync.Map // package path → func() (string, error)
)

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "tfmodgen-test-"); err != nil {
		panic(err)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// Path joins parts to the project's root.
func Path(parts ...string) string {
	return filepath.Join(append([]string{root}, parts...)...)
}

// root is asked of Go, as the path of this file is lost under -trimpath.
var root = func() string {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
}()

// Tool returns the path of a pinned program, and fails the test if it is missing.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := Path(".tools", "bin", name)
	require.FileExists(t, path, "run `make tools` first")
	return path
}

// Plugins returns the provider mirror.
func Plugins() string { return Path(".tools", "plugins") }

// Build compiles a main package of this project, once for each test run.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		binary := filepath.Join(scratch, filepath.Base(pkg))
		cmd := exec.Command("go", "build", "-o", binary, pkg)
		cmd.Dir = Path()
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, out)
		}
		return binary, nil
	}))
	binary, err := build.(func() (string, error))()
	require.NoError(t, err)
	return binary
}

// Env keeps Terraform to the provider mirror (and any further ones), and away from the user's files.
func Env(t testing.TB, mirrors ...string) map[string]string {
	t.Helper()
	home := t.TempDir()
	var config strings.Builder
	for _, mirror := range append([]string{Plugins()}, mirrors...) {
		fmt.Fprintf(&config, "  filesystem_mirror {\n    path = %q\n  }\n", mirror)
	}
	Write(t, home, map[string]string{"cli.tfrc": "provider_installation {\n" + config.String() + "}\n"})
	return map[string]string{
		"CHECKPOINT_DISABLE":  "1",
		"HOME":                home,
		"XDG_CACHE_HOME":      filepath.Join(home, "cache"),
		"KUBE_CONFIG_PATH":    "",
		"TF_CLI_CONFIG_FILE":  filepath.Join(home, "cli.tfrc"),
		"TF_PLUGIN_CACHE_DIR": "",
		"PATH":                Path(".tools", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
	}
}

// Command prepares a program to run in dir, with env on top of the test's own environment.
func Command(dir string, env map[string]string, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = os.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// Result is what a finished program left.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs cmd to its end. Any exit code is a result; only a program that cannot start fails the test.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(t, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// OK fails the test unless the program exited with 0.
func (r Result) OK(t testing.TB) Result {
	t.Helper()
	require.Zero(t, r.Code, "%s\n%s", r.Stdout, r.Stderr)
	return r
}

// Tfmodgen runs the built tfmodgen in dir.
func Tfmodgen(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return Run(t, Command(dir, Env(t), Build(t, "./cmd/tfmodgen"), args...))
}

// Write creates files under dir, keyed by slash-separated path.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Corpus returns the folder of extra schema dumps, and skips the test, saying so, if none is named.
func Corpus(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("TFMODGEN_CORPUS")
	if dir == "" {
		t.Skip("TFMODGEN_CORPUS names no folder of extra schema dumps")
	}
	require.DirExists(t, dir)
	return dir
}
