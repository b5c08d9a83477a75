package test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// genVersion writes many small modules. Another version changes several files of each.
func genVersion(t *testing.T, out, version string) *exec.Cmd {
	t.Helper()
	return rig.Command(filepath.Dir(out), nil, rig.Build(t, "./cmd/tfmodgen"),
		"gen", "--schema", kubernetesDump, "--provider-version", version, "--out", out, "kubernetes_[a-cm-n]*", "--exclude", "*cron*")
}

func freshTree(t *testing.T, version string) map[string]string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out")
	rig.Run(t, genVersion(t, out, version)).OK(t)
	return readTree(t, out)
}

func TestNoChangeWritesNothing(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	rig.Run(t, genVersion(t, out, "1.0.0")).OK(t)
	longAgo := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	each := func(visit func(path string) error) {
		require.NoError(t, filepath.WalkDir(out, func(path string, _ fs.DirEntry, _ error) error { return visit(path) }))
	}
	each(func(path string) error { return os.Chtimes(path, longAgo, longAgo) })
	rig.Run(t, genVersion(t, out, "1.0.0")).OK(t)
	each(func(path string) error {
		info, err := os.Stat(path)
		assert.True(t, err == nil && info.ModTime().Equal(longAgo), "%s was touched", path)
		return err
	})
}

// Each kill waits for a sign that the run has reached a step, so that the brief steps are hit too.
func TestKillLosesNothing(t *testing.T) {
	t.Parallel()
	before, after, third := freshTree(t, "1.0.0"), freshTree(t, "2.0.0"), freshTree(t, "3.0.0")
	const firstMoved = "kubernetes/README.md"
	steps := map[string]func(out string) bool{
		"staging":   func(out string) bool { return exists(filepath.Join(out, ".tfmodgen-staging", "kubernetes", "r")) },
		"journaled": func(out string) bool { return exists(filepath.Join(out, ".tfmodgen-journal.json")) },
		"moving": func(out string) bool {
			content, _ := os.ReadFile(filepath.Join(out, firstMoved))
			return string(content) == after[firstMoved]
		},
	}
	caughtHalfway := false
	for attempt := 0; attempt < 2 || !caughtHalfway && attempt < 40; attempt++ {
		for step, isReached := range steps {
			out := filepath.Join(t.TempDir(), "out")
			rig.Write(t, out, before)
			rig.KillWhen(t, genVersion(t, out, "2.0.0"), func() bool { return isReached(out) })

			left := readTree(t, out)
			for path := range before {
				require.True(t, left[path] == before[path] || left[path] == after[path], "%s is half written after a kill while %s", path, step)
			}
			caughtHalfway = caughtHalfway || left[firstMoved] == after[firstMoved] && left[".tfmodgen-journal.json"] != ""

			// With yet another version, the next run cannot recognise the killed run's files by their content.
			rig.Run(t, genVersion(t, out, "3.0.0")).OK(t)
			require.Equal(t, third, readTree(t, out), step)
		}
	}
	assert.True(t, caughtHalfway, "no kill fell between two renames")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A limit on file size makes a write fail part of the way, as a full disk does, and needs no privilege.
func TestFailedWriteLosesNothing(t *testing.T) {
	t.Parallel()
	before, after := freshTree(t, "1.0.0"), freshTree(t, "2.0.0")
	largest := 0
	for path, content := range after {
		if !strings.HasPrefix(path, ".") {
			largest = max(largest, len(content))
		}
	}
	require.Less(t, largest+1024, len(after[".tfmodgen-manifest.json"]), "the last limit must stop the manifest alone")
	for _, kibibytes := range []int{0, 2, largest/1024 + 1} {
		out := filepath.Join(t.TempDir(), "out")
		rig.Write(t, out, before)
		limited := append([]string{"-c", `ulimit -f "$0" && exec "$@"`, strconv.Itoa(kibibytes)}, genVersion(t, out, "2.0.0").Args...)
		result := rig.Run(t, rig.Command(filepath.Dir(out), nil, "bash", limited...))
		assert.Equal(t, 1, result.Code)
		assert.Contains(t, result.Stderr, "file too large")
		require.Equal(t, before, readTree(t, out))

		rig.Run(t, genVersion(t, out, "2.0.0")).OK(t)
		require.Equal(t, after, readTree(t, out))
	}
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	versions := []string{"1.0.0", "2.0.0", "3.0.0"}
	var trees []map[string]string
	for _, version := range versions {
		trees = append(trees, freshTree(t, version))
	}
	for range 3 {
		out := filepath.Join(t.TempDir(), "out")
		var runs []*exec.Cmd
		for _, version := range versions {
			runs = append(runs, genVersion(t, out, version))
		}
		for _, run := range runs {
			require.NoError(t, run.Start())
		}
		for _, run := range runs {
			assert.NoError(t, run.Wait())
		}
		assert.True(t, assert.ObjectsAreEqual(trees[0], readTree(t, out)) || assert.ObjectsAreEqual(trees[1], readTree(t, out)) ||
			assert.ObjectsAreEqual(trees[2], readTree(t, out)), "the folder is not what any one run writes")
	}
}

func TestInterruptStopsTerraformAndClearsUp(t *testing.T) {
	t.Parallel()
	// The wrapper tells its process ID once the real Terraform has installed the provider, and then will not stop when asked.
	dir := workspace(t, map[string]string{"stubborn": `#!/bin/sh
if [ "$1" = providers ]; then
  trap '' INT
  echo $$ >"$PID_FILE.new" && mv "$PID_FILE.new" "$PID_FILE"
  exec sleep 120
fi
exec terraform "$@"
`})
	require.NoError(t, os.Chmod(filepath.Join(dir, "stubborn"), 0o755))
	env := rig.Env(t)
	env["TMPDIR"], env["PID_FILE"] = t.TempDir(), filepath.Join(dir, "pid")
	cmd := rig.Command(dir, env, rig.Build(t, "./cmd/tfmodgen"), "gen", "--provider", "hashicorp/random", "--terraform", "./stubborn")
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { return exists(env["PID_FILE"]) }, time.Minute, 10*time.Millisecond)
	scratch := filepath.Join(env["TMPDIR"], "*")
	assert.NotEmpty(t, mustGlob(t, scratch))

	interrupted := time.Now()
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Less(t, time.Since(interrupted), time.Minute)
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Empty(t, mustGlob(t, scratch))
	assert.NoDirExists(t, filepath.Join(dir, "modules"))

	text, err := os.ReadFile(env["PID_FILE"])
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH, "Terraform still runs")
}

func mustGlob(t *testing.T, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	require.NoError(t, err)
	return matches
}

// Each command is caught reading a named pipe, which no context can interrupt.
func TestSignalStopsACommandThatIsStuck(t *testing.T) {
	t.Parallel()
	rig.AllowHangups()
	for command, stop := range map[string]syscall.Signal{
		"gen --schema pipe": syscall.SIGTERM, "list --schema pipe": syscall.SIGHUP, "diff pipe pipe": syscall.SIGTERM, "adopt --config pipe": syscall.SIGTERM,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
			cmd := rig.Command(dir, nil, rig.Build(t, "./cmd/tfmodgen"), strings.Fields(command)...)
			require.NoError(t, cmd.Start())
			pipe, err := os.OpenFile(filepath.Join(dir, "pipe"), os.O_WRONLY, 0)
			require.NoError(t, err)
			defer pipe.Close()
			require.NoError(t, cmd.Process.Signal(stop))
			defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
			require.Error(t, cmd.Wait())
			assert.Equal(t, 1, cmd.ProcessState.ExitCode())
		})
	}
}
