package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"tfmodgen/internal/adopt"
	"tfmodgen/internal/prove"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tffiles"
)

// AdoptJob says what to adopt. Its Selection's globs are of addresses.
type AdoptJob struct {
	Source    Source
	Selection Selection
	States    []string // files; none means the directory's own state
	Rewriting
}

// Adoption is one run of adopt.
type Adoption struct {
	*Engine
	AdoptJob
	Dir      string
	Result   *adopt.Result
	Warnings []string
	// Proof is nil unless files were written.
	Proof *prove.Outcome
}

// Adopt turns a directory's resources into module calls, in memory or with Write on disk.
func (e *Engine) Adopt(ctx context.Context, job AdoptJob) (run *Adoption, err error) {
	defer e.Progress.Clear()
	run = &Adoption{Engine: e, AdoptJob: job, Dir: cmp.Or(job.Source.Dir, ".")}
	return run, e.rewriting(&run.Rewriting, []string{run.Dir}, func(files *rewrite.Transaction) (err error) {
		if run.Result, err = run.plan(ctx); err != nil {
			return err
		}
		return run.carryOut(ctx, files)
	})
}

func (run *Adoption) plan(ctx context.Context) (*adopt.Result, error) {
	dir, err := adopt.Read(ctx, run.Dir)
	if err != nil {
		return nil, err
	}
	resources, err := dir.Select(run.Selection.Globs)
	if err != nil {
		return nil, err
	}
	if len(run.Selection.Exclude) > 0 {
		excluded, err := dir.Select(run.Selection.Exclude)
		if err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
		resources = slices.DeleteFunc(resources, func(r *tffiles.Resource) bool { return slices.Contains(excluded, r) })
	}
	states, err := readStates(run.States)
	if err != nil || len(resources) == 0 {
		return &adopt.Result{}, err
	}
	request, err := run.Request(ctx, run.Source, Selection{SingleBlocks: run.Selection.SingleBlocks})
	if err != nil {
		return nil, err
	}
	options := adopt.Options{Request: request, Out: run.Out, States: func() ([]*refs.State, error) {
		if len(states) > 0 {
			return states, nil
		}
		return run.ownState(ctx)
	}}
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.CLI.ProgramVersion(ctx, run.Dir); err != nil && run.CLI.Path != "" {
		return nil, err
	}
	result, err := dir.Plan(ctx, resources, options)
	return result, cmp.Or(ctx.Err(), err)
}

func readStates(paths []string) (states []*refs.State, err error) {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
		state, err := refs.ParseState(text)
		if err != nil {
			return nil, fmt.Errorf("--state %s: %w", path, err)
		}
		states = append(states, state)
	}
	return states, nil
}

func (run *Adoption) ownState(ctx context.Context) ([]*refs.State, error) {
	run.Progress.Status("Reading the state of " + run.Dir)
	text, err := run.CLI.ShowState(ctx, run.Dir)
	var state *refs.State
	if err == nil {
		state, err = refs.ParseState(text)
	}
	if err != nil {
		run.Warnings = append(run.Warnings, "cannot read the state: "+err.Error())
		return nil, err
	}
	state.Own = true
	return []*refs.State{state}, nil
}
