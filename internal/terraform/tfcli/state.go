package tfcli

import (
	"bytes"
	"context"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/terraform/addrs"
)

// PullState gives the state of the selected workspace, or nothing if there is none. Unlike `show`, this starts no provider.
func (c CLI) PullState(ctx context.Context, dir string) ([]byte, error) {
	return c.runAsUser(ctx, dir, "state", "pull")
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

// runAsUser does without terraform-exec, which drops TF_VAR_* and TF_WORKSPACE, and so would read another workspace's state.
func (c CLI) runAsUser(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return c.run(ctx, dir, userEnv(), args...)
}
