package edit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfcli"
)

const (
	journalName    = ".tfmodgen-rewrite.json"
	journalVersion = 1
	// The suffixes of the hidden files beside a file, which Terraform does not read.
	nextSuffix, backupSuffix = ".tfmodgen-new", ".tfmodgen-old"
)

type journal struct {
	Version int     `json:"version"`
	Files   []entry `json:"files"`
}

// entry is one file, with the hashes of its texts. Before is "" for a new file.
type entry struct {
	// Path is stored relative to the journal, and is absolute in memory.
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func (e entry) next() string   { return e.hidden(nextSuffix) }
func (e entry) backup() string { return e.hidden(backupSuffix) }

func (e entry) hidden(suffix string) string {
	return filepath.Join(filepath.Dir(e.Path), "."+filepath.Base(e.Path)+suffix)
}

// entryOf follows links, so that a linked file is replaced and the link stays.
func entryOf(change Change) entry {
	e := entry{Path: fspath.Real(change.Path), After: hash(change.After)}
	if change.Before != nil {
		e.Before = hash(change.Before)
	}
	return e
}

func hash(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// hashOnDisk gives "" for a file that cannot be read.
func hashOnDisk(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return hash(text)
}

func writeJournal(dir string, entries []entry) error {
	stored := journal{journalVersion, slices.Clone(entries)}
	for i, e := range entries {
		relative, err := filepath.Rel(dir, e.Path)
		if err != nil {
			return err
		}
		stored.Files[i].Path = filepath.ToSlash(relative)
	}
	text, err := json.Marshal(stored, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	path := filepath.Join(dir, journalName)
	if err := os.WriteFile(path+nextSuffix, append(text, '\n'), 0o644); err != nil {
		return err
	}
	return os.Rename(path+nextSuffix, path)
}

func readJournal(dir string) ([]entry, error) {
	path := filepath.Join(dir, journalName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored journal
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	switch {
	case stored.Version > journalVersion:
		return nil, fmt.Errorf("%s has format version %d, and this tfmodgen knows up to %d; upgrade tfmodgen",
			path, stored.Version, journalVersion)
	case err == nil && stored.Version < 1:
		err = errors.New("it has no version")
	}
	for i, e := range stored.Files {
		name := filepath.Base(e.Path)
		// Only a new file is ever removed, and that is a file of moved blocks or a lock file.
		if e.Before == "" && !load.IsConfig(name) && name != tfcli.LockFile {
			err = fmt.Errorf("%q is no Terraform file", e.Path)
		}
		stored.Files[i].Path = filepath.Join(dir, filepath.FromSlash(e.Path))
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); compare the files with version control, and delete it", path, err)
	}
	return stored.Files, nil
}

// restore puts back the files that hold their new text, and then forgets them.
// If one holds neither text, it touches none.
func restore(entries []entry, dirs ...string) (restored []string, err error) {
	var replaced []entry
	var edited string
	for _, e := range slices.Backward(entries) {
		switch found := hashOnDisk(e.Path); {
		case found == e.Before:
		case found == e.After && (e.Before == "" || hashOnDisk(e.backup()) == e.Before):
			replaced = append(replaced, e)
		case found == e.After:
			// Only a commit removes the old text of a replaced file, and it was killed while it cleared up.
			return nil, forget(entries, dirs...)
		default:
			edited = e.Path
		}
	}
	if edited != "" {
		return nil, fmt.Errorf("%s was edited after tfmodgen began to rewrite it, "+
			"so the files of that unfinished run cannot be put back; "+
			"their old text is in .NAME%s beside each. Keep either text, check with terraform plan, and delete %s", edited,
			backupSuffix, filepath.Join(dirs[0], journalName))
	}
	for _, e := range replaced {
		if e.Before == "" {
			err = os.Remove(e.Path)
		} else {
			err = os.Rename(e.backup(), e.Path)
		}
		if err != nil {
			return restored, fmt.Errorf("%s could not be put back; mend the cause, and run with --write again: %w",
				e.Path, err)
		}
		restored = append(restored, e.Path)
	}
	return restored, forget(entries, dirs...)
}

// forget removes the hidden files, and then the journals that tell of them.
func forget(entries []entry, dirs ...string) (err error) {
	for _, e := range entries {
		err = errors.Join(err, removeIfThere(e.next()), removeIfThere(e.backup()))
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, journalName)
		err = errors.Join(err, removeIfThere(path), removeIfThere(path+nextSuffix))
	}
	return err
}
