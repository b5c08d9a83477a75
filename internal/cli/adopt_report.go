package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/adopt"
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

func (run *adoption) newReport(result *adopt.Result) (adoptReport, error) {
	report := adoptReport{Dir: run.dir, Out: run.out, Write: run.write, Warnings: run.warnings, LeftByReason: map[adopt.Reason]int{}}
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
	for _, change := range result.Changes {
		// patch and git refuse a name that leads out of the folder in which they run.
		name := change.Path
		if !filepath.IsLocal(name) {
			name = filepath.Base(name)
		}
		diff, err := change.Diff(filepath.ToSlash(name))
		if err != nil {
			return report, err
		}
		report.Files, report.Diff = append(report.Files, change.Path), report.Diff+diff
	}
	return report, nil
}

func (run *adoption) report(result *adopt.Result) error {
	report, err := run.newReport(result)
	switch {
	case err != nil:
	case run.asJSON:
		err = printJSON(run.stdout, report)
	case !run.write:
		_, err = io.WriteString(run.stdout, report.Diff)
	}
	if err != nil {
		return err
	}
	if !run.asJSON {
		run.sayLeft(report.Left)
	}
	for _, warning := range report.Warnings {
		run.warn(warning)
	}
	run.saySummary(report)
	return nil
}

func (run *adoption) sayLeft(left []leftResource) {
	for _, r := range left {
		run.say("%s:%d: %s stays (%s): %s", r.File, r.Line, r.Address, r.Reason, r.Message)
		for line := range strings.Lines(r.Config) {
			run.say("    %s", strings.TrimSuffix(line, "\n"))
		}
	}
}

func (run *adoption) saySummary(report adoptReport) {
	adopted, total := len(report.Adopted), count(len(report.Adopted)+len(report.Left), "resource")
	changes := fmt.Sprintf("%s, and %s in %s", count(len(report.Files), "file"), count(len(report.Modules), "module"), report.Out)
	switch {
	case adopted == 0:
		run.say("Nothing to adopt.")
	case run.write:
		run.say("Adopted %d of %s: wrote %s.", adopted, total, changes)
	default:
		run.say("Would adopt %d of %s: --write writes %s.", adopted, total, changes)
	}
	if counts := report.LeftByReason; len(counts) > 0 {
		var parts []string
		for _, reason := range slices.SortedFunc(maps.Keys(counts), func(a, b adopt.Reason) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
			parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
		}
		run.say("Left %d: %s.", len(report.Left), strings.Join(parts, ", "))
	}
	if adopted > 0 && run.write {
		run.say("Next, run terraform init and terraform plan: it should show only moves.")
	}
}
