package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/engine/source"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk"
)

// Source says where the schemas come from: the first field that is set, else the configuration, else the current
// directory.
type Source struct {
	Schema, ProviderVersion string
	Providers               []string // NAMESPACE/NAME[@CONSTRAINT]
	Dir                     string
	// Pinned takes a provider of Dir from its block in the configuration, as gen does, if that names a version or a dump.
	Pinned bool
	// spelledIn holds the code that will call the modules, whose spelling of a public host they take.
	spelledIn []*load.Dir
}

// Selection narrows a request to some types, and says how their blocks are passed.
type Selection struct {
	Globs, Exclude []config.Glob
	Kinds          []schema.Kind
	SingleBlocks   config.BlockStyle
}

func (s Selection) narrows() bool { return len(s.Globs)+len(s.Exclude)+len(s.Kinds) > 0 }

func (s Selection) apply(request *walk.Request) {
	request.Globs, request.Exclude = s.Globs, s.Exclude
	request.Kinds = s.Kinds
	for _, provider := range request.Providers {
		provider.SingleBlocks = cmp.Or(s.SingleBlocks, provider.SingleBlocks)
	}
}

// Request reads the schemas and the output folder's hints, ready to build the selected modules.
func (e *Engine) Request(ctx context.Context, from Source, selection Selection) (walk.Request, error) {
	request, err := e.load(ctx, from)
	if err != nil {
		return request, err
	}
	selection.apply(&request)
	for _, dir := range from.spelledIn {
		source.TakeHosts(request.Providers, dir)
	}
	e.keepHosts(request.Providers)
	e.restoreExtras(request.Providers)
	if request.Blueprints, err = e.readBlueprints(); err != nil {
		return request, err
	}
	return request, errors.Join(e.loadHints(request.Providers), e.loadDescriptions(request.Providers))
}

// Offer is what gen can make modules of.
type Offer struct {
	Types      []model.Target
	Blueprints []*blueprint.Folder
}

// IsDeprecated decodes the type's schema, which completion of names has no time for.
func (*Offer) IsDeprecated(target model.Target) (bool, error) {
	docs, err := walk.ReadDocs(target)
	return docs.Deprecated, err
}

// Offered lists the selected blueprints, and types among all that the providers have, whatever the configuration
// includes.
func (e *Engine) Offered(ctx context.Context, from Source, selection Selection) (*Offer, error) {
	defer e.Progress.Clear()
	request, err := e.load(ctx, from)
	if err != nil {
		return nil, err
	}
	for _, provider := range request.Providers {
		provider.Include, provider.Exclude, provider.Kinds = nil, nil, nil
	}
	selection.apply(&request)
	if request.Blueprints, err = e.readBlueprints(); err != nil {
		e.Warn(fmt.Sprintf("the blueprints are not listed: %v", err))
	}
	types, err := request.Select()
	return &Offer{types, request.SelectBlueprints()}, err
}

// readsDir reports whether the schemas are those of an initialised working directory.
func (e *Engine) readsDir(from Source) bool {
	return from.Schema == "" && len(from.Providers) == 0 && (from.Dir != "" || len(e.Config.Providers) == 0)
}

// load returns a request for all that the source offers. Its AllProviders is set if that is the configuration's
// provider blocks.
func (e *Engine) load(ctx context.Context, from Source) (request walk.Request, err error) {
	if from.ProviderVersion != "" && from.Schema == "" {
		return request, errors.New("--provider-version goes with --schema; to install a version, " +
			"write --provider NAMESPACE/NAME@VERSION")
	}
	request.Rules = e.Config.Modules
	switch {
	case from.Schema != "":
		request.Providers, err = e.loader.Dump(from.Schema, from.ProviderVersion)
	case len(from.Providers) > 0:
		for _, spec := range from.Providers {
			provider, err := e.loader.Install(ctx, spec)
			if err != nil {
				return request, err
			}
			request.Providers = append(request.Providers, provider)
		}
	case !e.readsDir(from):
		request.AllProviders = true
		request.Providers, err = e.loader.Configured(ctx, e.Config.Providers)
	default:
		request.Providers, err = e.loader.Dir(ctx, cmp.Or(from.Dir, "."))
		if err == nil && from.Pinned {
			err = e.loader.Pin(ctx, request.Providers)
		}
	}
	request.OtherProviders = slices.ContainsFunc(e.Config.Providers, func(block *config.Provider) bool {
		return !slices.ContainsFunc(request.Providers, func(p *model.Provider) bool { return p.Folder == block.Name })
	})
	return request, err
}

// loadHints gives each provider the hints that the output folder holds for it.
func (e *Engine) loadHints(providers []*model.Provider) error {
	for _, provider := range providers {
		file, err := hints.Read(hints.Path(e.Out, provider.Folder))
		if err != nil {
			return err
		}
		// Another provider's folder is refused later, or replaced with --force.
		if file != nil && file.Provider == provider.Address.String() {
			provider.Hints = file
		}
	}
	return nil
}

func (e *Engine) readBlueprints() ([]*blueprint.Folder, error) {
	return blueprint.ReadAll(e.Config.Blueprints, e.Out)
}
