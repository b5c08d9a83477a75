package diff

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
)

// Caller is a place in the user's code that a change breaks.
type Caller struct {
	Place
	// Call is module.NAME, or the path of a terragrunt.hcl.
	Call string `json:"call"`
	// CallFile holds the call itself. File may be another, with a local or a reference to an output.
	CallFile string `json:"call_file"`
}

// Calls says which calls were compared with the changes.
type Calls struct {
	// Checked holds the calls of the library.
	Checked []*calls.Call
	// Unchecked holds those that were not read in full, and so may be of the library or hide some that are.
	Unchecked []*calls.Call
}

// hit is a place that a change breaks, or may.
type hit struct {
	place   hcl.Range
	certain bool
}

// use is a call of one of the library's modules.
type use struct {
	*calls.Call
	// many is set for a call of the module's many/ folder.
	many bool
	// instances is made on first use, for changes that have meets.
	instances []*wiring.Call
}

// FindCallers fills in the Callers of the breaking changes, and says which calls were checked.
// libraries holds the folders on disk that calls by path may lead to.
func (r *Report) FindCallers(found *calls.Found, libraries ...string) {
	uses := map[string][]*use{}
	libraries = slices.Clone(libraries)
	for i, library := range libraries {
		libraries[i] = fspath.Real(library)
	}
	r.Calls = &Calls{}
	for _, call := range slices.Concat(found.Calls, found.Dependencies) {
		folder, many := r.libraryFolder(call, libraries)
		if folder != "" {
			uses[folder] = append(uses[folder], &use{Call: call, many: many})
		}
		if many {
			uses[folder+manyFolder] = append(uses[folder+manyFolder], &use{Call: call, many: true})
		}
		switch {
		case call.Generated:
		// The schemas stand in for a module of the library, so it need not be on disk. Any other module may hold calls.
		case call.Unchecked != nil && (folder == "" || call.Variables != nil):
			r.Calls.Unchecked = append(r.Calls.Unchecked, call)
		case folder != "":
			r.Calls.Checked = append(r.Calls.Checked, call)
		}
	}
	pinned := newPins(found)
	for _, change := range r.constraints {
		if slices.ContainsFunc(uses[change.Module], func(u *use) bool { return pinned.shutOut(u.Call, change) }) {
			change.Breaking, r.Bump, r.Changes = true, Major, append(r.Changes, change)
		}
	}
	sortChanges(r.Changes)
	for _, change := range r.Changes {
		if !change.Breaking {
			continue
		}
		for _, use := range uses[change.Module] {
			for _, hit := range use.hits(change, pinned) {
				change.Callers = append(change.Callers, Caller{hit.asPlace(), use.Address(), filepath.ToSlash(use.Range.Filename)})
			}
		}
		rank := map[bool]int{true: 0, false: 1}
		slices.SortFunc(change.Callers, func(a, b Caller) int {
			return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Call, b.Call),
				rank[a.Certain]-rank[b.Certain], a.Column-b.Column)
		})
		change.Callers = slices.CompactFunc(change.Callers, func(a, b Caller) bool {
			return a.File == b.File && a.Line == b.Line && a.Call == b.Call
		})
	}
}

const manyFolder = "/many"

var plainFolder = regexp.MustCompile(`(?:^|/)([^/]+/[rde]/[^/]+(?:/many)?)$`)

// libraryFolder gives the folder of the module that a call is of, or "". Calls within the library do not count.
func (r *Report) libraryFolder(call *calls.Call, libraries []string) (folder string, many bool) {
	module, source := call.Module, locate.Path(call.Source)
	isLocal := module.Origin == locate.LocalPath
	if isLocal {
		source = filepath.ToSlash(module.Dir)
	}
	switch match := plainFolder.FindStringSubmatch(source); {
	case call.Generated:
	case isLocal && r.FromFiles && !slices.Contains(r.folders, inLibrary(call.Dir, libraries)):
		folder = inLibrary(module.Dir, libraries)
	case isLocal && (r.FromFiles || module.Dir != call.Dir && fspath.Contains(module.Dir, call.Dir)):
	case module.Library != nil:
		folder = module.Library.Dir
	case match != nil:
		folder = match[1]
	default:
		// A blueprint's name alone is too common: its folder must be generated, or lie in one named as the library's.
		dir, isMany := strings.CutSuffix(source, manyFolder)
		isNamed := (call.Variables == nil || r.FromFiles) && path.Base(path.Dir(dir)) == filepath.Base(libraries[0])
		if slices.Contains(r.folders, path.Base(dir)) && (call.OfGenerated || isNamed) {
			return path.Base(dir), isMany
		}
	}
	if r.FromFiles && slices.Contains(r.folders, folder) {
		return folder, false
	}
	if folder, many = strings.CutSuffix(folder, manyFolder); r.FromFiles && !slices.Contains(r.folders, folder) {
		return "", false
	}
	return folder, many
}

// inLibrary gives the path of a folder from the first library that holds it, or "".
func inLibrary(dir string, libraries []string) string {
	for _, library := range libraries {
		if relative, err := filepath.Rel(library, fspath.Real(dir)); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return ""
}

func (u *use) hits(change *Change, pinned *pins) []hit {
	switch {
	case change.meets != nil:
		return u.valueHits(change)
	case change.Effect == VersionsChanged:
		return pinned.hits(u.Call, change)
	case change.Part == Input:
		return u.inputHits(change)
	case change.Part == Output:
		return u.outputHits(change)
	case change.Part != Code && change.Effect != TerraformVersion:
		return []hit{{u.Range, change.Effect == Removed}}
	}
	return nil
}
