package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func filesIn(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(text)
	}
	return files
}

// changesIn replaces each block "old" with "new" and a move, and removes each block "gone".
func changesIn(t *testing.T, path, movedFile string) ([]Change, error) {
	dir, diags := load.Read(path)
	require.Empty(t, diags)
	blocks := Blocks{Replaced: map[*hclsyntax.Block]Replacement{}, MovedFile: movedFile}
	for _, file := range dir.Files {
		for _, block := range file.Syntax.Blocks {
			switch block.Type {
			case "old":
				blocks.Replaced[block] = Replacement{"new {}", []addrs.Move{{From: addrs.Instance("a", addrs.NoKey), To: addrs.Instance("b", addrs.NoKey)}}}
			case "gone":
				blocks.Replaced[block] = Replacement{}
			}
		}
	}
	return blocks.Changes(dir)
}

func TestBlocks(t *testing.T) {
	const move = "moved {\n  from = a\n  to   = b\n}"
	type files = map[string]string
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, c := range map[string]struct {
		movedFile     string
		before, after files
	}{
		"moves below":          {"", files{"a.tf": "old {} # why\nx {}\n"}, files{"a.tf": "new {} # why\n\n" + move + "\nx {}\n"}},
		"removed first":        {"", files{"a.tf": "# of gone\ngone {} # too\n\nx {}\n"}, files{"a.tf": "x {}\n"}},
		"removed between":      {"", files{"a.tf": "x {} # of x\n\n# apart\n\n# of gone\ngone {}\n\ny {}\n"}, files{"a.tf": "x {} # of x\n\n# apart\n\ny {}\n"}},
		"removed last":         {"", files{"a.tf": "x {}\n\ngone {}\n\ngone {}\n"}, files{"a.tf": "x {}\n"}},
		"removed after a call": {"", files{"a.tf": "old {}\n\ngone {}"}, files{"a.tf": "new {}\n\n" + move + "\n"}},
		"removed below /* */":  {"", files{"a.tf": "/*\n# a */\ngone {}\nx {}\n"}, files{"a.tf": "/*\n# a */\nx {}\n"}},
		"new moved file":       {"m.tf", files{"a.tf": crlf("old {}\n")}, files{"a.tf": crlf("new {}\n"), "m.tf": crlf(move + "\n")}},
		"empty moved file":     {"m.tf", files{"a.tf": "old {}\n", "m.tf": ""}, files{"a.tf": "new {}\n", "m.tf": move + "\n"}},
		"moved file in use":    {"m.tf", files{"a.tf": "old {}\n", "m.tf": crlf("x {}\n# end")}, files{"a.tf": "new {}\n", "m.tf": crlf("x {}\n# end\n\n" + move + "\n")}},
		"moved file rewritten": {"a.tf", files{"a.tf": "old {}\nx {}"}, files{"a.tf": "new {}\nx {}\n\n" + move + "\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folderOf(t, c.before)
			changes, err := changesIn(t, dir, c.movedFile)
			require.NoError(t, err)
			for _, change := range changes {
				_, err := change.Diff("a.tf")
				require.NoError(t, err)
			}
			files, err := Begin(dir)
			require.NoError(t, err)
			require.NoError(t, files.Write(changes))
			require.NoError(t, files.Commit())
			require.NoError(t, files.Close())
			assert.Equal(t, c.after, filesIn(t, dir))
		})
	}
}

func TestMovedFileMustBeRead(t *testing.T) {
	for _, path := range []string{"moved", "moved.tf.json", ".moved.tf", "override.tf", "a_override.tf", "../moved.tf", "other/moved.tf"} {
		_, err := CheckMovedFile(path, []string{"env"})
		assert.Error(t, err, path)
	}
	name, err := CheckMovedFile("./env/moved.tf", []string{"env"})
	require.NoError(t, err)
	assert.Equal(t, "moved.tf", name)
	_, err = changesIn(t, folderOf(t, map[string]string{"a.tf": "old {}"}), "a.tofu")
	assert.ErrorContains(t, err, "only one of")
}

func TestTransactionGoesBack(t *testing.T) {
	before := map[string]string{"a.tf": "old {}\n", "b.tf": "old {}\n"}
	begun := func(t *testing.T) (string, *Transaction) {
		dir := folderOf(t, before)
		changes, err := changesIn(t, dir, "moved.tf")
		require.NoError(t, err)
		files, err := Begin(dir, dir+"/.")
		require.NoError(t, err)
		require.NoError(t, files.Write(changes))
		return dir, files
	}
	t.Run("with no commit", func(t *testing.T) {
		dir, files := begun(t)
		_, err := Begin(dir)
		require.ErrorContains(t, err, "another tfmodgen")
		require.NoError(t, files.Close())
		assert.Equal(t, before, filesIn(t, dir))
	})
	t.Run("after a kill between two renames", func(t *testing.T) {
		dir, files := begun(t)
		files.unlock()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "b.tf"), []byte(before["b.tf"]), 0o644))
		require.ErrorContains(t, CheckSettled(dir), "--write again")
		next, err := Begin(dir)
		require.NoError(t, err)
		require.NoError(t, next.Close())
		assert.Len(t, next.Recovered, 2)
		assert.Equal(t, before, filesIn(t, dir))
	})
	t.Run("not after a kill during the commit", func(t *testing.T) {
		dir, files := begun(t)
		files.unlock()
		require.NoError(t, os.Remove(filepath.Join(dir, ".a.tf.tfmodgen-old")))
		next, err := Begin(dir)
		require.NoError(t, err)
		require.NoError(t, next.Close())
		assert.Empty(t, next.Recovered)
		assert.Len(t, filesIn(t, dir), 3)
	})
	t.Run("never over an edit", func(t *testing.T) {
		dir, files := begun(t)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "a.tf"), []byte("mine {}"), 0o644))
		require.ErrorContains(t, files.Close(), "a.tf was edited")
		left := filesIn(t, dir)
		_, err := Begin(dir)
		require.ErrorContains(t, err, "a.tf was edited")
		assert.Equal(t, left, filesIn(t, dir))
		assert.Equal(t, []string{"mine {}", "new {}\n", "old {}\n"}, []string{left["a.tf"], left["b.tf"], left[".a.tf.tfmodgen-old"]})
	})
}

func TestWriteRefusesAFileThatChangedSinceItWasRead(t *testing.T) {
	for _, name := range []string{"b.tf", "moved.tf"} {
		want := map[string]string{"a.tf": "old {}\n", "b.tf": "old {}\n"}
		dir := folderOf(t, want)
		changes, err := changesIn(t, dir, "moved.tf")
		require.NoError(t, err)
		want[name] = "mine {}"
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(want[name]), 0o644))
		files, err := Begin(dir)
		require.NoError(t, err)
		require.ErrorContains(t, files.Write(changes), name+" changed")
		require.NoError(t, files.Close())
		assert.Equal(t, want, filesIn(t, dir))
	}
}

func TestJournals(t *testing.T) {
	// The hashes are those of "old" and "new".
	const first = `{"version": 1, "files": [{"path": "a.tf",
		"before": "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4",
		"after": "11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437"}]}`
	for text, refusal := range map[string]string{
		first: "", `{"version": 2}`: "upgrade", `{}`: "damaged", `{"version": 1`: "damaged",
		`{"version": 1, "files": [{"path": "notes.txt"}]}`: "damaged",
	} {
		dir := folderOf(t, map[string]string{journalName: text, "a.tf": "new", ".a.tf.tfmodgen-old": "old"})
		files, err := Begin(dir)
		if refusal != "" {
			assert.ErrorContains(t, err, refusal)
			continue
		}
		require.NoError(t, err)
		require.NoError(t, files.Close())
		assert.Equal(t, map[string]string{"a.tf": "old"}, filesIn(t, dir))
	}
}
