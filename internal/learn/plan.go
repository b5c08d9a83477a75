package learn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/verify"
)

const longestProblem = 400

// plan gives the verdict that is stored: each example's plan through its module. A module
// that loses an input which can never be set is planned again.
func (l *learner) plan(ctx context.Context, cli tfcli.CLI) error {
	for subjects := l.subjects; len(subjects) > 0; {
		changed, err := l.planOnce(ctx, cli, subjects)
		if err = errors.Join(err, l.save()); err != nil {
			return err
		}
		subjects = changed
	}
	return nil
}

func (l *learner) planOnce(ctx context.Context, cli tfcli.CLI, subjects []*subject) (changed []*subject, err error) {
	scratch, err := os.MkdirTemp("", "tfmodgen-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	l.Status("Writing the modules of " + l.provider.Address.String() + " for a trial")
	var examples []verify.Example
	byDir := map[string]*subject{}
	for _, s := range subjects {
		s.facts.Planned, s.facts.Problem, s.facts.RefusesUnknown = "", "", false
		if err := errors.Join(ctx.Err(), l.rebuild(s)); err != nil {
			return nil, err
		}
		s.facts.Surveyed = s.module.InputsFingerprint()
		dir := filepath.Join(scratch, filepath.FromSlash(s.module.Dir()))
		if err := writeModule(dir, s.module); err != nil {
			return nil, err
		}
		byDir[s.module.Dir()] = s
		examples = append(examples, verify.Example{Module: s.module.Dir(), Dir: filepath.Join(dir, "examples", "basic")})
	}
	var mu sync.Mutex
	_, err = verify.Run(ctx, examples, verify.Options{
		CLI: cli, Status: l.Status,
		Decided: func(result *verify.Result, done, total int) {
			mu.Lock()
			defer mu.Unlock()
			l.Status(fmt.Sprintf("Planning examples %d/%d", done, total))
			if s := byDir[result.Module]; s.leaveOutUnsettable(result) {
				changed = append(changed, s)
			} else {
				s.record(result)
			}
		},
	})
	return changed, err
}

func writeModule(dir string, module *model.Module) error {
	for name, content := range emit.Module(module, emit.Generated, nil) {
		if !strings.HasSuffix(name, ".tf") || strings.HasPrefix(name, "many/") {
			continue
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// leaveOutUnsettable reports whether it found an optional input that the provider takes only together
// with one that it sets itself, or that is left out. While variables are unknown such an input counts as set, and fails every call.
func (s *subject) leaveOutUnsettable(result *verify.Result) (isChanged bool) {
	for _, problem := range result.Problems {
		d := readConstraint(diagnostic{problem.Input, problem.Message})
		if d == nil || d.need != needAll || !result.BeforePlan {
			continue
		}
		unsettable := slices.IndexFunc(d.paths, func(path string) bool {
			field := fieldAt(s.module, path)
			return field == nil || field.Role == model.ReadOnly || s.facts.LeaveOut[path] != ""
		})
		field := fieldAt(s.module, problem.Input)
		if unsettable < 0 || field == nil || field.Role != model.Optional || s.facts.LeaveOut[problem.Input] != "" {
			continue
		}
		if s.facts.LeaveOut == nil {
			s.facts.LeaveOut = map[string]string{}
		}
		s.facts.LeaveOut[problem.Input], isChanged = d.paths[unsettable], true
	}
	return isChanged
}

func (s *subject) record(result *verify.Result) {
	s.facts.Planned = s.module.ExampleFingerprint()
	var problem string
	switch {
	case result.Status == verify.Failed:
		problem = result.Problems[0].String()
		s.facts.RefusesUnknown = result.BeforePlan && s.diagnostic == "" && slices.ContainsFunc(result.Problems, isInWrappedBlock)
	case s.module.Kind == schema.Ephemeral:
		// Validating a module shows the provider no value, so here the raw block's result counts.
		problem = s.diagnostic
	}
	if words := []rune(strings.Join(strings.Fields(problem), " ")); len(words) > longestProblem {
		s.facts.Problem = string(words[:longestProblem]) + "…"
	} else {
		s.facts.Problem = string(words)
	}
}

func isInWrappedBlock(problem verify.Problem) bool {
	return filepath.Base(problem.File) == "main.tf" && filepath.Base(filepath.Dir(problem.File)) != "basic"
}
