package report

import (
	"fmt"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/refactor/upgrade"
	"tfmodgen/internal/terraform/addrs"
)

// upgradeReport is the JSON form of a run.
type upgradeReport struct {
	Upgraded    []upgradedCall `json:"upgraded"`
	Left        []leftCall     `json:"left"`
	Current     int            `json:"current"`
	NotCompared int            `json:"not_compared"`
	Shared      rewriteReport  `json:",embed"`
}

type upgradedCall struct {
	Call    string           `json:"call"`
	File    string           `json:"file"`
	Line    int              `json:"line"`
	From    string           `json:"from"`
	To      string           `json:"to"`
	Moves   []addrs.Move     `json:"moves"`
	Imports []upgrade.Import `json:"imports"`
	Changes []string         `json:"changes"`
}

// Upgrade prints the diff or the JSON, and what stays and why.
func (p Printer) Upgrade(run *engine.Upgrading, asJSON bool) error {
	shared, err := newRewriteReport(run.Job.Rewriting, run.Outcome, run.Warnings)
	if err != nil {
		return err
	}
	shared.NotEntered = run.NotEntered
	if unread := run.Result.Unread; len(unread) > 0 {
		shared.Warnings = append(shared.Warnings,
			"not read, as the files do not decide their source: "+english.SomeOf(unread))
	}
	report := upgradeReport{Current: run.Result.Current, NotCompared: run.Result.NotCompared}
	for _, c := range run.Result.Upgraded {
		report.Upgraded = append(report.Upgraded,
			upgradedCall{c.Name, c.Place.Filename, c.Place.Start.Line, c.From, c.To, c.Moves, c.Imports, c.Changes})
		for _, change := range c.Changes {
			shared.remark(c.Place, "%s changes: %s", c.Name, change)
		}
	}
	var behind []string
	for _, c := range run.Result.Left {
		remarks := shared.remarks
		report.Left = append(report.Left, leftCall{c.Name, shared.leave(c.Name, c.Refusal)})
		if c.Refusal.Reason == upgrade.NotSelected {
			shared.remarks = remarks // Their count is enough.
		}
		if c.InPlace {
			behind = append(behind, c.Name)
		}
	}
	if len(behind) > 0 && shared.Proof.Method == prove.Plan {
		shared.Proof.NotPlanned = append(shared.Proof.NotPlanned, english.SomeOf(behind)+" with the new library")
	}
	report.Shared = shared
	t := tally{verb: "upgrade", past: "Upgraded", noun: "call", done: len(report.Upgraded)}
	t.notes = upgradeNotes(run.Result, shared.Proof.Method)
	switch {
	case t.done > 0:
	case len(report.Left) > 0:
		t.headline = "No call could be upgraded."
	case report.Current+report.NotCompared == 0:
		t.headline = "Found no call of the library. Check --dir, --out and library_source."
	}
	return printRewrite(p, report, shared, t, asJSON)
}

func upgradeNotes(result upgrade.Result, method prove.Method) (notes []string) {
	if result.Current > 0 {
		notes = append(notes, fmt.Sprintf("Needed nothing: %s.", english.Count(result.Current, "call")))
	}
	if result.NotCompared > 0 {
		notes = append(notes, fmt.Sprintf("Not compared: %s by path. "+
			"Name the revision that they were written for with --since.",
			english.Count(result.NotCompared, "call")))
	}
	if slices.ContainsFunc(result.Left, func(c upgrade.Left) bool { return c.InPlace }) {
		notes = append(notes, "The library has changed under calls that stay. Mend them before you apply: "+
			"their plan may fail, or destroy something.")
	}
	has := func(test func(upgrade.Upgraded) bool) bool { return slices.ContainsFunc(result.Upgraded, test) }
	if has(func(c upgrade.Upgraded) bool { return len(c.Imports) > 0 }) {
		notes = append(notes, "Delete the removed and import blocks once they are applied.")
	}
	changesType := func(c upgrade.Upgraded) bool { return slices.ContainsFunc(c.Moves, upgrade.ChangesType) }
	if method != prove.Plan && has(changesType) {
		notes = append(notes, "Only a plan shows whether the provider takes a moved block between two types. "+
			"Where it does not, a proved --write gives removed and import blocks instead.")
	}
	return notes
}
