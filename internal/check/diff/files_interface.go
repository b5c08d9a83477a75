package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
)

// wired words what a mapping says of one module.
type wired struct {
	c       *comparison
	module  *subject
	mapping *wiring.Mapping
}

func (w wired) place(part Part, path model.Path) place {
	at := place{module: w.module, part: part}
	for _, field := range path {
		at = at.into(field.Name, field)
	}
	return at
}

func named[Item any](items []*Item, nameOf func(*Item) string, name string) *Item {
	return items[slices.IndexFunc(items, func(item *Item) bool { return nameOf(item) == name })]
}

func variableName(variable *model.Variable) string { return variable.Name }

// isTold reports whether a field with no match lies in an object whose own change says all about it.
func isTold(parent *model.Field, matches map[*model.Field]*model.Field) bool {
	return parent != nil && (matches[parent] == nil || matches[parent].Fields == nil)
}

func (w wired) inputs() {
	m, rewired := w.mapping, w.mapping.Rewired()
	newInputs := m.New.Inputs()
	model.Visit(m.Old.Inputs(), func(old *model.Field, path model.Path) bool {
		at, now := w.place(Input, path), m.Inputs.To[old]
		namesake, isStillThere := model.Resolve(newInputs, path.String())
		switch feeds, isRewired := rewired[old]; {
		case now == nil && isStillThere && m.Inputs.From[namesake.Last()] != nil:
			w.c.add(at, nil, Rewired, true, "now feeds what "+m.Old.Path(m.Inputs.From[namesake.Last()]).String()+" did")
		case now == nil && !isTold(m.Old.Parent(old), m.Inputs.To):
			w.c.inputRemoved(at, nil)
		case now == nil:
		case m.IsRenamed(m.Inputs, old) && isStillThere && namesake.Last() != now:
			to := m.New.Path(now).String()
			w.c.add(at, now, Rewired, true, "now feeds something else; "+to+" feeds what it did").To = to
		case m.IsRenamed(m.Inputs, old):
			to := m.New.Path(now).String()
			w.c.add(at, now, Renamed, true, "renamed to "+to).To = to
		case isRewired:
			fedNow := "nothing"
			if len(feeds.New) > 0 {
				fedNow = english.SomeOf(feeds.New)
			}
			w.c.add(at, now, Rewired, true, fmt.Sprintf("fed %s, now feeds %s", english.SomeOf(feeds.Old), fedNow))
		}
		if now != nil {
			w.input(at, old, now)
		}
		return true
	})
	model.Visit(newInputs, func(now *model.Field, _ model.Path) bool {
		if m.Inputs.From[now] == nil {
			w.inputAdded(now)
		}
		return true
	})
}

func (w wired) input(at place, old, now *model.Field) {
	m, newPath := w.mapping, w.mapping.New.Path(now)
	in := variablePair{named(m.Old.Variables, variableName, at.names[0]),
		named(m.New.Variables, variableName, newPath[0].Name)}
	if len(at.names) == 1 {
		w.c.ephemerality(at, in)
	}
	w.c.inputItself(at, in, old, now)
	passes := func(test func(cty.Value) bool) func(*wiring.Call) wiring.Verdict {
		return func(call *wiring.Call) wiring.Verdict { return call.Passes(m.Old.Parent(old), old.Name, test) }
	}
	isNull := func(value cty.Value) bool { return value != cty.NilVal && value.IsNull() }
	switch {
	case m.DefaultChanges(old):
		message := "has another default"
		if before, after := wiring.SpellValue(old.Default()), wiring.SpellValue(now.Default()); before != "" && after != "" {
			message = "the default " + changed(before, after)
		}
		w.c.add(at, now, DefaultChanged, true, message).meets = passes(func(value cty.Value) bool {
			return value == cty.NilVal || value.IsNull() && (old.NotNull || now.NotNull)
		})
	case old.Shape != now.Shape && old.Shape != model.Plain:
	case now.NotNull && !old.NotNull && now.HasDefault():
		w.c.add(at, now, NullChanged, true, "null now gives the default").meets = passes(isNull)
	case now.NotNull && !old.NotNull && old.Role == now.Role:
		w.c.add(at, now, NullChanged, true, "null is now refused").meets = passes(isNull)
	case old.NotNull && !now.NotNull && old.HasDefault():
		w.c.add(at, now, NullChanged, true, "null no longer gives the default").meets = passes(isNull)
	}
}

// inputAdded is also for an input that must be given the value that the old module wrote in its place.
func (w wired) inputAdded(now *model.Field) {
	m, parent := w.mapping, w.mapping.New.Parent(now)
	// A call meets the input where it has the nearest object around it that is not new.
	around, isAlwaysThere := parent, true
	for around != nil && m.Inputs.From[around] == nil {
		isAlwaysThere = isAlwaysThere && (around.HasDefault() || m.Was[around] != nil)
		around = m.New.Parent(around)
	}
	around = m.Inputs.From[around]
	isNeeded := m.Was[now] != nil && isAlwaysThere && m.Was[parent] == nil
	if isTold(parent, m.Inputs.From) && !isNeeded {
		return
	}
	change := w.c.inputAdded(w.place(Input, m.New.Path(now)), now, now.Role == model.Required)
	change.meets = func(call *wiring.Call) wiring.Verdict {
		return call.Passes(around, now.Name, func(value cty.Value) bool { return value.IsNull() })
	}
	if !isNeeded {
		return
	}
	change.Breaking = true
	if was := m.Spell(m.Was[now]); now.Shape == model.Plain && was != "" {
		change.Message += "; the module had " + was + " in its place"
	} else {
		change.Message += "; set it to keep what the module did"
	}
}

func (w wired) outputs() {
	m, newResults := w.mapping, w.mapping.New.Results()
	model.Visit(m.Old.Results(), func(old *model.Field, path model.Path) bool {
		at, now := w.place(Output, path), m.Outputs.To[old]
		namesake, isStillThere := model.Resolve(newResults, path.String())
		if now == nil {
			if isStillThere {
				w.c.add(at, namesake.Last(), ValueChanged, true, "has another value")
			} else if !isTold(m.Old.Parent(old), m.Outputs.To) {
				w.c.outputRemoved(at, nil)
			}
			return true
		}
		newPath := m.New.Path(now)
		switch to := newPath.String(); {
		case !m.IsRenamed(m.Outputs, old):
		case isStillThere && namesake.Last() != now:
			w.c.add(at, now, Rewired, true, "now has another value; "+to+" has what it had").To = to
		default:
			w.c.add(at, now, Renamed, true, "renamed to "+to).To = to
		}
		if len(path) == 1 {
			w.c.docs(at, old.Docs, now.Docs)
			before, after := named(m.Old.Outputs, outputName, old.Name), named(m.New.Outputs, outputName, newPath[0].Name)
			w.c.sensitivity(at, before.Sensitive, after.Sensitive)
			if after.Ephemeral && !before.Ephemeral {
				w.c.add(at, now, NowEphemeral, true, "now ephemeral")
			}
		}
		if old.Nesting != now.Nesting && old.Nesting != model.Plain && now.Nesting != model.Plain {
			w.c.add(at, now, ShapeChanged, true, changed(describe(old, old.Nesting), describe(now, now.Nesting)))
		} else if m.ReadsOther(old) {
			message := "has another value"
			if before, after := m.Fallbacks(old); before != "" && after != "" {
				message = "its fallback " + changed(before, after)
			}
			w.c.add(at, now, ValueChanged, true, message)
		}
		return true
	})
	model.Visit(newResults, func(now *model.Field, path model.Path) bool {
		if m.Outputs.From[now] == nil && !isTold(m.New.Parent(now), m.Outputs.From) {
			w.c.add(w.place(Output, path), now, Added, false, "added")
		}
		return true
	})
}

func (w wired) conditions() {
	dropped := slices.Clone(w.mapping.Dropped)
	placeOf := func(condition wiring.Condition) place {
		if condition.Variable != nil {
			return place{module: w.module, part: Input, names: []string{condition.Variable.Name}}
		}
		return place{module: w.module, part: Resource, names: []string{condition.Subject}}
	}
	message := func(start string, condition wiring.Condition) string {
		return strings.TrimSuffix(start+": "+strings.Join(strings.Fields(condition.Message), " "), ": ")
	}
	for _, condition := range w.mapping.Added {
		start := "has a new condition"
		if i := slices.IndexFunc(dropped,
			func(old wiring.Condition) bool { return old.Subject == condition.Subject }); i >= 0 {
			start, dropped = "has another condition", slices.Delete(dropped, i, i+1)
		}
		change := w.c.add(placeOf(condition), nil, ValidationChanged, true, message(start, condition))
		change.meets = func(call *wiring.Call) wiring.Verdict { return call.Fails(condition) }
	}
	for _, condition := range dropped {
		if condition.Variable == nil || w.mapping.Inputs.To[condition.Variable] != nil {
			w.c.add(placeOf(condition), nil, ValidationChanged, false, message("has lost a condition", condition))
		}
	}
}
