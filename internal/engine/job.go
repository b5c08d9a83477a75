package engine

import (
	"maps"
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
				Source: module.Provider.Address.String(), ProviderVersion: module.Provider.Version, Summary: emit.Summary(module), Extras: extrasOf(module),
			},
			Render: func() map[string][]byte { return emit.Module(module, ownership, e.Config.LibrarySource) },
		}
		if module.Blueprint != nil {
			written.Copied, written.About.FileGlobs = module.Blueprint.Copied, config.Patterns(module.Blueprint.FileGlobs)
		}
		job.Modules = append(job.Modules, written)
	}
	return job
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
