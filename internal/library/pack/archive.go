package pack

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// epoch is the earliest time that a zip file can hold.
var epoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

// zip gives the same bytes for the same files, whatever their age, owner and order on disk.
func (c contents) zip() ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch}, fs.FileMode(0o644)
		if c[name].IsExecutable() {
			mode = 0o755
		}
		header.SetMode(mode)
		entry, err := writer.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(c[name].Content); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// areIn compares the files and not the bytes, which a build of tfmodgen with another Go may compress differently.
func (c contents) areIn(archive []byte) bool {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil || len(reader.File) != len(c) {
		return false
	}
	for _, entry := range reader.File {
		want, isWanted := c[entry.Name]
		if !isWanted || entry.UncompressedSize64 != uint64(len(want.Content)) {
			return false
		}
		content, err := fs.ReadFile(reader, entry.Name)
		if err != nil || !bytes.Equal(content, want.Content) || want.IsExecutable() != (entry.Mode()&0o100 != 0) {
			return false
		}
	}
	return true
}
