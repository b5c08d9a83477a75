package tfcli

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/terraform/addrs"
)

// StateWorkspace is one of the states of a directory's backend.
type StateWorkspace struct {
	Name       string
	IsSelected bool
}

// Workspaces lists those of a directory. A backend that has no workspaces gives one, with no name.
func (c CLI) Workspaces(ctx context.Context, dir string) (workspaces []StateWorkspace, err error) {
	text, err := c.runWithVariables(ctx, dir, userEnv(), []string{"workspace", "list"}, "-no-color")
	if err != nil && strings.Contains(err.Error(), "workspaces not supported") {
		return []StateWorkspace{{IsSelected: true}}, nil
	}
	for _, match := range listedWorkspace.FindAllSubmatch(text, -1) {
		workspaces = append(workspaces, StateWorkspace{string(match[2]), string(match[1]) == "*"})
	}
	if err == nil && len(workspaces) == 0 {
		err = fmt.Errorf("`workspace list` names no workspace in %s", dir)
	}
	return workspaces, err
}

var listedWorkspace = regexp.MustCompile(`(?m)^([* ]) (\S+)\r?$`)

// PullState gives the state of a workspace, or nothing if there is none. Unlike `show`, this starts no provider.
func (c CLI) PullState(ctx context.Context, dir string, workspace StateWorkspace) ([]byte, error) {
	env := userEnv()
	if !workspace.IsSelected {
		env["TF_WORKSPACE"] = workspace.Name
	}
	return c.runWithVariables(ctx, dir, env, []string{"state", "pull"}, "-no-color")
}

// DefaultRegistry gives the host that the program takes for a provider's source that has none.
func (c CLI) DefaultRegistry(ctx context.Context, dir string) (string, error) {
	text, err := c.runAsUser(ctx, dir, "version")
	if bytes.Contains(text, []byte("OpenTofu v")) {
		return addrs.OpenTofuRegistry, err
	}
	return addrs.TerraformRegistry, err
}

// ProgramVersion gives the version that runs in a directory, which a version manager may choose by it.
func (c CLI) ProgramVersion(ctx context.Context, dir string) (*version.Version, error) {
	found, err := c.versions(ctx, dir, userEnv())
	return found.Program, err
}

// runAsUser does without terraform-exec, which drops TF_VAR_* and TF_WORKSPACE, and so would read another workspace's
// state.
func (c CLI) runAsUser(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return c.run(ctx, dir, userEnv(), args...)
}
