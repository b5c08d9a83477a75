package pack

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/needed"
)

// forReaders is what every module has and no call needs.
var forReaders = []string{"README.md", model.ReferenceFile, "examples", "tests"}

// contents holds an archive's files by slash-separated path.
type contents map[string]fspath.File

// readModule returns the files that a call of the module in dir needs, and names those that someone may miss.
func readModule(
	dir string, globs []string, isGenerated func(name string) bool,
) (files contents, leftOut []string, err error) {
	selection, diags := needed.Select(dir, needed.Options{
		Globs:      globs,
		HowToAdd:   "name it in the blueprint's files = [GLOB] and run gen, or pass --files GLOB",
		IsExpected: func(name string) bool { return slices.Contains(forReaders, path.Base(name)) || isGenerated(name) },
	})
	if diags.HasErrors() {
		return nil, nil, diags
	}
	files = contents{}
	for _, name := range selection.Files {
		file, err := fspath.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, nil, err
		}
		if isGenerated(name) && load.IsConfig(path.Base(name)) {
			// The archive has the text that gen wrote, whatever Git did on checkout.
			file.Content = bytes.ReplaceAll(file.Content, []byte("\r\n"), []byte("\n"))
		}
		files[name] = file
	}
	return files, selection.LeftOut, nil
}

// mode lets only those read the archive who can read all of its files.
func (c contents) mode() fs.FileMode {
	mode := fs.FileMode(0o644)
	for _, file := range c {
		mode &= file.Mode
	}
	return mode
}
