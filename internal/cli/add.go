package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/engine/catalog"
)

type addFlags struct {
	config, name string
	json         bool
}

func (a *app) addCommand() *cobra.Command {
	var f addFlags
	cmd := &cobra.Command{
		Use:   "add BLUEPRINT...",
		Short: "Copy ready blueprints from the catalog into your library",
		Long: `Copy each blueprint, with those that it calls, into blueprints/, and add its block
to ` + config.FileName + `. A provider block is added only where one is missing.
The copies are yours to edit. tfmodgen list --catalog shows what there is.

It needs no network and no Terraform, and never overwrites. If a blueprint does
not fit the version in your provider block, nothing is changed.`,
		Example: `  tfmodgen add aws_bucket aws_function && tfmodgen gen
  tfmodgen add aws_bucket --name audit_bucket`,
		ValidArgsFunction: cobra.FixedCompletions(catalog.Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, names []string) error {
			switch {
			case len(names) == 0:
				return errors.New("name at least one blueprint; tfmodgen list --catalog shows them")
			case cmd.Flags().Changed("name") && (len(names) > 1 || f.name == ""):
				return errors.New("--name takes a name for one blueprint; add each of several on its own")
			case f.config == "-" || f.config == "":
				return errors.New("--config must name the file that gets the blocks")
			}
			return a.add(cmd.Context(), &f, names)
		},
	}
	cmd.Flags().StringVar(&f.config, "config", config.FileName, "the `file` that gets the blocks; it is made if need be")
	cmd.Flags().StringVar(&f.name, "name", "", "another `name` for the copy")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) add(ctx context.Context, f *addFlags, names []string) error {
	options := engine.Options{ConfigPath: f.config, AddsBlueprint: true}
	if _, err := os.Stat(f.config); errors.Is(err, fs.ErrNotExist) {
		options = engine.Options{ConfigPath: os.DevNull, Out: filepath.Join(filepath.Dir(f.config), engine.DefaultOut)}
	}
	e, err := a.open(options)
	if err != nil {
		return err
	}
	added, err := e.Add(ctx, names, f.name, f.config)
	if err != nil {
		return err
	}
	return a.Added(added, f.config, f.json)
}
