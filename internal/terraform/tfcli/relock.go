package tfcli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/base/fspath"
)

var listedProvider = regexp.MustCompile(`- provider (\S+):`)

// Unlocked names the providers that a plan has found missing from the lock file, or locked at a version that won't do.
func Unlocked(diags []Diagnostic) (providers []string) {
	for _, diag := range diags {
		if diag.Summary == "Inconsistent dependency lock file" {
			for _, match := range listedProvider.FindAllStringSubmatch(diag.Detail, -1) {
				providers = append(providers, match[1])
			}
		}
	}
	return providers
}

// Relocked is a lock file before and after an init.
type Relocked struct {
	// Before is nil if there was none.
	Before, After []byte
	// Raised names the providers that it had at another version.
	Raised []string
}

// Relock installs some providers anew in a user's directory. Unlike `init -upgrade`, it leaves the other providers and
// the modules at their versions. The lock file on disk ends as it was, and the old providers stay installed.
func (c CLI) Relock(ctx context.Context, dir string, providers []string) (lock Relocked, _ []Diagnostic, err error) {
	path := filepath.Join(dir, LockFile)
	if lock.Before, err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return lock, nil, err
	}
	file, diags := hclwrite.ParseConfig(lock.Before, path, hcl.InitialPos)
	if diags.HasErrors() {
		return lock, nil, diags
	}
	for _, provider := range providers {
		if block := file.Body().FirstMatchingBlock("provider", []string{provider}); block != nil {
			file.Body().RemoveBlock(block)
			lock.Raised = append(lock.Raised, provider)
		}
	}
	defer func() {
		if lock.Before == nil {
			err = errors.Join(err, os.RemoveAll(path))
		} else {
			err = errors.Join(err, os.WriteFile(path, lock.Before, 0o644))
		}
	}()
	if err := os.WriteFile(path, file.Bytes(), 0o644); err != nil {
		return lock, nil, err
	}
	args := []string{"-backend=false", "-input=false", "-no-color"}
	if c.PluginDir != "" {
		args = append(args, "-plugin-dir="+fspath.Real(c.PluginDir))
	}
	if _, err := c.runWithVariables(ctx, dir, userEnv(), []string{"init"}, args...); err != nil {
		failures, err := answerOf(err, nil, dir)
		return lock, failures, err
	}
	lock.After, err = os.ReadFile(path)
	return lock, nil, err
}
