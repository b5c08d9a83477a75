package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfmodgen/internal/engine"
)

type listFlags struct {
	source    sourceFlags
	selection selectionFlags
	catalog   bool
	asJSON    bool
}

func (a *app) listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list [TYPE-GLOB...]",
		Short: "Show the types that a provider offers",
		Long: `Show each type and blueprint that matches a glob, with its kind and its module's folder.
With no glob it shows all that the providers offer, whatever tfmodgen.hcl includes.
With --catalog it shows the ready blueprints that add can copy.

` + sourcesHelp,
		Example: `  tfmodgen list --provider hashicorp/aws 'aws_s3_*'
  tfmodgen list --schema schemas/kubernetes-3.1.0.json.gz --kind data --json
  tfmodgen list --catalog 'aws_*'`,
		ValidArgsFunction: a.completeTypes(&f.source),
		RunE:              func(cmd *cobra.Command, globs []string) error { return a.list(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	f.selection.register(cmd)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cmd.Flags().BoolVar(&f.catalog, "catalog", false, "show the ready blueprints instead")
	for _, other := range []string{"provider", "schema", "dir", "kind"} {
		cmd.MarkFlagsMutuallyExclusive("catalog", other)
	}
	return cmd
}

func (a *app) list(ctx context.Context, f *listFlags, globs []string) error {
	selection, err := f.selection.parse(globs)
	if err != nil {
		return err
	}
	if f.catalog {
		entries, err := engine.Catalog(selection)
		if err != nil {
			return err
		}
		return a.Catalog(entries, f.asJSON)
	}
	offer, err := a.offered(ctx, &f.source, selection)
	if err != nil {
		return err
	}
	return a.List(offer, f.asJSON)
}

func (a *app) offered(ctx context.Context, f *sourceFlags, selection engine.Selection) (*engine.Offer, error) {
	e, err := a.open(f.options)
	if err != nil {
		return nil, err
	}
	return e.Offered(ctx, f.Source, selection)
}

// completeTypes offers the names of types and blueprints if they can be had from a dump or the cache. A key press must
// never install a provider.
func (a *app) completeTypes(f *sourceFlags) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		var names []string
		if f.Schema != "-" {
			noPrograms, cancel := context.WithCancel(cmd.Context())
			cancel()
			if offer, err := a.offered(noPrograms, f, engine.Selection{}); err == nil {
				for _, target := range offer.Types {
					names = append(names, target.Type)
				}
				for _, folder := range offer.Blueprints {
					names = append(names, folder.Settings.Name)
				}
			}
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}
