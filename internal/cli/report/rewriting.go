package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
)

// rewriteReport holds the fields that the JSON of every rewrite has.
type rewriteReport struct {
	Write        bool                    `json:"write"`
	LeftByReason map[refactor.Reason]int `json:"left_by_reason"`
	NotEntered   []string                `json:"not_entered"`
	Files        []string                `json:"files"`
	Diff         string                  `json:"diff"`
	Warnings     []string                `json:"warnings"`
	Proof        prove.Outcome           `json:"proof"`

	// remarks are the lines that the text form has about single blocks.
	remarks []string
	left    int
}

// refusalReport is the JSON form of why a block stays.
type refusalReport struct {
	File    string          `json:"file"`
	Line    int             `json:"line"`
	Reason  refactor.Reason `json:"reason"`
	Message string          `json:"message"`
}

func newRewriteReport(options refactor.Options, outcome refactor.Outcome, warnings []string) (rewriteReport, error) {
	r := rewriteReport{Write: options.Write, LeftByReason: map[refactor.Reason]int{}, Warnings: warnings}
	r.Proof.Method = prove.None
	if outcome.Proof != nil {
		r.Proof = *outcome.Proof
	}
	if blocks := r.Proof.NoInstance; len(blocks) > 0 {
		names := make([]string, len(blocks))
		for i, block := range blocks {
			names[i] = block.String()
		}
		r.Warnings = append(r.Warnings,
			"the plans have no instance of "+english.SomeOf(names)+", and so prove nothing there")
	}
	var err error
	r.Files, r.Diff, err = diffOf(outcome.Changes)
	return r, err
}

// remark adds a line about a place in the user's files.
func (r *rewriteReport) remark(place hcl.Range, format string, args ...any) {
	r.remarks = append(r.remarks, fmt.Sprintf("%s:%d: ", place.Filename, place.Start.Line)+fmt.Sprintf(format, args...))
}

// leave notes a block that stays.
func (r *rewriteReport) leave(name string, why refactor.Refusal) refusalReport {
	r.left++
	r.LeftByReason[why.Reason]++
	r.remark(why.Place, "%s stays (%s): %s", name, why.Reason, why.Detail)
	advice := why.Config
	if why.Blueprint != nil {
		advice = "# " + config.FileName + "\n" + advice + "# " + why.Blueprint.Path + "\n" + why.Blueprint.Code
	}
	for line := range strings.Lines(advice) {
		r.remarks = append(r.remarks, "    "+strings.TrimSuffix(line, "\n"))
	}
	return refusalReport{why.Place.Filename, why.Place.Start.Line, why.Reason, why.Detail}
}

// tally is how a command words the end of its report.
type tally struct {
	verb, past, noun string // "adopt", "Adopted" and "resource"
	done             int
	// written says what --write writes. "" means the number of files.
	written string
	// headline, if set, stands in place of the first line.
	headline string
	// notes come before the last line, which is about the proof.
	notes []string
}

// printRewrite prints the JSON of a whole report, or else the diff and the remarks of its shared part. Then it sums up.
func printRewrite[Report any](p Printer, whole Report, shared rewriteReport, t tally, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = printJSON(p.Stdout, whole)
	case !shared.Write:
		_, err = io.WriteString(p.Stdout, shared.Diff)
	}
	if err != nil {
		return err
	}
	hasFailed := shared.Proof.HasRemaining()
	if !asJSON && !hasFailed {
		for _, line := range shared.remarks {
			p.Say("%s", line)
		}
	}
	for _, warning := range shared.Warnings {
		p.Warn(warning)
	}
	if !hasFailed {
		p.sayTally(shared, t)
	}
	if hasFailed || shared.Write && t.done > 0 {
		p.sayProof(shared.Proof)
	}
	return nil
}

func (p Printer) sayTally(r rewriteReport, t tally) {
	total := english.Count(t.done+r.left, t.noun)
	written := cmp.Or(t.written, english.Count(len(r.Files), "file"))
	switch {
	case t.headline != "":
		p.Say("%s", t.headline)
	case t.done == 0:
		p.Say("Nothing to %s.", t.verb)
	case r.Write:
		p.Say("%s %d of %s: wrote %s.", t.past, t.done, total, written)
	default:
		p.Say("Would %s %d of %s: --write writes %s.", t.verb, t.done, total, written)
	}
	if r.left > 0 {
		p.Say("Left %d: %s.", r.left, byReason(r.LeftByReason))
	}
	if len(r.NotEntered) > 0 {
		p.Say("Did not enter %s: %s. Add --recursive to %s there too.",
			english.Count(len(r.NotEntered), "child module"), strings.Join(r.NotEntered, ", "), t.verb)
	}
	for _, note := range t.notes {
		p.Say("%s", note)
	}
}

// diffOf lists the files that change, and gives one unified diff of them all.
func diffOf(changes []edit.Change) (files []string, diff string, err error) {
	var all strings.Builder
	base := commonDir(changes)
	leadsOut := slices.ContainsFunc(changes, func(c edit.Change) bool { return !filepath.IsLocal(c.Path) })
	for _, change := range changes {
		// patch and git refuse a name that leads out of the folder in which they run.
		name := change.Path
		if leadsOut {
			name, _ = filepath.Rel(base, fspath.Real(name))
		}
		one, err := change.Diff(filepath.ToSlash(name))
		if err != nil {
			return nil, "", err
		}
		files = append(files, change.Path)
		all.WriteString(one)
	}
	return files, all.String(), nil
}

// commonDir gives the innermost directory that holds all the files.
func commonDir(changes []edit.Change) (dir string) {
	for _, change := range changes {
		path := fspath.Real(change.Path)
		for dir = cmp.Or(dir, filepath.Dir(path)); !fspath.Contains(dir, path) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// byReason words counts, the largest first.
func byReason(counts map[refactor.Reason]int) string {
	var parts []string
	largestFirst := func(a, b refactor.Reason) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(counts), largestFirst) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
	}
	return strings.Join(parts, ", ")
}
