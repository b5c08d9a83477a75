package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/refs"
)

// AdoptJob says what to adopt. Its Selection's globs are of addresses.
type AdoptJob struct {
	Source    Source
	Selection Selection
	// Into names the blueprints that take the resources which fit them.
	Into         []string
	AllowChanges bool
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
	return run, e.rewriting(&run.Rewriting, run.dirs(), func(files *edit.Transaction) (err error) {
		if run.Result, err = run.plan(ctx); err != nil {
			return err
		}
		return run.carryOut(ctx, files)
	})
}

func (run *Adoption) plan(ctx context.Context) (*adopt.Result, error) {
	if err := run.checkInto(); err != nil {
		return nil, err
	}
	tree, err := refs.Load(ctx, run.dirs(), run.Recursive)
	if err != nil {
		return nil, err
	}
	selected, err := adopt.Select(tree, run.Selection.Globs, run.Selection.Exclude)
	if err != nil {
		return nil, err
	}
	options := adopt.Options{Out: run.Out, MovedFile: run.MovedFile, LibrarySource: run.Config.LibrarySource}
	options.Exclude, options.AllowChanges = run.Selection.Exclude, run.AllowChanges
	tree.States, err = run.stateSource(ctx, run.Scope, func(text string) { run.Warnings = append(run.Warnings, text) })
	if err != nil || len(selected) == 0 {
		return &adopt.Result{NotEntered: tree.NotEntered}, err
	}
	if options.Request, err = run.treeRequest(ctx, tree, run.Source, Selection{SingleBlocks: run.Selection.SingleBlocks}); err != nil {
		return nil, err
	}
	options.Into = slices.DeleteFunc(slices.Clone(options.Request.Blueprints), func(b *blueprint.Folder) bool { return !slices.Contains(run.Into, b.Name) })
	options.DefaultRegistry = sync.OnceValues(func() (string, error) { return run.CLI.DefaultRegistry(ctx, run.Dir) })
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.CLI.ProgramVersion(ctx, run.Dir); err != nil && run.CLI.Path != "" {
		return nil, err
	}
	return adopt.Plan(ctx, tree, selected, options)
}

func (run *Adoption) checkInto() error {
	var names []string
	for _, block := range run.Config.Blueprints {
		names = append(names, block.Name)
	}
	for _, name := range run.Into {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--into: %s has no blueprint %q.%s", config.FileName, name, cmp.Or(suggest.Sentence(name, names), " Add a blueprint block for it."))
		}
	}
	return nil
}
