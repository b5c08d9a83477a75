package prove

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// summary is what a plan would do.
type summary struct {
	instances []instance
	outputs   map[string]*tfjson.Change
	// reads holds the dependencies that the state records, by the address of the instance.
	reads map[string][]string
}

// instance is the planned change of one resource instance.
type instance struct {
	address string
	// key is its address in the state, which no move alters, or else its own.
	key string
	// kind is its mode and type. block tells of the block that configures its provider, and is "" if its own block is gone.
	kind, provider, block string
	*tfjson.Change
}

// isNew reports whether the state lacks the instance, so that no move says where it was before.
func (i instance) isNew() bool { return i.Actions.Create() || i.Actions.Read() || i.Importing != nil }

func summarise(plan *tfjson.Plan) summary {
	s := summary{outputs: plan.OutputChanges, reads: map[string][]string{}}
	providers := map[string]string{}
	if plan.Config != nil && plan.Config.RootModule != nil {
		addProviders(providers, plan.Config, plan.Config.RootModule, "")
	}
	for _, change := range plan.ResourceChanges {
		s.instances = append(s.instances, instance{
			address: change.Address, key: cmp.Or(change.PreviousAddress, change.Address) + " " + change.DeposedKey,
			kind: string(change.Mode) + " " + change.Type, provider: change.ProviderName, block: providers[withoutKeys(change.Address)], Change: change.Change,
		})
	}
	if state := plan.PriorState; state != nil && state.Values != nil && state.Values.RootModule != nil {
		addReads(s.reads, state.Values.RootModule)
	}
	return s
}

// addProviders notes the provider block of each resource. With no refresh, a plan would not show that another account or region is meant.
func addProviders(providers map[string]string, config *tfjson.Config, module *tfjson.ConfigModule, prefix string) {
	for _, resource := range module.Resources {
		providers[prefix+resource.Address] = "no provider block"
		if block := config.ProviderConfigs[resource.ProviderConfigKey]; block != nil && (block.Alias != "" || len(block.Expressions) > 0) {
			providers[prefix+resource.Address] = "the provider block " + resource.ProviderConfigKey
		}
	}
	for name, call := range module.ModuleCalls {
		if call.Module != nil {
			addProviders(providers, config, call.Module, prefix+"module."+name+".")
		}
	}
}

func addReads(reads map[string][]string, module *tfjson.StateModule) {
	for _, resource := range module.Resources {
		if resource.Mode == tfjson.ManagedResourceMode {
			reads[resource.Address] = resource.DependsOn
		}
	}
	for _, child := range module.ChildModules {
		addReads(reads, child)
	}
}

// difference never holds a value, which could be a secret.
type difference struct {
	// address is that of the first plan, if that has the instance.
	address, message string
	harmless         bool
}

// compare pairs the instances by their address in the state, and new ones by what is planned for them.
func compare(before, after summary) (differences []difference) {
	earlier := map[string]instance{}
	for _, i := range before.instances {
		earlier[i.key] = i
	}
	var added []instance
	for _, now := range after.instances {
		was, isPaired := earlier[now.key]
		delete(earlier, now.key)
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
			delete(earlier, twins[0].key)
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
			differences = append(differences, difference{was.address, "the plan would no longer " + verb(was.Change) + " " + was.address, was.Actions.Read()})
		}
	}
	for _, now := range unpaired {
		differences = append(differences, difference{now.address, "the plan would " + verb(now.Change) + " " + now.address, !destroys(now.Change)})
	}
	return append(differences, compareOutputs(before.outputs, after.outputs)...)
}

// closest finds the new instance that most likely is what another has become, or gives -1.
func closest(was instance, candidates []instance) int {
	best, fewest := -1, 0
	for i, now := range candidates {
		if !was.isNew() || !now.isNew() || now.kind != was.kind {
			continue
		}
		if differing := len(differingAttributes(was.Change, now.Change)); best < 0 || differing < fewest {
			best, fewest = i, differing
		}
	}
	return best
}

func (i instance) content() string {
	return i.kind + " " + i.provider + " " + i.block + " " + effect(i.Change)
}

// effect is equal for changes that do the same.
func effect(change *tfjson.Change) string {
	planned := tfjson.Change{Actions: change.Actions, Importing: change.Importing}
	if !change.Actions.NoOp() {
		planned.After, planned.AfterUnknown, planned.AfterSensitive = change.After, change.AfterUnknown, change.AfterSensitive
	}
	text, _ := json.Marshal(planned) // It was read from JSON.
	return string(text)
}

func differenceOf(was, now instance) (d difference, differs bool) {
	d = difference{address: was.address, message: "the plan would " + verb(now.Change) + " " + was.address, harmless: !destroys(now.Change) || verb(now.Change) == verb(was.Change)}
	switch {
	case was.provider != now.provider:
		return difference{address: was.address, message: fmt.Sprintf("%s would pass from %s to %s", was.address, was.provider, now.provider)}, true
	case was.block != now.block && was.block != "" && now.block != "":
		return difference{address: was.address, message: fmt.Sprintf("%s would pass from %s to %s", was.address, was.block, now.block)}, true
	case effect(was.Change) == effect(now.Change):
		return d, false
	case verb(was.Change) == verb(now.Change):
		d.message += " differently"
	case !was.Actions.NoOp():
		d.message += ", and not " + verb(was.Change) + " it"
	}
	if names := differingAttributes(was.Change, now.Change); len(names) > 0 && !now.Actions.Delete() && !was.Actions.Delete() {
		d.message += ": " + strings.Join(names, ", ")
	}
	return d, true
}

func compareOutputs(before, after map[string]*tfjson.Change) (differences []difference) {
	// A rewrite neither adds nor removes an output.
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if after[name] == nil || effect(before[name]) != effect(after[name]) {
			differences = append(differences, difference{message: "the output " + name + " would change", harmless: true})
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
		x, _ := pair[0].(map[string]any)
		y, _ := pair[1].(map[string]any)
		add(x, y)
		add(y, x)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
