package engine

import (
	"errors"
	"fmt"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
)

// Rewriting says how a command that edits users' files goes about it.
type Rewriting struct {
	Write, Prove bool
	MovedFile    string // "" means below each block
}

func (r Rewriting) method() prove.Method {
	if r.Prove {
		return prove.Plan
	}
	return prove.Validate
}

// rewriting lets work read and write the directories, and keeps what it wrote unless it fails. It cuts MovedFile to its name.
func (e *Engine) rewriting(how *Rewriting, dirs []string, work func(files *edit.Transaction) error) (err error) {
	if how.Prove && !how.Write {
		return errors.New("--prove plans the rewritten files, so it needs --write")
	}
	if how.MovedFile != "" {
		if how.MovedFile, err = edit.CheckMovedFile(how.MovedFile, dirs); err != nil {
			return fmt.Errorf("--moved-file: %w", err)
		}
	}
	if !how.Write {
		if err := edit.CheckSettled(dirs...); err != nil {
			return err
		}
		return work(nil)
	}
	files, err := edit.Begin(dirs...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, files.Close()) }()
	if len(files.Recovered) > 0 {
		e.Warn(fmt.Sprintf("put back %s that a killed run had rewritten; if you have applied that code, rewrite the same blocks again before you plan",
			english.Count(len(files.Recovered), "file")))
	}
	if err := work(files); err != nil {
		return err
	}
	return files.Commit()
}
