package tfcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/zclconf/go-cty/cty"
)

const (
	providersFile = "providers.tf"
	lockFile      = ".terraform.lock.hcl"
	// ConfigFile holds the configuration of a run, and is the file name in its diagnostics.
	ConfigFile = "main.tf"
)

// Requirement is one entry of required_providers.
type Requirement struct{ Name, Source, Constraint string }

// Workspace is a scratch folder with providers installed. It never configures one: it can
// only validate, and plan with every provider mocked. It is safe for concurrent use.
type Workspace struct {
	cli          CLI
	dir          string
	requirements []Requirement
	lock         []byte
	version      *version.Version
	// idle holds the initialised folders, which have the providers, that no run is using.
	idle   []string
	idleMu sync.Mutex
}

// NewWorkspace installs providers. The caller must Close the result.
func (c CLI) NewWorkspace(ctx context.Context, requirements []Requirement) (_ *Workspace, err error) {
	w := &Workspace{requirements: requirements}
	if w.cli, err = c.resolve(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tfmodgen-")
	if err != nil {
		return nil, err
	}
	// Terraform follows ../ from the real place.
	if w.dir, err = realPath(dir); err == nil {
		err = w.install(ctx)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	return w, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// InstallError says that the program runs, and could not get the providers.
type InstallError struct {
	Requirements []Requirement
	Cause        error
}

func (e *InstallError) Error() string {
	var names []string
	for _, requirement := range e.Requirements {
		names = append(names, strings.TrimSpace(requirement.Source+" "+requirement.Constraint))
	}
	return fmt.Sprintf("cannot install %s; check the address and version, and --plugin-dir if you use one: %v", strings.Join(names, " and "), e.Cause)
}

func (w *Workspace) install(ctx context.Context) error {
	base := filepath.Join(w.dir, "base")
	if err := writeFiles(base, map[string][]byte{providersFile: w.requiredProviders()}); err != nil {
		return err
	}
	terraform, err := w.command(base, base, installerEnv)
	if err != nil {
		return err
	}
	if w.version, _, err = terraform.Version(ctx, true); err != nil {
		return fmt.Errorf("%s does not answer as Terraform or OpenTofu does: %w", w.cli.Path, err)
	}
	options := []tfexec.InitOption{tfexec.Backend(false)}
	if w.cli.PluginDir != "" {
		options = append(options, tfexec.PluginDir(w.cli.PluginDir))
	}
	if err := terraform.Init(ctx, options...); err != nil {
		return errors.Join(ctx.Err(), &InstallError{w.requirements, err})
	}
	if err := os.MkdirAll(w.providersDir(), 0o700); err != nil {
		return err
	}
	w.lock, err = os.ReadFile(filepath.Join(base, lockFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil // the built-in provider needs no lock
	}
	w.lock = withoutHashes(w.lock)
	return err
}

func (w *Workspace) providersDir() string {
	return filepath.Join(w.dir, "base", ".terraform", "providers")
}

// withoutHashes spares every later run the hashing of packages that init has just checked: a second or two for aws.
func withoutHashes(lock []byte) []byte {
	file, diags := hclwrite.ParseConfig(lock, lockFile, hcl.InitialPos)
	if diags.HasErrors() {
		return lock
	}
	for _, block := range file.Body().Blocks() {
		block.Body().RemoveAttribute("hashes")
	}
	return file.Bytes()
}

// Installed returns a CLI that takes its providers from the workspace, for as long as that is open.
func (w *Workspace) Installed() CLI { return CLI{Path: w.cli.Path, PluginDir: w.providersDir()} }

// Close removes the workspace.
func (w *Workspace) Close() { _ = os.RemoveAll(w.dir) }

var firstWithMocks = version.Must(version.NewVersion("1.7"))

// CheckMocks returns an error if the program is too old to mock a provider.
func (w *Workspace) CheckMocks() error {
	if w.version.Core().LessThan(firstWithMocks) {
		return fmt.Errorf("%s is version %s, which cannot mock a provider; name Terraform 1.7 or OpenTofu 1.8, or later, with --terraform", w.cli.Path, w.version)
	}
	return nil
}

// Source gives the `source` by which a run's configuration calls the module in dir.
func (w *Workspace) Source(dir string) (string, error) {
	dir, err := realPath(dir)
	if err != nil {
		return "", err
	}
	// Every run's folder is as deep as base. An absolute source would be copied, without the module above an example.
	source, err := filepath.Rel(filepath.Join(w.dir, "base"), dir)
	if err != nil {
		return "", fmt.Errorf("the temporary folder must be on the same drive as the modules: %w", err)
	}
	return filepath.ToSlash(source), nil
}

func (w *Workspace) command(dir, initialised string, alsoPass []string) (*tfexec.Terraform, error) {
	terraform, err := tfexec.NewTerraform(dir, w.cli.Path)
	if err != nil {
		return nil, err
	}
	_ = terraform.SetWaitDelay(time.Second) // as in withUserEnv
	env := bareEnv(alsoPass)
	env["TF_DATA_DIR"] = filepath.Join(initialised, ".terraform")
	if alsoPass == nil {
		// The user's CLI configuration may hold tokens, and nothing is left to install.
		env["TF_CLI_CONFIG_FILE"] = os.DevNull
	}
	return terraform, terraform.SetEnv(env)
}

func (w *Workspace) requiredProviders() []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	for _, requirement := range w.requirements {
		fields := map[string]cty.Value{"source": cty.StringVal(requirement.Source)}
		if requirement.Constraint != "" {
			fields["version"] = cty.StringVal(requirement.Constraint)
		}
		body.SetAttributeValue(requirement.Name, cty.ObjectVal(fields))
	}
	return file.Bytes()
}

func writeFiles(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o700)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}
