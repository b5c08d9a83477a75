// Package tfcli runs Terraform or OpenTofu. It is the only importer of terraform-exec.
package tfcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-exec/tfexec"
)

// CLI says which program to run and where it finds providers.
type CLI struct {
	Path      string // "" means terraform, or else tofu, on PATH
	PluginDir string // "" means the program's own installation settings
	// Project is the folder by which a version manager is to choose the program. "" means the current one.
	Project string
	// Variables holds values of root variables for the plans of a user's directory, beside the user's own.
	Variables map[string]string
	// terragrunt, if set, is the program that runs this one.
	terragrunt string
}

// ThroughTerragrunt gives the CLI for the folder of a Terragrunt unit.
func (c CLI) ThroughTerragrunt() (_ CLI, err error) {
	c.terragrunt, err = exec.LookPath("terragrunt")
	return c, err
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

// After Ctrl-C there is no state to save, so the program gets little time before it is killed.
const waitDelay = time.Second

// command prepares terraform-exec, which refuses TF_VAR_*, TF_WORKSPACE and a few more. c must be resolved.
func (c CLI) command(dir string, env environment) (*tfexec.Terraform, error) {
	terraform, err := tfexec.NewTerraform(dir, c.Path)
	if err != nil {
		return nil, err
	}
	_ = terraform.SetWaitDelay(waitDelay) // Windows refuses this, and kills at once
	return terraform, terraform.SetEnv(tfexec.CleanEnv(maps.Clone(env)))
}

// run gives the standard output of a command that gets all of env.
func (c CLI) run(ctx context.Context, dir string, env environment, args ...string) ([]byte, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	if c.terragrunt != "" {
		own := []string{"run", "--non-interactive", "--no-color", "--tf-forward-stdout", "--tf-path", c.Path, "--"}
		cmd = exec.CommandContext(ctx, c.terragrunt, append(own, args...)...)
	}
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = dir, env.list(), &stderr, waitDelay
	// An interrupt lets the program stop its providers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	text, err := cmd.Output()
	if err != nil {
		return text, fmt.Errorf("`%s` failed in %s: %w\n%s",
			args[0], dir, cmp.Or(ctx.Err(), err), strings.TrimSpace(stderr.String()))
	}
	return text, nil
}

// versions is what `version -json` prints.
type versions struct {
	Program *version.Version `json:"terraform_version"`
	// Providers is by full address, from the lock file.
	Providers map[string]*version.Version `json:"provider_selections"`
}

func (c CLI) versions(ctx context.Context, dir string, env environment) (found versions, err error) {
	text, err := c.run(ctx, dir, env, "version", "-json")
	if err == nil && (json.Unmarshal(text, &found) != nil || found.Program == nil) {
		err = fmt.Errorf("%s does not answer as Terraform or OpenTofu does: `version -json` gave %.100q", c.Path, text)
	}
	return found, err
}
