// Package catalog reads the ready blueprints that are embedded in the program.
package catalog

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"tfmodgen/blueprints"
	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/terraform/load"
)

// Entry is one blueprint of the catalog.
type Entry struct {
	Name string
	// Summary is the first sentence of its README.
	Summary   string
	Providers []Requirement
	// Calls names the blueprints that it calls itself.
	Calls []string
}

// Names lists the blueprints in order.
func Names() (names []string) {
	folders, _ := fs.ReadDir(blueprints.Files, ".") // embedded files cannot fail to be read
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

// Read describes one blueprint.
func Read(name string) (*Entry, error) {
	if names := Names(); !slices.Contains(names, name) {
		return nil, fmt.Errorf("the catalog has no blueprint %q.%s", name,
			cmp.Or(suggest.Sentence(name, names), " tfmodgen list --catalog shows them."))
	}
	code, diags := load.ReadFS(blueprints.Files, name)
	if diags.HasErrors() {
		return nil, diags
	}
	readme, err := fs.ReadFile(blueprints.Files, path.Join(name, "README.md"))
	if err != nil {
		return nil, err
	}
	entry := &Entry{Name: name, Summary: firstSentence(string(readme)), Providers: requirementsOf(code)}
	for _, call := range code.Calls {
		called, isSibling := strings.CutPrefix(code.Source(call).Text, "../")
		if isSibling && !slices.Contains(entry.Calls, called) {
			entry.Calls = append(entry.Calls, called)
		}
	}
	return entry, nil
}

func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(paragraph), " ")+" ", ". ")
	return sentence + "."
}

// WithCalled reads the named blueprints, and after them all that they call. It lists each once.
// It passes over a called blueprint that skip accepts, and over what only that one calls.
func WithCalled(names []string, skip func(name string) bool) (entries []*Entry, err error) {
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if slices.ContainsFunc(entries, func(e *Entry) bool { return e.Name == queue[0] }) {
			continue
		}
		entry, err := Read(queue[0])
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
		queue = append(queue, slices.DeleteFunc(slices.Clone(entry.Calls), skip)...)
	}
	return entries, nil
}

// CopyTo writes the blueprint's files into a folder. It overwrites none.
func (e *Entry) CopyTo(dir string) error {
	files, err := fs.Sub(blueprints.Files, e.Name)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
