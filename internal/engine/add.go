package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/engine/catalog"
	"tfmodgen/internal/engine/starter"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/walk"
)

// Catalog lists the selected blueprints of the catalog.
func Catalog(selection Selection) (entries []*catalog.Entry, err error) {
	names := catalog.Names()
	for _, glob := range selection.Globs {
		if !slices.ContainsFunc(names, glob.Matches) {
			return nil, fmt.Errorf("no blueprint of the catalog matches %q; leave it out to see them all", glob.Pattern)
		}
	}
	for _, name := range names {
		if len(selection.Globs) > 0 && !config.AnyMatches(selection.Globs, name) ||
			config.AnyMatches(selection.Exclude, name) {
			continue
		}
		entry, err := catalog.Read(name)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Addition is what Add has changed.
type Addition struct {
	Blueprints []AddedBlueprint
	// Providers holds the new provider blocks.
	Providers []*starter.Provider
	// Kept names the library's own blueprints that the new ones call.
	Kept []string
}

// AddedBlueprint is a copy of one of the catalog's blueprints.
type AddedBlueprint struct {
	From, Name, Dir string
}

// Add copies blueprints of the catalog into the library, with those that they call, and names them in the
// configuration. rename is "", or the name for the first one. It starts no other program, and changes nothing if it
// fails.
func (e *Engine) Add(ctx context.Context, names []string, rename, configPath string) (*Addition, error) {
	added := &Addition{}
	entries, err := catalog.WithCalled(names, func(called string) bool {
		isKept := slices.ContainsFunc(e.Config.Blueprints, func(b *config.Blueprint) bool { return b.Name == called })
		if isKept && !slices.Contains(added.Kept, called) {
			added.Kept = append(added.Kept, called)
		}
		return isKept
	})
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(e.Out, outdir.ManifestName)); err == nil && len(e.Config.Providers) == 0 {
		return nil, fmt.Errorf("the modules in %s come from no provider block, and a first one would make gen remove them; "+
			"write a provider block for them into %s, and add again", e.Out, configPath)
	}
	var blueprints []newBlueprint
	for i, entry := range entries {
		block := starter.BlueprintBlock{Name: entry.Name}
		if i == 0 {
			block.Name = cmp.Or(rename, entry.Name)
		}
		if block.Providers, err = e.chooseProviders(ctx, entry, added); err != nil {
			return nil, err
		}
		blueprints = append(blueprints, newBlueprint{block: block, write: entry.CopyTo})
		added.Blueprints = append(added.Blueprints,
			AddedBlueprint{From: entry.Name, Name: block.Name, Dir: blueprintDir(configPath, block.Name)})
	}
	return added, writeBlueprints(configPath, added.Providers, blueprints)
}

// chooseProviders finds a block that fits each provider of a blueprint, or notes a new one in added.
// It returns the labels that the blueprint's block must name, which it must where a provider has several.
func (e *Engine) chooseProviders(
	ctx context.Context, entry *catalog.Entry, added *Addition,
) (labels []string, err error) {
	for _, needed := range entry.Providers {
		blocks := slices.DeleteFunc(slices.Clone(e.Config.Providers), func(block *config.Provider) bool {
			return e.providerName(ctx, block) != needed.Name
		})
		if len(blocks) == 0 {
			if !slices.ContainsFunc(added.Providers, func(p *starter.Provider) bool { return p.Name == needed.Name }) {
				block := &starter.Provider{Name: needed.Name, Source: needed.Source, Version: needed.Tested}
				added.Providers = append(added.Providers, block)
			}
			continue
		}
		var misfits []error
		chosen := slices.IndexFunc(blocks, func(block *config.Provider) bool {
			misfit := e.checkFit(ctx, entry, needed, block)
			misfits = append(misfits, misfit)
			return misfit == nil
		})
		if chosen < 0 {
			return nil, errors.Join(misfits...)
		}
		if len(blocks) > 1 {
			labels = append(labels, blocks[chosen].Name)
		}
	}
	return labels, nil
}

// providerName gives the last part of a block's source, which may be stated only in its dump.
func (e *Engine) providerName(ctx context.Context, block *config.Provider) string {
	if block.Source != nil {
		return block.Source.Name
	}
	if providers, err := e.loader.Configured(ctx, []*config.Provider{block}); err == nil {
		return providers[0].Address.Name
	}
	return block.Name
}

// checkFit goes by the block's version. If the block has a dump, it also builds the blueprint from that.
func (e *Engine) checkFit(
	ctx context.Context, entry *catalog.Entry, needed catalog.Requirement, block *config.Provider,
) error {
	if !needed.Accepts(block.Version) {
		return fmt.Errorf("%s needs %s %s, and provider %q at %s:%d has version %s. Nothing was added. "+
			"Change the block to version %s, or write a second one with that version and another label",
			entry.Name, needed.Source, needed.Fits, block.Name, block.Range.Filename, block.Range.Start.Line, block.Version,
			needed.Tested)
	}
	if block.Schema == "" {
		return nil
	}
	providers, err := e.loader.Configured(ctx, []*config.Provider{block})
	if err != nil {
		return err
	}
	err = buildFromCatalog(entry.Name, providers)
	if diags, isMisfit := errors.AsType[hcl.Diagnostics](err); isMisfit {
		return fmt.Errorf("%s does not fit the schema in %s: %s Nothing was added. "+
			"It is tested with version %s and no min_terraform",
			entry.Name, block.Schema, diags[0].Detail, needed.Tested)
	}
	return err
}

// buildFromCatalog builds a blueprint in a scratch folder. It uses no house rules: the user can edit the copy to suit
// those.
func buildFromCatalog(name string, providers []*model.Provider) error {
	entries, err := catalog.WithCalled([]string{name}, func(string) bool { return false })
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tfmodgen-add-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	configPath := filepath.Join(scratch, config.FileName)
	var blueprints []newBlueprint
	for _, entry := range entries {
		blueprints = append(blueprints, newBlueprint{block: starter.BlueprintBlock{Name: entry.Name}, write: entry.CopyTo})
	}
	if err := writeBlueprints(configPath, nil, blueprints); err != nil {
		return err
	}
	settings, err := config.Load(configPath)
	if err != nil {
		return err
	}
	folders, err := blueprint.ReadAll(settings.Blueprints, settings.Out)
	if err != nil {
		return err
	}
	_, err = walk.BuildBlueprint(folders[0], providers, nil)
	return err
}
