package engine

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"tfmodgen/internal/config"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// job describes the modules' files to outdir.
func (e *Engine) job(modules []*model.Module, ownership emit.Ownership) outdir.Job {
	job := outdir.Job{
		Root:        e.Out,
		RenderIndex: renderIndex,
		Detach:      ownership == emit.Detached,
		Progress:    func(done, total int) { e.Progress.Step("Generating modules", done, total) },
		Waiting:     func() { e.Progress.Status("Waiting for another tfmodgen that is using " + e.Out) },
	}
	for _, module := range modules {
		written := outdir.Module{
			Dir: module.Dir(),
			About: outdir.About{
				Source: module.Primary.Provider.Address.String(), ProviderVersion: module.Primary.Provider.Version,
				Summary: emit.Summary(module), Extras: extrasOf(module),
			},
			Render: func() map[string][]byte { return emit.Module(module, ownership, e.Config.LibrarySource) },
		}
		if module.Blueprint != nil {
			written.Copied, written.About.FileGlobs = copiesOf(module)
			written.Review = func(before, after fs.FS) error { return findLosses(module, before, after) }
		}
		job.Modules = append(job.Modules, written)
	}
	return job
}

// copiesOf gives the permissions of the user's own files in a blueprint's module, and the globs that name further ones.
func copiesOf(module *model.Module) (modes map[string]fs.FileMode, globs []string) {
	modes, globs = maps.Clone(module.Blueprint.Copied), config.Patterns(module.Blueprint.Settings.FileGlobs)
	for _, called := range module.CalledModules() {
		dir := path.Join(model.CalledFolder, called.Name())
		for name, mode := range called.Blueprint.Copied {
			modes[path.Join(dir, name)] = mode
		}
		if globs == nil && called.Blueprint.Settings.FileGlobs != nil {
			globs = []string{} // even an empty list settles what the code leaves unclear
		}
		for _, glob := range called.Blueprint.Settings.FileGlobs {
			globs = append(globs, path.Join(dir, glob.Pattern))
		}
	}
	return modes, globs
}

func renderIndex(folder string, modules map[string]outdir.About) []byte {
	var entries []emit.IndexEntry
	for _, dir := range slices.Sorted(maps.Keys(modules)) {
		about, parts := modules[dir], strings.Split(dir, "/")
		entry := emit.IndexEntry{Type: parts[2], Source: about.Source, Version: about.ProviderVersion, Summary: about.Summary}
		for _, kind := range schema.Kinds {
			if kind.Folder() == parts[1] {
				entry.Kind = kind
			}
		}
		entries = append(entries, entry)
	}
	return emit.Index(folder, entries)
}
