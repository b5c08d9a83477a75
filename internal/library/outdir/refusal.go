package outdir

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing/fstest"

	"tfmodgen/internal/terraform/load"
)

// Refusal returns the error with which Write would refuse the job, or nil. It writes nothing.
func Refusal(ctx context.Context, job Job) error {
	if !exists(job.Root) {
		return nil
	}
	unlock, err := lock(ctx, job, false)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := newPlan(ctx, job, "")
	if err != nil {
		return err
	}
	return p.refusal()
}

func (p *plan) refusal() error {
	if len(p.conflicts) > 0 && !p.job.Force {
		for i := range p.conflicts {
			p.conflicts[i].Path = p.path(p.conflicts[i].Path)
		}
		return &ConflictError{p.conflicts}
	}
	var objections []error
	for _, module := range p.job.Modules {
		if module.Review != nil && p.changesCode(module) {
			objections = append(objections, p.review(module))
		}
	}
	return errors.Join(objections...)
}

func (p *plan) changesCode(module Module) bool {
	return exists(p.path(module.Dir)) && slices.ContainsFunc(slices.Concat(p.Changed, p.Stale), func(name string) bool {
		return strings.HasPrefix(name, module.Dir+"/") && load.IsConfig(name)
	})
}

// review counts the user's own files beside the generated ones: they may hold a moved block.
func (p *plan) review(module Module) error {
	before, code := os.DirFS(p.path(module.Dir)), map[string][]byte{}
	err := fs.WalkDir(before, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && load.IsSkipped(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && load.IsConfig(entry.Name()) && !slices.Contains(p.Stale, module.Dir+"/"+name):
			code[name], err = fs.ReadFile(before, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	maps.Copy(code, module.Render())
	after := fstest.MapFS{}
	for name, content := range code {
		after[name] = &fstest.MapFile{Data: content}
	}
	return module.Review(before, after)
}
