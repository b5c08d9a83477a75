package tfcli

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Diagnostic is an error that Terraform or a provider reported. Warnings are dropped.
type Diagnostic struct {
	Summary, Detail string
	Address         string // of the resource, if it is known
	// File is ConfigFile or another name in the run's own folder, or else an absolute path.
	// It is "" if there is no place.
	File string
	Line int
}

// Message joins the summary and the detail.
func (d Diagnostic) Message() string {
	if d.Detail == "" {
		return strings.TrimSpace(d.Summary)
	}
	return strings.TrimSpace(d.Summary) + ": " + strings.TrimSpace(d.Detail)
}

// IsCrash reports whether the provider had died, in which case the place may be that of a bystander.
func (d Diagnostic) IsCrash() bool {
	return slices.Contains([]string{"Plugin did not respond", "Plugin error", "Request cancelled"}, d.Summary)
}

func errorsOf(reported []tfjson.Diagnostic, dir string) (diags []Diagnostic) {
	for _, one := range reported {
		if one.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		diag := Diagnostic{Summary: one.Summary, Detail: one.Detail, Address: one.Address}
		if one.Range != nil {
			diag.File, diag.Line = placeOf(one.Range.Filename, dir), one.Range.Start.Line
		}
		diags = append(diags, diag)
	}
	return diags
}

func placeOf(file, dir string) string {
	if filepath.IsLocal(file) || filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

func streamedDiagnostics(output []byte, dir string) []Diagnostic {
	var reported []tfjson.Diagnostic
	for line := range bytes.Lines(output) {
		var event struct{ Diagnostic *tfjson.Diagnostic }
		if json.Unmarshal(line, &event) == nil && event.Diagnostic != nil {
			reported = append(reported, *event.Diagnostic)
		}
	}
	return errorsOf(reported, dir)
}

var (
	errorHeading = regexp.MustCompile(`(?m)^Error: `)
	quotedSource = regexp.MustCompile(`(?m)^  on (.+) line (\d+)(?:, in .*)?:\n(?: .*\n)*`)
)

// textDiagnostics reads errors as they are printed for people, since init has no JSON form in older versions.
// It returns at least one.
func textDiagnostics(text, dir string) (diags []Diagnostic) {
	for _, section := range errorHeading.Split(text, -1)[1:] {
		summary, detail, _ := strings.Cut(section, "\n")
		diag := Diagnostic{Summary: summary}
		if place := quotedSource.FindStringSubmatch(detail); place != nil {
			diag.File = placeOf(place[1], dir)
			diag.Line, _ = strconv.Atoi(place[2])
			detail = strings.Replace(detail, place[0], "", 1)
		}
		diag.Detail = strings.Join(strings.Fields(detail), " ")
		diags = append(diags, diag)
	}
	if len(diags) == 0 {
		return []Diagnostic{{Summary: strings.TrimSpace(text)}}
	}
	return diags
}
