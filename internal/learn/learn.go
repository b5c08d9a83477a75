// Package learn asks a provider what its schema does not tell, and keeps the answers as hints.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/hints"
	"tfmodgen/internal/model"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/walk"
)

// Job says what to learn about, and where to keep it.
type Job struct {
	// Modules were built with Rules, and with the hints that Out holds.
	Modules []*model.Module
	Rules   []*config.Module
	Out     string
	CLI     tfcli.CLI
	Status  func(string)
}

// Result is what a run found out. The job's modules are unchanged, and must be built again with Hints.
type Result struct {
	Hints map[*model.Provider]*hints.File
	// Probed counts the modules that the providers were asked about.
	Probed int
}

// Run probes the modules that have changed or still fail. It saves each provider's hints as it goes, so a run that ends early loses little.
func Run(ctx context.Context, job Job) (*Result, error) {
	result := &Result{Hints: map[*model.Provider]*hints.File{}}
	var providers []*model.Provider
	byProvider := map[*model.Provider][]*model.Module{}
	for _, module := range job.Modules {
		if byProvider[module.Provider] == nil {
			providers = append(providers, module.Provider)
		}
		byProvider[module.Provider] = append(byProvider[module.Provider], module)
	}
	for _, provider := range providers {
		own := *provider
		own.Hints = cmp.Or(provider.Hints, hints.New(provider.Address)).Clone()
		l := &learner{Job: job, provider: &own}
		if err := l.choose(byProvider[provider]); err != nil {
			return nil, err
		}
		if err := l.learn(ctx); err != nil {
			return nil, err
		}
		result.Hints[provider], result.Probed = own.Hints, result.Probed+len(l.subjects)
	}
	return result, nil
}

// learner learns about one provider.
type learner struct {
	Job
	// provider is a copy, with hints of its own.
	provider *model.Provider
	subjects []*subject
	// saved is what the file holds.
	saved []byte
}

// choose drops the hints that no longer fit, and picks the modules to probe.
func (l *learner) choose(modules []*model.Module) (err error) {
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
	for _, module := range modules {
		key := hints.Key(module.Kind, module.Type)
		facts := cmp.Or(types[key], &hints.Type{})
		mismatched := module.MismatchedHints
		if len(mismatched) > 0 || facts.Surveyed != module.InputsFingerprint() || facts.HasDeepAllowed() && !facts.DeepAllowedChecked {
			maps.DeleteFunc(facts.Example, func(path string, _ cty.Value) bool { return slices.Contains(mismatched, path) })
			facts.Surveyed = ""
		}
		if facts.Surveyed == "" || facts.Problem != "" || facts.Planned != module.ExampleFingerprint() {
			types[key], l.subjects = facts, append(l.subjects, &subject{module: module, facts: facts, before: *facts.Clone()})
		}
	}
	return nil
}

func (l *learner) learn(ctx context.Context) error {
	if len(l.subjects) == 0 {
		return l.save()
	}
	l.Status("Installing " + l.provider.Address.String())
	requirement := tfcli.Requirement{Name: l.provider.LocalName(), Source: l.provider.Address.String(), Constraint: cmp.Or(l.provider.Version, l.provider.Constraint)}
	workspace, err := l.CLI.NewWorkspace(ctx, []tfcli.Requirement{requirement}, "")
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
	if err := l.findIDs(ctx, ask); err != nil {
		return err
	}
	return l.plan(ctx, workspace)
}

func (l *learner) survey(ctx context.Context, ask asker) error {
	var surveys []*survey
	for _, s := range l.subjects {
		if s.facts.Surveyed != "" {
			continue
		}
		// What a newer provider takes is asked afresh.
		s.facts.ID, s.facts.LeaveOut = false, nil
		if err := l.rebuild(s); err != nil {
			return err
		}
		surveys = append(surveys, newSurvey(s.module, s.facts))
	}
	err := inRounds(ctx, ask, surveys, func(round, open int) error {
		l.Status(fmt.Sprintf("Asking %s for allowed values: round %d, %d types", l.provider.Address, round, open))
		return nil
	})
	if err != nil {
		return err
	}
	for _, s := range surveys {
		s.facts.Surveyed, s.facts.DeepAllowedChecked = s.module.InputsFingerprint(), s.facts.HasDeepAllowed()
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
		repairs[i] = newRepair(s.module, s.facts, start)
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

// findIDs gives an id to the modules whose provider takes one, and repairs their examples from the start, since they may now use it.
func (l *learner) findIDs(ctx context.Context, ask asker) error {
	asked := slices.DeleteFunc(slices.Clone(l.subjects), func(s *subject) bool { return !s.module.HasImplicitID() })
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

func (l *learner) rebuild(s *subject) (err error) {
	s.module, err = walk.BuildModule(model.Target{Provider: l.provider, Kind: s.module.Kind, Type: s.module.Type}, l.Rules)
	return err
}

func (l *learner) save() error {
	file := *l.provider.Hints
	file.Types = maps.Clone(file.Types)
	for _, s := range l.subjects {
		file.Types[hints.Key(s.module.Kind, s.module.Type)] = s.storable()
	}
	text, err := file.Encode()
	if err != nil || slices.Equal(text, l.saved) {
		return err
	}
	l.saved = text
	if err := outdir.ReplaceFile(hints.Path(l.Out, l.provider.Folder), text); err != nil {
		return fmt.Errorf("cannot save the hints: %w", err)
	}
	return nil
}
