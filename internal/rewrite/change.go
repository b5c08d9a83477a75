package rewrite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Change is the new text of one file.
type Change struct {
	Path          string
	Before, After []byte
	edits         []Edit // in order, one for each top-level block
}

// Diff gives the change as a unified diff for `patch -p1`, under a slash-separated name.
func (c Change) Diff(name string) (string, error) {
	// Comparing block by block keeps the time linear, and a call next to its own resource.
	var edits []udiff.Edit
	for _, e := range c.edits {
		start, end := bytes.LastIndexByte(c.Before[:e.Start], '\n')+1, len(c.Before)
		if next := bytes.IndexByte(c.Before[e.End:], '\n'); next >= 0 {
			end = e.End + next + 1
		}
		for _, line := range udiff.Lines(string(c.Before[start:end]), Apply(c.Before, start, end, []Edit{e})) {
			edits = append(edits, udiff.Edit{Start: start + line.Start, End: start + line.End, New: line.New})
		}
	}
	// A tab tells patch where a name with spaces ends.
	if strings.Contains(name, " ") {
		name += "\t"
	}
	return udiff.ToUnified("a/"+name, "b/"+name, string(c.Before), edits, udiff.DefaultContextLines)
}

// Write replaces all the files or none. Between staging and replacing them it calls prepare, and stops if that fails.
func Write(changes []Change, prepare func() error) error {
	var staged, backups []string
	defer func() {
		for _, path := range append(staged, backups...) {
			_ = os.Remove(path)
		}
	}()
	for _, change := range changes {
		// The old text is staged too, so that going back needs no room on the disk.
		next, nextErr := stage(change.Path, change.After)
		backup, backupErr := stage(change.Path, change.Before)
		staged, backups = append(staged, next), append(backups, backup)
		if err := cmp.Or(nextErr, backupErr); err != nil {
			return fmt.Errorf("cannot write %s, so nothing was changed: %w", change.Path, err)
		}
	}
	if err := prepare(); err != nil {
		return err
	}
	for _, change := range changes {
		if now, err := os.ReadFile(change.Path); err != nil || !bytes.Equal(now, change.Before) {
			return fmt.Errorf("%s changed while tfmodgen ran, so no file was replaced; run it again", change.Path)
		}
	}
	for i, change := range changes {
		err := os.Rename(staged[i], change.Path)
		if err == nil {
			continue
		}
		for j, done := range changes[:i] {
			if undoErr := os.Rename(backups[j], done.Path); undoErr != nil {
				err = errors.Join(err, fmt.Errorf("%s could not be put back, and its old text is in %s: %w", done.Path, backups[j], undoErr))
				backups[j] = ""
			}
		}
		return fmt.Errorf("cannot replace %s, so the files before it were put back: %w", change.Path, err)
	}
	return nil
}

// stage writes a hidden file beside path, which Terraform does not read, with path's permissions.
func stage(path string, content []byte) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".tfmodgen-*.tmp")
	if err != nil {
		return "", err
	}
	_, err = temp.Write(content)
	return temp.Name(), errors.Join(err, temp.Chmod(info.Mode().Perm()), temp.Close())
}
