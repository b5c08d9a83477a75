package report

import (
	"fmt"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/check/diff"
	"tfmodgen/internal/terraform/locate"
)

// GitHub refuses a comment of more than 65,536 characters.
const markdownBudget = 60_000

type diffReport struct {
	FormatVersion int    `json:"format_version"`
	Old           string `json:"old"`
	New           string `json:"new"`
	// Compared is "files" or "schemas".
	Compared     string         `json:"compared"`
	Breaking     int            `json:"breaking"`
	Compatible   int            `json:"compatible"`
	Bump         diff.Bump      `json:"bump"`
	MajorUpgrade bool           `json:"major_upgrade"`
	NextVersion  string         `json:"next_version,omitempty"`
	Changes      []*diff.Change `json:"changes"`
	Calls        *coverage      `json:"calls,omitempty"`

	hasGenerated bool
}

// DiffOptions say what a diff's report holds.
type DiffOptions struct {
	Old, New       string
	LibraryVersion *goversion.Version // nil if not known
	BreakingOnly   bool
}

// Diff prints what an upgrade changes.
func (p Printer) Diff(changes *diff.Report, options DiffOptions, format Format) error {
	report := diffReport{
		FormatVersion: 1, Old: options.Old, New: options.New, Breaking: changes.Breaking(),
		Compatible: len(changes.Changes) - changes.Breaking(),
		Bump:       changes.Bump, MajorUpgrade: changes.MajorUpgrade, Changes: changes.Changes,
	}
	report.Compared = "schemas"
	if changes.FromFiles {
		report.Compared, report.hasGenerated = "files", changes.HasGenerated
	}
	if found := changes.Calls; found != nil {
		report.Calls = newCoverage(found.Checked, found.Unchecked, func(locate.Origin) string {
			return "the changes from OLD on only"
		})
	}
	if options.LibraryVersion != nil {
		report.NextVersion = changes.Bump.Next(options.LibraryVersion)
	}
	if options.BreakingOnly {
		report.Changes = slices.DeleteFunc(slices.Clone(report.Changes), func(c *diff.Change) bool { return !c.Breaking })
	}
	switch format {
	case JSON:
		return printJSON(p.Stdout, report)
	case Markdown:
		p.Result("%s", report.markdown())
	default:
		p.Result("%s", report.text())
	}
	return nil
}

// diffRow is one change as people read it: the same change to an input and its output is one row, and so is
// the same change to the provider of many modules.
type diffRow struct {
	diff.Change
	parts string
}

func (r diffReport) rows() []diffRow {
	var providers, rows []diffRow
	counts := map[int]int{}
	for _, change := range r.Changes {
		if change.Part == diff.Provider {
			i := slices.IndexFunc(providers, func(row diffRow) bool {
				return row.Path == change.Path && row.Message == change.Message
			})
			if i < 0 {
				providers = append(providers, diffRow{*change, string(change.Part)})
				continue
			}
			counts[i]++
			providers[i].Module = english.Count(counts[i]+1, "module")
			providers[i].Callers = slices.Concat(providers[i].Callers, change.Callers)
			continue
		}
		if n := len(rows) - 1; n >= 0 && rows[n].Part == diff.Input && change.Part == diff.Output &&
			rows[n].Module == change.Module &&
			rows[n].Path == change.Path && rows[n].Message == change.Message && rows[n].Breaking == change.Breaking {
			rows[n].parts, rows[n].Callers = "input, output", slices.Concat(rows[n].Callers, change.Callers)
			continue
		}
		rows = append(rows, diffRow{*change, string(change.Part)})
	}
	return append(providers, rows...)
}

func (r diffReport) summary() []string {
	lines := []string{fmt.Sprintf("%s, %d compatible.", english.Count(r.Breaking, "breaking change"), r.Compatible)}
	if r.Breaking+r.Compatible == 0 {
		lines[0] = "No change to the modules' interfaces."
	}
	if r.Compared == "schemas" {
		lines = append(lines, "Edits of blueprints and rules were not looked at; diff --since compares those.")
	} else if r.hasGenerated && r.Breaking == 0 {
		lines = append(lines, "The modules were read as gen last wrote them; gen --check says whether they are up to date.")
	}
	if r.Calls != nil {
		type call struct{ file, address string }
		certain := map[call]bool{}
		for _, change := range r.Changes {
			for _, caller := range change.Callers {
				id := call{caller.CallFile, caller.Call}
				certain[id] = certain[id] || caller.Certain
			}
		}
		tally := map[bool]int{}
		for _, isCertain := range certain {
			tally[isCertain]++
		}
		lines = append(lines, fmt.Sprintf("%s will break, and %d more may.", english.Count(tally[true], "call"),
			tally[false]),
			fmt.Sprintf("Checked %s of the library%s.", english.Count(r.Calls.Checked, "call"), r.Calls.uncheckedClause()))
	}
	if r.MajorUpgrade {
		lines = append(lines, "To upgrade in stages, add a second provider block with another label and the new version to "+
			"tfmodgen.hcl: callers then move to its folder one by one.")
	}
	switch {
	case r.Bump == diff.None && r.Compared == "schemas":
		return append(lines, "For this provider upgrade, the library needs no new version.")
	case r.Bump == diff.None:
		return append(lines, "The library needs no new version.")
	case r.NextVersion != "":
		return append(lines, fmt.Sprintf("Next version of the library: %s.", r.NextVersion))
	}
	return append(lines, fmt.Sprintf("Next version of the library: %s.", r.Bump))
}

func (r diffReport) notes() []string {
	if r.Calls == nil {
		return nil
	}
	return r.Calls.notes
}

func verdict(breaking bool, place diff.Place) string {
	if !breaking {
		return "warns"
	}
	if place.Certain {
		return "breaks"
	}
	return "may break"
}

func (r diffReport) text() string {
	var lines []string
	rows := r.rows()
	for i, row := range rows {
		if i == 0 || rows[i-1].Module != row.Module {
			lines = append(lines, row.Module)
		}
		mark := ""
		if row.Breaking {
			mark = "BREAKING"
		}
		lines = append(lines, fmt.Sprintf("  %-8s  %s: %s", mark, strings.TrimSpace(row.parts+" "+row.Path), row.Message))
		for _, caller := range row.Callers {
			lines = append(lines, fmt.Sprintf("              %s:%d: %s %s", caller.File, caller.Line,
				verdict(true, caller.Place), caller.Call))
		}
		for _, place := range row.Places {
			lines = append(lines, fmt.Sprintf("              %s:%d: %s", place.File, place.Line, verdict(row.Breaking, place)))
		}
		if i == len(rows)-1 || rows[i+1].Module != row.Module {
			lines = append(lines, "")
		}
	}
	return strings.Join(slices.Concat(lines, r.notes(), r.summary()), "\n")
}

func (r diffReport) markdown() string {
	var page strings.Builder
	title := fmt.Sprintf("Module interfaces: %s → %s", markdownCode(r.Old), markdownCode(r.New))
	if r.Compared == "files" {
		title = "Upgrading from " + markdownCode(r.Old)
		if r.NextVersion != "" {
			title += " to " + markdownCode(r.NextVersion)
		}
	}
	fmt.Fprintf(&page, "## %s\n\n%s\n", title, strings.Join(r.summary(), " "))
	if r.Compared == "files" && r.Breaking > 0 {
		page.WriteString("\n`tfmodgen upgrade` rewrites the calls, and names those that it cannot mend.\n")
	}
	var notes, code, called, breaking, compatible []string
	for _, note := range r.notes() {
		notes = append(notes, "- "+markdownText.Replace(note)+"\n")
	}
	for _, row := range r.rows() {
		field := row.parts
		if row.Path != "" {
			field += " " + markdownCode(row.Path)
		}
		cells := fmt.Sprintf("%s | %s | %s |\n", markdownCode(row.Module), field, markdownText.Replace(row.Message))
		for _, caller := range row.Callers {
			place := markdownCode(fmt.Sprintf("%s:%d", caller.File, caller.Line))
			called = append(called, fmt.Sprintf("| %s | %s %s | %s", place, verdict(true, caller.Place),
				markdownCode(caller.Call), cells))
		}
		for _, place := range row.Places {
			code = append(code, fmt.Sprintf("| %s | %s | %s", markdownCode(fmt.Sprintf("%s:%d", place.File, place.Line)),
				verdict(row.Breaking, place), cells))
		}
		if row.Breaking {
			breaking = append(breaking, "| "+cells)
		} else {
			compatible = append(compatible, "| "+cells)
		}
	}
	const columns = "| Module | Part | Change |\n|---|---|---|\n"
	markdownTable(&page, "### Blueprints to change\n\n| Place | Effect | Module | Part | Change |\n|---|---|---|---|---|\n", code, "")
	markdownTable(&page, "### Calls to change\n\n| Place | Call | Module | Part | Change |\n|---|---|---|---|---|\n",
		called, "")
	markdownTable(&page, "### Calls not checked in full\n\n", notes, "")
	markdownTable(&page, "### Breaking changes\n\n"+columns, breaking, "")
	markdownTable(&page, "<details><summary>Compatible changes</summary>\n\n"+columns, compatible, "\n</details>\n")
	return strings.TrimSuffix(page.String(), "\n")
}

func markdownTable(page *strings.Builder, head string, rows []string, foot string) {
	if len(rows) == 0 {
		return
	}
	page.WriteString("\n" + head)
	for i, row := range rows {
		if page.Len()+len(row) > markdownBudget {
			fmt.Fprintf(page, "\n%s left out, to fit a pull request comment. The text and JSON formats list all.\n",
				english.Count(len(rows)-i, "row"))
			break
		}
		page.WriteString(row)
	}
	page.WriteString(foot)
}

var markdownText = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "~", `\~`, "$", `\$`, "<", "&lt;", "&", "&amp;",
	"@", "@&#8203;", "\n", " ", "\r", " ")

// markdownCode makes a code span that is safe in a table's cell.
func markdownCode(text string) string {
	if strings.ContainsAny(text, "`|\r\n") {
		return "<code>" + markdownText.Replace(text) + "</code>"
	}
	return "`" + text + "`"
}
