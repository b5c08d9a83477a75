package tfcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"tfmodgen/internal/base/fspath"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-exec/tfexec"
)

const (
	providersFile = "providers.tf"
	// LockFile records the versions of a directory's providers.
	LockFile = ".terraform.lock.hcl"
	// ConfigFile holds the configuration of a run, and is the file name in its diagnostics.
	ConfigFile = "main.tf"
)

// Workspace is a scratch folder with providers installed. It never configures one: it can
// only validate, and plan with every provider mocked. It is safe for concurrent use.
type Workspace struct {
	cli          CLI
	dir          string
	requirements []Requirement
	// lock is the lock file as init wrote it, and runLock the one that runs get.
	lock, runLock []byte
	version       *version.Version
	// idle holds the initialised folders, which have the providers, that no run is using.
	idle   []string
	idleMu sync.Mutex
}

// NewWorkspace installs providers, for runs that call local modules in or near the folder modules.
// That is "" if the modules are to be written into the workspace's TempDir. The caller must Close the result.
func (c CLI) NewWorkspace(ctx context.Context, requirements []Requirement, modules string) (_ *Workspace, err error) {
	w := &Workspace{requirements: requirements}
	if w.cli, err = c.resolve(); err != nil {
		return nil, err
	}
	if w.dir, w.version, err = w.cli.newScratch(ctx, bareEnv(nil), modules); err != nil {
		return nil, err
	}
	if err := w.install(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) install(ctx context.Context) error {
	base := filepath.Join(w.dir, "base")
	if err := w.cli.install(ctx, base, bareEnv(installerEnv), w.requirements); err != nil {
		return err
	}
	if err := os.MkdirAll(w.providersDir(), 0o700); err != nil {
		return err
	}
	lock, err := os.ReadFile(filepath.Join(base, LockFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil // the built-in provider needs no lock
	}
	w.lock, w.runLock = lock, withoutHashes(lock)
	return err
}

func (w *Workspace) providersDir() string {
	return filepath.Join(w.dir, "base", ".terraform", "providers")
}

// withoutHashes spares every later run the hashing of packages that init has just checked: a second or two for aws.
func withoutHashes(lock []byte) []byte {
	file, diags := hclwrite.ParseConfig(lock, LockFile, hcl.InitialPos)
	if diags.HasErrors() {
		return lock
	}
	for _, block := range file.Body().Blocks() {
		block.Body().RemoveAttribute("hashes")
	}
	return file.Bytes()
}

// Installed returns a CLI that takes its providers from the workspace, for as long as that is open.
func (w *Workspace) Installed() CLI {
	cli := w.cli
	cli.PluginDir = w.providersDir()
	return cli
}

// Tools is a text that changes with the program's name and version, and with each provider's version and checksums.
func (w *Workspace) Tools() string {
	return fmt.Sprintf("%s %s\n%s", filepath.Base(w.cli.Path), w.version, w.lock)
}

// TempDir makes a folder that goes with the workspace.
func (w *Workspace) TempDir() (string, error) { return os.MkdirTemp(w.dir, "run-") }

// Close removes the workspace.
func (w *Workspace) Close() { _ = os.RemoveAll(w.dir) }

var firstWithMocks = version.Must(version.NewVersion("1.7"))

// CheckMocks returns an error if the program is too old to mock a provider.
func (w *Workspace) CheckMocks() error {
	if w.version.Core().LessThan(firstWithMocks) {
		return fmt.Errorf("%s is version %s, which cannot mock a provider; name Terraform 1.7 or OpenTofu 1.8, or later, "+
			"with --terraform", w.cli.Path, w.version)
	}
	return nil
}

// Source gives the `source` by which a run's configuration calls the module in dir.
func (w *Workspace) Source(dir string) (string, error) {
	// Every run's folder is as deep as base. An absolute source would be copied, without the module above an example.
	source, err := filepath.Rel(filepath.Join(w.dir, "base"), fspath.Real(dir))
	return filepath.ToSlash(source), err
}

// command runs in dir with the providers and modules of the folder initialised.
func (w *Workspace) command(dir, initialised string) (*tfexec.Terraform, error) {
	return w.cli.command(dir, runEnv(initialised))
}

func runEnv(initialised string) environment {
	env := bareEnv(nil)
	env["TF_DATA_DIR"] = filepath.Join(initialised, ".terraform")
	// The user's CLI configuration may hold tokens, and nothing is left to install.
	env["TF_CLI_CONFIG_FILE"] = os.DevNull
	return env
}

func writeFiles(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o700)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}
