package engine

import (
	"context"
	"slices"

	"tfmodgen/internal/check/diff"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk"
)

// blueprintPairs builds on both sides the selected blueprints that use a provider which is compared.
// Their other providers are the configuration's, and the same on both sides.
func (e *Engine) blueprintPairs(
	ctx context.Context, request walk.Request, old, now []*model.Provider,
) ([]diff.BlueprintPair, error) {
	isCompared := func(name string) bool {
		return slices.ContainsFunc(now, func(p *model.Provider) bool { return p.Address.Name == name })
	}
	folders := slices.DeleteFunc(request.SelectBlueprints(), func(folder *blueprint.Folder) bool {
		return !slices.ContainsFunc(providerNames(folder), isCompared)
	})
	others, err := e.loader.Configured(ctx,
		slices.DeleteFunc(slices.Clone(e.Config.Providers), func(block *config.Provider) bool {
			name := block.Name
			if block.Source != nil {
				name = block.Source.Name
			}
			isUsed := slices.ContainsFunc(folders, func(folder *blueprint.Folder) bool {
				return slices.Contains(providerNames(folder), name)
			})
			return !isUsed || isCompared(name)
		}))
	if err != nil {
		return nil, err
	}
	if err := e.loadHints(others); err != nil {
		return nil, err
	}
	pairs := make([]diff.BlueprintPair, len(folders))
	for i, folder := range folders {
		pairs[i].Name = folder.Settings.Name
		pairs[i].Before, _ = walk.FitBlueprint(folder, slices.Concat(old, others), e.Config.Modules)
		pairs[i].After, pairs[i].Refusals = walk.FitBlueprint(folder, slices.Concat(now, others), e.Config.Modules)
	}
	return pairs, nil
}

// providerNames lists the last part of the source of each block's provider.
func providerNames(folder *blueprint.Folder) (names []string) {
	for _, resource := range folder.Code.Resources {
		if source := folder.Code.ProviderSource(resource.ProviderName()); source != load.BuiltInProvider {
			address, _ := addrs.ParseProvider(source)
			names = append(names, address.Name)
		}
	}
	return names
}
