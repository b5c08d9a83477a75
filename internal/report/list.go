package report

import (
	"fmt"
	"text/tabwriter"

	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/walk"
)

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

// List prints types with their kinds and folders.
func (p Printer) List(targets []model.Target, asJSON bool) error {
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
	return table.Flush()
}
