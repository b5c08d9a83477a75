package verify

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/tfcli"
)

// subject is an example, with what must be known of it before it can join a batch.
type subject struct {
	result *Result
	// dirs holds the example's folder and those of all the modules under it.
	dirs    []string
	folders map[string]*folderSummary
	// called holds the folder that each call leads to.
	called map[callIn]string
	// moduleDir is the folder of the module whose example this is.
	moduleDir string
	// members holds the module's optional members, if the run is to find out which of them the example makes.
	members []string
	// arguments holds the values of the example's .tfvars files, as HCL.
	arguments string
	// constraints holds those on each provider, by address.
	constraints      map[string][]string
	bytes, resources int
	// mocks holds the example's mock_resource and mock_data blocks.
	mocks string
	// content has an entry for each module call: the hash of its folder, or the index in dirs of one that was called
	// before.
	content     []string
	isCacheable bool
}

// callIn is a module block, as module.NAME, and the folder that it is written in.
type callIn struct{ dir, block string }

// inspect reads an example and the modules that it calls.
func inspect(result *Result, cache *Cache) *subject {
	s := &subject{
		result: result, moduleDir: fspath.Real(filepath.Join(result.Dir, "..", "..")), isCacheable: true,
		constraints: map[string][]string{}, folders: map[string]*folderSummary{}, called: map[callIn]string{},
	}
	s.read(fspath.Real(result.Dir), cache)
	if s.folders[s.dirs[0]].HasVarFiles {
		var diags hcl.Diagnostics
		s.arguments, diags = autoArguments(s.dirs[0])
		result.Problems = append(result.Problems, problemsIn(diags)...)
	}
	return s
}

func (s *subject) read(dir string, cache *Cache) {
	if i := slices.Index(s.dirs, dir); i >= 0 {
		s.content = append(s.content, strconv.Itoa(i))
		return
	}
	folder, hash := cache.summarise(dir)
	s.dirs, s.content, s.bytes = append(s.dirs, dir), append(s.content, hash), s.bytes+folder.Bytes
	s.folders[dir] = folder
	if s.resources += folder.Resources; len(s.dirs) == 1 {
		s.mocks = folder.Mocks
	}
	s.isCacheable = s.isCacheable && hash != "" && !folder.ReadsOutside
	s.result.Problems = append(s.result.Problems, folder.problems...)
	if folder.Reason != "" {
		s.result.Reason = folder.Reason
	}
	for address, constraints := range folder.Providers {
		s.constraints[address] = append(s.constraints[address], constraints...)
	}
	for _, call := range folder.Calls {
		child := fspath.Real(filepath.Join(dir, call.Source))
		s.called[callIn{dir, call.Block}] = child
		s.read(child, cache)
	}
}

// requirements lists the providers for the root of a batch, sorted.
func (s *subject) requirements(versions map[string]string) (requirements []tfcli.Requirement) {
	for _, address := range slices.Sorted(maps.Keys(s.constraints)) {
		name := path.Base(address)
		for slices.ContainsFunc(requirements, func(r tfcli.Requirement) bool { return r.Name == name }) {
			name += "-other"
		}
		constraints := slices.Compact(slices.Sorted(slices.Values(s.constraints[address])))
		constraints = slices.DeleteFunc(constraints, func(constraint string) bool { return constraint == "" })
		constraint := cmp.Or(versions[address], strings.Join(constraints, ", "))
		requirements = append(requirements, tfcli.Requirement{Name: name, Source: address, Constraint: constraint})
	}
	return requirements
}
