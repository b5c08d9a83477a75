package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/english"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/rewrite"
)

// carryOut checks the modules that are there already, and with --write writes the modules and then the user's files.
func (run *Adoption) carryOut(ctx context.Context, files *rewrite.Transaction) error {
	result := run.Result
	run.Warnings = append(run.Warnings, result.Warnings...)
	if len(result.Adopted) == 0 {
		return nil
	}
	job := run.job(result.Modules, emit.Generated)
	if err := run.checkModules(ctx, job); err != nil || !run.Write {
		return err
	}
	_, err := outdir.Write(ctx, job)
	if err == nil {
		err = files.Write(result.Changes)
	}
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
		for _, root := range result.Roots {
			if diags, _ := run.CLI.InstallModules(ctx, root); len(diags) > 0 {
				run.Warnings = append(run.Warnings, diags[0].Message())
			}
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
