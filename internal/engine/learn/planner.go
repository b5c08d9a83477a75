package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfcli"
)

// planner plans the examples of modules that are not in the output folder.
type planner struct {
	// scratch holds their files.
	scratch *tfcli.Workspace
	runner  *verify.Runner
	status  func(string)
}

func newPlanner(scratch *tfcli.Workspace, options verify.Options) planner {
	return planner{scratch, verify.NewRunner(options), options.Status}
}

// plan calls decided, from several goroutines, with the index of each module and its verdict.
func (p planner) plan(ctx context.Context, modules []*model.Module, decided func(int, *verify.Result)) error {
	scratch, err := p.scratch.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	p.status("Writing modules for a trial")
	examples, indexes := make([]verify.Example, len(modules)), map[string]int{}
	for i, module := range modules {
		// Even two calls of one module get a copy each, since many errors tell only their file.
		dir := filepath.Join(scratch, strconv.Itoa(i))
		if err := errors.Join(ctx.Err(), writeFiles(dir, emit.Plannable(module))); err != nil {
			return err
		}
		examples[i] = verify.Example{Dir: filepath.Join(dir, "examples", cmp.Or(module.ExampleName, model.BasicExample))}
		indexes[examples[i].Dir] = i
	}
	_, err = p.runner.Run(ctx, examples, func(result *verify.Result, done, total int) {
		p.status(fmt.Sprintf("Planning examples %d/%d", done, total))
		decided(indexes[result.Dir], result)
	})
	return err
}

func (p planner) results(ctx context.Context, modules []*model.Module) ([]*verify.Result, error) {
	results := make([]*verify.Result, len(modules))
	return results, p.plan(ctx, modules, func(i int, result *verify.Result) { results[i] = result })
}

func writeFiles(dir string, files emit.Files) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
