package learn

import (
	"slices"
	"strings"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
)

const longestProblem = 400

// subject is a module that is being learned about.
type subject struct {
	module *model.Module
	// raw is the module without its `set` rules, whose inputs are the arguments of a raw block.
	raw *model.Module
	// facts is the module's entry in the learner's hints, and before is what that was at the start.
	facts  *hints.Type
	before hints.Type
	// repaired is the best raw block that the repair found.
	repaired *probe
	// best is the plan that got furthest so far.
	best      *outcome
	isDecided bool
}

// outcome is a plan of the module, and the hints that it was built with.
type outcome struct {
	facts    *hints.Type
	progress planProgress
}

// planProgress is how far a plan got.
type planProgress uint8

const (
	failedValidation planProgress = iota // so every call fails
	failedPlan
	passed
)

func progressOf(result *verify.Result) planProgress {
	switch {
	case result.Status != verify.Failed:
		return passed
	case result.BeforePlan:
		return failedValidation
	default:
		return failedPlan
	}
}

// storable is what may be saved now. The module's interface changes only once its plan has been seen.
func (s *subject) storable() *hints.Type {
	facts := *s.facts
	if !s.isDecided {
		facts.ID, facts.LeaveOut = s.before.ID, s.before.LeaveOut
		facts.Planned, facts.Problem, facts.RefusesUnknown = s.before.Planned, s.before.Problem, s.before.RefusesUnknown
	}
	return &facts
}

// takeResult either decides the module's hints, or changes them for another plan. A module
// that fails is tried with fewer hints, and keeps them all unless it then gets further.
func (s *subject) takeResult(result *verify.Result) {
	if s.best == nil && s.leaveOutUnsettable(result) {
		return
	}
	// An id is not worth keeping in a module that no call can use, and hints.Read would drop it.
	if progress := progressOf(result); s.best == nil || progress > s.best.progress ||
		s.best.facts.ID && s.best.facts.RefusesUnknown {
		s.record(result)
		s.best = &outcome{s.facts.Clone(), progress}
	}
	if s.best.progress == passed || !dropHints(s.facts) {
		*s.facts, s.isDecided = *s.best.facts, true
	}
}

// dropHints takes away the id, or else the example's values, or else the page's, and reports whether there were any.
// Inputs that are left out stay so: with them, the module has already failed validation.
func dropHints(facts *hints.Type) bool {
	switch {
	case facts.ID:
		facts.ID = false
		delete(facts.Example, "id")
	case len(facts.Example) > 0:
		facts.Example = nil
	case facts.Page != "" && !facts.PageRefused:
		facts.PageRefused = true
	default:
		return false
	}
	return true
}

// leaveOutUnsettable reports whether it found an optional input that the provider takes only together
// with one that it sets itself, or that is left out. While variables are unknown such an input counts as set, and fails
// every call.
func (s *subject) leaveOutUnsettable(result *verify.Result) (isChanged bool) {
	for _, problem := range result.Problems {
		c := readConstraint(diagnostic{place: problem.Input, message: problem.Message})
		// Unless the list has the input too, a path that the schema lacks may only have been misread.
		if c == nil || c.need != needAll || !result.BeforePlan || !slices.Contains(c.paths, problem.Input) {
			continue
		}
		unsettable := slices.IndexFunc(c.paths, func(path string) bool {
			field := fieldAt(s.module, path)
			return field == nil || field.Role == model.ReadOnly || s.facts.LeaveOut[path] != ""
		})
		field := fieldAt(s.module, problem.Input)
		if unsettable < 0 || field == nil || field.Role != model.Optional || s.facts.LeaveOut[problem.Input] != "" {
			continue
		}
		if s.facts.LeaveOut == nil {
			s.facts.LeaveOut = map[string]string{}
		}
		s.facts.LeaveOut[problem.Input], isChanged = c.paths[unsettable], true
	}
	return isChanged
}

func (s *subject) record(result *verify.Result) {
	isRawValid := len(s.repaired.diagnostics) == 0
	s.facts.Surveyed, s.facts.Planned = s.module.InputsFingerprint(), s.module.ExampleFingerprint()
	s.facts.Problem, s.facts.RefusesUnknown = firstProblem(result), isRawValid && isRefusal(result)
	if s.module.Primary.Kind == schema.Ephemeral && s.facts.Problem == "" && !isRawValid {
		// Validating a module shows the provider no value, so here the raw block's result counts.
		s.facts.Problem = oneLine(s.repaired.diagnostics[0].String())
	}
}

// firstProblem returns "" if the plan passed.
func firstProblem(result *verify.Result) string {
	if len(result.Problems) == 0 {
		return ""
	}
	return oneLine(result.Problems[0].String())
}

func oneLine(problem string) string {
	letters := []rune(strings.Join(strings.Fields(problem), " "))
	if len(letters) > longestProblem {
		return string(letters[:longestProblem]) + "…"
	}
	return string(letters)
}
