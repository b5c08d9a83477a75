package engine

import (
	"cmp"
	"context"
	"slices"

	"tfmodgen/internal/engine/learn"
	"tfmodgen/internal/walk"
)

// learn updates the hints of the run's library, and builds it again with them.
func (e *Engine) learn(ctx context.Context, from Source, request walk.Request, run *Generation) error {
	cli := e.CLI
	if e.readsDir(from) {
		// A working directory's own program and providers are the ones that gave the schemas.
		cli = cli.InDir(cmp.Or(from.Dir, "."))
	}
	line := e.Progress.Logged()
	result, err := learn.Run(ctx,
		learn.Job{Modules: run.Library.Modules, Request: request, Out: e.Out, CLI: cli, Status: line.Status})
	if err != nil {
		return err
	}
	for provider, learned := range result.Hints {
		provider.Hints = learned
	}
	learned, err := request.Build(ctx)
	if err != nil {
		return err
	}
	learned.Dropped = slices.Concat(run.Library.Dropped, learned.Dropped)
	for _, module := range learned.Modules {
		if conflicts := learn.OpenConflicts(module); conflicts != "" {
			learned.Warnings = append(learned.Warnings, conflicts)
		}
	}
	run.Library, run.Probed = learned, result.Probed
	return nil
}
