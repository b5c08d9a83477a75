package mend

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// TestCall mends every call in live/main.tf of each archive, and compares the whole file with want.
func TestCall(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			require.NoError(t, err)
			dir := t.TempDir()
			require.NoError(t, txtar.Write(archive, dir))
			files := os.DirFS(dir)
			mapping, diags := wiring.Compare(wiring.Folder{Files: files, Path: "old"}, wiring.Folder{Files: files, Path: "new"},
				nil)
			require.Empty(t, diags)
			got := mendAll(t, mapping, filepath.Join(dir, "live"))
			assert.Equal(t, string(archive.Files[len(archive.Files)-1].Data), got)

			require.NoError(t, os.WriteFile(filepath.Join(dir, "live", "main.tf"), []byte(got), 0o600))
			again := mendAll(t, mapping, filepath.Join(dir, "live"))
			code := func(text string) string { return strings.Split(text, "# left:")[0] }
			assert.Equal(t, code(got), code(again), "a second run changes the calls")
		})
	}
}

func TestInputs(t *testing.T) {
	module := func(variable string) wiring.Folder {
		code := "variable \"size\" {\n" + variable + "\n}\nresource \"acme_web\" \"this\" { size = var.size }\n"
		return wiring.Folder{Files: fstest.MapFS{"main.tf": {Data: []byte(code)}}, Path: "."}
	}
	file, _ := load.Parse("terragrunt.hcl", []byte("# A unit.\r\n"))

	typed, _ := wiring.Compare(module("type = number\ndefault = 1"), module("type = number\ndefault = 2"), nil)
	result, refusal := Inputs(typed, file, nil, cty.EmptyObjectVal, false)
	require.Nil(t, refusal)
	assert.Equal(t, "# A unit.\r\n\r\ninputs = {\r\n  size = 1\r\n}\r\n",
		edit.Apply(file.Bytes, 0, len(file.Bytes), result.Arguments(nil)))

	untyped, _ := wiring.Compare(module("default = 1"), module("default = 2"), nil)
	_, refusal = Inputs(untyped, file, nil, cty.EmptyObjectVal, false)
	assert.Contains(t, refusal.Detail, "give the variable a type")
}

func mendAll(t *testing.T, mapping *wiring.Mapping, dir string) string {
	tree, err := refs.Load(t.Context(), []string{dir}, false)
	require.NoError(t, err)
	in, results := tree.Roots[0], map[*load.Block]*Result{}
	var edits []edit.Edit
	var moves, left string
	for _, call := range in.Calls {
		result, refusal := Call(mapping, in, call, false)
		if refusal != nil {
			left += fmt.Sprintf("# left: %s, %s: %s\n", call.Name, refusal.Reason, refusal.Detail)
			continue
		}
		results[call] = result
		edits = append(edits, slices.Concat(slices.Collect(maps.Values(result.Reads))...)...)
		for _, move := range result.Moves {
			moves += fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", move.From, move.To)
		}
	}
	reads := slices.Clone(edits)
	for _, result := range results {
		edits = append(edits, result.Arguments(reads)...)
	}
	text := in.Files[0].Bytes
	return edit.Format(edit.Apply(text, 0, len(text), edits)) + moves + left
}
