package cli

import (
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/model"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/schema"
)

// libraryJob describes the modules' files to outdir.
func libraryJob(out string, modules []*model.Module, ownership emit.Ownership, progress *progress) outdir.Job {
	job := outdir.Job{
		Root:        out,
		RenderIndex: renderIndex,
		Detach:      ownership == emit.Detached,
		Progress:    func(done, total int) { progress.step("Generating modules", done, total) },
		Waiting:     func() { progress.status("Waiting for another tfmodgen that is using " + out) },
	}
	for _, module := range modules {
		job.Modules = append(job.Modules, outdir.Module{
			Dir:    module.Dir(),
			About:  outdir.About{Source: module.Provider.Address.String(), ProviderVersion: module.Provider.Version, Summary: emit.Summary(module)},
			Render: func() map[string][]byte { return emit.Module(module, ownership) },
		})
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
