package imports

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfcli"
)

// steps say what to try without, from the surest on. Each starts once a trial has passed the one before.
var steps = []func(*object, *item) bool{(*object).saysNothing, (*object).mayBeDefault, (*object).isEmptyBlock}

// saysNothing holds for a null, a zero value, and what the provider works out from other settings.
func (o *object) saysNothing(it *item) bool {
	isDerived := slices.Contains([]string{"id", "arn", "region", "project"}, it.path) || it.field.Name == "tags_all"
	return it.field.Deprecated || it.expr != nil && (isZero(it.value) || it.field.Computed && isDerived)
}

// mayBeDefault leaves alone an argument that the provider computes if it is missing: no plan would show that it was
// needed, but a new object would be another one. The exception is one that a resource of its own manages.
func (o *object) mayBeDefault(it *item) bool {
	manages := func(reader *object) bool { return strings.Contains(reader.resource.Type+"_", "_"+it.path+"_") }
	if it.field.Computed {
		return !strings.Contains(o.resource.Type, "_"+it.path) && slices.ContainsFunc(o.readers, manages)
	}
	return it.expr != nil && it.value.IsKnown() && it.value.Type().IsPrimitiveType() && it.references == nil &&
		o.secrets[it] == nil
}

func (o *object) isEmptyBlock(it *item) bool {
	holdsMore := func(inner *item) bool { return !o.isEmptyBlock(inner) }
	return it.expr == nil && it.field != nil && it.field.Role != model.Required &&
		!slices.ContainsFunc(o.kept(it.inner), holdsMore)
}

func isZero(value cty.Value) bool {
	switch {
	case value.IsNull():
		return true
	case !value.IsKnown():
		return false
	case value.CanIterateElements():
		return value.LengthInt() == 0
	}
	return slices.ContainsFunc([]cty.Value{cty.False, cty.StringVal(""), cty.Zero}, value.RawEquals)
}

// mayDrop is false for a reference, which the user has put in.
func (o *object) mayDrop(it *item) bool {
	isOptional := it.field != nil && (it.field.Role != model.Required || it.expr != nil && it.value.IsNull())
	return isOptional && !o.choices[it].isNeeded && !o.choices[it].isDropped &&
		(it.expr == nil || len(it.expr.Variables()) == 0)
}

// advance takes the next step that drops anything.
func (o *object) advance() {
	for o.step < len(steps) && !o.takeStep() {
		continue
	}
}

func (o *object) takeStep() (hasDropped bool) {
	for _, it := range o.written(o.top) {
		if o.mayDrop(it) && steps[o.step](o, it) {
			o.choices[it], hasDropped = choice{isDropped: true}, true
		}
	}
	o.step++
	return hasDropped
}

// goBack gives up the step that is being tried. It reports false if no trial has passed yet, or this one had no step.
func (o *object) goBack() bool {
	if o.proved == nil || maps.Equal(o.proved, o.choices) {
		return false
	}
	o.choices = maps.Clone(o.proved)
	return true
}

// restore puts back the dropped items that have a value and pass the test. It reports whether there were any.
func (o *object) restore(isWanted func(*item) bool) (hasRestored bool) {
	for _, it := range o.items {
		if o.choices[it].isDropped && (it.expr == nil || !it.value.IsNull()) && isWanted(it) {
			o.choices[it], hasRestored = choice{isNeeded: true}, true
		}
	}
	return hasRestored
}

var (
	asksForMore = regexp.MustCompile(
		`(?i)must be (specified|set|configured)|required|missing|at least (one|\d+ .*block)|insufficient`)
	words = regexp.MustCompile(`\w+`)
)

// mend answers a provider's errors, which name the arguments that they are about. It reports whether it has.
func (o *object) mend(diags []tfcli.Diagnostic) (isMended bool) {
	var refused [][]*item
	for _, diag := range diags {
		names := words.FindAllString(diag.Message(), -1)
		isNamed := func(it *item) bool { return it.field != nil && slices.Contains(names, it.field.Name) }
		if asksForMore.MatchString(diag.Message()) && (o.restore(isNamed) || o.restoreSecret(isNamed)) {
			isMended = true
			continue
		}
		named := slices.DeleteFunc(o.written(o.top), func(it *item) bool { return !isNamed(it) })
		// The blocks on the way to an argument are named too.
		refused = append(refused, slices.DeleteFunc(slices.Clone(named), func(outer *item) bool {
			return slices.ContainsFunc(named, func(it *item) bool { return strings.HasPrefix(it.path, outer.path+".") })
		}))
	}
	if isMended || o.proved != nil {
		return isMended
	}
	for _, named := range refused {
		// Of two in conflict one is enough, and the longer name, such as zone_id, is the one that people do not write.
		isAnswered := slices.ContainsFunc(named, func(it *item) bool { return o.choices[it].isDropped })
		named = slices.DeleteFunc(named, func(it *item) bool { return !o.mayDrop(it) })
		if !isAnswered && len(named) > 0 {
			rank := func(it *item) int { return len(it.field.Name) + 100*len(it.closing) }
			o.choices[slices.MaxFunc(named, func(a, b *item) int { return rank(a) - rank(b) })] = choice{isDropped: true}
			isMended = true
		}
	}
	return isMended
}

// learn takes in what a trial would do to the object.
func (o *object) learn(change *tfcli.Change, allowsChanges bool) {
	if change == nil || change.Before == nil {
		o.refuse("no import block and no state has it; add an import block, or take off the comment above it")
		return
	}
	o.isPending = change.Importing != nil
	if o.readSecrets() {
		return
	}
	found := differencesIn(change)
	isNew := func(path string) bool { return !o.updated[path] }
	changed := slices.DeleteFunc(slices.Clone(found.clear), func(path string) bool { return !isNew(path) })
	if change.Actions.NoOp() || change.Actions.Update() && len(changed) == 0 && len(o.updated) > 0 {
		o.proved = maps.Clone(o.choices)
		o.advance()
		return
	}
	if len(changed) == 0 {
		changed = found.slight
	}
	isChanged := func(it *item) bool {
		return slices.ContainsFunc(changed, func(path string) bool {
			return strings.HasPrefix(path+".", it.path+".") || strings.HasPrefix(it.path, path+".") && it.expr == nil
		})
	}
	switch {
	case o.restore(isChanged), o.stopWaiting(changed), o.goBack():
	case !change.Actions.Update():
		o.refuse("Terraform would replace it as it imports it, for %s; write its resource block by hand",
			english.SomeOf(append(found.replacing, changed...)[:max(len(found.replacing), min(1, len(changed)))]))
	case !allowsChanges || len(changed) == 0:
		o.refuse("Terraform would update it as it imports it, whatever its block says: %s; --allow-changes takes it",
			english.SomeOf(changed))
	default:
		o.updated = map[string]bool{}
		for _, path := range append(changed, found.clear...) {
			o.updated[path] = true
		}
		o.proved = maps.Clone(o.choices)
		o.advance()
	}
}

// stopWaiting is for a setting of the provider's own, such as wait_for_rollout. An import leaves it null, and the plan
// then has an update to its default, but none to false. Any other such setting may guard the object, and is left alone.
func (o *object) stopWaiting(changed []string) (hasStopped bool) {
	for _, it := range o.top {
		isFlag := it.field != nil && it.field.Type == cty.Bool && strings.HasPrefix(it.path, "wait")
		if isFlag && o.choices[it].isDropped && slices.Contains(changed, it.path) {
			o.choices[it], hasStopped = choice{isNeeded: true, code: "false"}, true
		}
	}
	return hasStopped
}
