package outdir

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
)

// WriteOnTrial is Write for a few modules that may not be wanted after all. Undo leaves the folder as it was.
func WriteOnTrial(ctx context.Context, job Job) (undo func() error, err error) {
	var made []string // the folders above the modules, innermost first
	for dir := job.Root; !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		made = append(made, dir)
	}
	files, err := Check(ctx, job)
	if err != nil {
		return nil, err
	}
	p := &plan{job: job}
	type saved struct {
		name    string
		content []byte
		mode    fs.FileMode // 0 if there was no file
	}
	var before []saved
	for _, name := range slices.Concat(files.Changed, files.Stale, files.Missing, []string{ManifestName}) {
		file := saved{name: name}
		if info, err := os.Stat(p.path(name)); err == nil {
			if file.content, err = os.ReadFile(p.path(name)); err != nil {
				return nil, err
			}
			file.mode = info.Mode()
		}
		before = append(before, file)
	}
	if _, err := Write(ctx, job); err != nil {
		return nil, err
	}
	return func() error {
		if !fspath.IsDir(job.Root) {
			return nil
		}
		unlock, err := lock(context.WithoutCancel(ctx), job, true)
		if err != nil {
			return err
		}
		defer unlock()
		for _, file := range before {
			if file.mode == 0 {
				err = errors.Join(err, p.remove(file.name))
			} else {
				err = errors.Join(err, fspath.ReplaceFile(p.path(file.name), file.content), os.Chmod(p.path(file.name), file.mode))
			}
		}
		for _, dir := range made {
			_ = os.Remove(dir) // fails, as it should, if anything is left there
		}
		return err
	}, nil
}
