package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/learn"
	"tfmodgen/internal/walk"
)

// learn updates the hints of the run's library, and builds it again with them.
func (e *Engine) learn(ctx context.Context, from Source, request walk.Request, run *Generation) (err error) {
	cli := e.CLI
	// A working directory's own providers are the ones that gave the schemas.
	installed := filepath.Join(cmp.Or(from.Dir, "."), ".terraform", "providers")
	if _, err := os.Stat(installed); err == nil && e.readsDir(from) {
		cli.PluginDir = cmp.Or(cli.PluginDir, installed)
	}
	line := e.Progress.Logged()
	if run.Probed, err = learn.Run(ctx, learn.Job{Modules: run.Library.Modules, Rules: request.Rules, Out: e.Out, CLI: cli, Status: line.Status}); err != nil {
		return err
	}
	learned, err := request.Build(ctx)
	if err != nil {
		return err
	}
	learned.Dropped = slices.Concat(run.Library.Dropped, learned.Dropped)
	run.Library = learned
	return nil
}
