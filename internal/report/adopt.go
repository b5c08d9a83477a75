package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/adopt"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/english"
	"tfmodgen/internal/fspath"
	"tfmodgen/internal/rewrite"
)

// adoptReport is the JSON form of a run.
type adoptReport struct {
	Dir          string               `json:"dir"`
	Out          string               `json:"out"`
	Write        bool                 `json:"write"`
	Adopted      []adoptedResource    `json:"adopted"`
	Left         []leftResource       `json:"left"`
	LeftByReason map[adopt.Reason]int `json:"left_by_reason"`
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
	Address string       `json:"address"`
	File    string       `json:"file"`
	Line    int          `json:"line"`
	Reason  adopt.Reason `json:"reason"`
	Message string       `json:"message"`
	Config  string       `json:"config"`
}

func newAdoptReport(run *engine.Adoption) (adoptReport, error) {
	result := run.Result
	report := adoptReport{Dir: run.Dir, Out: run.Out, Write: run.Write, Warnings: run.Warnings, NotEntered: result.NotEntered, LeftByReason: map[adopt.Reason]int{}}
	report.Proof = newProofReport(run.Proof)
	for _, r := range result.Adopted {
		moves := make([]instanceMove, len(r.Moves))
		for i, move := range r.Moves {
			moves[i] = instanceMove(move)
		}
		report.Adopted = append(report.Adopted, adoptedResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Call, r.Source, moves, r.KeysFromState})
	}
	for _, r := range result.Left {
		report.Left = append(report.Left, leftResource{r.Address, r.Place.Filename, r.Place.Start.Line, r.Reason, r.Detail, r.Config})
		report.LeftByReason[r.Reason]++
	}
	for _, module := range result.Modules {
		report.Modules = append(report.Modules, module.Dir())
	}
	base := commonDir(result.Changes)
	leadsOut := slices.ContainsFunc(result.Changes, func(c rewrite.Change) bool { return !filepath.IsLocal(c.Path) })
	for _, change := range result.Changes {
		// patch and git refuse a name that leads out of the folder in which they run.
		name := change.Path
		if leadsOut {
			name, _ = filepath.Rel(base, fspath.Real(name))
		}
		diff, err := change.Diff(filepath.ToSlash(name))
		if err != nil {
			return report, err
		}
		report.Files, report.Diff = append(report.Files, change.Path), report.Diff+diff
	}
	return report, nil
}

// commonDir gives the innermost directory that holds all the files.
func commonDir(changes []rewrite.Change) (dir string) {
	for _, change := range changes {
		path := fspath.Real(change.Path)
		for dir = cmp.Or(dir, filepath.Dir(path)); !fspath.Contains(dir, path) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
	return dir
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
		for line := range strings.Lines(r.Config) {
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
	if counts := report.LeftByReason; len(counts) > 0 {
		var parts []string
		for _, reason := range slices.SortedFunc(maps.Keys(counts), func(a, b adopt.Reason) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
			parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
		}
		p.Say("Left %d: %s.", len(report.Left), strings.Join(parts, ", "))
	}
	if len(report.NotEntered) > 0 {
		p.Say("Did not enter %s: %s. Add --recursive to adopt there too.", english.Count(len(report.NotEntered), "child module"), strings.Join(report.NotEntered, ", "))
	}
	if adopted > 0 && report.Write {
		p.Say("Security scanners miss findings behind modules; scan the copy that tfmodgen inline --to DIR writes.")
		p.sayProof(report.Proof)
	}
}
