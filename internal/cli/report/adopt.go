package report

import (
	"fmt"
	"io"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor/adopt"
)

// adoptReport is the JSON form of a run.
type adoptReport struct {
	Dir          string               `json:"dir"`
	Out          string               `json:"out"`
	Write        bool                 `json:"write"`
	Adopted      []adoptedResource    `json:"adopted"`
	Left         []leftResource       `json:"left"`
	LeftByReason map[adopt.Reason]int `json:"left_by_reason"`
	NotGrouped   []notGrouped         `json:"not_grouped"`
	Changes      []allowedChange      `json:"changes"`
	Modules      []string             `json:"modules"`
	Files        []string             `json:"files"`
	Diff         string               `json:"diff"`
	Warnings     []string             `json:"warnings"`
	NotEntered   []string             `json:"not_entered"`
	Proof        proofReport          `json:"proof"`
}

type adoptedResource struct {
	Address       string         `json:"address"`
	File          string         `json:"file"`
	Line          int            `json:"line"`
	Call          string         `json:"call"`
	Source        string         `json:"source"`
	Moves         []instanceMove `json:"moves"`
	KeysFromState bool           `json:"keys_from_state"`
}

type instanceMove struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type leftResource struct {
	Address   string             `json:"address"`
	File      string             `json:"file"`
	Line      int                `json:"line"`
	Reason    adopt.Reason       `json:"reason"`
	Message   string             `json:"message"`
	Config    string             `json:"config"`
	Blueprint *proposedBlueprint `json:"blueprint"`
}

type proposedBlueprint struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Code string `json:"code"`
}

type notGrouped struct {
	Address   string       `json:"address"`
	Blueprint string       `json:"blueprint"`
	File      string       `json:"file"`
	Line      int          `json:"line"`
	Reason    adopt.Reason `json:"reason"`
	Message   string       `json:"message"`
}

type allowedChange struct {
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func newAdoptReport(run *engine.Adoption) (_ adoptReport, err error) {
	result := run.Result
	report := adoptReport{Dir: run.Dir, Out: run.Out, Write: run.Write, Warnings: run.Warnings, NotEntered: result.NotEntered, LeftByReason: map[adopt.Reason]int{}}
	report.Proof = newProofReport(run.Proof)
	for _, r := range result.Adopted {
		moves := make([]instanceMove, len(r.Moves))
		for i, move := range r.Moves {
			moves[i] = instanceMove{move.From.String(), move.To.String()}
		}
		report.Adopted = append(report.Adopted, adoptedResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Call, r.Source, moves, r.KeysFromState})
	}
	for _, r := range result.Left {
		report.Left = append(report.Left, leftResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Reason, r.Detail, r.Config, (*proposedBlueprint)(r.Blueprint)})
		report.LeftByReason[r.Reason]++
	}
	for _, r := range result.NotGrouped {
		report.NotGrouped = append(report.NotGrouped, notGrouped{r.Address, r.Blueprint, r.Place.Filename, r.Place.Start.Line, r.Reason, r.Detail})
	}
	for _, d := range result.Differences {
		report.Changes = append(report.Changes, allowedChange{d.Address, d.Place.Filename, d.Place.Start.Line, d.Detail})
	}
	for _, module := range result.Modules {
		report.Modules = append(report.Modules, module.Dir())
	}
	report.Files, report.Diff, err = diffOf(result.Changes)
	return report, err
}

// Adopt prints the diff or the JSON, and what stays and why.
func (p Printer) Adopt(run *engine.Adoption, asJSON bool) error {
	report, err := newAdoptReport(run)
	switch {
	case err != nil:
	case asJSON:
		err = printJSON(p.Stdout, report)
	case !report.Write:
		_, err = io.WriteString(p.Stdout, report.Diff)
	}
	if err != nil {
		return err
	}
	if !asJSON && !run.Proof.HasRemaining() {
		p.sayLeft(report.Left)
		for _, r := range report.NotGrouped {
			p.Say("%s:%d: %s does not go into %s (%s): %s", r.File, r.Line, r.Address, r.Blueprint, r.Reason, r.Message)
		}
		for _, c := range report.Changes {
			p.Say("%s:%d: %s changes: %s", c.File, c.Line, c.Address, c.Message)
		}
	}
	for _, warning := range report.Warnings {
		p.Warn(warning)
	}
	p.saySummary(report)
	return nil
}

func (p Printer) sayLeft(left []leftResource) {
	for _, r := range left {
		p.Say("%s:%d: %s stays (%s): %s", r.File, r.Line, r.Address, r.Reason, r.Message)
		advice := r.Config
		if r.Blueprint != nil {
			advice = "# " + config.FileName + "\n" + advice + "# " + r.Blueprint.Path + "\n" + r.Blueprint.Code
		}
		for line := range strings.Lines(advice) {
			p.Say("    %s", strings.TrimSuffix(line, "\n"))
		}
	}
}

func (p Printer) saySummary(report adoptReport) {
	adopted, total := len(report.Adopted), english.Count(len(report.Adopted)+len(report.Left), "resource")
	changes := fmt.Sprintf("%s, and %s in %s", english.Count(len(report.Files), "file"), english.Count(len(report.Modules), "module"), report.Out)
	switch {
	case len(report.Proof.Remaining) > 0:
		p.sayProof(report.Proof)
		return
	case adopted == 0:
		p.Say("Nothing to adopt.")
	case report.Write:
		p.Say("Adopted %d of %s: wrote %s.", adopted, total, changes)
	default:
		p.Say("Would adopt %d of %s: --write writes %s.", adopted, total, changes)
	}
	if len(report.Left) > 0 {
		p.Say("Left %d: %s.", len(report.Left), byReason(report.LeftByReason))
	}
	if len(report.Changes) > 0 {
		p.Say("Allowed %s, which the plan will show beside the moves. Read it before you apply: a change can replace a resource.", english.Count(len(report.Changes), "change"))
	}
	if len(report.NotEntered) > 0 {
		p.Say("Did not enter %s: %s. Add --recursive to adopt there too.", english.Count(len(report.NotEntered), "child module"), strings.Join(report.NotEntered, ", "))
	}
	if adopted > 0 && report.Write {
		p.Say("Security scanners miss findings behind modules; scan the copy that tfmodgen inline --to DIR writes.")
		p.sayProof(report.Proof)
	}
}
