package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/config"
)

type verifyReport struct {
	Dir       string             `json:"dir"`
	Shard     string             `json:"shard"`
	Planned   int                `json:"planned"`
	Validated int                `json:"validated"`
	Failed    int                `json:"failed"`
	Cached    int                `json:"cached"`
	Examples  []verifiedExample  `json:"examples"`
	Unplanned []unplannedMembers `json:"unplanned"`
}

type unplannedMembers struct {
	Module  string   `json:"module"`
	Members []string `json:"members"`
}

type verifiedExample struct {
	Module   string           `json:"module"`
	Example  string           `json:"example"`
	Status   verify.Status    `json:"status"`
	Cached   bool             `json:"cached"`
	Reason   string           `json:"reason,omitempty"`
	Problems []exampleProblem `json:"problems"`
}

type exampleProblem struct {
	Input    string `json:"input"`
	Message  string `json:"message"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Resource string `json:"resource,omitempty"`
	text     string
}

func newVerifyReport(dir string, shard verify.Shard, results []verify.Result) verifyReport {
	report := verifyReport{Dir: dir, Shard: shard.String()}
	tallies := map[verify.Status]*int{
		verify.Planned: &report.Planned, verify.Validated: &report.Validated, verify.Failed: &report.Failed,
	}
	for _, result := range results {
		*tallies[result.Status]++
		example := verifiedExample{
			Module: result.Module, Example: result.Name, Status: result.Status, Cached: result.Cached, Reason: result.Reason,
		}
		if result.Cached {
			report.Cached++
		}
		for _, problem := range result.Problems {
			// The file is shown the way the user wrote DIR.
			if fromExample, err := filepath.Rel(result.Dir, problem.File); err == nil {
				problem.File = filepath.Join(dir, result.Module, "examples", result.Name, fromExample)
			}
			shown := problem
			if shown.Input == "" && shown.File != "" {
				shown.Input = fmt.Sprintf("%s:%d", shown.File, shown.Line)
			}
			example.Problems = append(example.Problems,
				exampleProblem{problem.Input, problem.Message, problem.File, problem.Line, problem.Resource, shown.String()})
		}
		report.Examples = append(report.Examples, example)
	}
	for _, unplanned := range verify.FindUnplanned(results) {
		report.Unplanned = append(report.Unplanned, unplannedMembers(unplanned))
	}
	return report
}

// Verify prints the verdicts on the examples under dir.
func (p Printer) Verify(dir string, shard verify.Shard, results []verify.Result, asJSON bool) error {
	report := newVerifyReport(dir, shard, results)
	if asJSON {
		if err := printJSON(p.Stdout, report); err != nil {
			return err
		}
	} else {
		p.listVerdicts(report)
	}
	p.Say("%s: %d planned, %d validated, %d failed.", english.Count(len(report.Examples), "example"), report.Planned,
		report.Validated, report.Failed)
	if report.Cached > 0 {
		p.Say("%d of them passed before, with the same code, program and providers; --no-cache runs them again.",
			report.Cached)
	}
	if report.Failed > 0 {
		p.Say("gen --learn repairs most generated examples; set other values with example = { … } in a module block of %s.",
			config.FileName)
	}
	if len(report.Unplanned) > 0 {
		p.Say("No example makes the UNPLANNED members, so nothing has checked them. Add an example that turns them on.")
	}
	return nil
}

// listVerdicts is silent on the examples that plan.
func (p Printer) listVerdicts(report verifyReport) {
	for _, example := range report.Examples {
		path := filepath.Join(report.Dir, example.Module, "examples", example.Example)
		switch {
		case example.Status == verify.Validated && example.Cached:
			p.Result("validated %s (%s) (cached)", path, example.Reason)
		case example.Status == verify.Validated:
			p.Result("validated %s (%s)", path, example.Reason)
		case example.Status == verify.Failed:
			p.Result("FAILED    %s", path)
		}
		for _, problem := range example.Problems {
			p.Result("  %s", strings.ReplaceAll(problem.text, "\n", "\n    "))
		}
	}
	for _, unplanned := range report.Unplanned {
		p.Result("UNPLANNED %s\n  %s", filepath.Join(report.Dir, unplanned.Module), strings.Join(unplanned.Members, "\n  "))
	}
}
