package learn

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/emit"
	"tfmodgen/internal/model"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/verify"
)

// plan gives the verdict that is stored: each example's plan through its module.
func (l *learner) plan(ctx context.Context, workspace *tfcli.Workspace) error {
	for open := slices.Clone(l.subjects); len(open) > 0; {
		if err := errors.Join(l.planOnce(ctx, workspace, open), l.save()); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(s *subject) bool { return s.isDecided })
	}
	return nil
}

func (l *learner) planOnce(ctx context.Context, workspace *tfcli.Workspace, subjects []*subject) error {
	scratch, err := workspace.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	l.Status("Writing the modules of " + l.provider.Address.String() + " for a trial")
	var examples []verify.Example
	byDir := map[string]*subject{}
	for _, s := range subjects {
		if err := errors.Join(ctx.Err(), l.rebuild(s)); err != nil {
			return err
		}
		dir := filepath.Join(scratch, filepath.FromSlash(s.module.Dir()))
		if err := writeModule(dir, s.module); err != nil {
			return err
		}
		byDir[s.module.Dir()] = s
		examples = append(examples, verify.Example{Module: s.module.Dir(), Dir: filepath.Join(dir, "examples", "basic")})
	}
	_, err = verify.Run(ctx, examples, verify.Options{
		CLI: workspace.Installed(), Status: l.Status,
		Decided: func(result *verify.Result, done, total int) {
			l.Status(fmt.Sprintf("Planning examples %d/%d", done, total))
			byDir[result.Module].takeResult(result)
		},
	})
	return err
}

func writeModule(dir string, module *model.Module) error {
	for name, content := range emit.Module(module, emit.Generated, nil) {
		if !strings.HasSuffix(name, ".tf") || strings.HasPrefix(name, "many/") {
			continue
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
