package hints

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const asWritten = `{
 "version": 1,
 "provider": "acme/acme",
 "types": {
  "d/acme_box": {
   "id": true
  },
  "r/acme_box": {
   "surveyed": "0123456789",
   "leave_out": {
    "a": "b"
   },
   "example": {
    "big": 12345678901234567890,
    "lid": {},
    "lid.name": null,
    "rules": [{}, {}],
    "text": "<a & \"b\">\n"
   },
   "allowed": {
    "size": ["L", "S"]
   },
   "groups": [
    {"rule": "exactly_one", "of": ["lid", "wrap"]}
   ]
  }
 }
}
`

func TestAFileFromWindowsIsWrittenBackAsItWasFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(asWritten, "\n", "\r\n")), 0o600))
	file, err := Read(path)
	require.NoError(t, err)
	text, err := file.Encode()
	require.NoError(t, err)
	require.Equal(t, asWritten, string(text))
}
