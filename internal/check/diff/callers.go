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
}

// FindCallers fills in the Callers of the breaking changes, and says which calls were checked.
// out is the library's folder.
func (r *Report) FindCallers(found *calls.Found, out string) {
	uses := map[string][]use{}
	r.Calls = &Calls{}
	for _, call := range slices.Concat(found.Calls, found.Dependencies) {
		folder, many := r.libraryFolder(call, fspath.Real(out))
		if folder != "" {
			uses[folder] = append(uses[folder], use{call, many})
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
	for _, change := range r.Changes {
		if !change.Breaking {
			continue
		}
		for _, use := range uses[change.Module] {
			for _, hit := range use.hits(change) {
				change.Callers = append(change.Callers, Caller{hit.asPlace(), use.Address(), filepath.ToSlash(use.Range.Filename)})
			}
		}
		rank := map[bool]int{true: 0, false: 1}
		slices.SortFunc(change.Callers, func(a, b Caller) int {
			return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Call, b.Call), rank[a.Certain]-rank[b.Certain], a.Column-b.Column)
		})
		change.Callers = slices.CompactFunc(change.Callers, func(a, b Caller) bool { return a.File == b.File && a.Line == b.Line && a.Call == b.Call })
	}
}

var plainFolder = regexp.MustCompile(`(?:^|/)([^/]+/[rde]/[^/]+(?:/many)?)$`)

// libraryFolder gives the folder of the module that a call is of, or "". A module's own example and many/ do not count.
func (r *Report) libraryFolder(call *calls.Call, out string) (folder string, many bool) {
	module, source := call.Module, locate.Path(call.Source)
	if module.Origin == locate.LocalPath {
		source = filepath.ToSlash(module.Dir)
	}
	switch match := plainFolder.FindStringSubmatch(source); {
	case call.Generated, module.Origin == locate.LocalPath && module.Dir != call.Dir && fspath.Contains(module.Dir, call.Dir):
	case module.Library != nil:
		folder = module.Library.Dir
	case match != nil:
		folder = match[1]
	default:
		// A blueprint's name alone is too common: its folder must be generated, or lie in one named as the library's.
		dir, isMany := strings.CutSuffix(source, "/many")
		inLibrary := call.Variables == nil && path.Base(path.Dir(dir)) == filepath.Base(out)
		if slices.Contains(r.blueprints, path.Base(dir)) && (call.OfGenerated || inLibrary) {
			return path.Base(dir), isMany
		}
	}
	return strings.CutSuffix(folder, "/many")
}

func (u use) hits(change *Change) []hit {
	switch {
	case change.Part == Input:
		return u.inputHits(change)
	case change.Part == Output:
		return u.outputHits(change)
	case change.Part == Module && change.Effect != TerraformVersion:
		return []hit{{u.Range, change.Effect == Removed}}
	}
	return nil
}
