// Package report prints typed results as text, JSON, Markdown, GitHub annotations and JUnit.
package report

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/library/outdir"
)

// Format is a way to print a result.
type Format string

// The formats. Every command has Text and JSON.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	GitHub   Format = "github"
)

// Printer sends results to Stdout, and messages to Stderr.
type Printer struct{ Stdout, Stderr io.Writer }

// Say prints one line of a message for the person at the terminal.
func (p Printer) Say(format string, args ...any) {
	_, _ = fmt.Fprintf(p.Stderr, format+"\n", args...)
}

// Warn prints a warning.
func (p Printer) Warn(text string) { p.Say("Warning: %s", text) }

// Result prints one line of the command's result.
func (p Printer) Result(format string, args ...any) {
	_, _ = fmt.Fprintf(p.Stdout, format+"\n", args...)
}

// Error prints the error that ended a command.
func (p Printer) Error(err error) {
	if diags, ok := errors.AsType[hcl.Diagnostics](err); ok {
		printDiagnostics(p.Stderr, diags)
		return
	}
	if refusal, ok := errors.AsType[*outdir.ConflictError](err); ok {
		p.Say("Error: nothing was changed, because work would be lost in %s:", english.Count(len(refusal.Conflicts), "file"))
		for _, conflict := range refusal.Conflicts {
			p.Say("  %s: %s", conflict.Path, conflict.Reason)
		}
		p.Say("Keep your changes as house rules in tfmodgen.hcl or in files of your own, or overwrite them with --force.")
		return
	}
	p.Say("Error: %v", err)
}

// printDiagnostics writes hcl's text format, with the source lines that the diagnostics point at.
func printDiagnostics(w io.Writer, diags hcl.Diagnostics) {
	files := map[string]*hcl.File{}
	for _, diag := range diags {
		if diag.Subject == nil || files[diag.Subject.Filename] != nil {
			continue
		}
		if src, err := os.ReadFile(diag.Subject.Filename); err == nil {
			files[diag.Subject.Filename] = &hcl.File{Bytes: src}
		}
	}
	_ = hcl.NewDiagnosticTextWriter(w, files, 0, false).WriteDiagnostics(diags)
}

// printJSON writes an empty list as [], never as null.
func printJSON[Report any](w io.Writer, report Report) error {
	encoder := jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, report, json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true))
}
