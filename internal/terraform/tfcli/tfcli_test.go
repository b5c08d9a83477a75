package tfcli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfmodgen/internal/base/fspath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScratchIsOnTheDriveOfTheModules(t *testing.T) {
	drive := func(path string) string { return path[:2] }
	for _, test := range []struct{ project, modules, want string }{
		{"C:/work", "c:/work/modules", "C:/temp/tfmodgen- C:/work/.tfmodgen-"},
		{"D:/work", "", "C:/temp/tfmodgen- D:/work/.tfmodgen-"},
		{"D:/work", "D:/work/modules", "D:/work/.tfmodgen-"},
		{"D:/work", "E:/modules", "E:/modules/.tfmodgen-"},
		{"D:/work", "C:/modules", "C:/temp/tfmodgen- C:/modules/.tfmodgen-"},
	} {
		patterns := scratchPatterns("C:/temp", test.project, test.modules, drive)
		assert.Equal(t, test.want, filepath.ToSlash(strings.Join(patterns, " ")))
	}
}

func TestEnvironments(t *testing.T) {
	dir := fspath.Real(t.TempDir())
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("cli.tfrc", nil, 0o600))
	for name, value := range map[string]string{
		"TF_CLI_CONFIG_FILE": "cli.tfrc", "NETRC": "elsewhere", "TF_VAR_key": "secret", "TF_CLI_ARGS_init": "-upgrade", "GITHUB_OUTPUT": "outputs",
	} {
		t.Setenv(name, value)
	}
	user, installer := userEnv(), bareEnv(installerEnv)
	for _, env := range []environment{user, installer} {
		assert.Equal(t, filepath.Join(dir, "cli.tfrc"), env["TF_CLI_CONFIG_FILE"])
		assert.Equal(t, "elsewhere", env["NETRC"])
		assert.Equal(t, os.DevNull, env["GITHUB_OUTPUT"])
		assert.NotContains(t, env, "TF_CLI_ARGS_init")
	}
	assert.Equal(t, "secret", user["TF_VAR_key"])
	assert.NotContains(t, installer, "TF_VAR_key")
	assert.NotContains(t, bareEnv(nil), "TF_CLI_CONFIG_FILE")
}
