package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk"
)

// composer learns about blueprints and modules with `set` rules, once the types in them have been learned.
type composer struct {
	Job
	// providers are the learners' own, with the new hints.
	providers []*model.Provider
	learners  map[*model.Provider]*learner
	plans     planner
}

// rebuild keeps to the example that the module stands for.
func (c *composer) rebuild(module *model.Module) (*model.Module, error) {
	if module.Blueprint == nil {
		return c.learners[module.Primary.Provider].build(module.Primary.Target, c.Request.Rules)
	}
	built, err := walk.BuildBlueprint(module.Blueprint.Folder, c.providers, c.Request.Rules)
	if err != nil {
		return nil, err
	}
	for _, example := range built.CompleteExamples {
		if example.Name == module.ExampleName {
			return built.WithExample(example), nil
		}
	}
	return built, nil
}

// learn plans those of the job's modules that have changed or fail, and returns how many were blueprints.
// The complete examples come last, since they start from the basic ones.
func (c *composer) learn(ctx context.Context) (blueprints int, err error) {
	defer c.close()
	composed := slices.DeleteFunc(slices.Clone(c.Modules), func(m *model.Module) bool { return !m.ComputesArguments() })
	basic, err := c.rebuildAll(composed)
	if err != nil {
		return 0, err
	}
	isProbed := map[*blueprint.Folder]bool{}
	basic = slices.DeleteFunc(basic, hasPassed)
	if err = c.learnMocks(ctx, basic); err == nil {
		basic, err = c.rebuildAll(basic)
	}
	if err == nil {
		err = c.decide(ctx, basic)
	}
	if err == nil {
		composed, err = c.rebuildAll(composed)
	}
	if err != nil {
		return 0, err
	}
	complete := slices.DeleteFunc(c.completeExamples(composed), hasPassed)
	for _, module := range slices.Concat(basic, complete) {
		if module.Blueprint != nil {
			isProbed[module.Blueprint.Folder] = true
		}
	}
	err = c.decide(ctx, complete)
	for _, provider := range c.providers {
		if slices.ContainsFunc(composed, func(m *model.Module) bool { return m.Primary.Provider == provider }) {
			err = errors.Join(err, c.learners[provider].save())
		}
	}
	return len(isProbed), err
}

func hasPassed(module *model.Module) bool {
	facts := module.OwnHints()
	return facts.Problem == "" && facts.Planned == module.ExampleFingerprint()
}

func (c *composer) rebuildAll(modules []*model.Module) (built []*model.Module, err error) {
	built = make([]*model.Module, len(modules))
	for i, module := range modules {
		if built[i], err = c.rebuild(module); err != nil {
			return nil, err
		}
	}
	return built, nil
}

// completeExamples gives a module for each that is worth a plan, and drops the hints of all others.
func (c *composer) completeExamples(modules []*model.Module) (all []*model.Module) {
	for _, module := range modules {
		isKept := map[string]bool{}
		for _, example := range module.CompleteExamples {
			// A fault of the basic example would be in this one too.
			other := module.WithExample(example)
			if hasPassed(module) && other.ExampleFingerprint() != module.ExampleFingerprint() {
				all, isKept[other.HintsKey()] = append(all, other), true
			}
		}
		maps.DeleteFunc(module.Primary.Provider.Hints.Types, func(key string, _ *hints.Type) bool {
			return strings.HasPrefix(key, module.HintsKey()+"/") && !isKept[key]
		})
	}
	return all
}

// startPlanner does nothing if it has been called before.
func (c *composer) startPlanner(ctx context.Context) error {
	if c.plans.scratch != nil {
		return nil
	}
	scratch, err := c.CLI.NewWorkspace(ctx, nil, "")
	if err == nil {
		options := verify.Options{CLI: c.CLI, Status: c.Status, Versions: c.versions()}
		c.plans = newPlanner(scratch, options)
	}
	return err
}

func (c *composer) close() {
	if c.plans.scratch != nil {
		c.plans.runner.Close()
		c.plans.scratch.Close()
	}
}

// versions pins each provider to the version that gave its schema, unless the library has it in two.
func (c *composer) versions() map[string]string {
	versions := map[string]string{}
	for _, provider := range c.providers {
		isNamesake := func(other *model.Provider) bool { return other != provider && other.Address == provider.Address }
		if !slices.ContainsFunc(c.providers, isNamesake) {
			versions[provider.Address.String()] = provider.Version
		}
	}
	return versions
}

func (c *composer) decide(ctx context.Context, modules []*model.Module) error {
	if len(modules) == 0 {
		return nil
	}
	if err := c.startPlanner(ctx); err != nil {
		return err
	}
	results, err := c.plans.results(ctx, modules)
	if err != nil {
		return err
	}
	var repairs []*callRepair
	for i, module := range modules {
		var hidden []string
		switch result := results[i]; {
		case isRefusal(result) && module.Blueprint != nil:
			if hidden, err = c.findHides(ctx, module, result.Problems); err != nil {
				return err
			}
		case result.Status == verify.Failed && !isRefusal(result) && !module.HasWrittenExample():
			repairs = append(repairs, newCallRepair(module))
		}
		// The learner's verdict on a plain module stands, since it has also seen the raw block.
		if module.Blueprint != nil {
			facts := c.factsOf(module)
			facts.Planned, facts.Problem, facts.Hide = module.ExampleFingerprint(), firstProblem(results[i]), hidden
			err = c.learners[module.Primary.Provider].save()
		}
		if err != nil {
			return err
		}
	}
	err = inRounds(ctx, askByPlanning(c.plans, repairs), repairs, func(round, open int) error {
		c.Status(fmt.Sprintf("Repairing the examples of blueprints and set rules: round %d, %d left", round, open))
		return nil
	})
	if err != nil {
		return err
	}
	hasFailed := func(r *callRepair) bool { return len(r.best.diagnostics) > 0 }
	return c.keepRepairs(ctx, slices.DeleteFunc(repairs, hasFailed))
}

// keepRepairs stores the values of each repair with which the module, built anew, plans.
func (c *composer) keepRepairs(ctx context.Context, repairs []*callRepair) (err error) {
	modules := make([]*model.Module, len(repairs))
	for i, r := range repairs {
		facts := c.factsOf(r.module)
		before := facts.Call
		facts.Call = r.best.values
		modules[i], err = c.rebuild(r.module)
		if facts.Call = before; err != nil {
			return err
		}
	}
	results, err := c.plans.results(ctx, modules)
	if err != nil {
		return err
	}
	for i, module := range modules {
		if results[i].Status != verify.Failed {
			facts := c.factsOf(module)
			facts.Call, facts.Planned, facts.Problem = repairs[i].best.values, module.ExampleFingerprint(), ""
			err = errors.Join(err, c.learners[module.Primary.Provider].save())
		}
	}
	return err
}

// factsOf gives the module's entry in its provider's hints, and makes one if there is none.
func (c *composer) factsOf(module *model.Module) *hints.Type {
	facts := module.OwnHints()
	module.Primary.Provider.Hints.Types[module.HintsKey()] = facts
	return facts
}
