package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/walk"
)

type genFlags struct {
	source                              sourceFlags
	selection                           selectionFlags
	out                                 string
	check, force, detach, learn, asJSON bool
}

func (a *app) genCommand() *cobra.Command {
	var f genFlags
	cmd := &cobra.Command{
		Use:   "gen [TYPE-GLOB...]",
		Short: "Write wrapper modules",
		Long: `Write a module for each type that matches a glob, or for all types.

` + sourcesHelp + `

A file that was edited by hand is never overwritten without --force. Only a run
from tfmodgen.hcl with no glob, --kind or --exclude removes modules that are no
longer wanted.

--learn probes the provider's validation, with no credentials, to repair the
examples and to find allowed values. Commit the hints that it saves: later runs
read them, and need no Terraform.`,
		Example: `  tfmodgen gen --provider hashicorp/kubernetes@3.1.0 'kubernetes_*_v1'
  tfmodgen gen --schema aws.json.gz --provider-version 6.46.0 --kind resource 'aws_s3_*'
  terraform providers schema -json | tfmodgen gen --schema -
  tfmodgen gen            # all that tfmodgen.hcl asks for
  tfmodgen gen --learn    # and make the examples plan
  tfmodgen gen --check    # in CI: exit 2 if the modules are out of date`,
		ValidArgsFunction: a.completeTypes(&f.source),
		RunE:              func(cmd *cobra.Command, globs []string) error { return a.gen(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	f.selection.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "write the modules under this `folder` (default out in tfmodgen.hcl, else "+defaultOut+")")
	flags.BoolVar(&f.check, "check", false, "write nothing; list changed, missing and stale files, and exit 2 if there are any")
	flags.BoolVar(&f.force, "force", false, "overwrite files at generated paths even if they were edited")
	flags.BoolVar(&f.detach, "detach", false, "write modules for a person to own: no generated-code comment, no manifest entry")
	flags.BoolVar(&f.learn, "learn", false, "ask the provider what makes the examples plan, and keep that as hints in the output folder")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cmd.MarkFlagsMutuallyExclusive("check", "force")
	cmd.MarkFlagsMutuallyExclusive("check", "learn")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func (a *app) gen(ctx context.Context, f *genFlags, globs []string) error {
	selection, err := f.selection.parse(globs)
	if err != nil {
		return err
	}
	progress := a.newProgress()
	defer progress.clear()
	loader, err := a.newLoader(&f.source.loaderFlags, progress)
	if err != nil {
		return err
	}
	out := cmp.Or(f.out, configuredOut(loader.Config))
	request, err := f.source.loadRequest(ctx, loader)
	if err != nil {
		return err
	}
	selection.apply(&request)
	if err := engine.LoadHints(request.Providers, out); err != nil {
		return err
	}
	library, err := request.Build(ctx)
	if err != nil {
		return err
	}

	ownership := emit.Generated
	if f.detach {
		ownership = emit.Detached
	}
	jobFor := func(library *walk.Library) outdir.Job {
		job := libraryJob(out, library.Modules, ownership, progress)
		job.Force, job.Prune = f.force, request.AllProviders && !selection.narrows() && !f.detach
		return job
	}
	if f.learn {
		if library, err = a.learn(ctx, f.source.learningCLI(request), request, library, jobFor(library)); err != nil {
			return err
		}
	}
	run := outdir.Write
	if f.check {
		run = outdir.Check
	}
	report, err := run(ctx, jobFor(library))
	if err != nil {
		return err
	}
	progress.clear()
	return a.reportGen(f, out, library, report)
}

// genReport is the JSON form of a run. Without --check, the changed and missing files were written and the stale ones removed.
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

func (a *app) reportGen(f *genFlags, out string, library *walk.Library, files *outdir.Report) error {
	report := genReport{
		Out: out, Check: f.check, Unchanged: files.Unchanged, Warnings: library.Warnings,
		Changed: files.Changed, Missing: files.Missing, Stale: files.Stale, Released: files.Released,
	}
	for _, dropped := range library.Dropped {
		if !f.learn {
			dropped += "; gen --learn updates the file"
		}
		report.Warnings = append(report.Warnings, dropped)
	}
	for _, module := range library.Modules {
		report.Modules = append(report.Modules, module.Dir())
		if module.ExampleProblem != "" {
			report.FailingExamples = append(report.FailingExamples, failingExample{module.Dir(), module.ExampleProblem})
		}
	}
	for _, warning := range report.Warnings {
		a.warn(warning)
	}
	for _, failing := range report.FailingExamples {
		a.warn("the example of " + failing.Module + " does not plan: " + failing.Message)
	}
	for _, path := range report.Released {
		a.warn(filepath.Join(out, path) + " is no longer generated; it stays, as yours, because its module was edited")
	}
	if f.asJSON {
		if err := printJSON(a.stdout, report); err != nil {
			return err
		}
	}
	if f.check {
		return a.closeCheck(report, !f.asJSON)
	}
	a.closeWrite(report)
	return nil
}

func (a *app) closeCheck(report genReport, listFiles bool) error {
	outdated := len(report.Changed) + len(report.Missing) + len(report.Stale)
	if outdated == 0 {
		a.say("%s is up to date: %s.", report.Out, count(len(report.Modules), "module"))
		return nil
	}
	for _, group := range []struct {
		label string
		paths []string
	}{{"changed", report.Changed}, {"missing", report.Missing}, {"stale", report.Stale}} {
		for _, path := range group.paths {
			if listFiles {
				a.result("%-7s %s", group.label, filepath.Join(report.Out, path))
			}
		}
	}
	a.say("%s is out of date in %s; run gen without --check.", report.Out, count(outdated, "file"))
	return errFindings
}

func (a *app) closeWrite(report genReport) {
	where := report.Out
	if len(report.Modules) == 1 {
		where = filepath.Join(where, report.Modules[0])
	}
	modules, written := count(len(report.Modules), "module"), len(report.Changed)+len(report.Missing)
	if written+len(report.Stale) == 0 {
		a.say("Nothing to write: %s in %s up to date.", modules, where)
		return
	}
	a.say("Wrote %s to %s: %s written, %d unchanged, %d removed.", modules, where, count(written, "file"), report.Unchanged, len(report.Stale))
}
