package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tfmodgen/internal/base/progress"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfcli"
)

const sourcesHelp = `The schema comes from the first of these that is given: --schema, --provider,
--dir, the provider blocks of tfmodgen.hcl, the current directory. The house
rules in tfmodgen.hcl hold whichever it is.`

const terraformUsage = "the Terraform or OpenTofu `program` (default terraform, else tofu, on PATH)"

func addTerraformFlags(cmd *cobra.Command, cli *tfcli.CLI) {
	cmd.Flags().StringVar(&cli.Path, "terraform", "", terraformUsage)
	cmd.Flags().StringVar(&cli.PluginDir, "plugin-dir", "", "install providers from this `folder` alone")
	_ = cmd.MarkFlagDirname("plugin-dir")
}

func addConfigFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "config", "", "the configuration `file` (default "+config.FileName+", if it exists)")
	_ = cmd.MarkFlagFilename("config", "hcl")
}

// engineFlags are the flags of every command that reads a schema.
type engineFlags struct{ options engine.Options }

func (f *engineFlags) register(cmd *cobra.Command) {
	addConfigFlag(cmd, &f.options.ConfigPath)
	addLoaderFlags(cmd, &f.options)
}

func addLoaderFlags(cmd *cobra.Command, options *engine.Options) {
	cmd.Flags().BoolVar(&options.NoCache, "no-cache", false, "neither read nor write the cache of schemas")
	addTerraformFlags(cmd, &options.CLI)
}

// open starts the engine on the app's streams.
func (a *app) open(options engine.Options) (*engine.Engine, error) {
	options.Stdin, options.Progress, options.Warn = a.stdin, progress.New(a.Stderr), a.Warn
	return engine.Open(options)
}

// sourceFlags say where the schema comes from.
type sourceFlags struct {
	engineFlags
	engine.Source
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	addSchemaFlags(cmd, &f.Source)
	cmd.Flags().StringVar(&f.Dir, "dir", "", "an initialised Terraform working `directory`")
	f.engineFlags.register(cmd)
	_ = cmd.MarkFlagDirname("dir")
}

func addSchemaFlags(cmd *cobra.Command, source *engine.Source) {
	flags := cmd.Flags()
	flags.StringVar(&source.Schema, "schema", "",
		"read a saved dump from this `file` (.json or .json.gz), or - for standard input")
	flags.StringVar(&source.ProviderVersion, "provider-version", "", "the `version` of the provider in --schema")
	flags.StringArrayVar(&source.Providers, "provider", nil,
		"install and read this provider, as `NAMESPACE/NAME[@CONSTRAINT]` (repeatable)")
	_ = cmd.MarkFlagFilename("schema", "json", "gz")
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
	flags.StringVar(&f.singleBlocks, "single-blocks", "",
		"pass a block that occurs once in this `style`: object or list (default object)")
	_ = cmd.RegisterFlagCompletionFunc("kind",
		cobra.FixedCompletions([]string{"resource", "data", "ephemeral"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("single-blocks",
		cobra.FixedCompletions([]string{"object", "list"}, cobra.ShellCompDirectiveNoFileComp))
}

// parse comes before any schema is read, so that a mistake costs no wait.
func (f *selectionFlags) parse(globs []string) (s engine.Selection, err error) {
	if s.Globs, err = config.ParseGlobs(globs); err != nil {
		return s, err
	}
	if s.Exclude, err = config.ParseGlobs(f.exclude); err != nil {
		return s, fmt.Errorf("--exclude: %w", err)
	}
	for _, text := range f.kinds {
		kind, err := schema.ParseKind(text)
		if err != nil {
			return s, fmt.Errorf("--kind: %w", err)
		}
		s.Kinds = append(s.Kinds, kind)
	}
	if f.singleBlocks != "" {
		if s.SingleBlocks, err = config.ParseBlockStyle(f.singleBlocks); err != nil {
			return s, fmt.Errorf("--single-blocks: %w", err)
		}
	}
	return s, nil
}
