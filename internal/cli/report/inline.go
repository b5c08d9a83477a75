package report

import (
	"io"
	"path/filepath"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor/inline"
)

// inlineReport is the JSON form of a run.
type inlineReport struct {
	Write        bool                  `json:"write"`
	To           string                `json:"to"`
	Inlined      []inlinedCall         `json:"inlined"`
	Left         []leftCall            `json:"left"`
	LeftByReason map[inline.Reason]int `json:"left_by_reason"`
	DroppedRules []droppedRule         `json:"dropped_rules"`
	NotEntered   []string              `json:"not_entered"`
	Files        []string              `json:"files"`
	Diff         string                `json:"diff"`
	Proof        proofReport           `json:"proof"`
	Warnings     []string              `json:"warnings"`
}

type inlinedCall struct {
	Call          string         `json:"call"`
	File          string         `json:"file"`
	Line          int            `json:"line"`
	Source        string         `json:"source"`
	Resources     []string       `json:"resources"`
	Moves         []instanceMove `json:"moves"`
	KeysFromState bool           `json:"keys_from_state"`
}

type leftCall struct {
	Call    string        `json:"call"`
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Reason  inline.Reason `json:"reason"`
	Message string        `json:"message"`
}

type droppedRule struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Rule string `json:"rule"`
}

func newInlineReport(run *engine.Inlining) (report inlineReport, err error) {
	report = inlineReport{
		Write: run.Write, To: run.To, LeftByReason: map[inline.Reason]int{}, NotEntered: run.NotEntered,
		Proof: newProofReport(run.Proof), Warnings: run.Warnings,
	}
	for _, c := range run.Result.Inlined {
		moves := make([]instanceMove, len(c.Moves))
		for i, move := range c.Moves {
			moves[i] = instanceMove{move.From.String(), move.To.String()}
		}
		report.Inlined = append(report.Inlined, inlinedCall{c.Address(), c.File.Path, c.DefRange.Start.Line, c.Source(), c.Resources, moves, c.KeysFromState})
	}
	for _, c := range run.Result.Left {
		report.Left = append(report.Left, leftCall{c.Address(), c.Place.Filename, c.Place.Start.Line, c.Reason, c.Detail})
		report.LeftByReason[c.Reason]++
	}
	if run.To != "" {
		for _, name := range run.Copied {
			report.Files = append(report.Files, filepath.Join(run.To, name))
		}
		return report, nil
	}
	for _, rule := range run.Result.Dropped {
		report.DroppedRules = append(report.DroppedRules, droppedRule{rule.Place.Filename, rule.Place.Start.Line, rule.What})
	}
	report.Files, report.Diff, err = diffOf(run.Result.Changes)
	return report, err
}

// Inline prints the diff or the JSON, what stays and why, and which rules are lost.
func (p Printer) Inline(run *engine.Inlining, asJSON bool) error {
	report, err := newInlineReport(run)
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
	if !asJSON {
		for _, c := range report.Left {
			p.Say("%s:%d: %s stays (%s): %s", c.File, c.Line, c.Call, c.Reason, c.Message)
		}
		for _, rule := range report.DroppedRules {
			p.Say("%s:%d: raw resources do not keep %s", rule.File, rule.Line, rule.Rule)
		}
	}
	for _, warning := range report.Warnings {
		p.Warn(warning)
	}
	p.sayInlined(report, run.Proof != nil)
	return nil
}

func (p Printer) sayInlined(report inlineReport, wasWritten bool) {
	inlined, total := len(report.Inlined), english.Count(len(report.Inlined)+len(report.Left), "call")
	files := english.Count(len(report.Files), "file")
	switch {
	case report.To != "":
		p.Say("Inlined %d of %s: wrote %s into %s.", inlined, total, files, report.To)
	case inlined == 0:
		p.Say("Nothing to inline.")
	case report.Write:
		p.Say("Inlined %d of %s: wrote %s.", inlined, total, files)
	default:
		p.Say("Would inline %d of %s: --write writes %s.", inlined, total, files)
	}
	if len(report.Left) > 0 {
		p.Say("Left %d: %s.", len(report.Left), byReason(report.LeftByReason))
	}
	if len(report.NotEntered) > 0 {
		p.Say("Not entered: %s. Add --recursive for the calls there.", strings.Join(report.NotEntered, ", "))
	}
	if report.To != "" && len(report.Left) > 0 {
		p.Say("A scan of the copy would be partial.")
	}
	if wasWritten && (inlined > 0 || len(report.Proof.Remaining) > 0) {
		p.sayProof(report.Proof)
	}
}
