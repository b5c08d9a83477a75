package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"tfmodgen/internal/calls"
	"tfmodgen/internal/lint"
)

func (a *app) lintCommand() *cobra.Command {
	var format reportFormat
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [DIR...]",
		Short: "Find mistakes in module calls that Terraform lets through",
		Long: `Terraform drops a misspelled optional key of an object without a word. lint checks
every module call and terragrunt.hcl in and below each DIR (default: the current
directory) against the variables of the module that it calls, if that is local or
installed. It needs no Terraform and no schema, and reports only what it can know.

Unknown keys are errors (exit 2). Deprecated inputs are warnings.`,
		Example: `  tfmodgen lint
  tfmodgen lint live/prod live/staging
  tfmodgen lint --format github --strict`,
		RunE: func(_ *cobra.Command, dirs []string) error {
			chosen, err := format.chosen()
			if err != nil {
				return err
			}
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			return a.lint(dirs, chosen, strict)
		},
	}
	format.register(cmd, "text", "json", "github")
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 2 on warnings too")
	return cmd
}

func (a *app) lint(dirs []string, format string, strict bool) error {
	found, err := calls.Scan(dirs)
	if err != nil {
		return err
	}
	findings := lint.Check(found.Calls)
	report := newLintReport(found, findings)
	switch format {
	case "json":
		if err := printJSON(a.stdout, report); err != nil {
			return err
		}
	case "github":
		for _, finding := range report.Findings {
			a.result("%s", finding.annotation())
		}
	default:
		var diags hcl.Diagnostics
		for _, finding := range findings {
			diags = append(diags, finding.Diagnostic)
		}
		printDiagnostics(a.stdout, diags)
	}
	if format != "json" {
		printDiagnostics(a.stderr, found.Broken)
		a.sayUnread(report.Unchecked)
		a.say("Checked %s: %s, %s.", count(report.Checked, "call"), count(report.Errors, "error"), count(report.Warnings, "warning"))
	}
	switch {
	case found.Broken.HasErrors():
		return errors.New("some files cannot be read, so the calls in their directories were not checked")
	case report.Errors > 0 || strict && report.Warnings > 0:
		return errFindings
	}
	return nil
}

// sayUnread gives a line for each reason, not for each call: a repository may have hundreds of remote ones.
func (a *app) sayUnread(unread []unreadCall) {
	for len(unread) > 0 {
		first, before := unread[0], len(unread)
		unread = slices.DeleteFunc(slices.Clone(unread), func(call unreadCall) bool { return call.Reason == first.Reason })
		others := ""
		if n := before - len(unread) - 1; n > 0 {
			others = " and " + count(n, "other")
		}
		a.say("Not checked: the call at %s:%d%s: %s.", first.File, first.Line, others, first.Reason)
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
