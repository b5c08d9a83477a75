// Package stored reads the versioned JSON files that tfmodgen keeps beside a provider's modules.
package stored

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
)

// Format describes one sort of file, for checks and messages.
type Format struct {
	Noun string // such as "the hints"
	// Version is the newest. Each earlier one must decode as it does.
	Version int
	Remake  string // the command that writes the file again
}

// Read returns nil if there is no such file. The file must have a version and types.
func Read[File any](path string, format Format) (*File, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err == nil {
		text, err = unicode.UTF8BOM.NewDecoder().Bytes(text)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", format.Noun, err)
	}
	var header struct {
		Version int       `json:"version"`
		Types   *struct{} `json:"types"`
	}
	if err = json.Unmarshal(text, &header); header.Version > format.Version {
		return nil, fmt.Errorf("%s has format version %d, and this tfmodgen reads %d; upgrade tfmodgen", path, header.Version,
			format.Version)
	}
	var file File
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err == nil && (header.Version < 1 || header.Types == nil) {
		err = errors.New("it lacks a version or types")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w; restore it, or delete it and run %s", path, err, format.Remake)
	}
	return &file, nil
}
