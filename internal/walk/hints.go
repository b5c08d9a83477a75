package walk

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/config"
	"tfmodgen/internal/hints"
	"tfmodgen/internal/schema"
)

// mostChoicesInDescription keeps a list of every country from burying a description.
const mostChoicesInDescription = 40

// LoadHints gives each provider the hints that an output folder holds for it. Call it
// before Build whenever the modules are to be the ones in that folder.
func (r Request) LoadHints(out string) error {
	for _, provider := range r.Providers {
		file, err := hints.Read(hints.Path(out, provider.Folder))
		if err != nil {
			return err
		}
		// Another provider's folder is refused later, or replaced with --force.
		if file != nil && file.Provider == provider.Address.String() {
			provider.Hints = file
		}
	}
	return nil
}

// GoneTypes lists the keys of the hints for types that the provider does not have.
func (p *Provider) GoneTypes() []string {
	if p.Hints == nil {
		return nil
	}
	gone := maps.Clone(p.Hints.Types)
	for _, kind := range schema.Kinds {
		for _, name := range p.Schema.Types(kind) {
			delete(gone, hints.Key(kind, name))
		}
	}
	return slices.Sorted(maps.Keys(gone))
}

// hints never returns nil.
func (t Target) hints() *hints.Type {
	if file := t.Provider.Hints; file != nil && file.Types[hints.Key(t.Kind, t.Type)] != nil {
		return file.Types[hints.Key(t.Kind, t.Type)]
	}
	return &hints.Type{}
}

// Lookup follows a dotted path of schema names. It returns nil if there is no such field.
func (m *Module) Lookup(dotted string) (path []*Field) {
	fields := m.Fields
	for name := range strings.SplitSeq(dotted, ".") {
		field := Find(fields, name)
		if field == nil {
			return nil
		}
		path, fields = append(path, field), field.Fields
	}
	return path
}

// IsSettled reports whether the user has decided the field's value in the example, so that no hint may.
func (f *Field) IsSettled() bool { return f.example != cty.NilVal || f.Value != cty.NilVal }

// CanLearn reports whether a hint may set the field that ends path.
func CanLearn(path []*Field) bool {
	return len(path) > 0 && !slices.ContainsFunc(path, func(f *Field) bool { return !f.IsInput() }) && usersValue(path) == cty.NilVal
}

// usersValue is the value, possibly null, that the user's example or rules give the field that ends path.
func usersValue(path []*Field) (value cty.Value) {
	for i, field := range path {
		if value != cty.NilVal && value.IsNull() {
			return value
		}
		if value != cty.NilVal {
			var member cty.Value
			mapObjects(path[i-1], value, func(object cty.Value) cty.Value {
				if member == cty.NilVal && isPresent(object) {
					member = object.AsValueMap()[field.Name]
				}
				return object
			})
			value = member
		}
		for _, own := range []cty.Value{field.example, field.Value} {
			if value == cty.NilVal {
				value = own
			}
		}
	}
	return value
}

// HasImplicitID reports whether the module leaves out an id that may yet be a real argument.
func (m *Module) HasImplicitID() bool {
	id := Find(m.Fields, "id")
	return id != nil && id.Role == Hidden && id.Type == cty.String && id.Computed && id.Description == ""
}

// applyLearnedRoles brings back a real id, and leaves out what can never be set. A rule about either wins.
func (m *Module) applyLearnedRoles(rules *houseRules) {
	if id := Find(m.Fields, "id"); m.hints().ID && m.HasImplicitID() {
		id.Role = Optional
	}
	for _, dotted := range slices.Sorted(maps.Keys(m.hints().LeaveOut)) {
		if !m.fitsLeaveOut(dotted) {
			continue
		}
		path := m.Lookup(dotted)
		isInExample := slices.ContainsFunc(rules.examples, func(rule *config.Rule) bool { return rule.Path == dotted })
		if field := last(path); field.Role == Optional && rules.byField[field] == nil && rules.validations[field] == nil && !isInExample {
			m.hide(path, fmt.Sprintf("the provider takes it only with %s, which cannot be set", m.hints().LeaveOut[dotted]))
		}
	}
}

// fitsLeaveOut follows what an input needs, through others that are left out, to something that cannot be set.
func (m *Module) fitsLeaveOut(dotted string) bool {
	needs := m.hints().LeaveOut
	for range needs { // a longer chain is a circle
		if m.Lookup(dotted) == nil || needs[dotted] == "" {
			return false
		}
		dotted = needs[dotted]
		if needed := m.Lookup(dotted); needed == nil || last(needed).Role == ReadOnly {
			return true
		}
	}
	return false
}

// MisfitHints lists the paths in the module's hints that its schema does not bear out.
func (m *Module) MisfitHints() []string {
	learned := m.hints()
	var misfits []string
	isGone := func(dotted string) bool {
		path := m.Lookup(dotted)
		return path == nil || last(path).Role == ReadOnly
	}
	for dotted, value := range learned.Example {
		if isGone(dotted) || learnedValue(last(m.Lookup(dotted)), value) == cty.NilVal {
			misfits = append(misfits, dotted)
		}
	}
	for dotted := range learned.Allowed {
		if isGone(dotted) {
			misfits = append(misfits, dotted)
		}
	}
	for _, group := range learned.Groups {
		misfits = append(misfits, slices.DeleteFunc(slices.Clone(group.Of), func(dotted string) bool { return !isGone(dotted) })...)
	}
	for dotted := range learned.LeaveOut {
		if !m.fitsLeaveOut(dotted) {
			misfits = append(misfits, dotted)
		}
	}
	slices.Sort(misfits)
	return slices.Compact(misfits)
}

// learnedValue gives a hint's value in the field's type, or cty.NilVal if it does not fit.
func learnedValue(field *Field, value cty.Value) cty.Value {
	switch {
	case value.IsNull():
		return value
	case field.Shape != Plain && value.Type().IsPrimitiveType():
		return cty.NilVal
	case field.Shape != Plain:
		return value
	}
	converted, err := convert.Convert(value, field.Type)
	if err != nil {
		return cty.NilVal
	}
	return converted
}

func (m *Module) newExampleMaker(learned *hints.Type) exampleMaker {
	if len(learned.Example)+len(learned.Allowed) == 0 {
		return exampleMaker{}
	}
	maker := exampleMaker{learned: map[*Field]cty.Value{}, wanted: map[*Field]bool{}, allowed: map[*Field][]string{}}
	for dotted, choices := range learned.Allowed {
		if path := m.Lookup(dotted); path != nil {
			maker.allowed[last(path)] = choices
		}
	}
	outvoted := m.outvoted(learned.Groups)
	for dotted, value := range learned.Example {
		path := m.Lookup(dotted)
		if !CanLearn(path) || slices.ContainsFunc(path, func(f *Field) bool { return outvoted[f] }) {
			continue
		}
		if value = learnedValue(last(path), value); value == cty.NilVal {
			continue
		}
		maker.learned[last(path)] = value
		for _, field := range path {
			maker.wanted[field] = maker.wanted[field] || !value.IsNull()
		}
	}
	return maker
}

// outvoted finds the inputs that must stay out because the user has chosen another of their group.
func (m *Module) outvoted(groups []hints.Group) map[*Field]bool {
	outvoted := map[*Field]bool{}
	for _, group := range groups {
		var others []*Field
		isChosen := false
		for _, dotted := range group.Of {
			if path := m.Lookup(dotted); path != nil && (isPresent(usersValue(path)) || last(path).NotNull || holdsExample(last(path))) {
				isChosen = true
			} else if path != nil {
				others = append(others, last(path))
			}
		}
		for _, field := range others {
			outvoted[field] = outvoted[field] || isChosen && group.Rule != hints.AtLeastOne
		}
	}
	return outvoted
}

var groupSentences = map[hints.Rule]string{
	hints.ExactlyOne: "Set exactly one of %s.",
	hints.AtLeastOne: "Set at least one of %s.",
	hints.AtMostOne:  "Set at most one of %s.",
}

// addLearnedNotes tells the reader, and not Terraform: a newer provider may allow more.
func (m *Module) addLearnedNotes() {
	learned := m.hints()
	for dotted, choices := range learned.Allowed {
		path := m.Lookup(dotted)
		if path != nil && slices.ContainsFunc(choices, func(choice string) bool { return !strings.Contains(last(path).Description, choice) }) {
			last(path).Notes = append(last(path).Notes, choicesSentence(choices))
		}
	}
	for _, group := range learned.Groups {
		var members [][]*Field
		for _, dotted := range group.Of {
			if path := m.Lookup(dotted); path != nil && !slices.ContainsFunc(path, func(f *Field) bool { return !f.IsInput() }) {
				members = append(members, path)
			}
		}
		if sentence := groupSentences[group.Rule]; sentence != "" && len(members) > 1 && !m.holdsFixed(group) {
			for _, path := range members {
				last(path).Notes = append(last(path).Notes, fmt.Sprintf(sentence, m.spellMembers(members, path)))
			}
		}
	}
}

func (m *Module) holdsFixed(group hints.Group) bool {
	return slices.ContainsFunc(group.Of, func(dotted string) bool {
		path := m.Lookup(dotted)
		return path != nil && last(path).Role == Fixed && isPresent(last(path).Value)
	})
}

func choicesSentence(choices []string) string {
	shown := choices[:min(len(choices), mostChoicesInDescription)]
	list := "`" + strings.Join(shown, "`, `") + "`"
	if more := len(choices) - len(shown); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return "Allowed values: " + list + "."
}

// spellMembers names a group's inputs as seen from one of them: siblings by name, others by path.
func (m *Module) spellMembers(members [][]*Field, from []*Field) string {
	names := newNamer(m.Type, m.Fields, reservedVariables)
	spelled := make([]string, len(members))
	for i, path := range members {
		if len(path) > 1 && slices.Equal(path[:len(path)-1], from[:len(from)-1]) {
			spelled[i] = last(path).Name
			continue
		}
		spelled[i] = variableName(names, path[0]) + strings.TrimPrefix(DottedPath(path), path[0].Name)
	}
	return "`" + strings.Join(spelled, "`, `") + "`"
}

// addLearnedProblem repeats a failure only while the module and its example are the ones that failed.
func (m *Module) addLearnedProblem() {
	if learned := m.hints(); learned.Problem != "" && m.ExampleProblem == "" && learned.Planned == m.ExampleFingerprint() {
		if learned.RefusesUnknown {
			m.Notes = append(m.Notes, "The provider refuses this module whatever a caller passes, because it checks arguments while variables are still unknown. "+
				"Use the raw type, or a house rule that hides or fixes the inputs at fault.")
		}
		m.ExampleProblem = learned.Problem
	}
}
