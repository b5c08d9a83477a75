package engine

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/engine/starter"
	"tfmodgen/internal/model"
)

func TestOutputFolder(t *testing.T) {
	for name, test := range map[string]struct{ settings, flag, want string }{
		"beside the configuration": {want: filepath.Join("infra", "modules")},
		"from the configuration":   {settings: `out = "library"`, want: filepath.Join("infra", "library")},
		"the flag wins":            {settings: `out = "library"`, flag: "demo", want: "demo"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.CopyFS("infra", fstest.MapFS{config.FileName: {Data: []byte(test.settings)}}))
			e, err := Open(Options{ConfigPath: filepath.Join("infra", config.FileName), Out: test.flag})
			require.NoError(t, err)
			assert.Equal(t, test.want, e.Out)
		})
	}
}

func TestOnlyANamedConfigurationMustExist(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := Open(Options{})
	require.NoError(t, err)
	_, err = Open(Options{ConfigPath: config.FileName})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestReadsDir(t *testing.T) {
	blocks := []*config.Provider{{Name: "aws"}}
	for name, test := range map[string]struct {
		from      Source
		providers []*config.Provider
		want      bool
	}{
		"nothing names a source":      {want: true},
		"the configuration names one": {providers: blocks},
		"--dir wins over that":        {from: Source{Dir: "live"}, providers: blocks, want: true},
		"--schema wins over --dir":    {from: Source{Dir: "live", Schema: "aws.json"}},
		"--provider wins over --dir":  {from: Source{Dir: "live", Providers: []string{"hashicorp/aws"}}},
	} {
		t.Run(name, func(t *testing.T) {
			e := &Engine{Config: &config.Config{Providers: test.providers}}
			assert.Equal(t, test.want, e.readsDir(test.from))
		})
	}
}

func TestIsOlder(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{{"6.9.0", "6.10.0", true}, {"6.10.0", "6.9.0", false}, {"6.9.0", "6.9.0", false}, {"", "6.9.0", false}} {
		assert.Equal(t, test.want, isOlder(test.a, test.b), "%q against %q", test.a, test.b)
	}
}

func TestFindLosses(t *testing.T) {
	const (
		pet     = `resource "random_pet" "a" {}` + "\n"
		renamed = `resource "random_pet" "b" {}` + "\n"
		moved   = "moved {\n  from = random_pet.a\n  to   = random_pet.b\n}\n"
		removed = "removed {\n  from = random_pet.a\n  lifecycle {\n    destroy = false\n  }\n}\n"
		keyed   = "variable \"keys\" {}\nresource \"random_pet\" \"a\" { for_each = var.keys }\n"
	)
	folder := &blueprint.Folder{Settings: &config.Blueprint{Name: "pets", Source: "blueprints/pets"}}
	module := &model.Module{Blueprint: &model.Blueprint{Folder: folder}}
	files := func(code string) fs.FS { return fstest.MapFS{"main.tf": {Data: []byte(code)}} }
	for name, test := range map[string]struct{ before, after, advice string }{
		"unchanged":               {before: pet, after: pet},
		"one more":                {before: pet, after: pet + renamed},
		"renamed":                 {before: pet, after: renamed, advice: moved},
		"renamed with that block": {before: pet, after: renamed + moved},
		"dropped":                 {before: pet, advice: removed},
		"dropped with that block": {before: pet, after: removed},
		"keyed by the callers":    {before: pet, after: keyed, advice: "only the callers know"},
	} {
		t.Run(name, func(t *testing.T) {
			err := findLosses(module, files(test.before), files(test.after))
			if test.advice == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, test.advice)
			}
		})
	}
}

func TestFailedBlueprintsLeaveNothing(t *testing.T) {
	const settings = "blueprint \"taken\" {}\n"
	named := func(name string, err error) newBlueprint {
		return newBlueprint{starter.BlueprintBlock{Name: name}, func(string) error { return err }}
	}
	for name, test := range map[string]struct {
		second newBlueprint
		want   string
	}{
		"a name that is a path":     {named("../up", nil), "not a plain identifier"},
		"a name that is taken":      {named("taken", nil), `has a block named "taken" already`},
		"a folder that cannot fill": {named("second", fs.ErrPermission), "permission denied"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			require.NoError(t, os.WriteFile(config.FileName, []byte(settings), 0o600))
			err := writeBlueprints(config.FileName, nil, []newBlueprint{named("first", nil), test.second})
			require.ErrorContains(t, err, test.want)
			assert.NoDirExists(t, config.BlueprintsFolder)
			text, err := os.ReadFile(config.FileName)
			require.NoError(t, err)
			assert.Equal(t, settings, string(text))
		})
	}
}
