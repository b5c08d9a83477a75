package learn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/example"
	"tfmodgen/internal/walk/sample"
)

const (
	// mostSurveyed bounds the survey of a type that repeats its blocks ten levels deep. The shallowest inputs come first.
	mostSurveyed = 800
	// The framework walks the whole configuration for each validator, which for a huge type takes many seconds.
	hugeType, mostSurveyedOfHuge = 3000, 100
	mostSurveyRounds             = 4
	firstSentinel                = 7919000
)

var (
	sentinelInMessage = regexp.MustCompile(`\b(?:zq)?(7919\d{3})\b`)
	// closedList matches the wordings that list all allowed values, and not just some.
	closedList = regexp.MustCompile(`(?i)to be one of \[|must be one of: \[|valid values(?: are)?: \[`)
)

// survey sets inputs to values that no list allows, so that the provider prints its lists.
// It also sets all inputs and then none, so that the provider names its one-of groups.
type survey struct {
	module *model.Module
	facts  *hints.Type
	// paths holds the inputs that are surveyed. Each is set to firstSentinel plus its index, so that a message which
	// quotes a value names the input.
	paths   []string
	focused map[string]bool
	round   int
	sent    []*probe
}

func newSurvey(module *model.Module, facts *hints.Type) *survey {
	s := &survey{module: module, facts: facts, focused: map[string]bool{}}
	facts.Allowed, facts.Groups = map[string][]string{}, nil
	type level struct {
		path   string
		fields []*model.Field
	}
	for queue := []level{{"", module.Primary.Fields}}; len(queue) > 0; queue = queue[1:] {
		for _, field := range queue[0].fields {
			if path := join(queue[0].path, field.Name); field.IsInput() && path != "timeouts" && len(s.paths) <= hugeType {
				s.paths, queue = append(s.paths, path), append(queue, level{path, field.Fields})
			}
		}
	}
	if len(s.paths) > hugeType {
		s.paths = s.paths[:mostSurveyedOfHuge]
	}
	s.paths = s.paths[:min(len(s.paths), mostSurveyed)]
	return s
}

func (s *survey) next() []*probe {
	if s.round++; s.round == 1 {
		s.sent = []*probe{s.withSentinels(""), s.blocksOnly("")}
		return s.sent
	}
	var masked []string
	for _, probe := range s.sent {
		masked = append(masked, s.read(probe)...)
	}
	s.sent = nil
	for _, path := range masked {
		field := fieldAt(s.module, path)
		if s.round > mostSurveyRounds || s.focused[path] || !slices.Contains(s.paths, path) || field.Type == cty.Bool {
			continue
		}
		s.focused[path], s.sent = true, append(s.sent, s.withSentinels(path))
		if slices.ContainsFunc(field.Fields, func(inner *model.Field) bool { return inner.Role == model.Optional }) {
			s.sent = append(s.sent, s.blocksOnly(path))
		}
	}
	return s.sent
}

func (s *survey) probe(values hints.Values) *probe {
	return &probe{module: s.module, arguments: example.Arguments(s.module, &hints.Type{Example: values})}
}

// withSentinels sets every input within focus.
func (s *survey) withSentinels(focus string) *probe {
	values := hints.Values{}
	for i, path := range s.paths {
		if !within(path, focus) {
			continue
		}
		switch field := fieldAt(s.module, path); {
		case field.Shape != model.Plain:
			values[path] = cty.EmptyObjectVal
		case scalarType(field) == cty.String:
			values[path] = fill(field.Type, []cty.Value{cty.StringVal(fmt.Sprint("zq", firstSentinel+i))})
		case scalarType(field) == cty.Number:
			values[path] = fill(field.Type, []cty.Value{cty.NumberIntVal(int64(firstSentinel + i))})
		default:
			values[path] = example.Sample(s.module, s.module.Primary.Lookup(path))
		}
	}
	return s.probe(values)
}

func (s *survey) blocksOnly(focus string) *probe {
	values := hints.Values{}
	for _, path := range s.paths {
		if within(path, focus) && fieldAt(s.module, path).Shape != model.Plain {
			values[path] = cty.EmptyObjectVal
		}
	}
	return s.probe(values)
}

// read notes lists and groups. It returns the inputs that were in a conflict, since the old SDK then looks no further
// into them.
func (s *survey) read(p *probe) (masked []string) {
	messages := map[string][]string{}
	for _, c := range p.diagnostics {
		if d := readConstraint(c); d != nil {
			noteGroup(s.module, s.facts, d)
			if d.need == needFewer {
				masked = append(masked, d.paths...)
			}
		} else if path := s.inputOf(c); path != "" && !slices.Contains(messages[path], c.message) {
			messages[path] = append(messages[path], c.message)
		}
	}
	for path, about := range messages {
		// With a second diagnostic, the list may be only one of several forms that will do.
		if at := closedList.FindStringIndex(about[0]); len(about) == 1 && at != nil &&
			!fieldAt(s.module, path).Type.IsMapType() {
			if choices := sample.Choices(about[0][at[0]:]); len(choices) > 0 {
				slices.Sort(choices) // some providers list them in a map's order
				s.facts.Allowed[path] = slices.Compact(choices)
			}
		}
	}
	slices.Sort(masked)
	return masked
}

// inputOf finds the Plain input that a diagnostic is about, or returns "". A value that it quotes tells more surely
// than its place.
func (s *survey) inputOf(d diagnostic) string {
	path := d.place
	if hints.IsDeep(path) && !slices.Contains(namesIn(d.message), lastName(path)) {
		path = ""
	}
	// The path of a set's element quotes all its members.
	if sentinels := sentinelInMessage.FindAllStringSubmatch(elementKey.ReplaceAllString(d.message, ""),
		-1); len(sentinels) > 0 {
		sentinel, _ := strconv.Atoi(sentinels[len(sentinels)-1][1])
		if i := sentinel - firstSentinel; i < len(s.paths) {
			path = s.paths[i]
		}
	}
	if field := fieldAt(s.module, path); field == nil || field.Shape != model.Plain {
		return ""
	}
	return path
}

// noteGroup keeps the groups sorted, and each once.
func noteGroup(module *model.Module, facts *hints.Type, d *constraint) {
	group := hints.Group{Rule: d.rule, Of: slices.DeleteFunc(slices.Clone(d.paths), func(path string) bool {
		field := fieldAt(module, path)
		return field == nil || field.Role == model.ReadOnly
	})}
	if d.rule == "" && d.need == needFewer {
		group.Rule = hints.AtMostOne
	}
	at, isKnown := slices.BinarySearchFunc(facts.Groups, group, func(a, b hints.Group) int {
		return cmp.Or(slices.Compare(a.Of, b.Of), cmp.Compare(a.Rule, b.Rule))
	})
	if group.Rule != "" && len(group.Of) > 1 && !isKnown {
		facts.Groups = slices.Insert(facts.Groups, at, group)
	}
}

// fill puts scalars into a value of a type: all of them into its outermost collection, or else the first.
func fill(ty cty.Type, scalars []cty.Value) cty.Value {
	if !ty.IsCollectionType() {
		return scalars[0]
	}
	elements, entries := make([]cty.Value, len(scalars)), map[string]cty.Value{}
	for i := range scalars {
		elements[i] = fill(ty.ElementType(), scalars[i:i+1])
		entries[sample.Nth(sample.Word, i)] = elements[i]
	}
	if ty.IsMapType() {
		return cty.ObjectVal(entries)
	}
	return cty.TupleVal(elements)
}
