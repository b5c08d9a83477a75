package edit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// MovedBlocks gives the text of a moved block for each move.
func MovedBlocks(moves []addrs.Move) (blocks []string) {
	for _, move := range moves {
		blocks = append(blocks, fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", move.From, move.To))
	}
	return blocks
}

// joinBlocks puts a blank line between blocks that hold no heredoc.
func joinBlocks(blocks []string, eol string) string {
	return strings.ReplaceAll(strings.Join(blocks, "\n\n"), "\n", eol)
}

// CheckMovedFile gives the name of a file that can hold moved blocks.
// The path is a bare name, or leads into one of the directories.
func CheckMovedFile(path string, dirs []string) (string, error) {
	name := filepath.Base(path)
	holdsIt := func(dir string) bool { return fspath.Real(dir) == fspath.Real(filepath.Dir(path)) }
	if name != path && !slices.ContainsFunc(dirs, holdsIt) {
		return "", fmt.Errorf("%q is in another directory, where Terraform would not read it; give a name such as moved.tf",
			path)
	}
	if file, _ := load.Parse(name, nil); !load.IsConfig(name) || file == nil || file.IsJSON() || file.Override {
		return "", fmt.Errorf("%q is not a file from which Terraform reads moved blocks; give a name such as moved.tf",
			path)
	}
	return name, nil
}

// appendBlocks puts the blocks at the end of the named file, and that file's change first.
func appendBlocks(changes []Change, dir *load.Dir, name string, blocks []string, eol string) ([]Change, error) {
	change := Change{Path: filepath.Join(dir.Path, name)}
	if info, err := os.Lstat(change.Path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a link or a folder, and the moved blocks are this directory's alone; "+
			"choose another --moved-file", change.Path)
	}
	for _, file := range dir.Files {
		if file.Path == change.Path {
			change.Before, change.After = file.Bytes, file.Bytes
		} else if stem(file.Path) == stem(change.Path) {
			return nil, fmt.Errorf("OpenTofu would read only one of %s and %s; choose another --moved-file",
				file.Path, change.Path)
		}
	}
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Path == change.Path }); i >= 0 {
		change.After = changes[i].After
		changes = slices.Delete(changes, i, i+1)
	}
	if end := bytes.IndexByte(change.After, '\n'); end >= 0 {
		if eol = "\n"; bytes.HasSuffix(change.After[:end], []byte("\r")) {
			eol = "\r\n"
		}
	}
	text := strings.TrimRight(string(change.After), " \t\r\n")
	if strings.TrimPrefix(text, "\uFEFF") != "" {
		text += eol + eol
	}
	text += joinBlocks(blocks, eol) + eol
	change.After, change.edits = []byte(text), []Edit{{0, len(change.Before), text}}
	return slices.Insert(changes, 0, change), nil
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
