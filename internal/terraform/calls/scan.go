package calls

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

// scanner parses in parallel and evaluates in one goroutine, since directories share the keys of data files.
type scanner struct {
	ctx     context.Context
	options Options
	finder  *locate.Finder

	mu          sync.Mutex
	directories map[string]func() *directory

	// callers and varFiles are by real directory, data and terragruntFiles by real path.
	callers         map[string][]string
	varFiles        map[string][]string
	data            map[dataKey]Value
	terragruntFiles map[string]parsedFile
	// copies is the reverse of Options.Originals, by real path.
	copies map[string]string
	// templates holds the directories whose Terragrunt file is checked where a stack copies it or a unit includes it.
	templates map[string]bool
	// stackBlocks counts those that have been expanded.
	stackBlocks int
}

func newScanner(ctx context.Context, options Options) *scanner {
	if options.IsGenerated == nil {
		options.IsGenerated = func([]byte) bool { return false }
	}
	copies := map[string]string{}
	for copied, original := range options.Originals {
		copies[fspath.Real(original)] = copied
	}
	return &scanner{
		copies: copies,
		ctx:    ctx, options: options, finder: locate.NewFinder(options.Library), directories: map[string]func() *directory{},
		callers: map[string][]string{}, data: map[dataKey]Value{}, terragruntFiles: map[string]parsedFile{},
		templates: map[string]bool{},
	}
}

// Options say which modules a Scan finds and enters.
type Options struct {
	Library locate.Library
	// IsGenerated recognises the text of a file that the library's generator wrote. It may be nil.
	IsGenerated func(src []byte) bool
	// Originals gives, by the real path of a folder that is a copy, the folder that it is made from.
	// A file is read from there if it exists, so that a finding points at the file to edit.
	Originals map[string]string
	// EnterDownloaded also lists the calls inside the remote modules that are installed.
	EnterDownloaded bool
}

// Scan reads the given directories, all below them except hidden ones, and the local modules that they call.
func Scan(ctx context.Context, roots []string, options Options) (*Found, error) {
	paths, err := configDirs(roots)
	if err != nil {
		return nil, err
	}
	s := newScanner(ctx, options)
	// A copy and its original may both be among the paths.
	dirs := withoutRepeats(s.readAll(paths))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(dirs, (*directory).hasCode) {
		return nil, fmt.Errorf("no Terraform or Terragrunt files in or below %s", strings.Join(roots, ", "))
	}
	s.varFiles = varFilesByOwner(dirs)

	found := s.visit(dirs)
	found.Dependencies = s.linkDependencies(found.Calls)
	s.follow(found, dirs)
	for _, assignment := range found.Assignments {
		if assignment.unit != nil {
			assignment.Variables = assignment.unit.Variables
		}
	}
	// Many units may include the same broken file.
	found.Broken = withoutRepeats(found.Broken)
	return found, ctx.Err()
}

func configDirs(roots []string) ([]string, error) {
	var paths []string
	seen, installed := map[string]bool{}, map[string]bool{}
	for _, root := range roots {
		info, err := os.Stat(root)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("directory %s does not exist", root)
		case err != nil:
			return nil, err
		case !info.IsDir():
			return nil, fmt.Errorf("%s is a file; give its directory, since a module is read as a whole", root)
		}
		dirs, err := load.Dirs(root, slices.Concat(unitFiles, []string{stackFile}, varFileSuffixes, componentSuffixes)...)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if real := fspath.Real(dir); !seen[real] {
				seen[real], installed[locate.Join(locate.DataDir(real), "modules")] = true, true
				paths = append(paths, dir)
			}
		}
	}
	// TF_DATA_DIR need not be hidden, and what is installed there is not the user's code.
	return slices.DeleteFunc(paths, func(path string) bool {
		_, isInstalled := findAncestor(fspath.Real(path), func(dir string) bool {
			return installed[dir] && isFile(locate.Join(dir, "modules.json"))
		})
		return isInstalled
	}), nil
}

func (s *scanner) inParallel(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && s.ctx.Err() == nil; i++ {
		group.Go(func() error { job(i); return nil })
	}
	_ = group.Wait()
}

// readAll parses directories, and notes who calls whom, which says what path.root may be.
func (s *scanner) readAll(paths []string) []*directory {
	dirs := make([]*directory, len(paths))
	s.inParallel(len(paths), func(i int) { dirs[i] = s.read(s.asWritten(paths[i])) })
	dirs = slices.DeleteFunc(dirs, func(dir *directory) bool { return dir == nil })
	for _, dir := range dirs {
		for _, block := range dir.files.Calls {
			if source := dir.files.Source(block).Text; locate.IsLocal(source) {
				callee := fspath.Real(locate.Join(dir.real, source))
				s.callers[callee] = append(s.callers[callee], dir.real)
			}
		}
	}
	return dirs
}

// asWritten gives the original of a folder that is a copy, and any other path as it is.
func (s *scanner) asWritten(path string) string {
	if len(s.options.Originals) == 0 {
		return path
	}
	real := fspath.Real(path)
	if top, isCopy := findAncestor(real, func(dir string) bool { return s.options.Originals[dir] != "" }); isCopy {
		if original := filepath.Join(s.options.Originals[top], strings.TrimPrefix(real, top)); exists(original) {
			return original
		}
	}
	return path
}

// redirectToCopy takes a call of an original for one of its copy, since only that declares all the variables.
// An original names another as its copy does, by a path inside the library.
func (s *scanner) redirectToCopy(call *Call) {
	if call.Module.Origin != locate.LocalPath || len(s.copies) == 0 {
		return
	}
	if own := s.copies[call.Dir]; own != "" && s.options.Originals[locate.Join(own, call.Source)] != "" {
		call.Module.Dir, call.IsMember = locate.Join(own, call.Source), true
	} else if copied := s.copies[fspath.Real(call.Module.Dir)]; copied != "" {
		call.Module.Dir = copied
	}
}

// visit evaluates the directories that the user named.
func (s *scanner) visit(dirs []*directory) *Found {
	terragrunt := make([]Found, len(dirs))
	for i, dir := range dirs {
		s.finder.AddRoot(dir.real)
		terragrunt[i] = s.terragrunt(dir)
	}
	found := &Found{}
	for i, dir := range dirs {
		own := s.terraform(dir)
		if s.templates[dir.real] {
			terragrunt[i] = Found{Broken: terragrunt[i].Broken}
		}
		if j := slices.IndexFunc(terragrunt[i].Calls, func(unit *Call) bool { return unit.Dir == dir.real }); j >= 0 {
			for _, assignment := range own.Assignments {
				if assignment.Form == VarFile {
					assignment.unit = terragrunt[i].Calls[j]
				}
			}
		}
		found.add(own)
		found.add(terragrunt[i])
		found.add(components(dir))
	}
	return found
}

// follow resolves the calls, and adds those inside the modules that are called, wherever they are.
func (s *scanner) follow(found *Found, visited []*directory) {
	seen := map[string]bool{}
	for _, dir := range visited {
		seen[dir.real] = true
	}
	for next := 0; next < len(found.Calls); {
		calls := found.Calls[next:]
		next = len(found.Calls)
		s.resolve(calls)
		var paths []string
		for _, call := range calls {
			if real := fspath.Real(s.asWritten(call.Module.Dir)); s.enters(call) && !seen[real] {
				seen[real] = true
				paths = append(paths, call.Module.Dir)
				if call.Form == Unit && call.Module.Origin == locate.Downloaded {
					s.finder.AddRoot(real)
				}
			}
		}
		for _, dir := range s.readAll(paths) {
			found.add(s.terraform(dir))
		}
	}
}

func (s *scanner) enters(call *Call) bool {
	if call.Module.Origin == locate.Downloaded {
		return s.options.EnterDownloaded && call.Variables != nil
	}
	return call.Module.Origin == locate.LocalPath && fspath.IsDir(call.Module.Dir)
}

// resolve gives each call the variables of its module.
func (s *scanner) resolve(calls []*Call) {
	s.inParallel(len(calls), func(i int) {
		call := calls[i]
		if call.Unchecked != nil {
			return
		}
		if call.Form == ModuleBlock {
			call.Module = s.finder.Call(call.Dir, call.Name, call.Source, call.constraint)
			s.redirectToCopy(call)
		}
		if call.Module.Origin == locate.Nowhere {
			call.Unchecked = &Unreadable{Reason: Reason(call.Module.Miss)}
			return
		}
		switch dir := s.read(siteOf(call).name(call.Module.Dir)); {
		case dir.variables != nil:
			call.Variables, call.OfGenerated = dir.variables, dir.generated
			if len(call.added) > 0 {
				call.Variables = &Type{Fields: maps.Clone(dir.variables.Fields)}
				maps.Copy(call.Variables.Fields, call.added)
			}
			call.Unchecked = call.Inputs.unreadableKeys(call.Variables)
		case dir.diags.HasErrors() && dir.diags[0].Subject != nil:
			call.Unchecked = &Unreadable{Reason: ModuleBroken}
		default:
			call.Unchecked = &Unreadable{Reason: NoModule}
		}
	})
}
