package pages

import (
	"regexp"
	"slices"
	"strings"

	"tfmodgen/internal/model"
)

// object is a type's top level, or a block or an attribute that has fields.
type object struct {
	name   string
	parent *object
	fields []*model.Field
	inner  map[string]*object
	// claims are the sections that may describe its fields.
	claims []claim
}

// objects indexes all those of one type.
type objects struct {
	root *object
	all  []*object
	// byName holds each object under every tail of its path, squashed.
	byName map[string][]naming
}

// naming is an object, and how many names of its path were given.
type naming struct {
	*object
	names int
}

func indexObjects(fields []*model.Field) *objects {
	index := &objects{byName: map[string][]naming{}}
	index.root = index.add("", nil, fields)
	return index
}

func (index *objects) add(name string, parent *object, fields []*model.Field) *object {
	o := &object{name: name, parent: parent, fields: fields, inner: map[string]*object{}}
	if parent != nil {
		index.all = append(index.all, o)
	}
	tail := ""
	for above, names := o, 1; above.parent != nil; above, names = above.parent, names+1 {
		tail = squash(above.name) + tail
		index.byName[tail] = append(index.byName[tail], naming{o, names})
	}
	for _, field := range fields {
		if len(field.Fields) > 0 {
			o.inner[field.Name] = index.add(field.Name, o, field.Fields)
		}
	}
	return o
}

// squash makes "Cache Behavior", cache_behavior and cache-behavior equal.
func squash(text string) string {
	return strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' {
			return c
		}
		return -1
	}, strings.ToLower(text))
}

var (
	subjects      = regexp.MustCompile(codeSpan + "((,? |,? and |,? or | ?/ ?| ?[.>] ?)(an? |the )?" + codeSpan + ")*")
	betweenPaths  = regexp.MustCompile(`,|/| and | or `)
	headingPrefix = regexp.MustCompile(`(?i)^(the|nested( (schema|fields|arguments|blocks?))?( for)?) `)
	headingSuffix = regexp.MustCompile(`(?i) (arguments?|attributes?|blocks?|configurations?|fields|objects?|options|parameters|reference|settings):?$`)
)

// named finds the objects that a heading or a lead-in is about. Where it names others as well,
// as in "A `rule` block within `ingress`", only the objects inside those count.
func (index *objects) named(text string) []naming {
	subject, rest := headingPrefix.ReplaceAllString(text, ""), ""
	if at := subjects.FindStringIndex(text); at != nil {
		subject, rest = text[at[0]:at[1]], text[at[1]:]
	}
	found := index.spelled(subject)
	if found == nil {
		for _, path := range betweenPaths.Split(subject, -1) {
			found = append(found, index.spelled(path)...)
		}
	}
	for _, outer := range spans(rest) {
		var inside []naming
		for _, candidate := range found {
			if candidate.isInside(outer) {
				inside = append(inside, naming{candidate.object, candidate.names + 1})
			}
		}
		if inside != nil {
			found = inside
		}
	}
	return found
}

// spelled allows for a plural, and for words such as "Block" after the name.
func (index *objects) spelled(path string) []naming {
	for {
		key := squash(listIndex.ReplaceAllString(path, ""))
		for _, form := range []string{key, key + "s", strings.TrimSuffix(key, "s")} {
			if found := index.byName[form]; found != nil {
				return slices.Clone(found)
			}
		}
		shorter := headingSuffix.ReplaceAllString(path, "")
		if shorter == path {
			return nil
		}
		path = shorter
	}
}

func (o *object) isInside(name string) bool {
	for above := o.parent; above != nil; above = above.parent {
		if above.name == name {
			return true
		}
	}
	return false
}

// shared counts the section's names that are fields of the object.
func (o *object) shared(s *section) (count int) {
	for name := range s.entries {
		if model.Find(o.fields, name) != nil {
			count++
		}
	}
	return count
}

// holdsMost reports whether at least half of the section's names are fields of the object.
func (o *object) holdsMost(s *section) bool { return 2*o.shared(s) >= len(s.entries) }

// fit is 1 if the section lists exactly the object's fields, and 0 if none of them.
// Pages list inputs and read-only fields apart, so a section need only list one sort.
func (o *object) fit(s *section) float64 {
	var inputs, readOnly, sharedInputs, sharedReadOnly int
	for _, field := range o.fields {
		all, shared := &inputs, &sharedInputs
		if field.Role == model.ReadOnly {
			all, shared = &readOnly, &sharedReadOnly
		}
		*all++
		if s.entries[field.Name] != nil {
			*shared++
		}
	}
	overlap := func(shared, fields int) float64 { return float64(shared) / float64(fields+len(s.entries)-shared) }
	return max(overlap(sharedInputs, inputs), overlap(sharedReadOnly, readOnly),
		overlap(sharedInputs+sharedReadOnly, len(o.fields)))
}
