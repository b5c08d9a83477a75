package refactor

import (
	"context"
	"errors"
	"fmt"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/tfcli"
)

// Options are the flags that all rewrites share.
type Options struct {
	// Write replaces the files. Prove then plans before and after; without it the files are only validated.
	Write, Prove bool
	// MovedFile names the file of each directory that takes the moved blocks. "" means below each block.
	MovedFile string
}

// Driver carries out one rewrite.
type Driver struct {
	CLI tfcli.CLI
	// Dirs are the directories that the user named. No other run can write to them meanwhile.
	Dirs         []string
	Options      Options
	Status, Warn func(string)

	// files is set while Run writes.
	files *edit.Transaction
}

// Outcome is what the driver wrote, or would write.
type Outcome struct {
	Changes []edit.Change
	// Proof is nil unless files were written.
	Proof *prove.Outcome
}

// Run calls read, which reads the files and works out the rewrite, and may give nil if there is nothing to do.
// With Write, Run then keeps as much of it as passes the check. After an error every file is as it was.
func (d *Driver) Run(ctx context.Context, read func() (*Rewrite, error)) (outcome Outcome, err error) {
	var files *edit.Transaction
	if d.Options.Write {
		if files, err = d.begin(); err != nil {
			return outcome, err
		}
		d.files = files
		defer func() { err = errors.Join(err, files.Close()) }()
	} else if err := edit.CheckSettled(d.Dirs...); err != nil {
		return outcome, err
	}
	rewrite, err := read()
	switch {
	case err != nil || rewrite == nil || len(rewrite.Parts) == 0:
		return outcome, err
	case !d.Options.Write:
		draft, err := rewrite.Draft(ctx, nil)
		return Outcome{Changes: draft.Changes}, err
	}
	d.CLI.Variables = rewrite.Variables
	w := &writer{driver: *d, rewrite: rewrite, files: files}
	if outcome, err = w.writeChecked(ctx); err != nil {
		return Outcome{}, errors.Join(err, w.giveUp(ctx))
	}
	return outcome, files.Commit()
}

// Try is for the function that Run reads with. It makes the files hold the changes only while run runs, also in a
// preview. If the program is killed meanwhile, the next run with Write puts them back.
func (d *Driver) Try(changes []edit.Change, run func() error) (err error) {
	files := d.files
	if files == nil {
		if files, err = d.begin(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, files.Close()) }()
	}
	if err := files.Write(changes); err != nil {
		return err
	}
	return errors.Join(run(), files.Write(nil))
}

func (d *Driver) begin() (*edit.Transaction, error) {
	files, err := edit.Begin(d.Dirs...)
	if err == nil && len(files.Recovered) > 0 {
		d.Warn(fmt.Sprintf("put back %s that a killed run had rewritten; "+
			"if you have applied that code, rewrite the same blocks again before you plan",
			english.Count(len(files.Recovered), "file")))
	}
	return files, err
}

func (d *Driver) method() prove.Method {
	if d.Options.Prove {
		return prove.Plan
	}
	return prove.Validate
}
