package report

import (
	"fmt"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/terraform/addrs"
)

// adoptReport is the JSON form of a run.
type adoptReport struct {
	Dir        string            `json:"dir"`
	Out        string            `json:"out"`
	Adopted    []adoptedResource `json:"adopted"`
	Left       []leftResource    `json:"left"`
	NotGrouped []notGrouped      `json:"not_grouped"`
	Changes    []allowedChange   `json:"changes"`
	Modules    []string          `json:"modules"`
	Shared     rewriteReport     `json:",embed"`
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
	shared, err := newRewriteReport(run.Rewriting, run.Outcome, run.Warnings)
	result, report := run.Result, adoptReport{Dir: run.Dir, Out: run.Out}
	shared.NotEntered = result.NotEntered
	for _, r := range result.Adopted {
		report.Adopted = append(report.Adopted,
			adoptedResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Call, r.Source, r.Moves, r.KeysFromState})
	}
	for _, r := range result.Left {
		report.Left = append(report.Left, leftResource{r.Address, shared.leave(r.Address, r.Refusal), r.Config, r.Blueprint})
	}
	for _, r := range result.NotGrouped {
		why := refusalReport{r.Place.Filename, r.Place.Start.Line, r.Reason, r.Detail}
		report.NotGrouped = append(report.NotGrouped, notGrouped{r.Address, r.Blueprint, why})
		shared.remark(r.Place, "%s does not go into %s (%s): %s", r.Address, r.Blueprint, r.Reason, r.Detail)
	}
	for _, d := range result.Differences {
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
	if len(report.Changes) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Allowed %s, which the plan will show beside the moves. Read it before you apply.",
			english.Count(len(report.Changes), "change")))
	}
	if t.done > 0 && run.Rewriting.Write {
		t.notes = append(t.notes,
			"Security scanners miss findings behind modules; scan the copy that tfmodgen inline --to DIR writes.")
	}
	return printRewrite(p, report, report.Shared, t, asJSON)
}
