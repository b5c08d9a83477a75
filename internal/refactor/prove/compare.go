package prove

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/internal/terraform/addrs"
)

// effect says how grave a difference is.
type effect int

const (
	// loss destroys or replaces an object, or leaves it to another provider. An error counts as one too.
	loss effect = iota
	// release forgets an object, as a removed block does.
	release
	// harmless creates or updates an object, or changes an output.
	harmless
	// importOnly imports an object, and leaves it as it is.
	importOnly
)

// difference never holds a value, which could be a secret.
type difference struct {
	// address is that of the first plan, if that has the instance.
	address addrs.Address
	message string
	effect  effect
}

// appearance is the difference that an instance makes which only the second plan has.
func appearance(now instance) difference {
	d := difference{now.address, fmt.Sprintf("the plan would %s %s", verb(now.change), now.address), harmless}
	switch {
	case destroys(now.change):
		d.effect = loss
	case now.change.Importing != nil && now.change.Actions.NoOp():
		d.effect = importOnly
	case now.change.Importing != nil:
		imported := &tfjson.Change{After: now.change.Before, AfterSensitive: now.change.BeforeSensitive}
		d.message += " as it imports it: " + strings.Join(differingAttributes(imported, now.change), ", ")
	}
	return d
}

// disappearance is the difference that an instance makes which only the first plan has.
func disappearance(was instance) difference {
	d := difference{was.address, fmt.Sprintf("the plan would no longer %s %s", verb(was.change), was.address), loss}
	if was.onlyLooks() {
		d.effect = harmless
	}
	return d
}

// compare pairs the instances by their address in the state, and new ones by what is planned for them.
func compare(before, after summary) (differences []difference) {
	before, after, differences = takeReimports(before, after)
	earlier := map[string]instance{}
	for _, i := range before.instances {
		earlier[i.identity] = i
	}
	var added []instance
	for _, now := range after.instances {
		was, isPaired := earlier[now.identity]
		delete(earlier, now.identity)
		if !isPaired {
			added = append(added, now)
		} else if d, differs := differenceOf(was, now); differs {
			differences = append(differences, d)
		}
	}
	gone := map[string][]instance{}
	for _, key := range slices.Sorted(maps.Keys(earlier)) {
		gone[earlier[key].content()] = append(gone[earlier[key].content()], earlier[key])
	}
	var unpaired []instance
	for _, now := range added {
		if twins := gone[now.content()]; now.isNew() && len(twins) > 0 {
			delete(earlier, twins[0].identity)
			gone[now.content()] = twins[1:]
		} else {
			unpaired = append(unpaired, now)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(earlier)) {
		was := earlier[key]
		if i := closest(was, unpaired); i >= 0 {
			d, _ := differenceOf(was, unpaired[i])
			differences, unpaired = append(differences, d), slices.Delete(unpaired, i, i+1)
		} else {
			differences = append(differences, disappearance(was))
		}
	}
	for _, now := range unpaired {
		differences = append(differences, appearance(now))
	}
	return slices.Concat(differences,
		unmatched(before.invocations, after.invocations, "no longer invoke"),
		unmatched(after.invocations, before.invocations, "invoke"),
		compareOutputs(before.outputs, after.outputs))
}

// unmatched gives the invocations of one plan that the other lacks. An action can do anything, so each is a loss.
func unmatched(own, others []invocation, verb string) (differences []difference) {
	spare := map[string]int{}
	for _, other := range others {
		spare[other.content]++
	}
	for _, one := range own {
		spare[one.content]--
		if spare[one.content] < 0 {
			differences = append(differences, difference{one.trigger, "the plan would " + verb + " " + one.action, loss})
		}
	}
	return differences
}

// closest finds the new instance that most likely is what another has become, or gives -1.
func closest(was instance, candidates []instance) int {
	best, fewest := -1, 0
	for i, now := range candidates {
		if !was.isNew() || !now.isNew() || now.kind != was.kind {
			continue
		}
		if differing := len(differingAttributes(was.change, now.change)); best < 0 || differing < fewest {
			best, fewest = i, differing
		}
	}
	return best
}

func (i instance) content() string {
	return i.kind + " " + i.provider + " " + i.providerBlock + " " + outcomeOf(i.change)
}

// outcomeOf is equal for changes that do the same.
func outcomeOf(change *tfjson.Change) string {
	planned := tfjson.Change{Actions: change.Actions, Importing: change.Importing}
	if !change.Actions.NoOp() {
		planned.After, planned.AfterUnknown = change.After, change.AfterUnknown
		planned.AfterSensitive = change.AfterSensitive
	}
	text, _ := json.Marshal(planned) // It was read from JSON.
	return string(text)
}

func differenceOf(was, now instance) (d difference, differs bool) {
	d = difference{was.address, fmt.Sprintf("the plan would %s %s", verb(now.change), was.address), loss}
	if !destroys(now.change) || verb(now.change) == verb(was.change) {
		d.effect = harmless
	} else if now.change.Actions.Forget() {
		d.effect = release
	}
	passes := func(from, to string) difference {
		return difference{was.address, fmt.Sprintf("%s would pass from %s to %s", was.address, from, to), loss}
	}
	switch {
	case was.provider != now.provider:
		return passes(was.provider, now.provider), true
	case was.providerBlock != now.providerBlock && was.providerBlock != "" && now.providerBlock != "":
		return passes(was.providerBlock, now.providerBlock), true
	case outcomeOf(was.change) == outcomeOf(now.change):
		return d, false
	case verb(was.change) == verb(now.change):
		d.message += " differently"
	case !was.change.Actions.NoOp():
		d.message += ", and not " + verb(was.change) + " it"
	}
	names := differingAttributes(was.change, now.change)
	if len(names) > 0 && !now.change.Actions.Delete() && !was.change.Actions.Delete() {
		d.message += ": " + strings.Join(names, ", ")
	}
	return d, true
}

func compareOutputs(before, after map[string]*tfjson.Change) (differences []difference) {
	// A rewrite neither adds nor removes an output.
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if after[name] == nil || outcomeOf(before[name]) != outcomeOf(after[name]) {
			differences = append(differences, difference{message: "the output " + name + " would change", effect: harmless})
		}
	}
	return differences
}

func destroys(change *tfjson.Change) bool {
	return slices.Contains(change.Actions, tfjson.ActionDelete) || slices.Contains(change.Actions, tfjson.ActionForget)
}

func verb(change *tfjson.Change) string {
	switch actions := change.Actions; {
	case len(actions) != 1:
		return "replace"
	case actions.NoOp() && change.Importing != nil:
		return "import"
	case actions.NoOp():
		return "keep"
	case actions.Delete():
		return "destroy"
	case actions.Read():
		return "defer the reading of"
	default:
		return string(actions[0])
	}
}

// differingAttributes names the attributes whose planned value, or mark as sensitive, differs.
func differingAttributes(a, b *tfjson.Change) (names []string) {
	add := func(x, y map[string]any) {
		for name := range x {
			if !reflect.DeepEqual(x[name], y[name]) {
				names = append(names, name)
			}
		}
	}
	for _, pair := range [][2]any{{a.After, b.After}, {a.AfterSensitive, b.AfterSensitive}} {
		x, y := attributesOf(pair[0]), attributesOf(pair[1])
		add(x, y)
		add(y, x)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
