// Package outdir writes, checks and prunes the files that tfmodgen owns in an output folder.
//
// A run first compares every file with the folder and stages those that differ. Only if
// nothing stands in the way does it move them into place, each by one rename.
package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Module is one module to be written.
type Module struct {
	Dir   string // PROVIDER/KIND/TYPE, or NAME for a blueprint
	About About
	// Render returns the files by path inside Dir. They are not kept, so that only a few modules are in memory at a time.
	Render func() map[string][]byte
	// Copied holds the permissions of those files that are copies of the user's own. They must match byte for byte.
	Copied map[string]fs.FileMode
	// Review, if set, sees the module's folder as it is and the code that it would hold, before any of its code changes.
	// An error stops Write, whatever Force says.
	Review func(before, after fs.FS) error
}

// Job says what an output folder is to hold.
type Job struct {
	Root    string
	Modules []Module
	// RenderIndex returns a provider's README, given all of its modules by Dir.
	RenderIndex func(folder string, modules map[string]About) []byte
	// Prune removes the owned modules that are not in Modules, unless they were adopted.
	Prune bool
	// Adopt records that code calls Modules, whatever the configuration asks for.
	Adopt bool
	// Force overwrites files at generated paths, whoever wrote them.
	Force bool
	// Detach writes Modules without owning them.
	Detach bool
	// Progress, if set, is told of each module that is done, from several goroutines.
	Progress func(done, total int)
	// Waiting, if set, is called when another run holds the folder.
	Waiting func()
}

// Report lists files by slash-separated path inside the output folder, sorted.
type Report struct {
	Missing []string // to be written, and not there
	Changed []string // to be written, and there with other content
	Stale   []string // owned, and no longer wanted
	// Released files are no longer wanted, but stay because one in their module was edited. Only Force gets this far.
	Released []string
	// Kept holds the folders of adopted modules that Prune spares.
	Kept      []string
	Unchanged int
}

// Outdated is the number of files to write or remove.
func (r *Report) Outdated() int { return len(r.Missing) + len(r.Changed) + len(r.Stale) }

// Conflict is a file that a run would overwrite or remove, and that holds someone's work.
type Conflict struct {
	Path   string
	Reason string
}

// ConflictError ends a run that changed nothing because of these files.
type ConflictError struct{ Conflicts []Conflict }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%d files hold work that would be lost, such as %s", len(e.Conflicts), e.Conflicts[0].Path)
}

// Check reports what Write would do, and writes nothing.
func Check(ctx context.Context, job Job) (*Report, error) {
	unlock, err := lock(ctx, job, false)
	if err != nil {
		return nil, err
	}
	defer unlock()
	job.Force = false
	p, err := newPlan(ctx, job, "")
	if err != nil {
		return nil, err
	}
	if p.Outdated() == 0 && p.manifestChanges() {
		if p.storedText == nil {
			p.Missing = []string{ManifestName}
		} else {
			p.Changed = []string{ManifestName}
		}
	}
	return &p.Report, nil
}

// Write brings the folder up to date. The error is a *ConflictError if it refuses to.
func Write(ctx context.Context, job Job) (*Report, error) {
	if err := os.MkdirAll(job.Root, dirMode); err != nil {
		return nil, fmt.Errorf("cannot make the output folder: %w", err)
	}
	unlock, err := lock(ctx, job, true)
	if err != nil {
		return nil, err
	}
	defer unlock()
	staging := filepath.Join(job.Root, stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	p, err := newPlan(ctx, job, staging)
	if err != nil {
		return nil, err
	}
	if err := p.refusal(); err != nil {
		return nil, err
	}
	if err := p.commit(); err != nil {
		return nil, fmt.Errorf("the output folder is only partly up to date; mend the cause and run gen again: %w", err)
	}
	return &p.Report, nil
}

func (p *plan) commit() error {
	manifestPath, journalPath := p.path(ManifestName), p.path(journalName)
	if p.recovered {
		// The new journal replaces the old one, so what that one told must be in the manifest first.
		text, err := p.stored.encode()
		if err != nil {
			return err
		}
		if err := p.replace(manifestPath, text); err != nil {
			return err
		}
	}
	recordsChange := p.recovered || p.manifestChanges()
	if recordsChange {
		if err := p.replace(journalPath, p.nextText); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(p.Stale, p.gone) {
		if err := p.remove(name); err != nil {
			return err
		}
	}
	if len(p.Missing)+len(p.Changed) > 0 {
		if err := moveInto(p.staging, p.job.Root); err != nil {
			return err
		}
	}
	if recordsChange {
		return os.Rename(journalPath, manifestPath)
	}
	return nil
}

// replace goes through the staging folder, where the next run clears up after a kill.
func (p *plan) replace(path string, content []byte) error {
	const temp = ".record"
	if err := p.stage(temp, content, fileMode, map[string]bool{}); err != nil {
		return err
	}
	return os.Rename(filepath.Join(p.staging, temp), path)
}

// remove also takes away the folders that it leaves empty.
func (p *plan) remove(name string) error {
	if err := os.Remove(p.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(filepath.FromSlash(name)); dir != "."; dir = filepath.Dir(dir) {
		// os.Remove would take a user's link to a folder, whatever that folder holds.
		if info, _ := os.Lstat(p.path(dir)); info != nil && info.IsDir() {
			_ = os.Remove(p.path(dir)) // fails, as it should, if anything is left there
		}
	}
	return nil
}

// moveInto merges one folder into another. A folder that is new there moves in one step.
func moveInto(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source, destination := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		if entry.IsDir() && exists(destination) {
			err = moveInto(source, destination)
		} else {
			err = os.Rename(source, destination)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
