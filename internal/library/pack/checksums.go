package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// ChecksumsName is the file that lists a version's archives, in the format of sha256sum.
const ChecksumsName = "SHA256SUMS"

// checksums holds hashes by slash-separated path.
type checksums map[string]string

var checksumLine = regexp.MustCompile(`^([0-9a-f]{64}) [ *](.+?)\r?\n?$`)

func readChecksums(path string) (checksums, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sums := checksums{}
	for line := range strings.Lines(string(text)) {
		parts := checksumLine.FindStringSubmatch(line)
		if parts == nil {
			return nil, fmt.Errorf("%s is damaged at %.80q; restore it, or delete it and pack again", path, line)
		}
		sums[parts[2]] = parts[1]
	}
	return sums, nil
}

func (c checksums) text() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		text = fmt.Appendf(text, "%s  %s\n", c[name], name)
	}
	return text
}
