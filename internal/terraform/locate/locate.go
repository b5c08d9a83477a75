// Package locate finds the folder that a module call's source stands for. It downloads nothing.
package locate

import (
	"cmp"
	"os"
	"slices"

	"tfmodgen/internal/base/fspath"
)

// Miss says why a module is not on disk.
type Miss string

// The misses. Each reads as a message about a call.
const (
	NotInstalled   Miss = "the module is not installed; run terraform init"
	OtherInstalled Miss = "another source or version is installed; run terraform init"
	NotInCache     Miss = "its source is not local, and not in Terragrunt's cache; run terragrunt init"
	NotInLibrary   Miss = "the local library has no such module; run gen"
)

// Origin says what kind of folder holds a module.
type Origin int

const (
	// Nowhere goes with a Miss.
	Nowhere Origin = iota
	// LocalPath is the folder that the source names. It may not exist.
	LocalPath
	// Downloaded is a copy that Terraform or Terragrunt made of the very source and version.
	Downloaded
	// LocalLibrary stands in for a call of library_source that has no such copy.
	LocalLibrary
)

// Module is where a call's module is.
type Module struct {
	Origin Origin
	Dir    string
	Miss   Miss
	// Library is set for a call of library_source, whatever the Origin.
	Library *LibraryCall
}

// Library is the local copy of the modules that callers reach by library_source.
type Library struct {
	// Source is nil if the setting is absent.
	Source *LibrarySource
	Dir    string
}

// Finder knows a library, and what is installed for some root modules.
type Finder struct {
	library   Library
	installed map[callKey][]installation
}

// NewFinder takes the zero Library if there is none.
func NewFinder(library Library) *Finder {
	return &Finder{library: library, installed: map[callKey][]installation{}}
}

// Call finds the module of the block called name in dir. The constraint is its version argument, or "".
// A remote module is found only after AddRoot of the root module that dir belongs to.
func (f *Finder) Call(dir, name, source, constraint string) Module {
	dir = fspath.Real(dir)
	if IsLocal(source) {
		return Module{Origin: LocalPath, Dir: Join(dir, source)}
	}
	wanted, candidates := parseAddress(source), f.installed[callKey{dir, name}]
	if i := slices.IndexFunc(candidates, func(i installation) bool { return i.satisfies(wanted, constraint) }); i >= 0 {
		return f.remote(source, candidates[i].Dir, "")
	}
	if len(candidates) > 0 {
		return f.remote(source, "", OtherInstalled)
	}
	return f.remote(source, "", NotInstalled)
}

// remote prefers the downloaded copy, if there is one, to the local library: it is the code that a plan runs.
func (f *Finder) remote(source, downloaded string, miss Miss) Module {
	var module Module
	if call, ok := f.library.Source.Match(source); ok {
		module.Library = &call
	}
	switch {
	case downloaded != "":
		module.Origin, module.Dir = Downloaded, downloaded
	case module.Library == nil:
		module.Miss = miss
	case !fspath.IsDir(Join(f.library.Dir, module.Library.Dir)):
		module.Miss = NotInLibrary
	default:
		module.Origin, module.Dir = LocalLibrary, Join(f.library.Dir, module.Library.Dir)
	}
	return module
}

// DataDir is where terraform init, run in dir, installs modules.
func DataDir(dir string) string { return Join(dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")) }
