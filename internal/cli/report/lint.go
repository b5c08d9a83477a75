package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/check/lint"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
)

// Lint prints the findings, and which calls were not checked.
func (p Printer) Lint(found *calls.Found, findings []lint.Finding, format Format) error {
	report := newLintReport(found, findings)
	switch format {
	case JSON:
		if err := printJSON(p.Stdout, report); err != nil {
			return err
		}
	case GitHub:
		for _, finding := range report.Findings {
			p.Result("%s", finding.annotation())
		}
	default:
		p.printFindings(report.Findings[:len(findings)])
	}
	if format != JSON {
		printDiagnostics(p.Stderr, found.Broken)
		for _, note := range report.notes {
			p.Say("%s", note)
		}
		p.Say("Checked %s: %s, %s%s.",
			english.Count(report.Checked, "call"), english.Count(report.Errors, "error"),
			english.Count(report.Warnings, "warning"), report.uncheckedClause())
	}
	return nil
}

// printFindings has the layout of hcl's diagnostic writer, which scans a file anew for each finding and needs byte
// offsets. The findings are sorted by file.
func (p Printer) printFindings(findings []lintFinding) {
	var lines []string
	for i, f := range findings {
		if i == 0 || findings[i-1].File != f.File {
			// A file that has gone since it was read costs only the excerpt.
			src, _ := os.ReadFile(f.File)
			lines = strings.Split(strings.TrimPrefix(string(src), "\uFEFF"), "\n")
		}
		code := ""
		if f.Line <= len(lines) {
			code = fmt.Sprintf("%4d: %s\n", f.Line, excerpt(lines[f.Line-1], f.Column))
		}
		p.Result("%s: %s\n\n  on %s line %d:\n%s\n%s\n", severityLabels[f.Severity], f.Summary, f.File, f.Line, code,
			f.Detail)
	}
}

var severityLabels = map[string]string{"error": "Error", "warning": "Warning"}

// excerpt cuts a very long line, such as minified JSON, to the part around a column.
func excerpt(line string, column int) string {
	const reach = 200
	if line = strings.TrimSuffix(line, "\r"); len(line) <= 2*reach {
		return line
	}
	middle := min(column, len(line))
	return "…" + strings.ToValidUTF8(line[max(middle-reach, 0):min(middle+reach, len(line))], "") + "…"
}

type lintReport struct {
	FormatVersion int `json:"format_version"`
	*coverage
	Errors   int           `json:"errors"`
	Warnings int           `json:"warnings"`
	Findings []lintFinding `json:"findings"`
}

type lintFinding struct {
	Rule        lint.Rule `json:"rule"`
	Severity    string    `json:"severity"`
	Summary     string    `json:"summary"`
	Detail      string    `json:"detail"`
	File        string    `json:"file"`
	Line        int       `json:"line"`
	Column      int       `json:"column"`
	EndLine     int       `json:"end_line"`
	EndColumn   int       `json:"end_column"`
	Call        string    `json:"call"`
	Path        string    `json:"path"`
	Suggestions []string  `json:"suggestions"`
}

func newLintReport(found *calls.Found, findings []lint.Finding) lintReport {
	checked := slices.DeleteFunc(slices.Clone(found.Calls), func(call *calls.Call) bool { return call.Unchecked != nil })
	report := lintReport{FormatVersion: 1, coverage: newCoverage(checked, found.Unchecked(), func(origin locate.Origin) string {
		if origin == locate.Downloaded {
			return "the copy that is installed"
		}
		return "the local library, which may differ"
	})}
	for _, diag := range found.Broken {
		findings = append(findings, lint.Finding{Diagnostic: diag, Rule: "syntax"})
	}
	for _, f := range findings {
		finding := lintFinding{
			Rule: f.Rule, Severity: "error", Summary: f.Summary, Detail: f.Detail,
			Call: f.Call, Path: f.Path, Suggestions: f.Suggestions,
		}
		if place := f.Subject; place != nil {
			finding.File = filepath.ToSlash(place.Filename)
			finding.Line, finding.Column = place.Start.Line, place.Start.Column
			finding.EndLine, finding.EndColumn = place.End.Line, place.End.Column
		}
		if f.Severity == hcl.DiagWarning {
			finding.Severity = "warning"
			report.Warnings++
		} else {
			report.Errors++
		}
		report.Findings = append(report.Findings, finding)
	}
	return report
}

var (
	annotationData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation is the finding as a workflow command of GitHub Actions.
func (f lintFinding) annotation() string {
	return fmt.Sprintf("::%s file=%s,line=%d,endLine=%d,col=%d,endColumn=%d,title=%s::%s",
		f.Severity, annotationProperty.Replace(inWorkspace(f.File)), f.Line, f.EndLine, f.Column, f.EndColumn,
		annotationProperty.Replace(f.Summary), annotationData.Replace(f.Detail))
}

// inWorkspace gives a path from the checkout's root, which is how GitHub finds a file whatever the step's directory.
func inWorkspace(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if relative, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
