package walk

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"tfmodgen/internal/model"

	"golang.org/x/sync/errgroup"
)

// slowModuleInputs is the size from which Terraform takes many seconds to load a module.
const slowModuleInputs = 10_000

// Library is the modules of one request.
type Library struct {
	Modules []*model.Module
	// Warnings name whatever was left out, and other things that the user should know.
	Warnings []string
	// Dropped names the hints that were not used because they no longer fit the schema.
	Dropped []string
}

// Build selects the request's types and builds their modules.
func (r Request) Build(ctx context.Context) (*Library, error) {
	targets, err := r.Select()
	if err != nil {
		return nil, err
	}
	return r.BuildTargets(ctx, targets)
}

// BuildTargets builds the modules of the given types, in their order, on all cores.
func (r Request) BuildTargets(ctx context.Context, targets []model.Target) (*Library, error) {
	if err := checkPaths(targets); err != nil {
		return nil, err
	}
	if err := r.checkRules(); err != nil {
		return nil, err
	}
	modules := make([]*model.Module, len(targets))
	failures := make([]error, len(targets))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, target := range targets {
		workers.Go(func() error {
			if ctx.Err() == nil {
				modules[i], failures[i] = BuildModule(target, r.Rules)
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}

	library := &Library{}
	for _, provider := range r.Providers {
		isUsed := slices.ContainsFunc(targets, func(t model.Target) bool { return t.Provider == provider })
		if isUsed && provider.VersionConstraint() == "" && !provider.Address.IsBuiltIn() {
			library.warn("the version of %s is not known, so its modules accept any; give it with --provider-version, or as version in the provider block", provider.Address)
		}
		if gone := provider.GoneTypes(); isUsed && len(gone) > 0 {
			library.drop(provider.Folder, gone)
		}
		if isUsed && provider.Hints != nil && len(provider.Hints.RefusedIDs) > 0 {
			library.Dropped = append(library.Dropped, fmt.Sprintf("%s: the hints give %s an input `id` that the provider refuses, and that is dropped",
				provider.Folder, listNames(provider.Hints.RefusedIDs)))
		}
	}
	for i, module := range modules {
		if tooNew, ok := errors.AsType[*TooNewError](failures[i]); ok {
			library.warn("%s", tooNew)
			continue
		}
		if failures[i] != nil {
			return nil, failures[i]
		}
		library.add(module)
	}
	return library, nil
}

func (l *Library) add(module *model.Module) {
	l.Modules = append(l.Modules, module)
	for _, warning := range module.Warnings {
		if !slices.Contains(l.Warnings, warning) {
			l.Warnings = append(l.Warnings, warning)
		}
	}
	for _, omission := range module.Omissions {
		if omission.Cause == model.Inexpressible {
			l.warn("%s: %q is left out: %s", module.Dir(), omission.Path, omission.Reason)
		}
	}
	if len(module.MismatchedHints) > 0 {
		l.drop(module.Dir(), module.MismatchedHints)
	}
	if cut := cutBlocks(module); cut > 0 {
		l.warn("%s: max_depth leaves out %d of its optional blocks; its README lists them", module.Dir(), cut)
	}
	inputs := 0
	model.Visit(module.Fields, func(field *model.Field, _ model.Path) bool {
		if field.IsInput() {
			inputs++
		}
		return field.IsInput()
	})
	if inputs > slowModuleInputs {
		l.warn("%s has %d nested inputs, and Terraform is slow to load it; max_depth in a module block cuts it down", module.Dir(), inputs)
	}
}

func (l *Library) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}

func (l *Library) drop(dir string, names []string) {
	l.Dropped = append(l.Dropped, fmt.Sprintf("%s: the hints for %s no longer fit the schema, and are dropped", dir, listNames(names)))
}
