package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/check/diff"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/walk"
)

// Diff compares the libraries that two sides give with the same settings and rules. A side is a dump or
// NAMESPACE/NAME@VERSION.
func (e *Engine) Diff(ctx context.Context, oldSide, newSide string, selection Selection) (*diff.Report, error) {
	defer e.Progress.Clear()
	old, err := e.loadSide(ctx, oldSide)
	if err != nil {
		return nil, err
	}
	now, err := e.loadSide(ctx, newSide)
	if err != nil {
		return nil, err
	}
	if old, now, err = e.pairProviders(old, now); err != nil {
		return nil, err
	}
	// A glob may match on one side only, but one that matches on neither is a mistake.
	both := walk.Request{Providers: slices.Concat(old, now)}
	selection.apply(&both)
	if both.Blueprints, err = e.readBlueprints(); err != nil {
		return nil, err
	}
	// A blueprint counts as a match even if it also needs providers that are not compared.
	both.AllProviders = true
	if _, err := both.Select(); err != nil {
		return nil, err
	}
	for _, provider := range both.Providers {
		for _, block := range e.Config.Providers {
			if block.Name == provider.Folder {
				provider.Include, provider.Exclude, provider.Kinds = block.Include, block.Exclude, block.Kinds
			}
		}
	}

	// Hints add and remove inputs too.
	if err := e.loadHints(both.Providers); err != nil {
		return nil, err
	}

	blueprints, err := e.blueprintPairs(ctx, both, old, now)
	if err != nil {
		return nil, err
	}

	request := both
	request.AllProviders, request.Blueprints = false, nil
	request.Rules, request.Lenient = e.Config.Modules, true
	request.Providers = old
	oldLibrary, err := request.Build(ctx)
	if err != nil {
		return nil, err
	}
	request.Providers = now
	newLibrary, err := request.Build(ctx)
	if err != nil {
		return nil, err
	}
	if len(oldLibrary.Modules)+len(newLibrary.Modules)+len(blueprints) == 0 {
		return nil, fmt.Errorf("%s includes no type of either side; name the types to compare with a glob", e.Config.Path)
	}
	request.Lenient, request.Blueprints = false, both.Blueprints
	if _, err := request.Select(); err != nil && len(selection.Globs) == 0 &&
		len(oldLibrary.Modules)+len(newLibrary.Modules) > 0 {
		e.warnOfRefusal(err)
	} else if _, err := request.BuildTargets(ctx, nil); err != nil {
		e.warnOfRefusal(err)
	}
	changes, err := diff.Compare(ctx, oldLibrary.Modules, newLibrary.Modules, blueprints)
	if err != nil {
		return nil, err
	}
	for i := range old {
		changes.MajorUpgrade = changes.MajorUpgrade || isMajorUpgrade(old[i].Version, now[i].Version, changes)
	}
	return changes, nil
}

// isMajorUpgrade goes by the changes where a side is a dump, which has no version.
func isMajorUpgrade(from, to string, changes *diff.Report) bool {
	before, beforeErr := version.NewVersion(from)
	after, afterErr := version.NewVersion(to)
	if beforeErr != nil || afterErr != nil {
		return changes.Breaking() > 0
	}
	old, now := before.Segments(), after.Segments()
	return now[0] > old[0] || now[0] == 0 && old[0] == 0 && now[1] > old[1]
}

func (e *Engine) warnOfRefusal(err error) {
	reasons := []error{err}
	if diags, ok := errors.AsType[hcl.Diagnostics](err); ok {
		reasons = diags.Errs()
	}
	for _, reason := range reasons {
		e.Warn(fmt.Sprintf("after the upgrade, gen will refuse %v", reason))
	}
}

func (e *Engine) loadSide(ctx context.Context, side string) ([]*model.Provider, error) {
	if _, err := os.Stat(side); side == "-" || !errors.Is(err, fs.ErrNotExist) {
		return e.loader.Dump(side, "")
	}
	if !strings.Contains(side, "@") || strings.HasSuffix(side, ".json") || strings.HasSuffix(side, ".gz") {
		return nil, fmt.Errorf("there is no file %s; give a schema dump or NAMESPACE/NAME@VERSION", side)
	}
	provider, err := e.loader.Install(ctx, side)
	return []*model.Provider{provider}, err
}

// pairProviders keeps the providers that both sides have: a working directory's dump often holds others.
func (e *Engine) pairProviders(old, now []*model.Provider) (oldPaired, nowPaired []*model.Provider, err error) {
	for _, exact := range []bool{true, false} {
		old = slices.DeleteFunc(old, func(before *model.Provider) bool {
			i := slices.IndexFunc(now, func(after *model.Provider) bool {
				return after.Schema.Address == before.Schema.Address || !exact && after.Address.Name == before.Address.Name
			})
			if i < 0 {
				return false
			}
			if !exact {
				e.Warn(fmt.Sprintf("comparing %s with %s, which has another source", before.Schema.Address, now[i].Schema.Address))
			}
			// Only one of them may have found its block in the configuration.
			if !slices.ContainsFunc(e.Config.Providers,
				func(block *config.Provider) bool { return block.Name == before.Folder }) {
				before.Folder = now[i].Folder
			}
			now[i].Folder = before.Folder
			oldPaired, nowPaired = append(oldPaired, before), append(nowPaired, now[i])
			now = slices.Delete(now, i, i+1)
			return true
		})
	}
	var alone []string
	for _, provider := range slices.Concat(old, now) {
		alone = append(alone, provider.Address.String())
	}
	if len(oldPaired) == 0 {
		return nil, nil, fmt.Errorf("OLD and NEW have no provider in common (%s); give two versions of one provider",
			strings.Join(alone, ", "))
	}
	if len(alone) > 0 {
		e.Warn("on one side only, and not compared: " + strings.Join(alone, ", "))
	}
	return oldPaired, nowPaired, nil
}
