package engine

import (
	"context"
	"sync"

	"tfmodgen/internal/adopt"
	"tfmodgen/internal/prove"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
)

// AdoptJob says what to adopt. Its Selection's globs are of addresses.
type AdoptJob struct {
	Source    Source
	Selection Selection
	Scope
	Rewriting
}

// Adoption is one run of adopt.
type Adoption struct {
	*Engine
	AdoptJob
	Dir      string // the first of Dirs
	Result   *adopt.Result
	Warnings []string
	// Proof is nil unless files were written.
	Proof *prove.Outcome
}

// Adopt turns the directories' resources into module calls, in memory or with Write on disk.
func (e *Engine) Adopt(ctx context.Context, job AdoptJob) (run *Adoption, err error) {
	defer e.Progress.Clear()
	run = &Adoption{Engine: e, AdoptJob: job, Dir: job.dirs()[0]}
	return run, e.rewriting(&run.Rewriting, run.dirs(), func(files *rewrite.Transaction) (err error) {
		if run.Result, err = run.plan(ctx); err != nil {
			return err
		}
		return run.carryOut(ctx, files)
	})
}

func (run *Adoption) plan(ctx context.Context) (*adopt.Result, error) {
	tree, err := refs.Load(ctx, run.dirs(), run.Recursive)
	if err != nil {
		return nil, err
	}
	selected, err := adopt.Select(tree, run.Selection.Globs, run.Selection.Exclude)
	if err != nil {
		return nil, err
	}
	options := adopt.Options{Out: run.Out, MovedFile: run.MovedFile, LibrarySource: run.Config.LibrarySource}
	options.States, err = run.stateSource(ctx, run.Scope, func(text string) { run.Warnings = append(run.Warnings, text) })
	if err != nil || len(selected) == 0 {
		return &adopt.Result{NotEntered: tree.NotEntered}, err
	}
	if options.Request, err = run.treeRequest(ctx, tree, run.Source, Selection{SingleBlocks: run.Selection.SingleBlocks}); err != nil {
		return nil, err
	}
	options.DefaultRegistry = sync.OnceValues(func() (string, error) { return run.CLI.DefaultRegistry(ctx, run.Dir) })
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.CLI.ProgramVersion(ctx, run.Dir); err != nil && run.CLI.Path != "" {
		return nil, err
	}
	return adopt.Plan(ctx, tree, selected, options)
}
