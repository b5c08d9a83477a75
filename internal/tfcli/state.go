package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/go-version"
)

// ShowState gives the output of `show -json` for the selected workspace of an initialised directory.
func (c CLI) ShowState(ctx context.Context, dir string) ([]byte, error) {
	return c.runAsUser(ctx, dir, "show", "-json", "-no-color")
}

// InstallModules runs `get`, without which no command works in a directory that has new module calls.
func (c CLI) InstallModules(ctx context.Context, dir string) error {
	_, err := c.runAsUser(ctx, dir, "get", "-no-color")
	return err
}

// ProgramVersion gives the version that runs in a directory, which a version manager may choose by it.
func (c CLI) ProgramVersion(ctx context.Context, dir string) (*version.Version, error) {
	text, err := c.runAsUser(ctx, dir, "version", "-json")
	if err != nil {
		return nil, err
	}
	var printed struct {
		Version string `json:"terraform_version"`
	}
	if err := json.Unmarshal(text, &printed); err != nil {
		return nil, err
	}
	return version.NewVersion(printed.Version)
}

// runAsUser does without terraform-exec, which drops TF_WORKSPACE and so would read another workspace's state.
func (c CLI) runAsUser(ctx context.Context, dir string, args ...string) ([]byte, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=", "TF_CLI_ARGS_"+args[0]+"=")
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`%s` failed in %s: %w\n%s", args[0], dir, err, strings.TrimSpace(stderr.String()))
	}
	return text, nil
}
