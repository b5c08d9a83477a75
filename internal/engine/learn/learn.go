// Package learn asks a provider what its schema does not tell, and keeps the answers as hints.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/terraform/tfcli"
	"tfmodgen/internal/walk"
)

// Job says what to learn about, and where to keep it.
type Job struct {
	// Modules were built from Request, with the hints that Out holds.
	Modules []*model.Module
	Request walk.Request
	Out     string
	CLI     tfcli.CLI
	Status  func(string)
}

// Result is what a run found out. The job's modules are unchanged, and must be built again with Hints.
type Result struct {
	Hints map[*model.Provider]*hints.File
	// Probed counts those of the job's modules that the providers were asked about.
	Probed int
}

// Run probes the modules that have changed or still fail. It saves each provider's hints as it goes, so a run that ends
// early loses little.
func Run(ctx context.Context, job Job) (*Result, error) {
	result := &Result{Hints: map[*model.Provider]*hints.File{}}
	c := &composer{Job: job, learners: map[*model.Provider]*learner{}}
	for _, provider := range job.Request.Providers {
		own := *provider
		own.Hints = cmp.Or(provider.Hints, hints.New(provider.Address)).Clone()
		l := &learner{Job: job, provider: &own}
		c.providers, c.learners[provider], c.learners[&own] = append(c.providers, &own), l, l
		plain, inBlueprints, err := job.modulesOf(provider)
		if err != nil {
			return nil, err
		} else if len(plain)+len(inBlueprints) == 0 {
			continue
		}
		if err := l.dropStale(); err != nil {
			return nil, err
		}
		l.choose(plain, true)
		result.Hints[provider], result.Probed = own.Hints, result.Probed+len(l.subjects)
		l.choose(inBlueprints, false)
		if err := l.learn(ctx); err != nil {
			return nil, err
		}
	}
	blueprints, err := c.learn(ctx)
	result.Probed += blueprints
	return result, err
}

// modulesOf lists a provider's plain modules, and builds those of the further types that blueprints have.
func (job Job) modulesOf(provider *model.Provider) (plain, inBlueprints []*model.Module, err error) {
	isListed := map[model.Target]bool{}
	for _, module := range job.Modules {
		if module.Blueprint == nil && module.Primary.Provider == provider {
			plain, isListed[module.Primary.Target] = append(plain, module), true
		}
	}
	for _, module := range job.Modules {
		for _, resource := range module.Resources {
			if resource.Provider != provider || isListed[resource.Target] {
				continue
			}
			own, err := walk.BuildModule(resource.Target, job.Request.Rules)
			if err != nil {
				return nil, nil, err
			}
			inBlueprints, isListed[resource.Target] = append(inBlueprints, own), true
		}
	}
	return plain, inBlueprints, nil
}

// learner learns about one provider's types.
type learner struct {
	Job
	// provider is a copy, with hints of its own.
	provider *model.Provider
	subjects []*subject
	// saved is what the file holds.
	saved []byte
}

// dropStale drops the hints for types and blueprints that are gone.
func (l *learner) dropStale() (err error) {
	if l.saved, err = l.provider.Hints.Encode(); err != nil {
		return err
	}
	if len(l.provider.Hints.RefusedIDs) > 0 {
		l.saved, l.provider.Hints.RefusedIDs = nil, nil
	}
	types := l.provider.Hints.Types
	for _, key := range l.provider.GoneTypes() {
		delete(types, key)
	}
	maps.DeleteFunc(types, func(key string, _ *hints.Type) bool {
		isItsKey := func(b *blueprint.Folder) bool {
			return strings.HasPrefix(key+"/", hints.BlueprintKey(b.Settings.Name)+"/")
		}
		return hints.IsBlueprintKey(key) && !slices.ContainsFunc(l.Request.Blueprints, isItsKey)
	})
	return nil
}

// choose picks the modules to probe: those that have changed, and if asked, those that failed.
func (l *learner) choose(modules []*model.Module, retryFailed bool) {
	types := l.provider.Hints.Types
	for _, module := range modules {
		key := module.HintsKey()
		facts := cmp.Or(types[key], &hints.Type{})
		if !module.ComputesArguments() {
			facts.Call = nil
		}
		mismatched := module.MismatchedHints
		if len(mismatched) > 0 || facts.Surveyed != module.InputsFingerprint() || len(module.Primary.DoubtedAllowed()) > 0 {
			maps.DeleteFunc(
				facts.Example,
				func(path string, _ cty.Value) bool { return slices.Contains(mismatched, path) },
			)
			facts.Surveyed = ""
		}
		if page := module.Primary.Described().ExampleFingerprint(); facts.Page != page {
			facts.Page, facts.PageRefused, facts.Example, facts.Planned = page, false, nil, ""
		}
		if facts.Surveyed == "" || retryFailed && facts.Problem != "" || facts.Planned != module.ExampleFingerprint() {
			types[key] = facts
			l.subjects = append(l.subjects, &subject{module: module, facts: facts, before: *facts.Clone()})
		}
	}
}

func (l *learner) learn(ctx context.Context) error {
	if len(l.subjects) == 0 {
		return l.save()
	}
	workspace, err := l.install(ctx)
	if err != nil {
		return err
	}
	defer workspace.Close()
	if err := workspace.CheckMocks(); err != nil {
		return err
	}
	ask := newProber(ctx, workspace).ask
	if err := l.survey(ctx, ask); err != nil {
		return err
	}
	if err := l.repair(ctx, ask, l.subjects); err != nil {
		return err
	}
	if err := l.dropRefusedPages(ctx, ask); err != nil {
		return err
	}
	if err := l.findIDs(ctx, ask); err != nil {
		return err
	}
	return l.plan(ctx, workspace)
}

func (l *learner) install(ctx context.Context) (*tfcli.Workspace, error) {
	source := l.provider.Address.String()
	l.Status("Installing " + source)
	constraint := cmp.Or(l.provider.Version, l.provider.Constraint)
	requirement := tfcli.Requirement{Name: l.provider.LocalName(), Source: source, Constraint: constraint}
	return l.CLI.NewWorkspace(ctx, []tfcli.Requirement{requirement}, "")
}

func (l *learner) survey(ctx context.Context, ask asker) error {
	var surveyed []*subject
	var surveys []*survey
	for _, s := range l.subjects {
		if s.facts.Surveyed == "" {
			// What a newer provider takes is asked afresh.
			s.facts.ID, s.facts.LeaveOut = false, nil
		}
		if err := l.rebuild(s); err != nil {
			return err
		}
		if s.facts.Surveyed == "" {
			surveyed, surveys = append(surveyed, s), append(surveys, newSurvey(s.raw, s.facts))
		}
	}
	err := inRounds(ctx, ask, surveys, func(round, open int) error {
		l.Status(fmt.Sprintf("Asking %s for allowed values: round %d, %d types", l.provider.Address, round, open))
		return nil
	})
	if err != nil {
		return err
	}
	for _, s := range surveyed {
		s.facts.Surveyed, s.facts.DeepAllowedChecked = s.module.InputsFingerprint(), len(s.facts.DeepAllowed()) > 0
	}
	return l.save()
}

func (l *learner) repair(ctx context.Context, ask asker, subjects []*subject) error {
	repairs := make([]*repair, len(subjects))
	for i, s := range subjects {
		start := s.facts.Example
		if s.facts.Problem != "" && !s.facts.RefusesUnknown {
			start = nil
		}
		repairs[i] = newRepair(s.raw, s.facts, start)
	}
	return inRounds(ctx, ask, repairs, func(round, open int) error {
		l.Status(fmt.Sprintf("Repairing examples of %s: round %d, %d left", l.provider.Address, round, open))
		for i, r := range repairs {
			if r.isDone {
				subjects[i].facts.Example, subjects[i].repaired = r.best.values, r.best.probe
			}
		}
		return l.save()
	})
}

// dropRefusedPages starts again from the schema alone where a page's example could not be repaired.
func (l *learner) dropRefusedPages(ctx context.Context, ask asker) error {
	var refused []*subject
	for _, s := range l.subjects {
		if s.raw.Primary.Suggested == nil || len(s.repaired.diagnostics) == 0 {
			continue
		}
		s.facts.PageRefused, s.facts.Example, s.before.Example = true, nil, nil
		refused = append(refused, s)
		if err := l.rebuild(s); err != nil {
			return err
		}
	}
	return l.repair(ctx, ask, refused)
}

// findIDs gives an id to the modules whose provider takes one, and repairs their examples from the start, since they
// may now use it.
func (l *learner) findIDs(ctx context.Context, ask asker) error {
	asked := slices.DeleteFunc(slices.Clone(l.subjects), func(s *subject) bool {
		return !s.module.Primary.HasImplicitID()
	})
	searches := make([]*idSearch, len(asked))
	for i, s := range asked {
		searches[i] = newIDSearch(s.repaired, s.before.ID)
	}
	err := inRounds(ctx, ask, searches, func(round, open int) error {
		l.Status(fmt.Sprintf("Asking %s which types take an id: round %d, %d types", l.provider.Address, round, open))
		return nil
	})
	if err != nil {
		return err
	}
	var changed []*subject
	for i, s := range asked {
		if s.facts.ID = searches[i].isReal; !s.facts.ID {
			delete(s.facts.Example, "id")
			continue
		}
		if err := l.rebuild(s); err != nil {
			return err
		}
		s.facts.Example, changed = s.before.Example, append(changed, s)
	}
	return l.repair(ctx, ask, changed)
}

// plan gives the verdict that is stored: each example's plan through its module.
func (l *learner) plan(ctx context.Context, workspace *tfcli.Workspace) error {
	plans := newPlanner(workspace, verify.Options{CLI: workspace.Installed(), Status: l.Status})
	defer plans.runner.Close()
	for open := slices.Clone(l.subjects); len(open) > 0; {
		modules := make([]*model.Module, len(open))
		for i, s := range open {
			if err := errors.Join(ctx.Err(), l.rebuild(s)); err != nil {
				return err
			}
			modules[i] = s.module
		}
		err := plans.plan(ctx, modules, func(i int, result *verify.Result) { open[i].takeResult(result) })
		if err = errors.Join(err, l.save()); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(s *subject) bool { return s.isDecided })
	}
	return nil
}

func (l *learner) build(target model.Target, rules []*config.Module) (*model.Module, error) {
	target.Provider = l.provider
	return walk.BuildModule(target, rules)
}

func (l *learner) rebuild(s *subject) (err error) {
	if s.module, err = l.build(s.module.Primary.Target, l.Request.Rules); err != nil || !s.module.ComputesArguments() {
		s.raw = s.module
		return err
	}
	var withoutSets []*config.Module
	for _, block := range l.Request.Rules {
		copied := *block
		copied.Sets, withoutSets = nil, append(withoutSets, &copied)
	}
	s.raw, err = l.build(s.module.Primary.Target, withoutSets)
	return err
}

func (l *learner) save() error {
	file := *l.provider.Hints
	file.Types = maps.Clone(file.Types)
	for _, s := range l.subjects {
		file.Types[s.module.HintsKey()] = s.storable()
	}
	text, err := file.Encode()
	if err != nil || slices.Equal(text, l.saved) {
		return err
	}
	l.saved = text
	if err := fspath.ReplaceFile(hints.Path(l.Out, l.provider.Folder), text); err != nil {
		return fmt.Errorf("cannot save the hints: %w", err)
	}
	return nil
}
