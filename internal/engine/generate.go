package engine

import (
	"context"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/walk"
)

// Mode says how gen treats the output folder.
type Mode struct {
	Check, Force, Detach, Learn bool
	// AllowDestroy writes a module even if it drops the address of a resource.
	AllowDestroy bool
	// Docs are folders of providers' pages to take descriptions from.
	Docs []string
}

// Generation is the result of one run of gen.
type Generation struct {
	Mode
	Out     string
	Library *walk.Library
	Files   *outdir.Report
	Probed  int // the modules that Learn asked the provider about
}

// Generate builds the selected modules, and writes them or compares them with the output folder.
func (e *Engine) Generate(ctx context.Context, from Source, selection Selection, mode Mode) (*Generation, error) {
	defer e.Progress.Clear()
	request, err := e.Request(ctx, from, selection)
	if err != nil {
		return nil, err
	}
	request.WithCallers = !mode.Detach
	run := &Generation{Mode: mode, Out: e.Out}
	if run.Library, err = request.Build(ctx); err != nil {
		return nil, err
	}
	// Only a run that builds all that the configuration asks for knows what is no longer wanted.
	isWhole := request.AllProviders && !selection.narrows() && !mode.Detach
	var described []*model.Provider
	if len(mode.Docs) > 0 {
		e.Progress.Status("Reading the providers' pages")
		if described, err = readDocs(ctx, mode.Docs, run.Library, isWhole); err != nil {
			return nil, err
		}
		if run.Library, err = request.Build(ctx); err != nil {
			return nil, err
		}
	}
	ownership := emit.Generated
	if mode.Detach {
		ownership = emit.Detached
	}
	job := func() outdir.Job {
		job := e.job(run.Library.Modules, ownership)
		job.Force, job.Prune = mode.Force, isWhole
		for i := 0; mode.AllowDestroy && i < len(job.Modules); i++ {
			job.Modules[i].Review = nil
		}
		return job
	}
	if mode.Learn {
		if err := outdir.Refusal(ctx, job()); err != nil {
			return nil, err
		}
		if err := e.learn(ctx, from, request, run); err != nil {
			return nil, err
		}
	}
	apply := outdir.Write
	if mode.Check {
		apply = outdir.Check
	}
	run.warnOfOldDescriptions(request.Providers)
	if run.Files, err = apply(ctx, job()); err != nil || mode.Detach {
		return run, err
	}
	if mode.Check && run.Files.Outdated() > 0 {
		if err := e.forgiveExtras(ctx, request, run, isWhole); err != nil {
			return nil, err
		}
	}
	return run, run.saveDescriptions(described)
}
