package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/learn"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/walk"
)

// learn updates the hints of a library that is about to be written as job, and builds it again with them.
func (a *app) learn(ctx context.Context, cli tfcli.CLI, request walk.Request, library *walk.Library, job outdir.Job) (*walk.Library, error) {
	if err := outdir.Refusal(ctx, job); err != nil {
		return nil, err
	}
	progress := a.newLoggedProgress()
	defer progress.clear()
	probed, err := learn.Run(ctx, learn.Job{Modules: library.Modules, Rules: request.Rules, Out: job.Root, CLI: cli, Status: progress.status})
	if err != nil {
		return nil, err
	}
	learned, err := request.Build(ctx)
	if err != nil {
		return nil, err
	}
	learned.Dropped = slices.Concat(library.Dropped, learned.Dropped)
	failing := 0
	for _, module := range learned.Modules {
		if module.ExampleProblem != "" {
			failing++
		}
	}
	progress.clear()
	a.say("Probed %d of %s; examples that pass: %d, that fail: %d.", probed, count(len(learned.Modules), "module"), len(learned.Modules)-failing, failing)
	return learned, nil
}

// learningCLI takes the providers of a working directory from there, since those are the ones that gave the schemas.
func (f *sourceFlags) learningCLI(request walk.Request) tfcli.CLI {
	cli := f.cli
	installed := filepath.Join(cmp.Or(f.dir, "."), ".terraform", "providers")
	if _, err := os.Stat(installed); err == nil && f.schemaPath == "" && len(f.providers) == 0 && !request.AllProviders {
		cli.PluginDir = cmp.Or(cli.PluginDir, installed)
	}
	return cli
}
