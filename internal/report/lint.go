package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/calls"
	"tfmodgen/internal/english"
	"tfmodgen/internal/lint"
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
		var diags hcl.Diagnostics
		for _, finding := range findings {
			diags = append(diags, finding.Diagnostic)
		}
		printDiagnostics(p.Stdout, diags)
	}
	if format != JSON {
		printDiagnostics(p.Stderr, found.Broken)
		p.sayUnread(report.Unchecked)
		p.Say("Checked %s: %s, %s.", english.Count(report.Checked, "call"), english.Count(report.Errors, "error"), english.Count(report.Warnings, "warning"))
	}
	return nil
}

// sayUnread gives a line for each reason, not for each call: a repository may have hundreds of remote ones.
func (p Printer) sayUnread(unread []unreadCall) {
	for len(unread) > 0 {
		first, before := unread[0], len(unread)
		unread = slices.DeleteFunc(slices.Clone(unread), func(call unreadCall) bool { return call.Reason == first.Reason })
		others := ""
		if n := before - len(unread) - 1; n > 0 {
			others = " and " + english.Count(n, "other")
		}
		p.Say("Not checked: the call at %s:%d%s: %s.", first.File, first.Line, others, first.Reason)
	}
}

type lintReport struct {
	FormatVersion int           `json:"format_version"`
	Checked       int           `json:"checked"`
	Errors        int           `json:"errors"`
	Warnings      int           `json:"warnings"`
	Findings      []lintFinding `json:"findings"`
	Unchecked     []unreadCall  `json:"unchecked"`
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

type unreadCall struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Source string `json:"source"`
	Reason string `json:"reason"`
}

func unreadCallOf(call *calls.Call) unreadCall {
	return unreadCall{filepath.ToSlash(call.Range.Filename), call.Range.Start.Line, call.Source, call.Unread}
}

func newLintReport(found *calls.Found, findings []lint.Finding) lintReport {
	report := lintReport{FormatVersion: 1}
	for _, call := range found.Calls {
		if call.Variables == nil {
			report.Unchecked = append(report.Unchecked, unreadCallOf(call))
		} else {
			report.Checked++
		}
	}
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
