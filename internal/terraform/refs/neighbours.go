package refs

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

// The search stops here, in case it was started in a home directory.
const mostNeighbours = 50_000

// neighbours says which directories around a run call which, and link to which files. All paths are real.
type neighbours struct {
	callers map[string][]string // by the directory that they call
	linkers map[string][]string // by the file that they link to
	// scanned and entered hold the directories whose files were read, and those whose subdirectories were too.
	scanned, entered map[string]bool
	unread           []string
	// undecided holds the directories with a call whose source the files do not decide.
	undecided []string
}

// findNeighbours looks in the Git repository of each module. Outside one, it looks in the module's parent directories,
// and below the working directory if the module is there.
func findNeighbours(ctx context.Context, modules []*Module) *neighbours {
	n := &neighbours{
		callers: map[string][]string{}, linkers: map[string][]string{},
		scanned: map[string]bool{}, entered: map[string]bool{},
	}
	for _, m := range modules {
		top := m.realPath
		if here := fspath.Real("."); fspath.Contains(here, top) {
			top = here
		}
		for dir := m.realPath; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			n.scan(dir)
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
				top = dir
				break
			}
		}
		if !n.enter(ctx, top) && !slices.Contains(n.unread, top) {
			n.unread = append(n.unread, top)
		}
	}
	return n
}

// enter reports whether it got to the end.
func (n *neighbours) enter(ctx context.Context, dir string) bool {
	if n.entered[dir] || isLibraryModule(dir) {
		return true
	}
	n.entered[dir] = true
	for _, entry := range n.scan(dir) {
		if entry.IsDir() && !load.IsSkipped(entry.Name()) &&
			(len(n.entered) >= mostNeighbours || ctx.Err() != nil || !n.enter(ctx, filepath.Join(dir, entry.Name()))) {
			return false
		}
	}
	return true
}

// Parsing every file of a repository would cost far more. A match too many only has a directory read in vain.
var localSource = regexp.MustCompile(`source"?\s*[=:]\s*"(\.\.?[/\\][^"\n]*|\.\.?)"`)

// computedSource matches a source that is no plain string, such as "${local.root}/child" or var.source.
var computedSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*("[^"\n]*[$%]\{|[^"\s])`)

func (n *neighbours) addCaller(child, dir string) {
	if child = fspath.Real(child); !slices.Contains(n.callers[child], dir) {
		n.callers[child] = append(n.callers[child], dir)
	}
}

// addComputedCalls follows the sources that read locals and variables.
// One that the files leave open may name any module.
func (n *neighbours) addComputedCalls(path string) {
	dir, _ := load.Read(path)
	for _, call := range dir.Calls {
		if source := dir.Source(call); source.Dir != "" {
			n.addCaller(source.Dir, path)
		} else if source.Text == "" && !slices.Contains(n.undecided, path) {
			n.undecided = append(n.undecided, path)
		}
	}
}

func (n *neighbours) scan(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
	if n.scanned[dir] {
		return entries
	}
	n.scanned[dir] = true
	isComputed := false
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !load.IsConfig(entry.Name()) || !isRegular(path) {
			continue
		}
		if entry.Type() == fs.ModeSymlink {
			n.linkers[fspath.Real(path)] = append(n.linkers[fspath.Real(path)], dir)
		}
		text, _ := os.ReadFile(path)
		for _, match := range localSource.FindAllSubmatch(text, -1) {
			n.addCaller(locate.Join(dir, string(match[1])), dir)
		}
		isComputed = isComputed || bytes.Contains(text, []byte("module")) && computedSource.Match(text)
	}
	if isComputed {
		n.addComputedCalls(dir)
	}
	return entries
}

// isRegular keeps the search from waiting on a pipe or a device.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// users lists the directories that Terraform may run in or call, and that hold a file or a link to it.
func (n *neighbours) users(file string) []string {
	home := filepath.Dir(file)
	entries, _ := os.ReadDir(home)
	showsUse := func(entry fs.DirEntry) bool {
		name := entry.Name()
		return strings.HasPrefix(name, ".terraform") || strings.Contains(name, ".tfstate") ||
			strings.Contains(name, ".tfvars") ||
			load.IsConfig(name) && n.linkers[filepath.Join(home, name)] == nil
	}
	// A folder that only stores files for others to link to is no module.
	if n.callers[home] == nil && !slices.ContainsFunc(entries, showsUse) {
		return n.linkers[file]
	}
	return append([]string{home}, n.linkers[file]...)
}

// isLibraryModule recognises a generated module, and a wrapper that was detached from its library.
func isLibraryModule(dir string) bool {
	path := filepath.Join(dir, "main.tf")
	if !isRegular(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	head, _ := io.ReadAll(io.LimitReader(file, 1024))
	return generatedByTfmodgen.Match(head) ||
		filepath.Base(filepath.Dir(dir)) == "r" &&
			strings.Contains(string(head), `resource "`+filepath.Base(dir)+`" "this"`)
}

var generatedByTfmodgen = regexp.MustCompile(`\A\x{FEFF}?# Code generated by tfmodgen`)
