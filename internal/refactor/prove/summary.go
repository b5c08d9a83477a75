package prove

import (
	"cmp"
	"encoding/json"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfcli"
)

// summary is what a plan would do.
type summary struct {
	instances   []instance
	invocations []invocation
	outputs     map[string]*tfjson.Change
	// reads holds the dependencies that the state records, by the address of the instance.
	reads map[string][]addrs.Address
}

// instance is the planned change of one resource instance.
type instance struct {
	address addrs.Address
	// identity is its address in the state, which no move alters, or else its own.
	identity string
	// kind is its mode and type.
	kind, provider string
	// providerBlock names the block that configures its provider. It is "" if the resource's own block is gone.
	providerBlock string
	change        *tfjson.Change
}

// isNew reports whether the state lacks the instance, so that no move says where it was before.
func (i instance) isNew() bool {
	return i.change.Actions.Create() || i.change.Importing != nil || i.onlyLooks()
}

// onlyLooks reports whether the instance is a data source, or an ephemeral resource, which OpenTofu plans to "open".
func (i instance) onlyLooks() bool {
	return !strings.HasPrefix(i.kind, string(tfjson.ManagedResourceMode))
}

// invocation is a planned call of an action.
type invocation struct {
	action string
	// trigger is the instance whose change sets it off.
	trigger addrs.Address
	// content is equal for invocations that do the same.
	content string
}

func invocationOf(planned *tfjson.ActionInvocation) invocation {
	found, event := invocation{action: planned.Address}, ""
	if trigger := planned.LifecycleActionTrigger; trigger != nil {
		found.trigger, event = addrs.Parse(trigger.TriggeringResourceAddress), trigger.ActionTriggerEvent
	}
	// All of it was read from JSON.
	content, _ := json.Marshal(tfjson.ActionInvocation{
		Type: planned.Type, ProviderName: planned.ProviderName,
		ConfigValues: planned.ConfigValues, ConfigSensitive: planned.ConfigSensitive, ConfigUnknown: planned.ConfigUnknown,
	})
	found.content = event + " " + string(content)
	return found
}

func summarise(plan *tfcli.Plan) summary {
	s := summary{outputs: plan.OutputChanges, reads: map[string][]addrs.Address{}}
	providerBlocks := map[string]string{}
	if plan.Config != nil && plan.Config.RootModule != nil {
		addProviderBlocks(providerBlocks, plan.Config, plan.Config.RootModule, nil)
	}
	for _, change := range plan.ResourceChanges {
		address := addrs.Parse(change.Address)
		s.instances = append(s.instances, instance{
			address:       address,
			identity:      cmp.Or(change.PreviousAddress, change.Address) + " " + change.DeposedKey,
			kind:          string(change.Mode) + " " + change.Type,
			provider:      change.ProviderName,
			providerBlock: providerBlocks[address.WithoutKeys().String()],
			change:        change.Change,
		})
	}
	for _, planned := range plan.ActionInvocations {
		s.invocations = append(s.invocations, invocationOf(planned))
	}
	if state := plan.PriorState; state != nil && state.Values != nil && state.Values.RootModule != nil {
		s.addReads(state.Values.RootModule)
	}
	return s
}

// settled gives the plan that would leave everything as the state has it.
func (s summary) settled() summary {
	unchanged := func(change *tfjson.Change) *tfjson.Change {
		return &tfjson.Change{
			Actions: tfjson.Actions{tfjson.ActionNoop},
			Before:  change.Before, After: change.Before, AfterSensitive: change.BeforeSensitive,
		}
	}
	settled := summary{outputs: map[string]*tfjson.Change{}, reads: s.reads}
	for _, i := range s.instances {
		if !i.isNew() {
			i.change = unchanged(i.change)
			settled.instances = append(settled.instances, i)
		}
	}
	for name, change := range s.outputs {
		settled.outputs[name] = unchanged(change)
	}
	return settled
}

// addProviderBlocks notes the provider block of each resource. With no refresh, a plan would not show that another
// account or region is meant.
func addProviderBlocks(blocks map[string]string, config *tfjson.Config, module *tfjson.ConfigModule, in addrs.Address) {
	for _, resource := range module.Resources {
		name := "no provider block"
		block := config.ProviderConfigs[resource.ProviderConfigKey]
		if block != nil && (block.Alias != "" || len(block.Expressions) > 0) {
			name = "the provider block " + resource.ProviderConfigKey
		}
		blocks[in.Join(addrs.Parse(resource.Address)).String()] = name
	}
	for name, call := range module.ModuleCalls {
		if call.Module != nil {
			addProviderBlocks(blocks, config, call.Module, in.Join(addrs.Call(name)))
		}
	}
}

func (s summary) addReads(module *tfjson.StateModule) {
	for _, resource := range module.Resources {
		if resource.Mode != tfjson.ManagedResourceMode {
			continue
		}
		reads := make([]addrs.Address, len(resource.DependsOn))
		for i, dependency := range resource.DependsOn {
			reads[i] = addrs.Parse(dependency)
		}
		s.reads[addrs.Parse(resource.Address).String()] = reads
	}
	for _, child := range module.ChildModules {
		s.addReads(child)
	}
}
