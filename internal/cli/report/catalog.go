package report

import (
	"fmt"
	"path/filepath"
	"text/tabwriter"

	"tfmodgen/internal/engine"
	"tfmodgen/internal/engine/catalog"
)

type catalogReport struct {
	Blueprints []catalogBlueprint `json:"blueprints"`
}

type catalogBlueprint struct {
	Name      string            `json:"name"`
	Summary   string            `json:"summary"`
	Providers []catalogProvider `json:"providers"`
	Calls     []string          `json:"calls"`
}

type catalogProvider struct {
	Source string `json:"source"`
	// Version is the range that a blueprint fits, or the version in a new provider block.
	Version string `json:"version"`
}

// Catalog prints the ready blueprints.
func (p Printer) Catalog(entries []*catalog.Entry, asJSON bool) error {
	var report catalogReport
	table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		listed := catalogBlueprint{Name: entry.Name, Summary: entry.Summary, Calls: entry.Calls}
		for _, needed := range entry.Providers {
			listed.Providers = append(listed.Providers, catalogProvider{needed.Source, needed.Fits})
		}
		report.Blueprints = append(report.Blueprints, listed)
	}
	if asJSON {
		return printJSON(p.Stdout, report)
	}
	for _, entry := range entries {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", entry.Name, entry.Summary)
	}
	return table.Flush()
}

type addReport struct {
	Config     string            `json:"config"`
	Blueprints []addedBlueprint  `json:"blueprints"`
	Providers  []catalogProvider `json:"providers"`
	Kept       []string          `json:"kept"`
}

type addedBlueprint struct {
	Name   string `json:"name"`
	From   string `json:"from"`
	Source string `json:"source"`
}

// Added says what add has copied.
func (p Printer) Added(added *engine.Addition, configPath string, asJSON bool) error {
	report := addReport{Config: filepath.ToSlash(configPath), Kept: added.Kept}
	for _, blueprint := range added.Blueprints {
		report.Blueprints = append(report.Blueprints,
			addedBlueprint{blueprint.Name, blueprint.From, filepath.ToSlash(blueprint.Dir)})
		p.Say("Added %s.", blueprint.Dir)
	}
	for _, name := range added.Kept {
		p.Say("Kept your own %s, which the new code calls.", name)
	}
	for _, provider := range added.Providers {
		report.Providers = append(report.Providers, catalogProvider{provider.Source, provider.Version})
		p.Say("Added %s %s to %s.", provider.Source, provider.Version, configPath)
	}
	p.Say("Each README says what is on by default, and what that costs. Next, run tfmodgen gen.")
	if asJSON {
		return printJSON(p.Stdout, report)
	}
	return nil
}
