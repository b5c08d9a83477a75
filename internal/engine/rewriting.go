package engine

import (
	"fmt"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
)

// driver prepares the rewrite of a scope. It cuts the options' MovedFile to its name.
func (e *Engine) driver(scope Scope, options *refactor.Options) (driver refactor.Driver, err error) {
	if options.MovedFile != "" {
		if options.MovedFile, err = edit.CheckMovedFile(options.MovedFile, scope.dirs()); err != nil {
			return driver, fmt.Errorf("--moved-file: %w", err)
		}
	}
	return refactor.Driver{
		CLI: e.CLI, Dirs: scope.dirs(), Options: *options, Status: e.Progress.Status, Warn: e.Warn,
	}, nil
}
