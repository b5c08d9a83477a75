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

	"tfmodgen/internal/terraform/tfcli"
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
	// absent holds the module's optional members that the example does not make.
	absent []string
}

// Problem is one error in an example.
type Problem struct {
	// Input is the dotted path of the module's input, or "" if the error is not about one.
	Input   string
	Message string
	File    string // absolute, or "" if there is no place
	Line    int
	// Resource is the address in its module of the block that has the error, or "". Argument is the dotted path in that
	// block.
	Resource, Argument string
	// isAmongSeveral is set if the example holds more blocks than one, so that a reader must be told which.
	isAmongSeveral bool
}

func (p Problem) String() string {
	text := p.Message
	if p.Input != "" {
		text = p.Input + ": " + text
	}
	if p.isAmongSeveral && p.Resource != "" {
		text = "in " + p.Resource + ", " + text
	}
	return text
}

// Options say how examples are checked.
type Options struct {
	CLI   tfcli.CLI
	Cache *Cache // may be nil
	// Members asks what each example makes, for FindUnplanned. Result.BeforePlan then tells nothing.
	Members bool
	// Versions takes the place of the examples' constraints on these providers, by address.
	Versions map[string]string
	// Status is told of each slow step, from several goroutines.
	Status func(string)
}

// Workers is how many Terraforms run at once. Each uses several cores, and over a gigabyte for a large provider.
func Workers() int { return min(runtime.GOMAXPROCS(0), 4) }

// Runner checks examples, and installs each set of providers only once. The caller must Close it.
type Runner struct {
	options    Options
	workspaces map[string]*tfcli.Workspace
}

// NewRunner starts no program yet.
func NewRunner(options Options) *Runner {
	return &Runner{options: options, workspaces: map[string]*tfcli.Workspace{}}
}

// Close removes the providers that were installed.
func (r *Runner) Close() {
	for _, workspace := range r.workspaces {
		workspace.Close()
	}
}

// Decided is told of each verdict, from several goroutines.
type Decided func(result *Result, done, total int)

type run struct {
	*Runner
	decided Decided
	done    atomic.Int64
	total   int
}

// Run gives each example a verdict. An error means that the examples could not be judged.
func (r *Runner) Run(ctx context.Context, examples []Example, decided Decided) ([]Result, error) {
	return (&run{Runner: r, decided: decided, total: len(examples)}).check(ctx, examples)
}

func (r *run) check(ctx context.Context, examples []Example) ([]Result, error) {
	results, subjects := make([]Result, len(examples)), make([]*subject, len(examples))
	r.options.Status("Reading the modules")
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, example := range examples {
		results[i].Example = example
		readers.Go(func() error {
			if ctx.Err() == nil {
				subjects[i] = inspect(&results[i], r.options.Cache)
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
		// A folder below the module holds only some of its examples.
		if r.options.Members && s.result.Reason == "" && filepath.IsLocal(s.result.Module) {
			s.members = s.optionalMembers()
		}
		key := fmt.Sprint(s.requirements(r.options.Versions))
		groups[key] = append(groups[key], s)
	}
	var notInstalled []error
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		err := r.checkGroup(ctx, key, groups[key])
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

func (r *run) workspaceFor(ctx context.Context, key string, s *subject) (*tfcli.Workspace, error) {
	if r.workspaces[key] == nil {
		requirements := s.requirements(r.options.Versions)
		for _, requirement := range requirements {
			r.options.Status("Installing " + requirement.Source)
		}
		workspace, err := r.options.CLI.NewWorkspace(ctx, requirements, filepath.Dir(s.result.Dir))
		if err != nil {
			return nil, err
		}
		r.workspaces[key] = workspace
	}
	return r.workspaces[key], r.workspaces[key].CheckMocks()
}

// checkGroup checks examples that need the same providers.
func (r *run) checkGroup(ctx context.Context, key string, group []*subject) error {
	workspace, err := r.workspaceFor(ctx, key, group[0])
	if err != nil {
		return err
	}
	tools := workspace.Tools()
	var unknown []*subject
	for _, s := range group {
		s.result.absent, s.result.Cached = r.options.Cache.recallPass(s, tools)
		if s.result.Cached {
			r.decide(s)
		} else {
			unknown = append(unknown, s)
		}
	}
	r.options.Status(fmt.Sprintf("Planning examples %d/%d", r.done.Load(), r.total))
	checker := newChecker(ctx, workspace, func(s *subject) {
		if r.decide(s); s.result.Status != Failed {
			r.options.Cache.rememberPass(s, tools)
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
	r.decided(s.result, int(r.done.Add(1)), r.total)
}
