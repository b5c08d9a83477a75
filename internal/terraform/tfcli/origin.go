package tfcli

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
)

// Origin tells one program and mirror from another, without starting the program.
// It leaves out the program's place and age, which differ from one CI job to the next.
func (c CLI) Origin() (string, error) {
	path, err := c.find()
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	origin := fmt.Sprintln(filepath.Base(path), info.Size())
	if c.PluginDir != "" {
		origin += fspath.Real(c.PluginDir)
	}
	return origin, nil
}

// MayOverride reports whether a development build may stand in for the provider of that name, whatever version is
// installed.
// The CLI configuration is HCL 1, so it is searched and not parsed: a wrong yes costs only time.
func MayOverride(providerName string) bool {
	files := []string{os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")}
	home, _ := os.UserHomeDir()
	for _, dir := range []string{home, os.Getenv("APPDATA"), filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "opentofu")} {
		for _, pattern := range []string{".terraformrc", ".tofurc", "terraform.rc", "tofu.rc", "tofurc", "*.tfrc*",
			"*terraform.d/*.tfrc*"} {
			found, _ := fs.Glob(os.DirFS(dir), pattern)
			for _, name := range found {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return os.Getenv("TF_REATTACH_PROVIDERS") != "" || slices.ContainsFunc(files, func(file string) bool {
		text, _ := os.ReadFile(file)
		_, rest, _ := bytes.Cut(bytes.ToLower(text), []byte("dev_overrides"))
		return bytes.Contains(rest, []byte("/"+providerName))
	})
}
