package outdir

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	fileA = "p/r/a/main.tf"
	fileB = "p/r/b/main.tf"
	index = "p/README.md"
)

// jobOf makes modules of one file each, from their contents by type.
func jobOf(root string, contents map[string]string) Job {
	job := Job{Root: root, RenderIndex: func(_ string, modules map[string]About) []byte { return fmt.Append(nil, len(modules)) }}
	for name, content := range contents {
		job.Modules = append(job.Modules, Module{Dir: "p/r/" + name, Render: func() map[string][]byte {
			return map[string][]byte{"main.tf": []byte(content)}
		}})
	}
	return job
}

func TestSecondRun(t *testing.T) {
	both, onlyA := map[string]string{"a": "1\n", "b": "1\n"}, map[string]string{"a": "1\n"}
	for name, test := range map[string]struct {
		editB        string
		second       map[string]string
		prune, force bool
		want         Report
		conflict     string
		leftInB      string
	}{
		"no change":             {second: both, want: Report{Unchanged: 3}, leftInB: "1\n"},
		"CRLF from a checkout":  {editB: "1\r\n", second: both, want: Report{Unchanged: 3}, leftInB: "1\r\n"},
		"new content":           {second: map[string]string{"b": "2\n"}, want: Report{Changed: []string{fileB}, Unchanged: 1}, leftInB: "2\n"},
		"a part of the library": {second: onlyA, want: Report{Unchanged: 2}, leftInB: "1\n"},
		"pruned":                {second: onlyA, prune: true, want: Report{Changed: []string{index}, Stale: []string{fileB}, Unchanged: 1}},
		"edited":                {editB: "mine", second: both, conflict: "edited by hand", leftInB: "mine"},
		"edited, forced":        {editB: "mine", second: both, force: true, want: Report{Changed: []string{fileB}, Unchanged: 2}, leftInB: "1\n"},
		"edited and pruned":     {editB: "mine", second: onlyA, prune: true, conflict: "edited by hand, and no longer generated", leftInB: "mine"},
		"edited and pruned, forced": {
			editB: "mine", second: onlyA, prune: true, force: true,
			want: Report{Changed: []string{index}, Released: []string{fileB}, Unchanged: 1}, leftInB: "mine",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			first, err := Write(t.Context(), jobOf(root, both))
			require.NoError(t, err)
			require.Equal(t, []string{index, fileA, fileB}, first.Missing)
			if test.editB != "" {
				require.NoError(t, os.WriteFile(filepath.Join(root, fileB), []byte(test.editB), fileMode))
			}
			job := jobOf(root, test.second)
			job.Prune, job.Force = test.prune, test.force
			report, err := Write(t.Context(), job)
			if test.conflict != "" {
				assert.Equal(t, &ConflictError{[]Conflict{{filepath.Join(root, fileB), test.conflict}}}, err)
				assert.Equal(t, err, Refusal(t.Context(), job))
			} else if assert.NoError(t, err) {
				assert.Equal(t, test.want, *report)
				again, err := Check(t.Context(), job)
				require.NoError(t, err)
				assert.Zero(t, again.Outdated())
			}
			left, _ := os.ReadFile(filepath.Join(root, fileB))
			assert.Equal(t, test.leftInB, string(left))
		})
	}
}

func TestUnreadableManifests(t *testing.T) {
	for text, want := range map[string]string{
		"<<<<<<< HEAD":                    "is damaged",
		`{}`:                              "it has no version",
		`{"version": 99}`:                 "upgrade tfmodgen",
		`{"version": 1, "modules": null}`: "is null",
		`{"version": 1, "modules": {"../r/a": {}}}`:                        "is not a generated folder",
		`{"version": 1, "modules": {"p/r/a": {"files": {"../../x": ""}}}}`: "is not a path inside",
	} {
		root := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(root, ManifestName), []byte(text), fileMode))
		_, err := Write(t.Context(), jobOf(root, map[string]string{"a": ""}))
		assert.ErrorContains(t, err, want, text)
		assert.NoFileExists(t, filepath.Join(root, fileA))
	}
}

func TestBlueprintFolders(t *testing.T) {
	root := t.TempDir()
	write := func(prune bool, plain map[string]string, blueprints ...string) error {
		job := jobOf(root, plain)
		job.Prune = prune
		for _, name := range blueprints {
			job.Modules = append(job.Modules, Module{Dir: name, Copied: map[string]os.FileMode{"scripts/run": 0o755}, Render: func() map[string][]byte {
				return map[string][]byte{"main.tf": nil, "scripts/run": []byte("#!/bin/sh\n")}
			}})
		}
		_, err := Write(t.Context(), job)
		return err
	}
	plain := map[string]string{"a": "1"}

	require.NoError(t, write(true, plain, "bucket"))
	assert.NoFileExists(t, filepath.Join(root, "bucket", indexName))
	script, err := os.Stat(filepath.Join(root, "bucket", "scripts", "run"))
	require.NoError(t, err)
	assert.NotZero(t, script.Mode()&0o100)

	assert.ErrorContains(t, write(false, nil, "P"), `the blueprint "P" would share`)

	require.NoError(t, write(true, plain))
	assert.NoDirExists(t, filepath.Join(root, "bucket"))
}
