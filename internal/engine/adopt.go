package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/imports"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/walk"
)

// AdoptJob says what to adopt. Its Selection's globs are of addresses.
type AdoptJob struct {
	Source    Source
	Selection Selection
	// Into names the blueprints that take the resources which fit them.
	Into         []string
	AllowChanges bool
	Scope
	Rewriting refactor.Options
}

// Adoption is one run of adopt.
type Adoption struct {
	engine *Engine
	Job    AdoptJob
	Dir    string // the first of the job's Dirs
	Out    string // the library's folder
	Result *adopt.Result
	// Imports holds, for each root, the resources that were written for its import blocks.
	Imports  []*imports.Result
	Warnings []string
	Outcome  refactor.Outcome

	schemas *walk.Request
}

// Adopt turns the directories' resources into module calls, in memory or with Write on disk.
func (e *Engine) Adopt(ctx context.Context, job AdoptJob) (*Adoption, error) {
	defer e.Progress.Clear()
	run := &Adoption{engine: e, Job: job, Dir: job.dirs()[0], Out: e.Out}
	driver, err := e.driver(run.Job.Scope, &run.Job.Rewriting)
	if err != nil {
		return nil, err
	}
	run.Outcome, err = driver.Run(ctx, func() (*refactor.Rewrite, error) { return run.read(ctx, &driver) })
	if err != nil {
		return nil, run.explainMissingSchema(err)
	}
	if proof := run.Outcome.Proof; proof != nil && proof.Method == prove.Plan {
		for _, result := range run.Imports {
			proof.Imports += result.Pending
		}
	}
	run.Warnings = slices.Concat(run.Warnings, run.Result.Warnings, run.unlistedWarnings())
	return run, nil
}

// explainMissingSchema corrects the advice for a run that takes its schemas from elsewhere than the provider blocks.
func (run *Adoption) explainMissingSchema(err error) error {
	diags, _ := errors.AsType[hcl.Diagnostics](err)
	for _, diag := range diags {
		if diag.Summary == walk.NoProviderSchema && run.engine.readsDir(run.Job.Source) {
			diag.Detail = fmt.Sprintf("The schemas come from %s, which does not use the provider of this block. Add it to "+
				"required_providers there and run terraform init, or leave the blueprint out of --into.", run.Dir)
		}
	}
	return err
}

func (run *Adoption) read(ctx context.Context, driver *refactor.Driver) (*refactor.Rewrite, error) {
	if err := run.checkInto(); err != nil {
		return nil, err
	}
	tree, err := refs.Load(ctx, run.Job.dirs(), run.Job.Recursive)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(run.Job.Selection.Globs, namesCalls) {
		return run.readCalls(ctx, tree)
	}
	if tree, err = run.writeImports(ctx, driver, tree); err != nil {
		return nil, err
	}
	run.Result, err = run.plan(ctx, tree)
	if err != nil || len(run.Result.Adopted) == 0 && run.importChanges() == nil {
		return nil, err
	}
	if err := run.checkModules(ctx, run.engine.job(run.Result.Modules, emit.Generated)); err != nil {
		return nil, err
	}
	if err := run.leaveUnpublished(ctx); err != nil {
		return nil, err
	}
	whole := run.Result
	parts, partOf := partsOf(whole.Adopted)
	rewrite := &refactor.Rewrite{
		Reach: refactor.ReachOf(tree), Parts: parts, Initialised: run.engine.readsDir(run.Job.Source),
	}
	rewrite.Draft = func(_ context.Context, putBack map[int]refactor.Refusal) (_ refactor.Draft, err error) {
		run.Result = whole
		if len(putBack) > 0 && len(whole.Adopted) > 0 {
			run.Result, err = whole.Without(func(a adopt.Adopted) *refactor.Refusal {
				if why, isPutBack := putBack[partOf[callKey(a)]]; isPutBack {
					return &refactor.Refusal{Reason: why.Reason, Place: a.Place, Detail: why.Detail}
				}
				return nil
			})
		}
		if err != nil {
			return refactor.Draft{}, err
		}
		return refactor.Draft{Changes: run.Result.Changes, Modules: new(run.engine.job(run.Result.Modules, emit.Generated))},
			nil
	}
	run.afterImports(rewrite)
	return rewrite, nil
}

// partsOf makes one part of each call, even if several directories share its file.
func partsOf(adopted []adopt.Adopted) (parts []prove.Part, byCall map[string]int) {
	byCall = map[string]int{}
	for _, a := range adopted {
		if i, isListed := byCall[callKey(a)]; isListed {
			parts[i].Blocks = append(parts[i].Blocks, addrs.Parse(a.Address))
			continue
		}
		byCall[callKey(a)] = len(parts)
		blocks := []addrs.Address{addrs.Parse(a.Address), addrs.Parse(a.Call)}
		parts = append(parts, prove.Part{Place: hcl.Range{Filename: a.CallFile}, Blocks: blocks, MayChange: a.MayChange})
	}
	return parts, byCall
}

func callKey(a adopt.Adopted) string { return fspath.Real(a.CallFile) + " " + a.Call }

func (run *Adoption) plan(ctx context.Context, tree *refs.Tree) (*adopt.Result, error) {
	selected, err := adopt.Select(tree, run.Job.Selection.Globs, run.Job.Selection.Exclude)
	if err != nil {
		return nil, err
	}
	tree.States, err = run.engine.stateSource(ctx, run.Job.Scope, run.warn)
	if err != nil || len(selected) == 0 {
		return &adopt.Result{NotEntered: tree.NotEntered}, err
	}
	options, err := run.options(ctx, tree)
	if err != nil {
		return nil, err
	}
	return adopt.Plan(ctx, tree, selected, options)
}

func (run *Adoption) warn(text string) { run.Warnings = append(run.Warnings, text) }

func (run *Adoption) options(ctx context.Context, tree *refs.Tree) (options adopt.Options, err error) {
	options = adopt.Options{
		Out: run.engine.Out, MovedFile: run.Job.Rewriting.MovedFile, LibrarySource: run.engine.Config.LibrarySource,
	}
	options.Exclude, options.AllowChanges = run.Job.Selection.Exclude, run.Job.AllowChanges
	options.Imported = run.imported()
	options.Request, err = run.request(ctx, tree)
	if err != nil {
		return options, err
	}
	isUnasked := func(b *blueprint.Folder) bool { return !slices.Contains(run.Job.Into, b.Settings.Name) }
	options.Into = slices.DeleteFunc(slices.Clone(options.Request.Blueprints), isUnasked)
	options.DefaultRegistry = sync.OnceValues(func() (string, error) {
		return run.engine.CLI.DefaultRegistry(ctx, run.Dir)
	})
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.engine.CLI.ProgramVersion(ctx, run.Dir); err != nil && run.engine.CLI.Path != "" {
		return options, err
	}
	return options, nil
}

// request reads the schemas once.
func (run *Adoption) request(ctx context.Context, tree *refs.Tree) (walk.Request, error) {
	if run.schemas == nil {
		request, err := run.engine.treeRequest(ctx, tree, run.Job.Source,
			Selection{SingleBlocks: run.Job.Selection.SingleBlocks})
		if err != nil {
			return request, err
		}
		run.schemas = &request
	}
	return *run.schemas, nil
}

func (run *Adoption) checkInto() error {
	var names []string
	for _, block := range run.engine.Config.Blueprints {
		names = append(names, block.Name)
	}
	for _, name := range run.Job.Into {
		if !slices.Contains(names, name) {
			advice := cmp.Or(suggest.Sentence(name, names), " Add a blueprint block for it.")
			return fmt.Errorf("--into: %s has no blueprint %q.%s", config.FileName, name, advice)
		}
	}
	return nil
}
