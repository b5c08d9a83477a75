package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"tfmodgen/internal/config"
	"tfmodgen/internal/library/pack"
)

// Pack writes the archives of the output folder's modules into to/version.
func (e *Engine) Pack(ctx context.Context, version, to string, globs []string) (*pack.Result, error) {
	defer e.Progress.Clear()
	if _, err := config.ParseExactVersion(version); err != nil {
		return nil, fmt.Errorf("--library-version: %w", err)
	}
	if _, err := config.ParseFolder(to); err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	if source := e.Config.LibrarySource; source != nil {
		if named := source.Version(); named != "" && strings.TrimPrefix(named, "v") != strings.TrimPrefix(version, "v") {
			e.Warn(fmt.Sprintf("library_source names version %s, so the READMEs and adopt do not point at these archives",
				named))
		}
	}
	return pack.Run(ctx, e.Out, filepath.Join(to, version), globs, func(done, total int) {
		e.Progress.Step("Packing modules", done, total)
	})
}
