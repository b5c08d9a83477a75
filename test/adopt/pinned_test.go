package adopt_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

var update = flag.Bool("update", false, "rewrite testdata/pinned with what the commands give now")

// TestPinned runs commands in a copy of a folder of testdata. After each adopt or inline, the whole folder and
// the report must be as in testdata/pinned. Other tests prove with Terraform that such results plan as they should.
func TestPinned(t *testing.T) {
	t.Parallel()
	const (
		contract = " --schema $ROOT/test/testdata/contract.json"
		random   = " --schema $ROOT/schemas/random-3.9.0.json.gz --provider-version 3.9.0"
		roots    = " --recursive --dir dev --dir prod"
	)
	for fixture, commands := range map[string][]string{
		"forms":      {"adopt" + contract, "inline" + contract},
		"rules":      {"adopt" + contract, "inline" + contract},
		"computed":   {"adopt --single-blocks list" + contract, "inline --moved-file moved.tf" + contract},
		"real":       {"adopt --moved-file moved.tf" + random, "inline" + random},
		"tree":       {"adopt" + roots + random, "inline" + roots + random},
		"blueprints": {"gen", "inline --moved-file moved.tf", "adopt --into site"},
	} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", fixture))))
			if strings.HasSuffix(commands[0], contract) {
				rig.Write(t, dir, map[string]string{"versions.tf": replay.RequiredProviders(contractTypes(t)...)})
			}
			for _, command := range commands {
				args := strings.Fields(command)
				for i := range args {
					args[i] = strings.Replace(args[i], "$ROOT", rig.Path(), 1)
				}
				if args[0] == "gen" {
					rig.Tfmodgen(t, dir, args...).OK(t)
					continue
				}
				result := rig.Tfmodgen(t, dir, append(args, "--write", "--prove=false")...).OK(t)
				got := archiveOf(t, dir)
				got.Comment = fmt.Appendf(nil, "$ tfmodgen %s\n%s%s", command, result.Stdout, result.Stderr)
				requirePinned(t, fixture+"-"+args[0]+".txtar", txtar.Format(got))
			}
		})
	}
}

// archiveOf gives the files of a folder. Of the generated modules, which have tests of their own, it gives the names.
func archiveOf(t *testing.T, dir string) *txtar.Archive {
	archive, files := &txtar.Archive{}, os.DirFS(dir)
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case !strings.HasPrefix(name, "modules/"):
			var text []byte
			text, err = fs.ReadFile(files, name)
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: text})
		case entry.Name() == "main.tf" && !strings.Contains(name, "/examples/"):
			archive.Files = append(archive.Files, txtar.File{Name: path.Dir(name) + "/"})
		}
		return err
	}))
	return archive
}

func requirePinned(t *testing.T, name string, got []byte) {
	file := filepath.Join("testdata", "pinned", name)
	if *update {
		require.NoError(t, os.WriteFile(file, got, 0o644))
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	if changes := diff.Diff(file, want, "now", got); changes != nil {
		t.Errorf("%s\nIf that is right, run: go test ./test/adopt -run Pinned -update", changes)
	}
}
