package report

import (
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"tfmodgen/internal/engine"
	"tfmodgen/internal/provider/schema"
)

type listReport struct {
	Types      []listedType      `json:"types"`
	Blueprints []listedBlueprint `json:"blueprints"`
}

type listedBlueprint struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	Module string `json:"module"`
}

type listedType struct {
	Type            string      `json:"type"`
	Kind            schema.Kind `json:"kind"`
	Provider        string      `json:"provider"`
	ProviderVersion string      `json:"provider_version"`
	Module          string      `json:"module"`
	Deprecated      bool        `json:"deprecated"`
}

// List prints types and blueprints with their kinds and folders.
func (p Printer) List(offer *engine.Offer, asJSON bool) error {
	var report listReport
	for _, target := range offer.Types {
		isDeprecated, err := offer.IsDeprecated(target)
		if err != nil {
			return err
		}
		report.Types = append(report.Types, listedType{
			Type: target.Type, Kind: target.Kind, Module: target.Dir(), Deprecated: isDeprecated,
			Provider: target.Provider.Address.String(), ProviderVersion: target.Provider.Version,
		})
	}
	for _, folder := range offer.Blueprints {
		report.Blueprints = append(report.Blueprints,
			listedBlueprint{folder.Settings.Name, filepath.ToSlash(folder.Settings.Source), folder.Settings.Name})
	}
	if asJSON {
		return printJSON(p.Stdout, report)
	}
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	for _, listed := range report.Types {
		row := fmt.Sprintf("%s\t%s\t%s", listed.Type, listed.Kind, listed.Module)
		if listed.Deprecated {
			row += " (deprecated)"
		}
		_, _ = fmt.Fprintln(table, row)
	}
	for _, listed := range report.Blueprints {
		_, _ = fmt.Fprintf(table, "%s\tblueprint\t%s\n", listed.Name, listed.Module)
	}
	return table.Flush()
}
