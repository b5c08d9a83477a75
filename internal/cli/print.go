package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/hashicorp/hcl/v2"
	"golang.org/x/term"

	"tfmodgen/internal/outdir"
)

// say prints one line of a message for the person at the terminal.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...)
}

func (a *app) warn(text string) { a.say("Warning: %s", text) }

// result prints one line of the command's result.
func (a *app) result(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stdout, format+"\n", args...)
}

func (a *app) printError(err error) {
	if diags, ok := errors.AsType[hcl.Diagnostics](err); ok {
		printDiagnostics(a.stderr, diags)
		return
	}
	if refusal, ok := errors.AsType[*outdir.ConflictError](err); ok {
		a.say("Error: nothing was changed, because work would be lost in %s:", count(len(refusal.Conflicts), "file"))
		for _, conflict := range refusal.Conflicts {
			a.say("  %s: %s", conflict.Path, conflict.Reason)
		}
		a.say("Keep your changes as house rules in tfmodgen.hcl or in files of your own, or overwrite them with --force.")
		return
	}
	a.say("Error: %v", err)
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

// count gives "1 module" or "2 modules".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
