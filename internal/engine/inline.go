package engine

import (
	"context"
	"errors"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/inline"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// InlineJob says which calls to inline, and where the result goes.
type InlineJob struct {
	Source Source
	Globs  []config.Glob
	Scope
	Rewriting refactor.Options
	// To is the folder of a copy for scanners, or "".
	To string
	// Files names further files for the copy.
	Files []string
}

// Inlining is one run of inline.
type Inlining struct {
	engine   *Engine
	Job      InlineJob
	Result   *inline.Result
	Warnings []string
	// NotEntered lists the local child modules with calls of the library that a run without Recursive leaves alone.
	NotEntered []string
	// Copied lists the files of the copy.
	Copied  []string
	Outcome refactor.Outcome

	tree          *refs.Tree
	all, selected []*inline.Call
	options       inline.Options
}

// Inline turns calls of generated modules into resources: in memory, with Write on disk, or with To in a copy.
func (e *Engine) Inline(ctx context.Context, job InlineJob) (*Inlining, error) {
	defer e.Progress.Clear()
	run := &Inlining{engine: e, Job: job}
	if job.To != "" {
		if job.Rewriting.Write || job.Rewriting.MovedFile != "" || len(job.States) > 0 {
			return nil, errors.New("--to writes only a copy, with no moved blocks, " +
				"so it cannot go with --write, --moved-file or --state")
		}
		if _, err := inline.CheckTarget(job.To); err != nil {
			return nil, err
		}
		run.options.Copy = inline.NewCopy(job.dirs(), job.Files)
	}
	driver, err := e.driver(run.Job.Scope, &run.Job.Rewriting)
	if err != nil {
		return nil, err
	}
	if run.Outcome, err = driver.Run(ctx, func() (*refactor.Rewrite, error) { return run.plan(ctx) }); err != nil {
		return nil, err
	}
	run.Warnings = append(run.Warnings, run.Result.Warnings...)
	return run, nil
}

// plan works out the rewrite. With To it writes the copy instead, and gives nil.
func (run *Inlining) plan(ctx context.Context) (_ *refactor.Rewrite, err error) {
	if err := run.read(ctx); err != nil {
		return nil, err
	}
	inliner := inline.New(run.options)
	if run.Result, err = inliner.Plan(ctx, run.tree.Modules, run.selected, nil); err != nil {
		return nil, err
	}
	if run.Job.To != "" {
		return nil, run.writeCopy()
	}
	whole := run.Result
	rewrite := &refactor.Rewrite{Reach: refactor.ReachOf(run.tree), Initialised: run.engine.readsDir(run.Job.Source)}
	for _, c := range whole.Inlined {
		rewrite.Parts = append(rewrite.Parts, c.Part())
	}
	rewrite.Draft = func(ctx context.Context, putBack map[int]refactor.Refusal) (_ refactor.Draft, err error) {
		leave := map[*inline.Call]refactor.Refusal{}
		for i, why := range putBack {
			leave[whole.Inlined[i].Call] = why
		}
		run.Result = whole
		if len(leave) > 0 {
			if run.Result, err = inliner.Plan(ctx, run.tree.Modules, run.selected, leave); err != nil {
				return refactor.Draft{}, err
			}
		}
		return refactor.Draft{Changes: run.Result.Changes}, nil
	}
	return rewrite, nil
}

// read finds the calls, and the schemas if there is any call.
func (run *Inlining) read(ctx context.Context) (err error) {
	// A scanner reads the child modules too.
	if run.tree, err = refs.Load(ctx, run.Job.dirs(), run.Job.Recursive || run.Job.To != ""); err != nil {
		return err
	}
	finder := run.engine.finderOf(run.tree)
	if run.all, run.selected, run.Warnings, err = inline.Find(run.tree, finder, run.Job.Globs); err != nil {
		return err
	}
	run.NotEntered = inline.NotEntered(run.tree, finder)
	run.options.MovedFile = run.Job.Rewriting.MovedFile
	if run.Job.To == "" {
		warn := func(text string) { run.Warnings = append(run.Warnings, text) }
		run.tree.States, err = run.engine.stateSource(ctx, run.Job.Scope, warn)
	}
	if err != nil || len(run.selected) == 0 {
		return err
	}
	// In CI nobody has run init, and the library's own settings name the providers.
	isInitialised := func(root *refs.Module) bool { return fspath.IsDir(locate.DataDir(initialisedDir(root))) }
	if len(run.engine.Config.Providers) > 0 && !slices.ContainsFunc(run.tree.Roots, isInitialised) {
		run.Job.Source.Dir = ""
	}
	request, err := run.engine.treeRequest(ctx, run.tree, run.Job.Source, Selection{})
	run.options.Providers = request.Providers
	return err
}

// finderOf knows the library, and the modules that are installed for the tree's directories and their callers.
func (e *Engine) finderOf(tree *refs.Tree) *locate.Finder {
	finder := locate.NewFinder(locate.Library{Source: e.Config.LibrarySource, Dir: e.Out})
	for _, dir := range tree.Modules {
		for _, caller := range dir.Lineage() {
			finder.AddRoot(caller.Path)
		}
	}
	return finder
}

func (run *Inlining) writeCopy() (err error) {
	for _, c := range run.all {
		if !slices.Contains(run.selected, c) {
			why := refactor.Refuse(inline.NotSelected, c.Block.DefRange, "no glob matches it")
			run.Result.Left = append(run.Result.Left, inline.Left{Call: c, Refusal: *why})
		}
	}
	run.Warnings = append(run.Warnings, run.options.Copy.Remote...)
	run.Copied, err = run.options.Copy.Write(run.Result.Changes, run.Job.To)
	if leftOut := run.options.Copy.LeftOut; len(leftOut) > 0 {
		run.Warnings = append(run.Warnings, "not in the copy, as no code names them: "+english.SomeOf(leftOut)+
			"; --files GLOB adds any that the scan needs")
	}
	return err
}

// HasFindings reports whether a scan of the copy would be partial, or the proof failed.
func (run *Inlining) HasFindings() bool {
	return run.Job.To != "" && len(run.Result.Left) > 0 || run.Outcome.Proof.HasRemaining()
}
