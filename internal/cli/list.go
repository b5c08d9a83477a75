package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/walk"
)

type listFlags struct {
	source    sourceFlags
	selection selectionFlags
	asJSON    bool
}

type listReport struct {
	Types []listedType `json:"types"`
}

type listedType struct {
	Type            string      `json:"type"`
	Kind            schema.Kind `json:"kind"`
	Provider        string      `json:"provider"`
	ProviderVersion string      `json:"provider_version"`
	Module          string      `json:"module"`
	Deprecated      bool        `json:"deprecated"`
}

func (a *app) listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:   "list [TYPE-GLOB...]",
		Short: "Show the types that a provider offers",
		Long: `Show each type that matches a glob, with its kind and its module's folder.
With no glob it shows all that the providers offer, whatever tfmodgen.hcl includes.

` + sourcesHelp,
		Example: `  tfmodgen list --provider hashicorp/aws 'aws_s3_*'
  tfmodgen list --schema schemas/kubernetes-3.1.0.json.gz --kind data --json`,
		ValidArgsFunction: a.completeTypes(&f.source),
		RunE:              func(cmd *cobra.Command, globs []string) error { return a.list(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	f.selection.register(cmd)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) list(ctx context.Context, f *listFlags, globs []string) error {
	selection, err := f.selection.parse(globs)
	if err != nil {
		return err
	}
	targets, err := a.offeredTypes(ctx, &f.source, selection)
	if err != nil {
		return err
	}
	var report listReport
	for _, target := range targets {
		docs, err := walk.ReadDocs(target)
		if err != nil {
			return err
		}
		report.Types = append(report.Types, listedType{
			Type: target.Type, Kind: target.Kind, Module: target.Dir(), Deprecated: docs.Deprecated,
			Provider: target.Provider.Address.String(), ProviderVersion: target.Provider.Version,
		})
	}
	if f.asJSON {
		return printJSON(a.stdout, report)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, listed := range report.Types {
		row := fmt.Sprintf("%s\t%s\t%s", listed.Type, listed.Kind, listed.Module)
		if listed.Deprecated {
			row += " (deprecated)"
		}
		_, _ = fmt.Fprintln(table, row)
	}
	return table.Flush()
}

func (a *app) offeredTypes(ctx context.Context, f *sourceFlags, selection selection) ([]model.Target, error) {
	progress := a.newProgress()
	defer progress.clear()
	loader, err := a.newLoader(&f.loaderFlags, progress)
	if err != nil {
		return nil, err
	}
	request, err := f.loadRequest(ctx, loader)
	if err != nil {
		return nil, err
	}
	for _, provider := range request.Providers {
		provider.Include, provider.Exclude, provider.Kinds = nil, nil, nil
	}
	selection.apply(&request)
	return request.Select()
}

// completeTypes offers type names if they can be had from a dump or the cache. A key press must never install a provider.
func (a *app) completeTypes(f *sourceFlags) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		var names []string
		if f.schemaPath != "-" {
			noPrograms, cancel := context.WithCancel(cmd.Context())
			cancel()
			targets, _ := a.offeredTypes(noPrograms, f, selection{})
			for _, target := range targets {
				if strings.HasPrefix(target.Type, prefix) {
					names = append(names, target.Type)
				}
			}
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	}
}
