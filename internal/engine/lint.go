package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/lint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
)

// Lint checks the calls in and below dirs.
func (e *Engine) Lint(ctx context.Context, dirs []string) (*calls.Found, []lint.Finding, error) {
	found, err := calls.Scan(ctx, dirs, e.scanOptions(false))
	if err != nil {
		return nil, nil, err
	}
	findings, err := lint.Check(ctx, found)
	return found, findings, err
}

// Callers finds the calls in and below dirs that an upgrade may break.
func (e *Engine) Callers(ctx context.Context, dirs []string) (*calls.Found, error) {
	found, err := calls.Scan(ctx, dirs, e.scanOptions(true))
	if err != nil {
		return nil, fmt.Errorf("--callers: %w", err)
	}
	if found.Broken.HasErrors() {
		return nil, found.Broken
	}
	return found, nil
}

func (e *Engine) scanOptions(enterDownloaded bool) calls.Options {
	library := locate.Library{Source: e.Config.LibrarySource, Dir: fspath.Real(e.Out)}
	originals := map[string]string{}
	for _, blueprint := range e.Config.Blueprints {
		originals[filepath.Join(library.Dir, blueprint.Name)] = blueprint.Source
	}
	return calls.Options{
		Library: library, IsGenerated: model.IsGenerated, Originals: originals, EnterDownloaded: enterDownloaded,
	}
}
