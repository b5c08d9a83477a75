package engine

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"tfmodgen/internal/config"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/inline"
	"tfmodgen/internal/refactor/migrate"
	"tfmodgen/internal/terraform/refs"
)

func namesCalls(glob config.Glob) bool { return strings.HasPrefix(glob.Pattern, "module.") }

// readCalls is read for a run whose globs name module calls.
func (run *Adoption) readCalls(ctx context.Context, tree *refs.Tree) (*refactor.Rewrite, error) {
	job, err := run.migration(ctx, tree)
	if err != nil {
		return nil, err
	}
	whole, err := job.Plan(ctx, nil)
	if err != nil {
		return nil, err
	}
	if run.Result = whole.Report; len(whole.Calls) == 0 {
		return nil, nil
	}
	rewrite := &refactor.Rewrite{Reach: refactor.ReachOf(tree), Parts: whole.Parts}
	rewrite.Initialised = run.engine.readsDir(run.Job.Source)
	rewrite.Draft = func(ctx context.Context, putBack map[int]refactor.Refusal) (_ refactor.Draft, err error) {
		result := whole
		if len(putBack) > 0 {
			if result, err = job.Plan(ctx, whole.Leaving(putBack)); err != nil {
				return refactor.Draft{}, err
			}
		}
		run.Result = result.Report
		modules := run.engine.job(run.Result.Modules, emit.Generated)
		return refactor.Draft{Changes: run.Result.Changes, Modules: &modules}, nil
	}
	return rewrite, nil
}

// pullingOnce keeps the states that it has pulled, for all the trees that a migration reads.
func pullingOnce(pull func(dir string) ([]refs.State, error)) func(dir string) ([]refs.State, error) {
	pulls := map[string]func() ([]refs.State, error){}
	return func(dir string) ([]refs.State, error) {
		if pulls[dir] == nil {
			pulls[dir] = sync.OnceValues(func() ([]refs.State, error) { return pull(dir) })
		}
		return pulls[dir]()
	}
}

func (run *Adoption) migration(ctx context.Context, tree *refs.Tree) (job migrate.Job, err error) {
	if slices.ContainsFunc(run.Job.Selection.Globs, func(glob config.Glob) bool { return !namesCalls(glob) }) {
		return job, errors.New("a run adopts either resources or module calls; name each kind in a run of its own")
	}
	job = migrate.Job{Tree: tree, Into: run.Job.Into, AllowChanges: run.Job.AllowChanges}
	job.Calls, err = inline.FindOthers(tree, run.engine.finderOf(tree), run.Job.Selection.Globs, run.Job.Selection.Exclude)
	if err != nil {
		return job, err
	}
	if tree.States, err = run.engine.stateSource(ctx, run.Job.Scope, run.warn); err != nil {
		return job, err
	}
	tree.States.Pull = pullingOnce(tree.States.Pull)
	options, err := run.options(ctx, tree)
	if err != nil {
		return job, err
	}
	job.Inliner = inline.New(inline.Options{
		Providers: options.Request.Providers, MovedFile: run.Job.Rewriting.MovedFile, IsInterim: true,
	})
	job.Adopt = func(ctx context.Context, interim *refs.Tree, selected []adopt.Selected) (_ *adopt.Result, err error) {
		if run.Result, err = adopt.Plan(ctx, interim, selected, options); err != nil {
			return nil, err
		}
		if err := run.checkModules(ctx, run.engine.job(run.Result.Modules, emit.Generated)); err != nil {
			return nil, err
		}
		err = run.leaveUnpublished(ctx)
		return run.Result, err
	}
	return job, nil
}
