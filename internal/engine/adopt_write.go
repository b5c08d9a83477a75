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

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/load"
)

// carryOut checks the modules that are there already, and with --write writes as much as Terraform finds no fault with.
func (run *Adoption) carryOut(ctx context.Context, files *edit.Transaction) error {
	if len(run.Result.Adopted) > 0 {
		if err := run.checkModules(ctx, run.job(run.Result.Modules, emit.Generated)); err != nil {
			return err
		}
		if run.Write {
			if err := run.write(ctx, &adoptionWriter{Engine: run.Engine, files: files}); err != nil {
				return err
			}
		}
	}
	run.Warnings = slices.Concat(run.Warnings, run.Result.Warnings, run.unlistedWarnings())
	return nil
}

func (run *Adoption) write(ctx context.Context, w *adoptionWriter) (err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, w.undo())
		}
	}()
	whole := run.Result
	subjects, subjectOf := subjectsOf(whole.Adopted)
	// The library need not be published yet, and validating is not worth a download.
	standIn := run.Config.LibrarySource != nil && !run.Prove
	run.Proof, err = prove.Run(ctx, prove.Job{
		CLI: run.CLI, Roots: whole.Roots, Method: run.method(), Initialised: run.readsDir(run.Source), Subjects: subjects, Status: run.Progress.Status,
		Write: func(ctx context.Context, leave map[int]string) (err error) {
			run.Result, err = whole.Without(func(a adopt.Adopted) *adopt.Refusal {
				if why, isLeft := leave[subjectOf[callKey(a)]]; isLeft {
					return &adopt.Refusal{Reason: adopt.Reason(run.method()), Place: a.Place, Detail: why}
				}
				return nil
			})
			result := run.Result
			if err == nil && standIn {
				result, err = result.WithLocalSources()
			}
			if err != nil {
				return err
			}
			return w.write(ctx, result)
		},
	})
	if err != nil {
		return err
	}
	if unplanned := run.Proof.Unplanned; len(unplanned) > 0 {
		var names []string
		for _, i := range unplanned {
			names = append(names, subjects[i].Addresses[0])
		}
		run.Warnings = append(run.Warnings, "the plans have no instance of "+english.SomeOf(names)+", and so prove nothing there")
	}
	if !standIn || len(run.Result.Adopted) == 0 {
		return nil
	}
	if run.Proof.Method == prove.Validate {
		run.Warnings = append(run.Warnings, "the calls were validated against the local library, not against library_source; publish the modules before terraform init")
	}
	return w.files.Write(run.Result.Changes)
}

// subjectsOf makes one subject of each call, even if several directories share its file.
func subjectsOf(adopted []adopt.Adopted) (subjects []prove.Subject, byCall map[string]int) {
	byCall = map[string]int{}
	for _, a := range adopted {
		if i, isListed := byCall[callKey(a)]; isListed {
			subjects[i].Addresses = append(subjects[i].Addresses, a.Address)
			continue
		}
		byCall[callKey(a)] = len(subjects)
		subjects = append(subjects, prove.Subject{File: a.CallFile, Addresses: []string{a.Address, a.Call}, MayChange: a.MayChange})
	}
	return subjects, byCall
}

func callKey(a adopt.Adopted) string { return fspath.Real(a.CallFile) + " " + a.Call }

// adoptionWriter writes one result after another, each in place of the last.
type adoptionWriter struct {
	*Engine
	files       *edit.Transaction
	undoModules func() error
}

// write puts the modules first, so that no file ever calls one that is not there.
func (w *adoptionWriter) write(ctx context.Context, result *adopt.Result) (err error) {
	if err := w.undo(); err != nil || len(result.Adopted) == 0 {
		return err
	}
	job := w.job(result.Modules, emit.Generated)
	job.Adopt = true
	w.undoModules, err = outdir.WriteOnTrial(ctx, job)
	if refusal, ok := errors.AsType[*outdir.ConflictError](err); ok {
		var lines strings.Builder
		for _, conflict := range refusal.Conflicts {
			fmt.Fprintf(&lines, "\n  %s: %s", conflict.Path, conflict.Reason)
		}
		return fmt.Errorf("nothing was changed, because work would be lost in %s:%s\nMake your changes house rules and run gen --force, or choose another --out",
			english.Count(len(refusal.Conflicts), "file"), lines.String())
	}
	if err != nil {
		return err
	}
	return w.files.Write(result.Changes)
}

func (w *adoptionWriter) undo() error {
	undoModules := w.undoModules
	w.undoModules = nil
	if err := w.files.Write(nil); err != nil || undoModules == nil {
		return err
	}
	return undoModules()
}

// unlistedWarnings names the called modules that gen, run from the configuration, would not generate.
func (run *Adoption) unlistedWarnings() []string {
	var unlisted []string
	for _, module := range run.Result.Modules {
		if module.Blueprint == nil && len(run.Config.Providers) > 0 && !slices.ContainsFunc(run.Config.Providers, func(block *config.Provider) bool {
			return block.Name == module.Provider.Folder && !config.AnySelects(block.Exclude, module.Kind, module.Type) &&
				(block.Include == nil || config.AnySelects(block.Include, module.Kind, module.Type)) && (len(block.Kinds) == 0 || slices.Contains(block.Kinds, module.Kind))
		}) {
			unlisted = append(unlisted, module.Type)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	return []string{"add " + english.SomeOf(unlisted) + " to the types of the provider blocks in " + config.FileName + ", or the next gen does not generate these modules, which are now called"}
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
		case !slices.ContainsFunc(run.Result.Modules, func(m *model.Module) bool { return m.Dir() == path.Dir(name) }):
		case slices.Contains([]string{"variables.tf", "outputs.tf", "versions.tf"}, path.Base(name)):
			return fmt.Errorf("nothing was changed, because %s was edited, or generated from another schema or with other settings, and may have callers; "+
				"give adopt the schema and flags that gen had, run gen first, or choose another --out", file)
		case load.IsConfig(path.Base(name)):
			run.Warnings = append(run.Warnings, file+" differs from what the house rules give now; writing it anew affects the module's other callers too")
		}
	}
	return nil
}
