package engine

import (
	"context"
	"errors"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/upgrade"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// UpgradeJob says which calls to carry over, and from where. Its Selection's globs are of calls.
type UpgradeJob struct {
	Scope     Scope
	Selection Selection
	// Since is the Git revision that the calls by path were written for, or "".
	Since string
	// Successors gives the resource type that takes the place of another.
	Successors   map[string]string
	AllowChanges bool
	Rewriting    refactor.Options
}

// Upgrading is one run of upgrade.
type Upgrading struct {
	Job        UpgradeJob
	Result     upgrade.Result
	Outcome    refactor.Outcome
	NotEntered []string
	Warnings   []string
}

// HasFindings reports whether a call stays behind, or the proof failed.
func (run *Upgrading) HasFindings() bool {
	return len(run.Result.Left) > 0 || run.Outcome.Proof.HasRemaining()
}

// Upgrade carries calls over to another version of the library, in memory or with Write on disk.
func (e *Engine) Upgrade(ctx context.Context, job UpgradeJob) (*Upgrading, error) {
	defer e.Progress.Clear()
	if job.Since == "" && e.Config.LibrarySource == nil && len(job.Successors) == 0 {
		return nil, errors.New("there is no version to upgrade from; give --since REVISION for calls by path, " +
			"or set library_source for pinned calls")
	}
	driver, err := e.driver(job.Scope, &job.Rewriting)
	if err != nil {
		return nil, err
	}
	options := upgrade.Options{
		Library: locate.Library{Source: e.Config.LibrarySource, Dir: e.LibraryDir()}, Successors: job.Successors,
		Globs: job.Selection.Globs, Exclude: job.Selection.Exclude,
		AllowChanges: job.AllowChanges, Rewriting: job.Rewriting,
	}
	if job.Since != "" {
		old, done, err := LibraryAt(ctx, options.Library.Dir, job.Since)
		if err != nil {
			return nil, err
		}
		defer done()
		options.Since = &old
	}
	run := &Upgrading{Job: job}
	var planned *upgrade.Upgrade
	run.Outcome, err = driver.Run(ctx, func() (_ *refactor.Rewrite, err error) {
		if planned, err = e.planUpgrade(ctx, run, options); err != nil {
			return nil, err
		}
		return planned.Rewrite(), nil
	})
	if planned != nil {
		run.Result = planned.Result
		planned.Close()
	}
	return run, err
}

func (e *Engine) planUpgrade(ctx context.Context, run *Upgrading, options upgrade.Options) (*upgrade.Upgrade, error) {
	scope := run.Job.Scope
	e.Progress.Status("Reading the calls")
	dirs, units, err := findCallers(ctx, scope.dirs(), options.Library)
	if err != nil {
		return nil, err
	}
	var tree *refs.Tree
	if len(dirs) > 0 {
		if tree, err = refs.Load(ctx, dirs, scope.Recursive); err != nil {
			return nil, err
		}
		run.NotEntered = tree.NotEntered
		tree.States, err = e.stateSource(ctx, scope, func(text string) { run.Warnings = append(run.Warnings, text) })
		if err != nil {
			return nil, err
		}
	}
	closeDownloads := func() {}
	defer func() { closeDownloads() }()
	options.Download = func(sources []string) (dirs, failures map[string]string, err error) {
		e.Progress.Status("Downloading the modules")
		downloads, err := e.CLI.Download(ctx, sources)
		if err != nil {
			return nil, nil, err
		}
		closeDownloads = downloads.Close
		return downloads.Dirs, downloads.Failures, nil
	}
	return upgrade.Plan(ctx, tree, units, options)
}

// findCallers takes a folder with Terraform files for one root. Any other folder stands for the directories and the
// Terragrunt units in and below it.
func findCallers(
	ctx context.Context, named []string, library locate.Library,
) (dirs []string, units []*calls.Call, err error) {
	var trees []string
	for _, dir := range named {
		module, _ := load.Read(dir) // Whoever reads it next reports the errors.
		if slices.ContainsFunc(module.Names, load.IsConfig) && !slices.Contains(module.Names, "terragrunt.hcl") {
			dirs = append(dirs, dir)
		} else {
			trees = append(trees, dir)
		}
	}
	if len(trees) == 0 {
		return dirs, nil, nil
	}
	found, err := calls.Scan(ctx, trees, calls.Options{Library: library})
	if err != nil {
		return nil, nil, err
	}
	if found.Broken.HasErrors() {
		return nil, nil, found.Broken
	}
	units = slices.DeleteFunc(found.Calls, func(call *calls.Call) bool { return call.Form != calls.Unit })
	for _, tree := range trees {
		below, err := load.Dirs(tree)
		if err != nil {
			return nil, nil, err
		}
		dirs = append(dirs, slices.DeleteFunc(below, func(dir string) bool {
			return fspath.Contains(fspath.Real(library.Dir), fspath.Real(dir))
		})...)
	}
	return dirs, units, nil
}
