package pack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/base/fspath"
)

func TestArchiveHoldsItsContents(t *testing.T) {
	file := func(content string) fspath.File { return fspath.File{Content: []byte(content), Mode: 0o644} }
	files := contents{"main.tf": file("a"), "bin/run": {Content: []byte("b"), Mode: 0o750}}
	archive, err := files.zip()
	require.NoError(t, err)
	assert.True(t, files.areIn(archive))
	assert.False(t, files.areIn(archive[:len(archive)/2]))
	assert.EqualValues(t, 0o640, files.mode())
	for _, other := range []contents{
		{"main.tf": file("a")},
		{"main.tf": file("a"), "bin/run": file("b")},
		{"main.tf": file("c"), "bin/run": files["bin/run"]},
	} {
		assert.False(t, other.areIn(archive), other)
	}
}
