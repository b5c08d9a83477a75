package tfcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"

	"github.com/hashicorp/go-version"
)

// newScratch makes a folder to run the program in, and gives the program's version. The caller removes it.
// It is in the temporary folder if that will do. A version manager chooses the program by the folders above the
// one that it runs in, and on Windows no relative path leads to modules on another drive: then it is in the project.
func (c CLI) newScratch(ctx context.Context, env environment, modules string) (string, *version.Version, error) {
	project := fspath.Real(cmp.Or(c.Project, "."))
	wanted, err := c.ProgramVersion(ctx, project)
	if err != nil {
		return "", nil, err
	}
	var failures []error
	for _, pattern := range scratchPatterns(os.TempDir(), project, modules, filepath.VolumeName) {
		dir, err := c.tryScratch(ctx, env, pattern, wanted)
		if err == nil || ctx.Err() != nil {
			return dir, wanted, err
		}
		failures = append(failures, err)
	}
	return "", nil, fmt.Errorf("there is no folder to run version %s in; set TMPDIR to one that can be written, "+
		"or give --terraform the program's own path: %w",
		wanted, errors.Join(failures...))
}

// scratchPatterns lists where a scratch folder may be, the best first, as paths that lack their random end.
func scratchPatterns(temp, project, modules string, drive func(string) string) []string {
	patterns := []string{filepath.Join(temp, "tfmodgen-"), filepath.Join(project, ".tfmodgen-")}
	if modules == "" {
		return patterns
	}
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool {
		return !strings.EqualFold(drive(pattern), drive(modules))
	})
	if !strings.EqualFold(drive(project), drive(modules)) {
		patterns = append(patterns, filepath.Join(modules, ".tfmodgen-"))
	}
	return patterns
}

func (c CLI) tryScratch(ctx context.Context, env environment, pattern string, wanted *version.Version) (string, error) {
	// Terraform follows ../ from the real place.
	parent := fspath.Real(filepath.Dir(pattern))
	dir, err := os.MkdirTemp(parent, filepath.Base(pattern))
	if err != nil {
		return "", err
	}
	found, err := c.versions(ctx, dir, env)
	if err == nil && !found.Program.Equal(wanted) {
		err = fmt.Errorf("under %s, %s is version %s", parent, c.Path, found.Program)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(dir))
	}
	return dir, nil
}
