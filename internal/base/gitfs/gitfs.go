// Package gitfs reads a revision of a Git repository as a file system, with no checkout.
package gitfs

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
	"time"

	"tfmodgen/internal/base/fspath"
)

// Revision is the files of one commit, by their paths from the top of the repository. Links are followed.
type Revision struct {
	// Top is the top of the working tree.
	Top     string
	entries map[string]*entry

	mu       sync.Mutex // guards the exchange with git cat-file
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// Open reads a revision of the repository that holds dir. Close it when you are done.
func Open(ctx context.Context, dir, revision string) (*Revision, error) {
	top, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	tree, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("the repository has no revision %q; in a shallow clone, fetch it first", revision)
	}
	listing, err := git(ctx, dir, "ls-tree", "-r", "-t", "-z", "--full-tree", tree)
	if err != nil {
		return nil, err
	}
	r := &Revision{Top: top, entries: map[string]*entry{".": {name: ".", mode: modes["040000"]}}}
	for line := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if fields, parent := strings.Fields(about), r.entries[path.Dir(name)]; len(fields) == 3 && parent != nil {
			r.entries[name] = &entry{name: path.Base(name), mode: modes[fields[0]], object: fields[2]}
			parent.children = append(parent.children, fs.FileInfoToDirEntry(r.entries[name]))
		}
	}
	r.process = exec.CommandContext(ctx, "git", "-C", dir, "cat-file", "--batch")
	if r.requests, err = r.process.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := r.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.answers = bufio.NewReader(answers)
	return r, r.process.Start()
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", dir}, args)...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], bytes.TrimSpace(stderr.Bytes()), err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Close ends the git process.
func (r *Revision) Close() {
	_ = r.requests.Close()
	_ = r.process.Wait()
}

// Path gives the name in the revision of a folder in the working tree.
func (r *Revision) Path(dir string) (string, error) {
	relative, err := filepath.Rel(fspath.Real(r.Top), fspath.Real(dir))
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s is outside the repository in %s", dir, r.Top)
	}
	return filepath.ToSlash(relative), nil
}

// mostLinks ends a loop of links.
const mostLinks = 40

func (r *Revision) find(name string) (*entry, error) {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		at, rest = path.Join(at, rest[0]), rest[1:]
		switch found := r.entries[at]; {
		case found == nil || links > mostLinks:
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		case found.mode == fs.ModeSymlink:
			target, err := r.content(found)
			if err != nil {
				return nil, err
			}
			at, rest = path.Dir(at), append(strings.Split(string(target), "/"), rest...)
			links++
		}
	}
	return r.entries[at], nil
}

func (r *Revision) content(file *entry) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := fmt.Fprintln(r.requests, file.object); err != nil {
		return nil, err
	}
	var object, kind string
	var size int
	if _, err := fmt.Fscanf(r.answers, "%s %s %d\n", &object, &kind, &size); err != nil {
		return nil, fmt.Errorf("git cannot read %s: %w", file.name, err)
	}
	// A line end follows the content.
	content := make([]byte, size+1)
	_, err := io.ReadFull(r.answers, content)
	return content[:size], err
}

// Open implements fs.FS. A folder is listed by ReadDir alone.
func (r *Revision) Open(name string) (fs.File, error) {
	found, err := r.find(name)
	if err != nil {
		return nil, err
	}
	file := &fstest.MapFile{Mode: found.mode}
	if !found.IsDir() {
		if file.Data, err = r.content(found); err != nil {
			return nil, err
		}
	}
	return fstest.MapFS{found.name: file}.Open(found.name)
}

// ReadDir implements fs.ReadDirFS.
func (r *Revision) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := r.find(name)
	if err != nil {
		return nil, err
	}
	byName := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
	return slices.SortedFunc(slices.Values(found.children), byName), nil
}

// ReadLink implements fs.ReadLinkFS, so that os.CopyFS can copy a revision.
func (r *Revision) ReadLink(name string) (string, error) {
	if link := r.entries[name]; link != nil && link.mode == fs.ModeSymlink {
		target, err := r.content(link)
		return string(target), err
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

// Lstat implements fs.ReadLinkFS.
func (r *Revision) Lstat(name string) (fs.FileInfo, error) {
	if found := r.entries[name]; found != nil {
		return found, nil
	}
	return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
}

// modes translates Git's. A submodule reads as an empty folder.
var modes = map[string]fs.FileMode{
	"100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink, "040000": fs.ModeDir | 0o755, "160000": fs.ModeDir | 0o755,
}

// entry is a file or a folder, and its own fs.FileInfo.
type entry struct {
	name, object string
	mode         fs.FileMode
	children     []fs.DirEntry
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return 0 }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }
