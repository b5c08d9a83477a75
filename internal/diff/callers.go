package diff

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/calls"
)

// Caller is a place in the user's code that a change breaks.
type Caller struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Call is module.NAME, or the path of a terragrunt.hcl.
	Call string `json:"call"`
	// CallFile holds the call itself. File may be another, with a local or a reference to an output.
	CallFile string `json:"call_file"`
	// Certain is false where the outcome depends on something that cannot be read statically.
	Certain bool `json:"certain"`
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

// FindCallers fills in the Callers of the breaking changes.
func (r *Report) FindCallers(all []*calls.Call) {
	uses := map[string][]use{}
	for _, call := range all {
		if folder, many, ok := libraryFolder(call); ok {
			uses[folder] = append(uses[folder], use{call, many})
		}
	}
	for _, change := range r.Changes {
		if !change.Breaking {
			continue
		}
		for _, use := range uses[change.Module] {
			for _, hit := range use.hits(change) {
				start := hit.place.Start
				change.Callers = append(change.Callers, Caller{
					File: filepath.ToSlash(hit.place.Filename), Line: start.Line, Column: start.Column,
					Call: use.Address(), CallFile: filepath.ToSlash(use.Range.Filename), Certain: hit.certain,
				})
			}
		}
		rank := map[bool]int{true: 0, false: 1}
		slices.SortFunc(change.Callers, func(a, b Caller) int {
			return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Call, b.Call), rank[a.Certain]-rank[b.Certain], a.Column-b.Column)
		})
		change.Callers = slices.CompactFunc(change.Callers, func(a, b Caller) bool { return a.File == b.File && a.Line == b.Line && a.Call == b.Call })
	}
}

// libraryFolder gives the PROVIDER/KIND/TYPE that a call's source ends in. A module's own example and many/ do not count.
func libraryFolder(call *calls.Call) (folder string, many, ok bool) {
	source, _, _ := strings.Cut(call.Source, "?")
	if call.Target != "" {
		if inside, err := filepath.Rel(call.Target, call.Dir); err == nil && filepath.IsLocal(inside) {
			return "", false, false
		}
		source = filepath.ToSlash(call.Target)
	}
	parts := strings.FieldsFunc(source, func(r rune) bool { return r == '/' })
	if many = len(parts) > 3 && parts[len(parts)-1] == "many" && len(parts[len(parts)-2]) > 1; many {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts[max(len(parts)-3, 0):], "/"), many, len(parts) >= 3
}

func (u use) hits(change *Change) []hit {
	switch {
	case change.Part == Input:
		return u.inputHits(change)
	case change.Part == Output:
		return u.outputHits(change)
	case change.Effect == Removed:
		return []hit{{u.Range, true}}
	}
	return nil
}
