// Package verify plans modules' examples in batches, against their providers' own validation.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/tfcli"
)

// Status is the verdict on one example.
type Status string

// The verdicts.
const (
	Planned   Status = "planned"
	Validated Status = "validated" // it cannot be planned with mocks, and is valid
	Failed    Status = "failed"
)

// Result is what became of one example.
type Result struct {
	Example
	Status Status
	// Reason says why the example can only be validated.
	Reason   string
	Problems []Problem
	// BeforePlan is set if it failed while its variables were still unknown.
	BeforePlan bool
	// Cached is set if it was not run, because the same content has passed with the same program and providers.
	Cached bool
}

// Problem is one error in an example.
type Problem struct {
	// Input is the dotted path of the module's input, or "" if the error is not about one.
	Input   string
	Message string
	File    string // absolute, or "" if there is no place
	Line    int
}

func (p Problem) String() string {
	if p.Input == "" {
		return p.Message
	}
	return p.Input + ": " + p.Message
}

// Options say how examples are checked.
type Options struct {
	CLI   tfcli.CLI
	Cache *Cache // may be nil
	// Status is told of each slow step, and Decided of each verdict, from several goroutines.
	Status  func(string)
	Decided func(result *Result, done, total int)
}

// Workers is how many Terraforms run at once. Each uses several cores, and over a gigabyte for a large provider.
func Workers() int { return min(runtime.GOMAXPROCS(0), 4) }

type run struct {
	Options
	done  atomic.Int64
	total int
}

// Run gives each example a verdict. An error means that the examples could not be judged.
func Run(ctx context.Context, examples []Example, options Options) ([]Result, error) {
	r := &run{Options: options, total: len(examples)}
	results, subjects := make([]Result, len(examples)), make([]*subject, len(examples))
	r.Status("Reading the modules")
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, example := range examples {
		results[i].Example = example
		readers.Go(func() error {
			if ctx.Err() == nil {
				subjects[i] = inspect(&results[i], r.Cache)
			}
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}

	groups := map[string][]*subject{}
	for _, s := range subjects {
		if len(s.result.Problems) > 0 {
			r.decide(s)
			continue
		}
		key := fmt.Sprint(s.requirements())
		groups[key] = append(groups[key], s)
	}
	var notInstalled []error
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		err := r.checkGroup(ctx, groups[key])
		if _, isInstall := errors.AsType[*tfcli.InstallError](err); err != nil && (!isInstall || ctx.Err() != nil) {
			return nil, err
		} else if err == nil {
			continue
		}
		// A provider that cannot be had fails its own modules, unless none can: then the fault is not theirs.
		if notInstalled = append(notInstalled, err); len(notInstalled) == len(groups) {
			return nil, notInstalled[0]
		}
		for _, s := range groups[key] {
			s.result.Problems = []Problem{{Message: err.Error()}}
			r.decide(s)
		}
	}
	return results, nil
}

// checkGroup checks examples that need the same providers.
func (r *run) checkGroup(ctx context.Context, group []*subject) error {
	requirements := group[0].requirements()
	for _, requirement := range requirements {
		r.Status("Installing " + requirement.Source)
	}
	workspace, err := r.CLI.NewWorkspace(ctx, requirements, filepath.Dir(group[0].result.Dir))
	if err != nil {
		return err
	}
	defer workspace.Close()
	if err := workspace.CheckMocks(); err != nil {
		return err
	}
	tools := workspace.Tools()
	var unknown []*subject
	for _, s := range group {
		if s.result.Cached = r.Cache.hasPassed(s, tools); s.result.Cached {
			r.decide(s)
		} else {
			unknown = append(unknown, s)
		}
	}
	r.Status(fmt.Sprintf("Planning examples %d/%d", r.done.Load(), r.total))
	checker := newChecker(ctx, workspace, func(s *subject) {
		if r.decide(s); s.result.Status != Failed {
			r.Cache.rememberPass(s, tools)
		}
	})
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(Workers())
	for _, batch := range batches(unknown) {
		workers.Go(func() error { return checker.check(ctx, batch) })
	}
	return workers.Wait()
}

func (r *run) decide(s *subject) {
	switch result := s.result; {
	case len(result.Problems) > 0:
		result.Status, result.Reason = Failed, ""
		slices.SortFunc(result.Problems, func(a, b Problem) int {
			return cmp.Or(cmp.Compare(a.Input, b.Input), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Line, b.Line))
		})
		result.Problems = slices.Compact(result.Problems)
	case result.Reason != "":
		result.Status = Validated
	default:
		result.Status = Planned
	}
	r.Decided(s.result, int(r.done.Add(1)), r.total)
}
