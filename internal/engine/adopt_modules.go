package engine

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/load"
)

// unlistedWarnings names the called modules that gen, run from the configuration, would not generate.
func (run *Adoption) unlistedWarnings() []string {
	var unlisted []string
	for _, module := range run.Result.Modules {
		lists := func(block *config.Provider) bool {
			return block.Name == module.Primary.Provider.Folder &&
				!config.AnySelects(block.Exclude, module.Primary.Kind, module.Primary.Type) &&
				(block.Include == nil || config.AnySelects(block.Include, module.Primary.Kind, module.Primary.Type)) &&
				(len(block.Kinds) == 0 || slices.Contains(block.Kinds, module.Primary.Kind))
		}
		if module.Blueprint == nil && len(run.engine.Config.Providers) > 0 &&
			!slices.ContainsFunc(run.engine.Config.Providers, lists) {
			unlisted = append(unlisted, module.Primary.Type)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	return []string{"add " + english.SomeOf(unlisted) + " to the types of the provider blocks in " + config.FileName +
		", or the next gen does not generate these modules, which are now called"}
}

// checkModules refuses to change a module that is there already: its other callers are in no plan of ours.
func (run *Adoption) checkModules(ctx context.Context, job outdir.Job) error {
	if _, err := os.Stat(job.Root); os.IsNotExist(err) {
		return nil
	}
	files, err := outdir.Check(ctx, job)
	if err != nil {
		return err
	}
	for _, module := range job.Modules {
		if _, err := os.Stat(filepath.Join(job.Root, module.Dir, "main.tf")); err != nil {
			continue
		}
		for _, name := range slices.Concat(files.Changed, files.Stale, files.Missing) {
			inside, isInside := strings.CutPrefix(name, module.Dir+"/")
			if isInside && decidesPlans(module, inside) {
				return fmt.Errorf("nothing was changed, because %s was edited, or generated from another schema or with "+
					"other settings, and may have callers; give adopt the schema and flags that gen had, run gen first, "+
					"or choose another --out", filepath.Join(job.Root, name))
			}
		}
	}
	return nil
}

// decidesPlans reports whether a file of a module, by its name inside it, can have a say in its callers' plans.
func decidesPlans(module outdir.Module, name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	if folder == "examples" || folder == "tests" || path.Base(name) == "README.md" {
		return false
	}
	_, isCopied := module.Copied[name]
	return isCopied || load.IsConfig(path.Base(name))
}

// leaveUnpublished leaves the resources whose module at library_source is not the one that they were fitted to.
// A proof is not enough: a resource may have no instance in the planned workspace, and one in another.
func (run *Adoption) leaveUnpublished(ctx context.Context) error {
	library := run.engine.Config.LibrarySource
	if library == nil || !run.Job.Rewriting.Write {
		return nil
	}
	job := run.engine.job(run.Result.Modules, emit.Generated)
	var sources []string
	for _, module := range job.Modules {
		sources = append(sources, library.Address(module.Dir))
	}
	run.engine.Progress.Status("Downloading the modules from library_source")
	downloads, err := run.engine.CLI.Download(ctx, sources)
	if err != nil {
		return err
	}
	defer downloads.Close()
	whyNot := map[string]string{}
	for i, source := range sources {
		switch dir := downloads.Dirs[source]; {
		case dir != "":
			if name := firstDifference(job.Modules[i], dir); name != "" {
				whyNot[source] = name + " of " + source + " is not what gen writes now"
			}
		case run.Job.Rewriting.Prove && run.Result.Modules[i].Blueprint == nil:
			// The proof cannot install it either, and puts the resource back.
		default:
			whyNot[source] = "its module cannot be installed from library_source (" + downloads.Failures[source] + ")"
		}
	}
	run.Result, err = run.Result.Without(func(a adopt.Adopted) *refactor.Refusal {
		if whyNot[a.Source] == "" {
			return nil
		}
		return refactor.Refuse(call.NotPublished, a.Place,
			"%s; run gen, publish the library, and give library_source that version", whyNot[a.Source])
	})
	return err
}

// firstDifference names a file that decides plans and is not in dir as the module has it, or gives "".
func firstDifference(module outdir.Module, dir string) string {
	files := module.Render()
	withLF := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	for _, name := range slices.Sorted(maps.Keys(files)) {
		// Version constraints change no plan that runs.
		if !decidesPlans(module, name) || path.Base(name) == "versions.tf" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || !bytes.Equal(withLF(text), withLF(files[name])) {
			return name
		}
	}
	return ""
}
