// Package tfcli runs Terraform or OpenTofu. It is the only importer of terraform-exec.
package tfcli

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// CLI says which program to run and where it finds providers.
type CLI struct {
	Path      string // "" means terraform, or else tofu, on PATH
	PluginDir string // "" means the program's own installation settings
}

// resolve makes both paths absolute, since the program runs in another folder.
func (c CLI) resolve() (CLI, error) {
	path, err := c.find()
	if err != nil {
		return CLI{}, err
	}
	if c.Path, err = filepath.Abs(path); err != nil {
		return CLI{}, err
	}
	if c.PluginDir != "" {
		c.PluginDir, err = filepath.Abs(c.PluginDir)
	}
	return c, err
}

func (c CLI) find() (string, error) {
	if c.Path != "" {
		path, err := exec.LookPath(c.Path)
		if err != nil {
			return "", fmt.Errorf("--terraform names no program that can be run: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it with --terraform")
}
