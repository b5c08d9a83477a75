package engine

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/engine/pages"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk"
)

// loadDescriptions gives each provider the text that an earlier `gen --docs` saved for it.
func (e *Engine) loadDescriptions(providers []*model.Provider) error {
	for _, provider := range providers {
		file, err := descriptions.Read(descriptions.Path(e.Out, provider.Folder))
		if err != nil {
			return err
		}
		if file != nil && file.Provider == provider.Address.String() {
			provider.Descriptions = file
		}
	}
	return nil
}

// readDocs takes the text for the library's types from folders of pages, and returns the providers that got any.
// Other types keep what they have, unless isWhole says that the library has no others.
func readDocs(ctx context.Context, dirs []string, library *walk.Library, isWhole bool) ([]*model.Provider, error) {
	targets := wrappedTypes(library)
	found := make([]descriptions.Type, len(targets))
	for _, dir := range dirs {
		if err := describeFrom(ctx, dir, targets, found); err != nil {
			return nil, err
		}
	}
	var providers []*model.Provider
	for i, target := range targets {
		if found[i].Page != "" && !slices.Contains(providers, target.Provider) {
			providers = append(providers, target.Provider)
		}
	}
	for _, provider := range providers {
		file := descriptions.New(provider.Address)
		if provider.Descriptions != nil && !isWhole {
			maps.Copy(file.Types, provider.Descriptions.Types)
		}
		for i, target := range targets {
			if target.Provider != provider {
				continue
			}
			if found[i].Page == "" {
				found[i] = target.Described()
			}
			found[i].ProviderVersion = provider.Version
			file.Types[hints.Key(target.Kind, target.Type)] = found[i]
		}
		provider.Descriptions = file
	}
	return providers, nil
}

// describeFrom fills in the targets that have a page in dir, and had none in an earlier folder.
func describeFrom(ctx context.Context, dir string, targets []model.Target, found []descriptions.Type) error {
	folder, err := pages.Open(dir)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(targets, folder.Has) {
		return fmt.Errorf("%s has no page for any of the selected types; give --docs a checkout of their provider, "+
			"at the version that you generate from", dir)
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, target := range targets {
		workers.Go(func() error {
			if found[i].Page != "" || ctx.Err() != nil {
				return ctx.Err()
			}
			resource, err := walk.ReadResource(target)
			if err == nil {
				found[i] = folder.Describe(resource)
			}
			return err
		})
	}
	return workers.Wait()
}

// wrappedTypes lists the types of all the library's resources, each once.
func wrappedTypes(library *walk.Library) []model.Target {
	var targets []model.Target
	seen := map[model.Target]bool{}
	for _, module := range library.Modules {
		for _, resource := range module.Resources {
			if !seen[resource.Target] {
				seen[resource.Target] = true
				targets = append(targets, resource.Target)
			}
		}
	}
	return targets
}

// saveDescriptions writes the providers' files, or only compares them, and adds them to the run's report.
func (run *Generation) saveDescriptions(providers []*model.Provider) error {
	for _, provider := range providers {
		text, err := provider.Descriptions.Encode()
		if err != nil {
			return err
		}
		file, name := descriptions.Path(run.Out, provider.Folder), path.Join(provider.Folder, descriptions.FileName)
		switch old, err := os.ReadFile(file); {
		case err != nil:
			run.Files.Missing = append(run.Files.Missing, name)
		case bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), text):
			continue
		default:
			run.Files.Changed = append(run.Files.Changed, name)
		}
		if !run.Check {
			if err := fspath.ReplaceFile(file, text); err != nil {
				return fmt.Errorf("cannot save the descriptions: %w", err)
			}
		}
	}
	return nil
}

// warnOfOldDescriptions tells of types that were added, or whose provider was upgraded, since the pages were read.
func (run *Generation) warnOfOldDescriptions(providers []*model.Provider) {
	outdated := map[*model.Provider]int{}
	for _, target := range wrappedTypes(run.Library) {
		if file := target.Provider.Descriptions; file != nil {
			if saved, isSaved := file.Types[hints.Key(target.Kind, target.Type)]; !isSaved ||
				saved.ProviderVersion != target.Provider.Version {
				outdated[target.Provider]++
			}
		}
	}
	for _, provider := range providers {
		if count := outdated[provider]; count > 0 {
			run.Library.Warnings = append(run.Library.Warnings,
				fmt.Sprintf("%s is missing or out of date for %s; gen --docs updates it",
					descriptions.Path(run.Out, provider.Folder), english.Count(count, "type")))
		}
	}
}
