package walk

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/sync/errgroup"
)

// Library is the modules of one request.
type Library struct {
	Modules []*model.Module
	// Warnings name whatever was left out, and other things that the user should know.
	Warnings []string
	// Dropped names the hints that were not used, because they no longer fit the schema or are not to be trusted.
	Dropped []string
	// Broken holds the blueprints that do not fit the schemas of a Lenient request. Any other request fails on the first.
	Broken []BrokenBlueprint
}

// BrokenBlueprint is a blueprint, and what keeps it from being built.
type BrokenBlueprint struct {
	*blueprint.Folder
	Diagnostics hcl.Diagnostics
}

// Build selects the request's types and builds their modules.
func (r Request) Build(ctx context.Context) (*Library, error) {
	targets, err := r.Select()
	if err != nil {
		return nil, err
	}
	return r.BuildTargets(ctx, targets, r.SelectBlueprints()...)
}

// BuildTargets builds the modules of the given types and blueprints, in their order, on all cores.
func (r Request) BuildTargets(
	ctx context.Context, targets []model.Target, folders ...*blueprint.Folder,
) (*Library, error) {
	if err := checkPaths(targets); err != nil {
		return nil, err
	}
	if err := r.checkRules(); err != nil {
		return nil, err
	}
	modules := make([]*model.Module, len(targets)+len(folders))
	failures := make([]error, len(modules))
	blueprints := &blueprintSet{providers: r.Providers, rules: r.Rules}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range modules {
		workers.Go(func() error {
			switch {
			case ctx.Err() != nil:
			case i < len(targets):
				modules[i], failures[i] = BuildModule(targets[i], r.Rules)
			default:
				modules[i], failures[i] = blueprints.build(folders[i-len(targets)])
				if failures[i] == nil {
					addLearnedProblem(modules[i])
				}
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}

	library := &Library{}
	for _, provider := range r.Providers {
		isUsed := slices.ContainsFunc(modules, func(m *model.Module) bool {
			return m != nil && slices.ContainsFunc(m.Resources, func(r *model.Resource) bool { return r.Provider == provider })
		})
		if isUsed && provider.VersionConstraint() == "" && !provider.Address.IsBuiltIn() {
			library.warn("the version of %s is not known, so its modules accept any; give it with --provider-version, or as "+
				"version in the provider block", provider.Address)
		}
		if isUsed {
			library.Dropped = append(library.Dropped, droppedHints(provider, modules)...)
		}
	}
	for i, module := range modules {
		if tooNew, ok := errors.AsType[*TooNewError](failures[i]); ok {
			library.warn("%s", tooNew)
			continue
		}
		if diags, hasPlace := errors.AsType[hcl.Diagnostics](failures[i]); hasPlace && r.Lenient && i >= len(targets) {
			library.Broken = append(library.Broken, BrokenBlueprint{folders[i-len(targets)], diags})
			continue
		}
		if unfit, isUnfit := errors.AsType[*unfitRuleError](failures[i]); isUnfit {
			return nil, unfit.withOthers(failures[i+1:]).diagnostics()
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
	if folder := module.Blueprint; folder != nil && len(folder.LeftOut) > 0 && folder.Settings.FileGlobs == nil {
		l.warn("%s: not copied into the module, as its code does not name them: %s; files = [GLOB] adds any that it needs, "+
			"and files = [] says that it needs none",
			folder.Settings.Source, english.SomeOf(folder.LeftOut))
	}
	if len(module.MismatchedHints) > 0 {
		l.Dropped = append(l.Dropped, noLongerFit(module.Dir(), module.MismatchedHints))
	}
	if cut := cutBlocks(module); cut > 0 {
		l.warn("%s: max_depth leaves out %d of its optional blocks; its README lists them", module.Dir(), cut)
	}
	if inputs := module.CountInputs(); inputs > model.SlowModuleInputs {
		l.warn("%s has %d nested inputs, and Terraform is slow to load it; max_depth in a module block cuts it down",
			module.Dir(), inputs)
	}
}

func (l *Library) warn(format string, args ...any) {
	l.Warnings = append(l.Warnings, fmt.Sprintf(format, args...))
}
