package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"tfmodgen/internal/engine/source"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
)

// keepHosts makes each provider's source stay as its modules have it. With or without a
// public host it can be another provider, to which the callers' resources would silently move.
func (e *Engine) keepHosts(providers []*model.Provider) {
	for _, provider := range providers {
		kept, isGenerated := e.generatedHost(provider)
		if isGenerated && provider.PublicHost != "" && provider.PublicHost != kept {
			e.Warn(fmt.Sprintf("the modules in %s keep their source without the host %s, as their callers may rely on it; "+
				"to change it, delete them and generate again",
				filepath.Join(e.Out, provider.Folder), provider.PublicHost))
		}
		if isGenerated {
			provider.PublicHost = kept
		}
	}
}

// generatedHost reads the first of the provider's modules in the output folder.
func (e *Engine) generatedHost(provider *model.Provider) (host string, isGenerated bool) {
	for _, kind := range schema.Kinds {
		folder := filepath.Join(e.Out, provider.Folder, kind.Folder())
		modules, _ := os.ReadDir(folder)
		for _, module := range modules {
			if dir, diags := load.ReadAlone(filepath.Join(folder, module.Name(), "versions.tf")); !diags.HasErrors() {
				return source.HostIn(dir, provider.Address)
			}
		}
	}
	return "", false
}
