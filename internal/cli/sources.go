package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/source"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/walk"
)

const defaultOut = "modules"

// configuredOut is the output folder where no flag names one.
func configuredOut(settings *config.Config) string {
	return cmp.Or(settings.Out, filepath.Join(filepath.Dir(settings.Path), defaultOut))
}

const sourcesHelp = `The schema comes from the first of these that is given: --schema, --provider,
--dir, the provider blocks of tfmodgen.hcl, the current directory. The house
rules in tfmodgen.hcl hold whichever it is.`

func addTerraformFlags(cmd *cobra.Command, cli *tfcli.CLI) {
	cmd.Flags().StringVar(&cli.Path, "terraform", "", "the Terraform or OpenTofu `program` (default terraform, else tofu, on PATH)")
	cmd.Flags().StringVar(&cli.PluginDir, "plugin-dir", "", "install providers from this `folder` alone")
	_ = cmd.MarkFlagDirname("plugin-dir")
}

// loaderFlags are the flags of every command that reads a schema.
type loaderFlags struct {
	configPath string
	cli        tfcli.CLI
	noCache    bool
}

func (f *loaderFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.configPath, "config", "", "the configuration `file` (default "+config.FileName+", if it exists)")
	cmd.Flags().BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache of schemas")
	addTerraformFlags(cmd, &f.cli)
	_ = cmd.MarkFlagFilename("config", "hcl")
}

// newLoader reads the configuration, which is empty if there is no file.
func (a *app) newLoader(f *loaderFlags, progress *progress) (*source.Loader, error) {
	settings, err := config.Load(cmp.Or(f.configPath, config.FileName))
	if f.configPath == "" && errors.Is(err, fs.ErrNotExist) {
		settings, err = &config.Config{}, nil
	}
	if err != nil {
		return nil, err
	}
	warn := func(text string) {
		progress.clear()
		a.warn(text)
	}
	return &source.Loader{Config: settings, CLI: f.cli, NoCache: f.noCache, Stdin: a.stdin, Status: progress.status, Warn: warn}, nil
}

// sourceFlags say where the schema comes from.
type sourceFlags struct {
	loaderFlags
	schemaPath, providerVersion string
	providers                   []string
	dir                         string
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.schemaPath, "schema", "", "read a saved dump from this `file` (.json or .json.gz), or - for standard input")
	flags.StringVar(&f.providerVersion, "provider-version", "", "the `version` of the provider in --schema")
	flags.StringArrayVar(&f.providers, "provider", nil, "install and read this provider, as `NAMESPACE/NAME[@CONSTRAINT]` (repeatable)")
	flags.StringVar(&f.dir, "dir", "", "an initialised Terraform working `directory`")
	f.loaderFlags.register(cmd)
	_ = cmd.MarkFlagFilename("schema", "json", "gz")
	_ = cmd.MarkFlagDirname("dir")
}

// loadRequest reads the schemas, and returns a request for all that the source offers.
// Its AllProviders is set if they came from the configuration's provider blocks.
func (f *sourceFlags) loadRequest(ctx context.Context, loader *source.Loader) (request walk.Request, err error) {
	if f.providerVersion != "" && f.schemaPath == "" {
		return request, errors.New("--provider-version goes with --schema; to install a version, write --provider NAMESPACE/NAME@VERSION")
	}
	request.Rules = loader.Config.Modules
	switch {
	case f.schemaPath != "":
		request.Providers, err = loader.Dump(f.schemaPath, f.providerVersion)
	case len(f.providers) > 0:
		for _, spec := range f.providers {
			provider, err := loader.Install(ctx, spec)
			if err != nil {
				return request, err
			}
			request.Providers = append(request.Providers, provider)
		}
	case f.dir == "" && len(loader.Config.Providers) > 0:
		request.AllProviders = true
		request.Providers, err = loader.Configured(ctx)
	default:
		request.Providers, err = loader.Dir(ctx, cmp.Or(f.dir, "."))
	}
	request.OtherProviders = slices.ContainsFunc(loader.Config.Providers, func(block *config.Provider) bool {
		return !slices.ContainsFunc(request.Providers, func(p *model.Provider) bool { return p.Folder == block.Name })
	})
	return request, err
}

// selectionFlags narrow a request to some types, and say how their blocks are passed.
type selectionFlags struct {
	kinds, exclude []string
	singleBlocks   string
}

func (f *selectionFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.kinds, "kind", nil, "only these `kinds`: resource, data, ephemeral (default all)")
	flags.StringSliceVar(&f.exclude, "exclude", nil, "leave out the types that match this `glob` (repeatable)")
	flags.StringVar(&f.singleBlocks, "single-blocks", "", "pass a block that occurs once in this `style`: object or list (default object)")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions([]string{"resource", "data", "ephemeral"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("single-blocks", cobra.FixedCompletions([]string{"object", "list"}, cobra.ShellCompDirectiveNoFileComp))
}

// selection is the checked form of selectionFlags and the type globs.
type selection struct {
	globs, exclude []config.Glob
	kinds          []schema.Kind
	style          config.BlockStyle
}

// parse comes before any schema is read, so that a mistake costs no wait.
func (f *selectionFlags) parse(globs []string) (s selection, err error) {
	if s.globs, err = config.ParseGlobs(globs); err != nil {
		return s, err
	}
	if s.exclude, err = config.ParseGlobs(f.exclude); err != nil {
		return s, fmt.Errorf("--exclude: %w", err)
	}
	for _, text := range f.kinds {
		kind, err := schema.ParseKind(text)
		if err != nil {
			return s, fmt.Errorf("--kind: %w", err)
		}
		s.kinds = append(s.kinds, kind)
	}
	if f.singleBlocks != "" {
		if s.style, err = config.ParseBlockStyle(f.singleBlocks); err != nil {
			return s, fmt.Errorf("--single-blocks: %w", err)
		}
	}
	return s, nil
}

func (s selection) narrows() bool { return len(s.globs)+len(s.exclude)+len(s.kinds) > 0 }

func (s selection) apply(request *walk.Request) {
	request.Globs, request.Exclude = s.globs, s.exclude
	request.Kinds = s.kinds
	for _, provider := range request.Providers {
		provider.SingleBlocks = cmp.Or(s.style, provider.SingleBlocks)
	}
}
