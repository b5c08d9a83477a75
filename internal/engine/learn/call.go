package learn

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk"
	"tfmodgen/internal/walk/example"
)

// callRepair repairs the example of a module that computes its arguments. No raw block shows what the
// provider will see there, so each probe is a plan of the module, and its paths start at variables.
type callRepair struct {
	*repair
	call   *example.Call
	module *model.Module
	// origins has one entry for each resource, so that equal diagnostics compare equal.
	origins map[*model.Resource]*origin
}

// origin is the resource that a diagnostic of a plan is about. Its message has that resource's paths.
type origin struct {
	module   *model.Module
	resource *model.Resource
}

// inputPaths spells paths as a caller would, and drops those that the module sets itself.
func (o *origin) inputPaths(paths []string) (inputs []string) {
	for _, dotted := range paths {
		if path := o.resource.Lookup(dotted); path == nil || path.IsInput() || !path.Last().IsBound() {
			inputs = append(inputs, o.module.InputPath(o.resource, dotted))
		}
	}
	return inputs
}

func newCallRepair(module *model.Module) *callRepair {
	c := &callRepair{call: example.NewCall(module), module: module, origins: map[*model.Resource]*origin{}}
	for _, resource := range module.Resources {
		c.origins[resource] = &origin{module, resource}
	}
	// What is learned for a complete example amends it, and for the basic one spells it whole.
	start := module.OwnHints().Call
	if module.ExampleName == "" {
		start = c.presentValues()
	}
	c.repair = newRepair(c.call.Inputs, &hints.Type{Allowed: c.call.Allowed}, start)
	return c
}

// presentValues gives the values that make the module's example what it is now.
func (c *callRepair) presentValues() hints.Values {
	values, plain := hints.Values{}, inputsOf(&probe{module: c.call.Inputs, arguments: c.call.Arguments(nil)})
	for _, variable := range c.module.Variables {
		for _, carrier := range []*model.Variable{variable, variable.Companion} {
			if carrier == nil || variable.IsCompanion {
				continue
			}
			for _, input := range inputsOf(&probe{module: c.call.Inputs, arguments: map[string]cty.Value{variable.Name: c.module.Example[carrier.Name]}}) {
				switch usual := findInput(plain, input.path); {
				case !within(input.path, variable.Name) || !example.CanLearn(c.call.Inputs.Primary.Lookup(input.path)):
				case input.field.Shape != model.Plain && usual == nil:
					values[input.path] = cty.EmptyObjectVal
				case input.field.Shape == model.Plain && (usual == nil || !usual.value.RawEquals(input.value)):
					values[input.path] = input.value
				}
			}
		}
	}
	return values
}

// diagnostics puts each problem at the inputs that the argument at fault is made from.
func (c *callRepair) diagnostics(problems []verify.Problem) (all []diagnostic) {
	for _, problem := range problems {
		resource := c.module.ResourceAt(problem.Resource)
		if resource == nil {
			all = append(all, diagnostic{place: problem.Input, message: problem.Message})
			continue
		}
		argument := placeOf(resource, problem.Argument, problem.Message)
		var places []string
		if path := resource.Lookup(argument); path != nil {
			places = walk.InputsReadBy(c.module, resource, path.Last())
		}
		if own := c.module.InputPath(resource, argument); !slices.Contains(places, own) &&
			(len(places) == 0 || c.call.Inputs.Primary.Lookup(own).IsInput()) {
			places = append(places, own)
		}
		for _, place := range places {
			all = append(all, diagnostic{
				place: c.nearestInput(place), message: problem.Message, origin: c.origins[resource], argument: argument,
			})
		}
	}
	return all
}

// nearestInput cuts off the end of a path that goes on into a value, as var.tags.team does.
func (c *callRepair) nearestInput(dotted string) string {
	if path, found := model.Resolve(c.call.Inputs.Primary.Fields, dotted); !found && len(path) > 0 &&
		strings.Contains(dotted, ".") {
		return path.String()
	}
	return dotted
}

// askByPlanning answers the probes of these repairs.
func askByPlanning(plans planner, repairs []*callRepair) asker {
	byInputs := map[*model.Module]*callRepair{}
	for _, c := range repairs {
		byInputs[c.call.Inputs] = c
	}
	return func(ctx context.Context, probes []*probe) error {
		modules := make([]*model.Module, len(probes))
		for i, p := range probes {
			c := byInputs[p.module]
			modules[i] = new(*c.module)
			modules[i].Example = c.call.Example(p.arguments)
		}
		return plans.plan(ctx, modules, func(i int, result *verify.Result) {
			probes[i].diagnostics = byInputs[probes[i].module].diagnostics(result.Problems)
		})
	}
}
