package engine

import (
	"context"
	"errors"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/inline"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// InlineJob says which calls to inline, and where the result goes.
type InlineJob struct {
	Source Source
	Globs  []config.Glob
	Scope
	Rewriting
	// To is the folder of a copy for scanners, or "".
	To string
	// Files names further files for the copy.
	Files []string
}

// Inlining is one run of inline.
type Inlining struct {
	*Engine
	InlineJob
	Result   *inline.Result
	Warnings []string
	// NotEntered lists the local child modules with calls of the library that a run without Recursive leaves alone.
	NotEntered []string
	// Copied lists the files of the copy.
	Copied []string
	// Proof is nil unless the user's files were written.
	Proof *prove.Outcome

	tree          *refs.Tree
	all, selected []*inline.Call
	options       inline.Options
}

// Inline turns calls of generated modules into resources: in memory, with Write on disk, or with To in a copy.
func (e *Engine) Inline(ctx context.Context, job InlineJob) (*Inlining, error) {
	defer e.Progress.Clear()
	run := &Inlining{Engine: e, InlineJob: job}
	if job.To != "" {
		if job.Rewriting != (Rewriting{}) || len(job.States) > 0 {
			return nil, errors.New("--to writes only a copy, with no moved blocks, so it cannot go with --write, --prove, --moved-file or --state")
		}
		if _, err := inline.CheckTarget(job.To); err != nil {
			return nil, err
		}
		run.options.Copy = inline.NewCopy(job.dirs(), job.Files)
	}
	return run, e.rewriting(&run.Rewriting, run.dirs(), func(files *edit.Transaction) (err error) {
		if err := run.read(ctx); err != nil {
			return err
		}
		inliner := inline.New(run.options)
		switch run.Result, err = inliner.Plan(ctx, run.tree.Modules, run.selected, nil); {
		case err != nil:
		case job.To != "":
			err = run.writeCopy()
		case job.Write && len(run.Result.Inlined) > 0:
			err = run.write(ctx, inliner, files)
		}
		if err == nil {
			run.Warnings = append(run.Warnings, run.Result.Warnings...)
		}
		return err
	})
}

// read finds the calls, and the schemas if there is any call.
func (run *Inlining) read(ctx context.Context) (err error) {
	// A scanner reads the child modules too.
	if run.tree, err = refs.Load(ctx, run.dirs(), run.Recursive || run.To != ""); err != nil {
		return err
	}
	finder := locate.NewFinder(locate.Library{Source: run.Config.LibrarySource, Dir: run.Out})
	for _, dir := range run.tree.Modules {
		for _, caller := range dir.Lineage() {
			finder.AddRoot(caller.Path)
		}
	}
	if run.all, run.selected, run.Warnings, err = inline.Find(run.tree, finder, run.Globs); err != nil {
		return err
	}
	run.NotEntered = inline.NotEntered(run.tree, finder)
	run.options.MovedFile = run.MovedFile
	if run.To == "" {
		run.tree.States, err = run.stateSource(ctx, run.Scope, func(text string) { run.Warnings = append(run.Warnings, text) })
	}
	if err != nil || len(run.selected) == 0 {
		return err
	}
	// In CI nobody has run init, and the library's own settings name the providers.
	isInitialised := func(root *refs.Module) bool { return fspath.IsDir(locate.DataDir(initialisedDir(root))) }
	if len(run.Config.Providers) > 0 && !slices.ContainsFunc(run.tree.Roots, isInitialised) {
		run.Source.Dir = ""
	}
	request, err := run.treeRequest(ctx, run.tree, run.Source, Selection{})
	run.options.Providers = request.Providers
	return err
}

func (run *Inlining) writeCopy() (err error) {
	for _, c := range run.all {
		if !slices.Contains(run.selected, c) {
			run.Result.Left = append(run.Result.Left, inline.Left{Call: c, Refusal: inline.Refusal{Reason: inline.NotSelected, Place: c.DefRange, Detail: "no glob matches it"}})
		}
	}
	run.Warnings = append(run.Warnings, run.options.Copy.Remote...)
	run.Copied, err = run.options.Copy.Write(run.Result.Changes, run.To)
	if leftOut := run.options.Copy.LeftOut; len(leftOut) > 0 {
		run.Warnings = append(run.Warnings, "not in the copy, as no code names them: "+english.SomeOf(leftOut)+"; --files GLOB adds any that the scan needs")
	}
	return err
}

// write replaces the files, and puts back each call that Terraform finds fault with.
func (run *Inlining) write(ctx context.Context, inliner *inline.Inliner, files *edit.Transaction) (err error) {
	inlined := run.Result.Inlined
	job := prove.Job{CLI: run.CLI, Method: run.method(), Initialised: run.readsDir(run.Source), Status: run.Progress.Status}
	for _, root := range run.tree.Roots {
		job.Roots = append(job.Roots, root.Path)
	}
	for _, c := range inlined {
		job.Subjects = append(job.Subjects, prove.Subject{File: c.File.Path, Addresses: append([]string{c.Address()}, c.Resources...)})
	}
	job.Write = func(ctx context.Context, leave map[int]string) (err error) {
		putBack := map[*inline.Call]inline.Refusal{}
		for i, message := range leave {
			putBack[inlined[i].Call] = inline.Refusal{Reason: inline.Reason(run.method()), Place: inlined[i].DefRange, Detail: message}
		}
		if run.Result, err = inliner.Plan(ctx, run.tree.Modules, run.selected, putBack); err != nil {
			return err
		}
		return files.Write(run.Result.Changes)
	}
	if run.Proof, err = prove.Run(ctx, job); err != nil {
		return err
	}
	for _, i := range run.Proof.Unplanned {
		run.Warnings = append(run.Warnings, inlined[i].Address()+" has no instance in the plan, so nothing is proved of it")
	}
	return nil
}

// HasFindings reports whether a scan of the copy would be partial, or the proof failed.
func (run *Inlining) HasFindings() bool {
	return run.To != "" && len(run.Result.Left) > 0 || run.Proof != nil && len(run.Proof.Remaining) > 0
}
