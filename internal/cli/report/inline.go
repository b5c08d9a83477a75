package report

import (
	"fmt"
	"path/filepath"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/terraform/addrs"
)

// inlineReport is the JSON form of a run.
type inlineReport struct {
	To           string        `json:"to"`
	Inlined      []inlinedCall `json:"inlined"`
	Left         []leftCall    `json:"left"`
	DroppedRules []droppedRule `json:"dropped_rules"`
	Shared       rewriteReport `json:",embed"`
}

type inlinedCall struct {
	Call          string       `json:"call"`
	File          string       `json:"file"`
	Line          int          `json:"line"`
	Source        string       `json:"source"`
	Resources     []string     `json:"resources"`
	Moves         []addrs.Move `json:"moves"`
	KeysFromState bool         `json:"keys_from_state"`
}

type leftCall struct {
	Call string        `json:"call"`
	Why  refusalReport `json:",embed"`
}

type droppedRule struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Rule string `json:"rule"`
}

func newInlineReport(run *engine.Inlining) (inlineReport, error) {
	shared, err := newRewriteReport(run.Job.Rewriting, run.Outcome, run.Warnings)
	report := inlineReport{To: run.Job.To}
	shared.NotEntered = run.NotEntered
	for _, done := range run.Result.Inlined {
		c, at := done.Call, done.Call.Block.DefRange
		report.Inlined = append(report.Inlined,
			inlinedCall{c.Address(), at.Filename, at.Start.Line, c.Source(), done.Resources, done.Moves, done.KeysFromState})
	}
	for _, left := range run.Result.Left {
		report.Left = append(report.Left, leftCall{left.Call.Address(), shared.leave(left.Call.Address(), left.Refusal)})
	}
	for _, name := range run.Copied {
		shared.Files = append(shared.Files, filepath.Join(run.Job.To, name))
	}
	if run.Job.To == "" {
		for _, rule := range run.Result.Dropped {
			report.DroppedRules = append(report.DroppedRules, droppedRule{rule.Place.Filename, rule.Place.Start.Line, rule.What})
			shared.remark(rule.Place, "raw resources do not keep %s", rule.What)
		}
	}
	report.Shared = shared
	return report, err
}

// Inline prints the diff or the JSON, what stays and why, and which rules are lost.
func (p Printer) Inline(run *engine.Inlining, asJSON bool) error {
	report, err := newInlineReport(run)
	if err != nil {
		return err
	}
	t := tally{verb: "inline", past: "Inlined", noun: "call", done: len(report.Inlined)}
	if run.Job.To != "" {
		t.headline = fmt.Sprintf("Inlined %d of %s: wrote %s into %s.",
			t.done, english.Count(t.done+len(report.Left), "call"), english.Count(len(run.Copied), "file"), run.Job.To)
	}
	if run.Job.To != "" && len(report.Left) > 0 {
		t.notes = append(t.notes, "A scan of the copy would be partial.")
	}
	return printRewrite(p, report, report.Shared, t, asJSON)
}
