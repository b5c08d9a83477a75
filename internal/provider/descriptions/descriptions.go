// Package descriptions reads and writes the text that `gen --docs` took from a provider's pages.
package descriptions

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/stored"
	"tfmodgen/internal/terraform/addrs"
)

// FileName is the file's name in a provider's folder.
const FileName = "tfmodgen-docs.json"

// Version 1 had no examples, and is otherwise the same.
const formatVersion = 2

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
	// Example holds the arguments of the page's example, by top-level name.
	Example hints.Values `json:"example,omitempty"`
}

// ExampleFingerprint is "" if there is no example.
func (t Type) ExampleFingerprint() string {
	if len(t.Example) == 0 {
		return ""
	}
	text, _ := t.Example.MarshalJSON() // it fails only for what is unknown or infinite
	return fmt.Sprintf("%.5x", sha256.Sum256(text))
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
