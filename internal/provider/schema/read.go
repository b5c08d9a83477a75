// Package schema reads the output of `terraform providers schema -json`. Reading
// only indexes a dump; a type is decoded when it is asked for.
package schema

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize bounds a dump's text. The largest public provider, aws, takes 19 MB.
const MaxSize = 256 << 20

var gzipMagic = []byte{0x1f, 0x8b}

// ReadFile reads the dump at path.
func ReadFile(path string) ([]*Provider, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema dump: %w", err)
	}
	defer file.Close()
	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	return read(file, path, size)
}

// Read reads a dump, plain or gzipped, and returns its providers by address. name labels it in errors.
func Read(r io.Reader, name string) ([]*Provider, error) { return read(r, name, 0) }

func read(r io.Reader, name string, expectedSize int64) ([]*Provider, error) {
	text, err := readText(r, expectedSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	providers, err := index(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return providers, nil
}

func readText(r io.Reader, expectedSize int64) ([]byte, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(len(gzipMagic)); bytes.Equal(magic, gzipMagic) {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("the gzip file is cut short or damaged (%w); %s", err, dumpAgain)
		}
		r = unzipped
	}
	text := bytes.NewBuffer(make([]byte, 0, min(expectedSize, MaxSize)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)),
		MaxSize+1)); err != nil {
		return nil, fmt.Errorf("the file is cut short or unreadable (%w); %s", err, dumpAgain)
	}
	if text.Len() > MaxSize {
		return nil, fmt.Errorf("the dump is larger than the limit of %d MiB; dump one provider at a time", MaxSize>>20)
	}
	return text.Bytes(), nil
}
