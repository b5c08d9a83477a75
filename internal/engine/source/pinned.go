package source

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// Pin replaces each of a directory's providers by the one that its block in the configuration gives, if that names a
// version or a dump. Of several blocks for a provider, it takes the first whose modules the directory's version can
// use.
func (l *Loader) Pin(ctx context.Context, providers []*model.Provider) error {
	for i, locked := range providers {
		var candidates []*model.Provider
		for _, block := range l.Config.Providers {
			if !describes(block, locked.Address) {
				continue
			}
			provider, err := l.pinned(ctx, locked, block)
			if err != nil {
				return fmt.Errorf("cannot read the version of %s that %s pins: %w", locked.Address, config.FileName, err)
			}
			if candidates = append(candidates, provider); accepts(provider, locked.Version) {
				candidates = []*model.Provider{provider}
				break
			}
		}
		if len(candidates) > 0 {
			providers[i] = candidates[0]
		}
	}
	return nil
}

func (l *Loader) pinned(ctx context.Context, locked *model.Provider, block *config.Provider) (*model.Provider, error) {
	if block.Schema == "" && (block.Version == "" || block.Version == locked.Version) {
		return l.provider(locked.Schema, locked.Version, block), nil
	}
	return l.configured(ctx, block)
}

func accepts(provider *model.Provider, locked string) bool {
	wanted, constraintErr := version.NewConstraint(provider.VersionConstraint())
	exact, versionErr := version.NewVersion(locked)
	return constraintErr != nil || versionErr != nil || wanted.Check(exact)
}
