package report

import (
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/model"
)

// genReport is the JSON form of a run. Without --check, the changed and missing files were written and the stale ones
// removed.
type genReport struct {
	Out             string           `json:"out"`
	Check           bool             `json:"check"`
	Modules         []string         `json:"modules"`
	Changed         []string         `json:"changed"`
	Missing         []string         `json:"missing"`
	Stale           []string         `json:"stale"`
	Released        []string         `json:"released"`
	Unchanged       int              `json:"unchanged"`
	FailingExamples []failingExample `json:"failing_examples"`
	Warnings        []string         `json:"warnings"`
}

type failingExample struct {
	Module  string `json:"module"`
	Message string `json:"message"`
}

// Gen prints what gen wrote, or with --check would write.
func (p Printer) Gen(run *engine.Generation, asJSON bool) error {
	out, library, files := run.Out, run.Library, run.Files
	report := genReport{
		Out: out, Check: run.Check, Unchanged: files.Unchanged, Warnings: library.Warnings,
		Changed: files.Changed, Missing: files.Missing, Stale: files.Stale, Released: files.Released,
	}
	for _, dropped := range library.Dropped {
		if !run.Learn {
			dropped += "; gen --learn updates the file"
		}
		report.Warnings = append(report.Warnings, dropped)
	}
	for _, dir := range files.Kept {
		report.Warnings = append(report.Warnings,
			filepath.Join(out, dir)+" stays as it is, because adopt made code call it; "+
				"add it to "+config.FileName+" to keep it up to date, or delete its folder if nothing calls it")
	}
	for _, module := range library.Modules {
		report.Modules = append(report.Modules, module.Dir())
		if module.ExampleProblem != "" {
			report.FailingExamples = append(report.FailingExamples, failingExample{module.Dir(), module.ExampleProblem})
		} else if i := slices.IndexFunc(module.CompleteExamples, hasProblem); i >= 0 {
			message := "in examples/" + module.CompleteExamples[i].Name + ", " + module.CompleteExamples[i].Problem
			report.FailingExamples = append(report.FailingExamples, failingExample{module.Dir(), message})
		}
	}
	if failing := len(report.FailingExamples); run.Learn {
		p.Say("Probed %d of %s; examples that pass: %d, that fail: %d.", run.Probed,
			english.Count(len(report.Modules), "module"), len(report.Modules)-failing, failing)
	}
	for _, warning := range report.Warnings {
		p.Warn(warning)
	}
	for _, failing := range report.FailingExamples {
		p.Warn("the example of " + failing.Module + " does not plan: " + failing.Message)
	}
	for _, path := range report.Released {
		p.Warn(filepath.Join(out, path) + " is no longer generated; it stays, as yours, because its module was edited")
	}
	if asJSON {
		if err := printJSON(p.Stdout, report); err != nil {
			return err
		}
	}
	if run.Check {
		p.closeCheck(report, files.Outdated(), !asJSON)
	} else {
		p.closeWrite(report)
	}
	return nil
}

func (p Printer) closeCheck(report genReport, outdated int, listFiles bool) {
	if outdated == 0 {
		p.Say("%s is up to date: %s.", report.Out, english.Count(len(report.Modules), "module"))
		return
	}
	for _, group := range []struct {
		label string
		paths []string
	}{{"changed", report.Changed}, {"missing", report.Missing}, {"stale", report.Stale}} {
		for _, path := range group.paths {
			if listFiles {
				p.Result("%-7s %s", group.label, filepath.Join(report.Out, path))
			}
		}
	}
	p.Say("%s is out of date in %s; run gen without --check.", report.Out, english.Count(outdated, "file"))
}

func (p Printer) closeWrite(report genReport) {
	where := report.Out
	if len(report.Modules) == 1 {
		where = filepath.Join(where, report.Modules[0])
	}
	modules, written := english.Count(len(report.Modules), "module"), len(report.Changed)+len(report.Missing)
	if written+len(report.Stale) == 0 {
		p.Say("Nothing to write: %s in %s up to date.", modules, where)
		return
	}
	p.Say("Wrote %s to %s: %s written, %d unchanged, %d removed.", modules, where, english.Count(written, "file"),
		report.Unchanged, len(report.Stale))
}

func hasProblem(example *model.Example) bool { return example.Problem != "" }
