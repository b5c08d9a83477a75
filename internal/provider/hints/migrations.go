package hints

import (
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/provider/schema"
)

// This file holds every correction of stored data. The other formats have only grown, and are read as they are.

// dropRefusedIDs corrects files of the first release, which took any refusal of `id` that it did not
// recognise for consent. It finds those types by the plans that the file records, and keeps every id that planned.
func (f *File) dropRefusedIDs() {
	refusals, isAnyRefused := map[string]bool{}, false
	for key, facts := range f.Types {
		switch {
		case !facts.ID:
		case facts.Problem != "" && (facts.RefusesUnknown || strings.Contains(facts.Problem, "unknown key")):
			refusals[facts.Problem], isAnyRefused = true, true
		case facts.Planned == "" && strings.HasPrefix(key, Key(schema.Resource, "")):
			// The run was interrupted before any plan. Providers refuse an id on nearly all resources.
			isAnyRefused = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.Types)) {
		if facts := f.Types[key]; facts.ID && (refusals[facts.Problem] || facts.Planned == "" && isAnyRefused) {
			facts.ID, facts.Surveyed, facts.Planned, facts.Problem, facts.RefusesUnknown = false, "", "", "", false
			f.RefusedIDs = append(f.RefusedIDs, key)
		}
	}
}

// IsDeep reports whether the SDK's diagnostics for an input may carry a neighbour's path.
// It builds paths with append, and from the fourth name on they share memory.
func IsDeep(path string) bool { return strings.Count(path, ".") >= 3 }

// DoubtedAllowed lists the paths whose allowed values the first release may have taken from a neighbouring input.
// Only providers that are built on the SDK misplace their messages in that way.
func (t *Type) DoubtedAllowed(isFromSDK func(path string) bool) []string {
	if t.DeepAllowedChecked {
		return nil
	}
	return slices.DeleteFunc(t.DeepAllowed(), func(path string) bool { return !isFromSDK(path) })
}

// DeepAllowed lists the deep paths that have allowed values, sorted.
func (t *Type) DeepAllowed() (paths []string) {
	for path := range t.Allowed {
		if IsDeep(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
