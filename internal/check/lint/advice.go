package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/terraform/calls"
)

const (
	mostPlaces = 2
	mostListed = 8
)

// advise adds what was probably meant: a near name, the same name at another level, or the few names there are.
func (s suspect) advise(finding *Finding, absent []string) {
	name := s.entry.Name
	finding.Suggestions = slices.DeleteFunc(slices.Clone(absent), func(other string) bool { return !isTypo(name, other) })
	if len(finding.Suggestions) == 0 {
		if s.call.Variables.Fields[name] != nil && len(s.path) > 0 {
			finding.Detail += fmt.Sprintf(" It is an input of its own, so set it beside %s.", s.path[0])
			return
		}
		if places := placesOf(name, s.call.Variables, ""); len(places) > 0 && len(places) <= mostPlaces {
			slices.Sort(places)
			finding.Suggestions = places
		} else {
			finding.Suggestions = suggest.Near(name, absent)
		}
	}
	var quoted []string
	for _, suggestion := range finding.Suggestions {
		quoted = append(quoted, strconv.Quote(suggestion))
	}
	switch {
	case len(quoted) > 0:
		finding.Detail += " Did you mean " + strings.Join(quoted, " or ") + "?"
	case len(absent) > 0 && len(absent) <= mostListed:
		finding.Detail += fmt.Sprintf(" Not set here: %s.", strings.Join(absent, ", "))
	}
}

// placesOf lists the paths that end in name. It may stop once there are too many to be of help.
func placesOf(name string, in *calls.Type, prefix string) []string {
	if in == nil {
		return nil
	}
	places := placesOf(name, in.Element, prefix)
	for key, field := range in.Fields {
		if key == name {
			places = append(places, prefix+key)
		}
		if field.Type != nil && len(places) <= mostPlaces {
			places = append(places, placesOf(name, field.Type, prefix+key+".")...)
		}
	}
	return places
}

// isTypo reports whether written differs from meant only in case and separators, by two swapped letters, or by one
// letter of a longer word. A digit or a final s does not count: ipv4 and ipv6, or tag and tags, are different things.
func isTypo(written, meant string) bool {
	a, b := letters(written), letters(meant)
	length := max(len(a), len(b))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if string(a)+string(b) == "s" {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case slices.ContainsFunc(slices.Concat(a, b), unicode.IsDigit):
		return false
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0] && length > 3
	}
	return len(a)+len(b) == 0 || len(a) <= 1 && len(b) <= 1 && length > 5
}

func letters(name string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(name)), func(r rune) bool { return r == '_' || r == '-' })
}
