package walk

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/example"
)

// applyLearnedRoles opens `id` if the provider takes it, and hides what it never takes. A house rule wins over both.
func (m *builder) applyLearnedRoles(rules *houseRules) {
	if id := model.Find(m.module.Primary.Fields, "id"); m.module.Primary.Hints().ID && m.module.Primary.HasImplicitID() {
		id.Role = model.Optional
	}
	for _, dotted := range slices.Sorted(maps.Keys(m.module.Primary.Hints().LeaveOut)) {
		if !m.fitsLeaveOut(dotted) {
			continue
		}
		path := m.module.Primary.Lookup(dotted)
		isInExample := slices.ContainsFunc(rules.examples, func(rule *config.Rule) bool { return rule.Path == dotted })
		if field := path.Last(); field.Role == model.Optional && rules.byField[field] == nil &&
			rules.validations[field] == nil && !isInExample {
			m.hide(path, model.NeverSettable, fmt.Sprintf("the provider takes it only with %s, which cannot be set",
				m.module.Primary.Hints().LeaveOut[dotted]))
		}
	}
}

// undoLeaveOut gives back an input that a blueprint reads: a hint must not make its code invalid.
func (m *builder) undoLeaveOut(field *model.Field) {
	at := slices.IndexFunc(m.module.Omissions, func(o model.Omission) bool {
		return o.Cause == model.NeverSettable && m.module.Primary.Lookup(o.Path).Last() == field
	})
	if at >= 0 {
		field.Role, m.module.Omissions = model.Optional, slices.Delete(m.module.Omissions, at, at+1)
	}
}

// fitsLeaveOut reports whether a hint to hide an input still holds: the input needs, directly or through other such
// inputs, a field that is read-only or gone.
func (m *builder) fitsLeaveOut(dotted string) bool {
	needs := m.module.Primary.Hints().LeaveOut
	for range needs { // a longer chain is a circle
		if m.module.Primary.Lookup(dotted) == nil || needs[dotted] == "" {
			return false
		}
		dotted = needs[dotted]
		if needed := m.module.Primary.Lookup(dotted); needed == nil || needed.Last().Role == model.ReadOnly {
			return true
		}
	}
	return false
}

// mismatchedHints lists the paths in the module's hints that its schema does not have.
func (m *builder) mismatchedHints() []string {
	learned := m.module.Primary.Hints()
	var mismatched []string
	isGone := func(dotted string) bool {
		path := m.module.Primary.Lookup(dotted)
		return path == nil || path.Last().Role == model.ReadOnly
	}
	for dotted, value := range learned.Example {
		if isGone(dotted) || example.LearnedValue(m.module.Primary.Lookup(dotted).Last(), value) == cty.NilVal {
			mismatched = append(mismatched, dotted)
		}
	}
	for dotted := range learned.Allowed {
		if isGone(dotted) {
			mismatched = append(mismatched, dotted)
		}
	}
	for _, group := range learned.Groups {
		mismatched = append(mismatched, slices.DeleteFunc(slices.Clone(group.Of), func(dotted string) bool {
			return !isGone(dotted)
		})...)
	}
	for dotted := range learned.LeaveOut {
		if !m.fitsLeaveOut(dotted) {
			mismatched = append(mismatched, dotted)
		}
	}
	slices.Sort(mismatched)
	return slices.Compact(mismatched)
}

// droppedHints says which of a provider's hints are not used. A module that failed to build is nil.
func droppedHints(provider *model.Provider, modules []*model.Module) (dropped []string) {
	if gone := provider.GoneTypes(); len(gone) > 0 {
		dropped = append(dropped, noLongerFit(provider.Folder, gone))
	}
	if provider.Hints != nil && len(provider.Hints.RefusedIDs) > 0 {
		dropped = append(dropped, fmt.Sprintf("%s: the hints give %s an input `id` that the provider refuses, and that is "+
			"dropped",
			provider.Folder, listNames(provider.Hints.RefusedIDs)))
	}
	var doubted []string
	for _, module := range modules {
		if module != nil && slices.ContainsFunc(module.Resources, func(r *model.Resource) bool {
			return r.Provider == provider && len(r.DoubtedAllowed()) > 0
		}) {
			doubted = append(doubted, module.Dir())
		}
	}
	if len(doubted) > 0 {
		dropped = append(dropped, fmt.Sprintf("an earlier --learn may have put allowed values on the wrong inputs deep "+
			"inside %s, and those are dropped", listNames(doubted)))
	}
	return dropped
}

func noLongerFit(dir string, names []string) string {
	return fmt.Sprintf("%s: the hints for %s no longer fit the schema, and are dropped", dir, listNames(names))
}

func (m *builder) addLearnedRules() {
	learned, doubted := m.module.Primary.Hints(), m.module.Primary.DoubtedAllowed()
	for dotted, choices := range learned.Allowed {
		if path := m.module.Primary.Lookup(dotted); path != nil && !slices.Contains(doubted, dotted) {
			path.Last().Allowed = choices
		}
	}
	for _, group := range learned.Groups {
		var members []model.Path
		for _, dotted := range group.Of {
			if path := m.module.Primary.Lookup(dotted); path.IsInput() {
				members = append(members, path)
			}
		}
		if len(members) > 1 && !m.holdsFixed(group) {
			for _, path := range members {
				path.Last().Groups = append(path.Last().Groups, hints.Group{Rule: group.Rule, Of: m.spellMembers(members, path)})
			}
		}
	}
}

func (m *builder) holdsFixed(group hints.Group) bool {
	return slices.ContainsFunc(group.Of, func(dotted string) bool {
		path := m.module.Primary.Lookup(dotted)
		return path != nil && path.Last().Role == model.Fixed && model.IsPresent(path.Last().Value)
	})
}

// spellMembers names a group's inputs as seen from one of them: siblings by name, others by path.
func (m *builder) spellMembers(members []model.Path, from model.Path) []string {
	spelled := make([]string, len(members))
	for i, path := range members {
		if len(path) > 1 && slices.Equal(path[:len(path)-1], from[:len(from)-1]) {
			spelled[i] = path.Last().Name
			continue
		}
		spelled[i] = m.rootOf(path[0]).name + strings.TrimPrefix(path.String(), path[0].Name)
	}
	return spelled
}

// addLearnedProblem notes that --learn could not make the example plan, unless the module has changed since.
func addLearnedProblem(m *model.Module) {
	for _, example := range m.CompleteExamples {
		other := m.WithExample(example)
		addLearnedProblem(other)
		example.Problem = other.ExampleProblem
	}
	if learned := m.OwnHints(); learned.Problem != "" && m.ExampleProblem == "" &&
		learned.Planned == m.ExampleFingerprint() {
		if learned.RefusesUnknown {
			m.Notes = append(m.Notes, "The provider refuses this module whatever a caller passes, because it checks "+
				"arguments while variables are still unknown. "+
				"Use the raw type, or a house rule that hides or fixes the inputs at fault.")
		}
		m.ExampleProblem = learned.Problem
		if len(learned.Hide) > 0 {
			m.ExampleProblem = "the provider refuses every call while some inputs are open; " + m.HideAdvice(learned.Hide) +
				". It says: " + learned.Problem
		}
	}
}
