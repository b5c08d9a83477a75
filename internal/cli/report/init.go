package report

import (
	"path/filepath"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine/starter"
)

type initReport struct {
	Config    string              `json:"config"`
	Providers []*starter.Provider `json:"providers"`
}

// InitJSON prints what a starter configuration was made from.
func (p Printer) InitJSON(path string, providers []*starter.Provider) error {
	return printJSON(p.Stdout, initReport{path, providers})
}

type starterReport struct {
	Config    string         `json:"config"`
	Blueprint string         `json:"blueprint"`
	File      string         `json:"file"`
	Primary   string         `json:"primary"`
	Children  []starterChild `json:"children"`
}

type starterChild struct {
	Type       string         `json:"type"`
	Deprecated bool           `json:"deprecated"`
	Wires      []starter.Wire `json:"wires"`
}

// StarterBlueprint says what was written to path, or prints the code if path is "-".
func (p Printer) StarterBlueprint(blueprint *starter.Blueprint, name, path, configPath string, asJSON bool) error {
	report := starterReport{
		Config: configPath, Blueprint: name, File: filepath.ToSlash(path), Primary: blueprint.Primary.Type,
	}
	written := 0
	for _, child := range blueprint.Children {
		if report.Children = append(report.Children,
			starterChild{child.Resource.Type, child.Resource.Deprecated, child.Wires}); !child.Resource.Deprecated {
			written++
		}
	}
	if path != "-" {
		p.Say("Wrote %s: %s and %s. It is named in %s.", path, report.Primary, english.Count(written, "optional member"),
			configPath)
		p.Say("Next, delete the members that you do not want, check the wiring, set what must always hold, " +
			"and run tfmodgen gen.")
	}
	switch {
	case asJSON:
		return printJSON(p.Stdout, report)
	case path == "-":
		_, err := p.Stdout.Write(blueprint.Code())
		return err
	}
	return nil
}
