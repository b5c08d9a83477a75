package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/adopt"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/english"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tffiles"
)

// AdoptJob says what to adopt. Its Selection's globs are of addresses.
type AdoptJob struct {
	Source    Source
	Selection Selection
	States    []string // files; none means the directory's own state
	Write     bool
}

// Adoption is one run of adopt.
type Adoption struct {
	*Engine
	AdoptJob
	Dir      string
	Result   *adopt.Result
	Warnings []string
}

// Adopt turns a directory's resources into module calls, in memory or with Write on disk.
func (e *Engine) Adopt(ctx context.Context, job AdoptJob) (run *Adoption, err error) {
	defer e.Progress.Clear()
	run = &Adoption{Engine: e, AdoptJob: job, Dir: cmp.Or(job.Source.Dir, ".")}
	if run.Result, err = run.plan(ctx); err != nil {
		return nil, err
	}
	run.Warnings = append(run.Warnings, run.Result.Warnings...)
	if len(run.Result.Adopted) > 0 {
		err = run.carryOut(ctx, run.Result)
	}
	return run, err
}

func (run *Adoption) plan(ctx context.Context) (*adopt.Result, error) {
	dir, err := adopt.Read(ctx, run.Dir)
	if err != nil {
		return nil, err
	}
	resources, err := dir.Select(run.Selection.Globs)
	if err != nil {
		return nil, err
	}
	if len(run.Selection.Exclude) > 0 {
		excluded, err := dir.Select(run.Selection.Exclude)
		if err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
		resources = slices.DeleteFunc(resources, func(r *tffiles.Resource) bool { return slices.Contains(excluded, r) })
	}
	states, err := readStates(run.States)
	if err != nil || len(resources) == 0 {
		return &adopt.Result{}, err
	}
	request, err := run.Request(ctx, run.Source, Selection{SingleBlocks: run.Selection.SingleBlocks})
	if err != nil {
		return nil, err
	}
	options := adopt.Options{Request: request, Out: run.Out, States: func() ([]*refs.State, error) {
		if len(states) > 0 {
			return states, nil
		}
		return run.ownState(ctx)
	}}
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.CLI.ProgramVersion(ctx, run.Dir); err != nil && run.CLI.Path != "" {
		return nil, err
	}
	result, err := dir.Plan(ctx, resources, options)
	return result, cmp.Or(ctx.Err(), err)
}

func readStates(paths []string) (states []*refs.State, err error) {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
		state, err := refs.ParseState(text)
		if err != nil {
			return nil, fmt.Errorf("--state %s: %w", path, err)
		}
		states = append(states, state)
	}
	return states, nil
}

func (run *Adoption) ownState(ctx context.Context) ([]*refs.State, error) {
	run.Progress.Status("Reading the state of " + run.Dir)
	text, err := run.CLI.ShowState(ctx, run.Dir)
	var state *refs.State
	if err == nil {
		state, err = refs.ParseState(text)
	}
	if err != nil {
		run.Warnings = append(run.Warnings, "cannot read the state: "+err.Error())
		return nil, err
	}
	state.Own = true
	return []*refs.State{state}, nil
}

// carryOut checks the modules that are there already, and with --write writes the modules and then the user's files.
func (run *Adoption) carryOut(ctx context.Context, result *adopt.Result) error {
	job := run.job(result.Modules, emit.Generated)
	if err := run.checkModules(ctx, job); err != nil || !run.Write {
		return err
	}
	err := rewrite.Write(result.Changes, func() error {
		_, err := outdir.Write(ctx, job)
		return err
	})
	if refusal, ok := errors.AsType[*outdir.ConflictError](err); ok {
		var lines strings.Builder
		for _, conflict := range refusal.Conflicts {
			fmt.Fprintf(&lines, "\n  %s: %s", conflict.Path, conflict.Reason)
		}
		return fmt.Errorf("nothing was changed, because work would be lost in %s:%s\nMake your changes house rules and run gen --force, or choose another --out",
			english.Count(len(refusal.Conflicts), "file"), lines.String())
	}
	if err == nil && run.readsDir(run.Source) {
		run.Progress.Status("Installing the modules")
		if err := run.CLI.InstallModules(ctx, run.Dir); err != nil {
			run.Warnings = append(run.Warnings, err.Error())
		}
	}
	return err
}

// checkModules refuses to give another interface to a module that may have callers.
func (run *Adoption) checkModules(ctx context.Context, job outdir.Job) error {
	if _, err := os.Stat(job.Root); os.IsNotExist(err) {
		return nil
	}
	files, err := outdir.Check(ctx, job)
	if err != nil {
		return err
	}
	for _, name := range files.Changed {
		switch file := filepath.Join(job.Root, name); {
		case strings.Count(name, "/") != 3:
		case slices.Contains([]string{"variables.tf", "outputs.tf", "versions.tf"}, path.Base(name)):
			return fmt.Errorf("nothing was changed, because %s was edited, or generated from another schema or with other settings, and may have callers; "+
				"give adopt the schema and flags that gen had, run gen first, or choose another --out", file)
		case path.Base(name) == "main.tf":
			run.Warnings = append(run.Warnings, file+" differs from what the house rules give now; writing it anew affects the module's other callers too")
		}
	}
	return nil
}
