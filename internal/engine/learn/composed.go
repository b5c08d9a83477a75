package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfmodgen/internal/check/verify"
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

func (c *composer) rebuild(module *model.Module) (*model.Module, error) {
	if module.Blueprint != nil {
		return walk.BuildBlueprint(module.Blueprint.Folder, c.providers, c.Request.Rules)
	}
	return c.learners[module.Provider].build(module.Target, c.Request.Rules)
}

// learn plans those of the job's modules that have changed or fail, and returns how many were blueprints.
func (c *composer) learn(ctx context.Context) (blueprints int, err error) {
	var open []*model.Module
	for _, module := range c.Modules {
		if !module.ComputesArguments() {
			continue
		}
		if module, err = c.rebuild(module); err != nil {
			return 0, err
		}
		if facts := module.OwnHints(); facts.Problem != "" || facts.Planned != module.ExampleFingerprint() {
			if open = append(open, module); module.Blueprint != nil {
				blueprints++
			}
		}
	}
	if len(open) == 0 {
		return 0, nil
	}
	scratch, err := c.CLI.NewWorkspace(ctx, nil, "")
	if err != nil {
		return 0, err
	}
	defer scratch.Close()
	c.plans = planner{scratch, verify.NewRunner(verify.Options{CLI: c.CLI, Status: c.Status, Versions: c.versions()})}
	defer c.plans.Close()
	return blueprints, c.decide(ctx, open)
}

// versions pins each provider to the version that gave its schema, unless the library has it in two.
func (c *composer) versions() map[string]string {
	versions := map[string]string{}
	for _, provider := range c.providers {
		if !slices.ContainsFunc(c.providers, func(other *model.Provider) bool { return other != provider && other.Address == provider.Address }) {
			versions[provider.Address.String()] = provider.Version
		}
	}
	return versions
}

func (c *composer) decide(ctx context.Context, modules []*model.Module) error {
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
			err = c.learners[module.Provider].save()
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
	return c.keepRepairs(ctx, slices.DeleteFunc(repairs, func(r *callRepair) bool { return len(r.best.diagnostics) > 0 }))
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
			err = errors.Join(err, c.learners[module.Provider].save())
		}
	}
	return err
}

// factsOf gives the module's entry in its provider's hints, and makes one if there is none.
func (c *composer) factsOf(module *model.Module) *hints.Type {
	facts := module.OwnHints()
	module.Provider.Hints.Types[module.HintsKey()] = facts
	return facts
}
