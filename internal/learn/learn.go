// Package learn asks a provider what its schema does not tell, and keeps the answers as hints.
package learn

import (
	"cmp"
	"context"
	"errors"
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
	saved    []byte
}

// subject is a module that is being learned about.
type subject struct {
	module *model.Module
	// facts is the module's entry in the provider's hints.
	facts *hints.Type
	// diagnostic is the provider's first remaining error in the raw block, or "".
	diagnostic string
}

// choose drops the hints that no longer fit, and picks the modules to probe.
func (l *learner) choose(modules []*model.Module) (err error) {
	if l.saved, err = l.provider.Hints.Encode(); err != nil {
		return err
	}
	types := l.provider.Hints.Types
	for _, key := range l.provider.GoneTypes() {
		delete(types, key)
	}
	for _, module := range modules {
		key := hints.Key(module.Kind, module.Type)
		facts := cmp.Or(types[key], &hints.Type{})
		mismatched := module.MismatchedHints
		if len(mismatched) > 0 || facts.Surveyed != module.InputsFingerprint() {
			maps.DeleteFunc(facts.Example, func(path string, _ cty.Value) bool { return slices.Contains(mismatched, path) })
			facts.Surveyed = ""
		}
		if facts.Surveyed == "" || facts.Problem != "" || facts.Planned != module.ExampleFingerprint() {
			types[key], l.subjects = facts, append(l.subjects, &subject{module: module, facts: facts})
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
	if err := l.repair(ctx, ask); err != nil {
		return err
	}
	return l.plan(ctx, workspace.Installed())
}

func (l *learner) survey(ctx context.Context, ask asker) error {
	surveys := map[*subject]*survey{}
	var open []*survey
	for _, s := range l.subjects {
		if s.facts.Surveyed != "" {
			continue
		}
		// What a newer provider takes is asked afresh.
		s.facts.ID, s.facts.LeaveOut = false, nil
		if err := l.rebuild(s); err != nil {
			return err
		}
		surveys[s] = newSurvey(s.module, s.facts)
		open = append(open, surveys[s])
	}
	err := inRounds(ctx, ask, open, func(round, open int) error {
		l.Status(fmt.Sprintf("Asking %s for allowed values: round %d, %d types", l.provider.Address, round, open))
		return nil
	})
	if err != nil {
		return err
	}
	for s := range surveys {
		if s.facts.ID {
			err = errors.Join(err, l.rebuild(s))
		}
		s.facts.Surveyed = s.module.InputsFingerprint()
	}
	return errors.Join(err, l.save())
}

func (l *learner) repair(ctx context.Context, ask asker) error {
	repairs := make([]*repair, len(l.subjects))
	for i, s := range l.subjects {
		start := s.facts.Example
		if s.facts.Problem != "" && !s.facts.RefusesUnknown {
			start = nil
		}
		repairs[i] = newRepair(s.module, s.facts, start)
	}
	return inRounds(ctx, ask, repairs, func(round, open int) error {
		l.Status(fmt.Sprintf("Repairing examples of %s: round %d, %d left", l.provider.Address, round, open))
		for i, r := range repairs {
			if s := l.subjects[i]; r.isDone {
				s.facts.Example, s.diagnostic = r.best.values, ""
				if len(r.best.diagnostics) > 0 {
					s.diagnostic = r.best.diagnostics[0].String()
				}
			}
		}
		return l.save()
	})
}

func (l *learner) rebuild(s *subject) (err error) {
	s.module, err = walk.BuildModule(model.Target{Provider: l.provider, Kind: s.module.Kind, Type: s.module.Type}, l.Rules)
	return err
}

func (l *learner) save() error {
	text, err := l.provider.Hints.Encode()
	if err != nil || slices.Equal(text, l.saved) {
		return err
	}
	l.saved = text
	if err := outdir.ReplaceFile(hints.Path(l.Out, l.provider.Folder), text); err != nil {
		return fmt.Errorf("cannot save the hints: %w", err)
	}
	return nil
}
