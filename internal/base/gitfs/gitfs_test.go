package gitfs

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestRevision(t *testing.T) {
	dir := t.TempDir()
	script := exec.Command("sh", "-ec", `git init -q; mkdir -p lib/a shared; printf 'one\n\n' > 'shared/é v.tf'
		ln -s '../../shared/é v.tf' lib/a/v.tf; ln -s a lib/b; ln -s loop lib/loop; : > lib/empty
		git add .; git -c user.name=test -c user.email=test@example.com commit -qm first; echo two > 'shared/é v.tf'`)
	script.Dir, script.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	revision, err := Open(t.Context(), filepath.Join(dir, "lib"), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	defer revision.Close()
	copied := t.TempDir()
	if err := os.CopyFS(copied, revision); err != nil {
		t.Fatal(err)
	}
	for _, files := range []fs.FS{revision, os.DirFS(copied)} {
		for name, want := range map[string]string{"lib/a/v.tf": "one\n\n", "lib/b/v.tf": "one\n\n", "lib/empty": ""} {
			if got, err := fs.ReadFile(files, name); err != nil || string(got) != want {
				t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
			}
		}
	}
	for _, name := range []string{"lib/loop", "lib/none", "../lib"} {
		if _, err := fs.ReadFile(revision, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got, err := revision.Path(filepath.Join(dir, "lib", "a")); got != "lib/a" {
		t.Errorf("Path gave %q, %v", got, err)
	}
	for _, name := range []string{"v9", "--all"} {
		if _, err := Open(t.Context(), dir, name); err == nil {
			t.Errorf("%s opened", name)
		}
	}
}
