// Package suggest finds the names that a mistyped one was probably meant to be.
package suggest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
)

const mostSuggestions = 3

// Near returns up to three candidates that resemble name, nearest first.
func Near(name string, candidates []string) []string {
	type match struct {
		name     string
		distance int
	}
	name = strings.ToLower(name)
	tolerance := max(2, len(name)/4)
	var matches []match
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		distance := levenshtein.Distance(name, lower, nil)
		if distance <= tolerance && distance < len(name) || len(name) > 2 && strings.Contains(lower, name) {
			matches = append(matches, match{candidate, distance})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	matches = slices.Compact(matches)
	var near []string
	for _, m := range matches[:min(len(matches), mostSuggestions)] {
		near = append(near, m.name)
	}
	return near
}

// Sentence returns ` Did you mean "x" or "y"?`, with its leading space, or "" if nothing is near.
func Sentence(name string, candidates []string) string {
	near := Near(name, candidates)
	if len(near) == 0 {
		return ""
	}
	for i := range near {
		near[i] = strconv.Quote(near[i])
	}
	return " Did you mean " + strings.Join(near, " or ") + "?"
}
