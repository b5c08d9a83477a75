package engine

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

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
