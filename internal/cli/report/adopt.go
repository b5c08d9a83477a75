package report

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
)

// adoptReport is the JSON form of a run.
type adoptReport struct {
	Dir        string             `json:"dir"`
	Out        string             `json:"out"`
	Adopted    []adoptedResource  `json:"adopted"`
	Imported   []importedResource `json:"imported"`
	Left       []leftResource     `json:"left"`
	NotGrouped []notGrouped       `json:"not_grouped"`
	Changes    []allowedChange    `json:"changes"`
	Modules    []string           `json:"modules"`
	Shared     rewriteReport      `json:",embed"`
}

type adoptedResource struct {
	Address       string       `json:"address"`
	File          string       `json:"file"`
	Line          int          `json:"line"`
	Call          string       `json:"call"`
	Source        string       `json:"source"`
	Moves         []addrs.Move `json:"moves"`
	KeysFromState bool         `json:"keys_from_state"`
}

type importedResource struct {
	Address        string   `json:"address"`
	GeneratedLines int      `json:"generated_lines"`
	Variables      []string `json:"variables"`
}

type leftResource struct {
	Address   string             `json:"address"`
	Why       refusalReport      `json:",embed"`
	Config    string             `json:"config"`
	Blueprint *refactor.Proposal `json:"blueprint"`
}

type notGrouped struct {
	Address   string        `json:"address"`
	Blueprint string        `json:"blueprint"`
	Why       refusalReport `json:",embed"`
}

type allowedChange struct {
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func newAdoptReport(run *engine.Adoption) (adoptReport, error) {
	shared, err := newRewriteReport(run.Job.Rewriting, run.Outcome, run.Warnings)
	result, report := run.Result, adoptReport{Dir: run.Dir, Out: run.Out}
	shared.NotEntered = result.NotEntered
	for _, r := range result.Adopted {
		report.Adopted = append(report.Adopted,
			adoptedResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Call, r.Source, r.Moves, r.KeysFromState})
	}
	left, differences := slices.Clone(result.Left), slices.Clone(result.Differences)
	for _, imports := range run.Imports {
		for _, r := range imports.Taken {
			report.Imported = append(report.Imported, importedResource{r.Address, r.GeneratedLines, r.Variables})
		}
		for _, r := range imports.Left {
			left = append(left, adopt.Left{Address: r.Address, Refusal: r.Refusal})
		}
		differences = append(differences, imports.Differences...)
	}
	for _, r := range left {
		report.Left = append(report.Left, leftResource{r.Address, shared.leave(r.Address, r.Refusal), r.Config, r.Blueprint})
	}
	for _, r := range result.NotGrouped {
		why := refusalReport{r.Place.Filename, r.Place.Start.Line, r.Reason, r.Detail}
		report.NotGrouped = append(report.NotGrouped, notGrouped{r.Address, r.Blueprint, why})
		shared.remark(r.Place, "%s does not go into %s (%s): %s", r.Address, r.Blueprint, r.Reason, r.Detail)
	}
	for _, d := range differences {
		report.Changes = append(report.Changes, allowedChange{d.Address, d.Place.Filename, d.Place.Start.Line, d.Detail})
		shared.remark(d.Place, "%s changes: %s", d.Address, d.Detail)
	}
	for _, module := range result.Modules {
		report.Modules = append(report.Modules, module.Dir())
	}
	report.Shared = shared
	return report, err
}

// Adopt prints the diff or the JSON, and what stays and why.
func (p Printer) Adopt(run *engine.Adoption, asJSON bool) error {
	report, err := newAdoptReport(run)
	if err != nil {
		return err
	}
	t := tally{verb: "adopt", past: "Adopted", noun: "resource", done: len(report.Adopted)}
	t.written = fmt.Sprintf("%s, and %s in %s",
		english.Count(len(report.Shared.Files), "file"), english.Count(len(report.Modules), "module"), report.Out)
	t.notes = importNotes(report)
	if t.done == 0 && len(report.Imported) > 0 {
		t.headline = "No resource becomes a call."
	}
	if len(report.Changes) > 0 {
		t.notes = append(t.notes,
			fmt.Sprintf("Allowed %s, which the plan will show beside the moves. Read it before you apply.",
				english.Count(len(report.Changes), "change")))
	}
	if t.done > 0 && run.Job.Rewriting.Write {
		t.notes = append(t.notes,
			"Security scanners miss findings behind modules; scan the copy that tfmodgen inline --to DIR writes.")
	}
	return printRewrite(p, report, report.Shared, t, asJSON)
}

func importNotes(report adoptReport) (notes []string) {
	var variables []string
	for _, r := range report.Imported {
		variables = append(variables, r.Variables...)
	}
	if count := len(report.Imported); count > 0 {
		notes = append(notes, "The code of "+english.Count(count, "resource")+" comes from what the provider has read.")
	}
	if variables != nil {
		notes = append(notes, "No secret was written down. Before you plan, give these variables their present values: "+
			strings.Join(variables, ", ")+".")
	}
	if report.Shared.LeftByReason[call.Import] > 0 {
		notes = append(notes, "Terraform cannot plan until you mend or remove the import blocks that stay.")
	}
	return notes
}
