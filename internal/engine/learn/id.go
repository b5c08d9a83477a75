package learn

import (
	"maps"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/sample"
)

// mostIDRounds allows for one plain value, and two rounds of values that the messages suggest.
const mostIDRounds = 3

// refusesKey matches the SDKs' refusals of an argument. It only saves trying other values.
var refusesKey = regexp.MustCompile(`unknown key|unconfigurable`)

// idSearch finds out whether a top-level id is a real argument. The old SDK declares one on every type, and refuses it
// on most. The evidence that counts is a block with an id that validates with no error, or a rule that ties id to
// another input.
type idSearch struct {
	// example is the repaired example, without an id.
	example *probe
	// wasReal lets an earlier proof stand if the example has errors of its own, so that no block can be clean.
	wasReal bool
	values  *valueSearch
	round   int
	sent    []*probe
	isReal  bool
}

func newIDSearch(example *probe, wasReal bool) *idSearch {
	return &idSearch{
		example: example, wasReal: wasReal, values: newValueSearch(model.Find(example.module.Primary.Fields, "id"), nil),
	}
}

func (s *idSearch) next() []*probe {
	candidates := []cty.Value{cty.StringVal(sample.Word)}
	if s.round++; s.round > 1 {
		if isSettled := s.read(); isSettled || s.round > mostIDRounds {
			return nil
		}
		candidates = s.values.candidates(setInput{path: "id", field: s.values.field, value: candidates[0]})
	}
	s.sent = nil
	for _, id := range candidates {
		arguments := maps.Clone(s.example.arguments)
		arguments["id"] = id
		s.sent = append(s.sent, &probe{module: s.example.module, arguments: arguments})
	}
	return s.sent
}

// read reports whether there is no point in trying other values.
func (s *idSearch) read() (isSettled bool) {
	for _, p := range s.sent {
		added := slices.DeleteFunc(slices.Clone(p.diagnostics), func(d diagnostic) bool {
			return slices.Contains(s.example.diagnostics, d)
		})
		isRefused := p.crashed || slices.ContainsFunc(added, func(d diagnostic) bool {
			return refusesKey.MatchString(d.message)
		})
		s.isReal = !isRefused &&
			(len(p.diagnostics) == 0 || len(added) == 0 && s.wasReal || slices.ContainsFunc(added, tiesIDToAnother))
		if s.isReal || isRefused || len(added) == 0 {
			return true
		}
		for _, d := range added {
			s.values.refused(p.arguments["id"], d.message)
		}
	}
	return false
}

func tiesIDToAnother(d diagnostic) bool {
	c := readConstraint(d)
	return c != nil && len(c.paths) > 1 && slices.Contains(c.paths, "id")
}
