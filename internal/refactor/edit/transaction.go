package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"

	"github.com/gofrs/flock"
)

const lockName = ".tfmodgen-rewrite.lock"

// Transaction replaces files so that all the changes last, or none. Until Commit, a journal in each of its
// directories names the files, and their old text lies beside them.
// Close goes back, and after a kill the next Begin does.
type Transaction struct {
	// Recovered lists the files of a killed run that Begin put back.
	Recovered []string
	dirs      []string
	locks     []*flock.Flock
	written   []entry
}

// Begin keeps other runs out of the directories. Call it before reading their files, and Close the result.
func Begin(dirs ...string) (*Transaction, error) {
	t := &Transaction{}
	for _, dir := range dirs {
		if err := t.enter(dir); err != nil {
			t.unlock()
			return nil, err
		}
	}
	return t, nil
}

func (t *Transaction) enter(given string) error {
	// Whoever reads a directory that is not there says so.
	dir := fspath.Real(given)
	if slices.Contains(t.dirs, dir) || !fspath.IsDir(dir) {
		return nil
	}
	lock := flock.New(filepath.Join(dir, lockName))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return fmt.Errorf("cannot write to %s, so nothing was changed: %w", given, err)
	case !locked:
		return fmt.Errorf("another tfmodgen is rewriting %s; wait for it to end", given)
	}
	t.dirs, t.locks = append(t.dirs, dir), append(t.locks, lock)
	killed, err := readJournal(dir)
	if err != nil {
		return err
	}
	restored, err := restore(killed, dir)
	t.Recovered = append(t.Recovered, restored...)
	return err
}

// Write makes the files hold these changes, in place of those of any earlier Write.
func (t *Transaction) Write(changes []Change) error {
	if err := t.undo(); err != nil || len(changes) == 0 {
		return err
	}
	entries := make([]entry, len(changes))
	for i, change := range changes {
		entries[i] = entryOf(change)
	}
	t.written = entries
	for _, dir := range t.dirs {
		if err := writeJournal(dir, entries); err != nil {
			return fmt.Errorf("cannot write to %s, so nothing was changed: %w", dir, err)
		}
	}
	for i, change := range changes {
		if err := stage(entries[i], change); err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", change.Path, err)
		}
	}
	for _, change := range changes {
		now, err := os.ReadFile(change.Path)
		if !bytes.Equal(now, change.Before) || (err == nil) == (change.Before == nil) {
			t.written = nil
			return errors.Join(fmt.Errorf("%s changed while tfmodgen ran, so no file was replaced; run it again",
				change.Path), forget(entries, t.dirs...))
		}
	}
	for _, e := range entries {
		if err := os.Rename(e.next(), e.Path); err != nil {
			return fmt.Errorf("cannot replace %s, so nothing was changed: %w", e.Path, err)
		}
	}
	return nil
}

// stage writes the old text too, so that going back needs no room on the disk.
func stage(e entry, change Change) error {
	if change.Before == nil {
		return os.WriteFile(e.next(), change.After, 0o644)
	}
	info, err := os.Stat(e.Path)
	if err != nil {
		return err
	}
	write := func(path string, text []byte) error {
		return errors.Join(os.WriteFile(path, text, 0o600), os.Chmod(path, info.Mode().Perm()))
	}
	return errors.Join(write(e.backup(), change.Before), write(e.next(), change.After))
}

// Commit keeps what was written.
func (t *Transaction) Commit() error {
	written := t.written
	t.written = nil
	return forget(written, t.dirs...)
}

// Close puts back what was not committed, and lets other runs in.
func (t *Transaction) Close() error {
	defer t.unlock()
	return t.undo()
}

func (t *Transaction) undo() error {
	written := t.written
	t.written = nil
	_, err := restore(written, t.dirs...)
	return err
}

func (t *Transaction) unlock() {
	for _, lock := range t.locks {
		// Windows cannot remove a file that is open.
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
	t.locks = nil
}

// CheckSettled is for a run that only reads: it fails if the files are those of a write that has not ended.
func CheckSettled(dirs ...string) error {
	for _, dir := range dirs {
		path := filepath.Join(dir, journalName)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("a run with --write was killed in %s, or is still at work; run with --write again, "+
				"which first puts its files back, or delete %s to keep them as they are", dir, path)
		}
	}
	return nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
