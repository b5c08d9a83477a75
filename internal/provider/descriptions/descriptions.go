// Package descriptions reads and writes the text that `gen --docs` took from a provider's pages.
package descriptions

import (
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfmodgen/internal/provider/stored"
	"tfmodgen/internal/terraform/addrs"
)

// FileName is the file's name in a provider's folder.
const FileName = "tfmodgen-docs.json"

const formatVersion = 1

// File holds the descriptions of one provider.
type File struct {
	Version  int    `json:"version"`
	Provider string `json:"provider"`
	// Types is keyed as hints are. A type that has no page has an entry too, which shows that it was looked for.
	Types map[string]Type `json:"types"`
}

// Type holds what a page says and the schema does not. A path is schema names joined by dots.
// Text is plain, but for code spans and http links in Markdown's form.
type Type struct {
	// ProviderVersion is the version whose schema the page was read against.
	ProviderVersion string `json:"provider_version,omitempty"`
	// Page is the page's file name without extensions, which is also its name in the registry.
	Page        string            `json:"page,omitempty"`
	Description string            `json:"description,omitempty"`
	Fields      map[string]string `json:"fields,omitempty"`
	// SameAs maps an object's path to that of an earlier one whose fields read the same.
	// Some types repeat a block thousands of times.
	SameAs map[string]string `json:"same_as,omitempty"`
}

// New returns a provider's file, with nothing in it.
func New(provider addrs.Provider) *File {
	return &File{Version: formatVersion, Provider: provider.String(), Types: map[string]Type{}}
}

// Path is where the descriptions of a provider's folder are kept.
func Path(out, folder string) string { return filepath.Join(out, folder, FileName) }

// Read returns nil if there is no such file.
func Read(path string) (*File, error) {
	return stored.Read[File](path, stored.Format{Noun: "the descriptions", Version: formatVersion, Remake: "gen --docs"})
}

// Encode writes the file sorted, with one text on a line, so that its diffs can be reviewed.
func (f *File) Encode() ([]byte, error) {
	text, err := json.Marshal(f, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	return append(text, '\n'), err
}
