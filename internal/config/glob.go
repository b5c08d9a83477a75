package config

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Glob is a well-formed pattern for type names, with *, ? and [a-z].
type Glob struct {
	Pattern string
	Range   *hcl.Range // nil if it came from the command line
}

// ParseGlobs checks patterns from the command line.
func ParseGlobs(patterns []string) ([]Glob, error) {
	var globs []Glob
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q is not a valid glob; use *, ? and [a-z]", pattern)
		}
		globs = append(globs, Glob{Pattern: pattern})
	}
	return globs, nil
}

// Matches reports whether the whole name fits the pattern.
func (g Glob) Matches(name string) bool {
	matches, _ := path.Match(g.Pattern, name)
	return matches
}

// AnyMatches reports whether one of the globs matches name.
func AnyMatches(globs []Glob, name string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Matches(name) })
}

func (d *decoder) glob(pattern string, place hcl.Range) Glob {
	if _, err := ParseGlobs([]string{pattern}); err != nil {
		d.fail(place, "Invalid glob", "%s.", err)
	}
	return Glob{Pattern: pattern, Range: &place}
}

func (d *decoder) globs(attribute *hcl.Attribute) []Glob {
	var globs []Glob
	for _, item := range d.list(attribute) {
		globs = append(globs, d.glob(decode[string](d, item), item.Range()))
	}
	return globs
}
