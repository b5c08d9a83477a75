package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/provider/schema"
)

// Glob is a well-formed pattern for type names, with *, ? and [a-z].
type Glob struct {
	Pattern string
	// Kind is set by a prefix such as "data." in include or exclude. It is "" for any kind.
	Kind  schema.Kind
	Range *hcl.Range // nil if it came from the command line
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

// Patterns gives the text of globs. A list that is not set stays nil, and an empty one empty.
func Patterns(globs []Glob) []string {
	if globs == nil {
		return nil
	}
	patterns := []string{}
	for _, glob := range globs {
		patterns = append(patterns, glob.Pattern)
	}
	return patterns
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

// Selects reports whether the glob matches a type of this kind.
func (g Glob) Selects(kind schema.Kind, name string) bool {
	return (g.Kind == "" || g.Kind == kind) && g.Matches(name)
}

// AnySelects reports whether one of the globs matches a type of this kind.
func AnySelects(globs []Glob, kind schema.Kind, name string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.Selects(kind, name) })
}

// typeGlobs reads a list in which a glob may start with a kind and a dot. No type has a dot in its name.
func (d *decoder) typeGlobs(attribute *hcl.Attribute) []Glob {
	globs := d.globs(attribute)
	for i, glob := range globs {
		if prefix, pattern, hasKind := strings.Cut(glob.Pattern, "."); hasKind {
			kind, err := schema.ParseKind(prefix)
			if err != nil {
				d.fail(*glob.Range, "Invalid kind", "%s.", err)
			}
			globs[i].Kind, globs[i].Pattern = kind, pattern
		}
	}
	return globs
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
