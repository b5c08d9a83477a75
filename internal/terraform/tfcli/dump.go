package tfcli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// Dump is the output of `providers schema -json`, with the versions that it does not hold itself.
type Dump struct {
	JSON             []byte
	ProviderVersions map[string]*version.Version // by full address, from the lock file
	CLIVersion       *version.Version
}

// DumpProvider installs one provider in a scratch directory and dumps its schema.
func (c CLI) DumpProvider(ctx context.Context, source, constraint string) (*Dump, error) {
	return c.dumpProviders(ctx, []Requirement{{Name: "wrapped", Source: source, Constraint: constraint}})
}

func (c CLI) dumpProviders(ctx context.Context, requirements []Requirement) (*Dump, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	env := userEnv()
	delete(env, "TF_WORKSPACE")
	dir, _, err := c.newScratch(ctx, env, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := c.install(ctx, dir, env, requirements); err != nil {
		return nil, err
	}
	dump, err := c.dumpSchema(ctx, dir, env)
	if err != nil {
		return nil, fmt.Errorf("cannot dump the schema of %s: %w", listRequirements(requirements), err)
	}
	return dump, nil
}

// DumpDir dumps the schemas of an initialised working directory.
func (c CLI) DumpDir(ctx context.Context, dir string) (*Dump, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	dump, err := c.dumpSchema(ctx, dir, userEnv())
	if err == nil {
		return dump, nil
	}
	// `providers schema` wants the backend too, which `init -backend=false` leaves out. The providers are all there.
	if locked := c.lockedProviders(ctx, dir); locked != nil {
		if dump, err := (CLI{Path: c.Path}).InDir(dir).dumpProviders(ctx, locked); err == nil {
			return dump, nil
		}
	}
	return nil, fmt.Errorf("cannot dump the provider schemas of %s; run `terraform init` there first: %w", dir, err)
}

// InDir returns a CLI that is the program of a working directory, and takes the providers that are installed there.
func (c CLI) InDir(dir string) CLI {
	c.Project, c.PluginDir = dir, cmp.Or(c.PluginDir, installedProviders(dir))
	return c
}

// installedProviders returns "" if init has put none into a working directory.
func installedProviders(dir string) string {
	providers := filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "providers")
	if !filepath.IsAbs(providers) {
		providers = filepath.Join(dir, providers)
	}
	if _, err := os.Stat(providers); err != nil {
		return ""
	}
	return providers
}

// lockedProviders lists the providers of a directory's lock file. It returns nil if none
// is installed, or if the directory has come to need another since.
func (c CLI) lockedProviders(ctx context.Context, dir string) (locked []Requirement) {
	found, err := c.versions(ctx, dir, userEnv())
	if err != nil || installedProviders(dir) == "" {
		return nil
	}
	add := func(source, constraint string) {
		locked = append(locked, Requirement{Name: fmt.Sprint("locked", len(locked)), Source: source,
			Constraint: constraint})
	}
	isLocked := map[addrs.Provider]bool{}
	for _, source := range slices.Sorted(maps.Keys(found.Providers)) {
		address, _ := addrs.ParseProvider(source)
		isLocked[address] = true
		add(source, found.Providers[source].String())
	}
	config, _ := load.Read(dir)
	for _, resource := range config.Resources {
		switch address, _ := addrs.ParseProvider(config.ProviderSource(resource.ProviderName())); {
		case isLocked[address]:
		case address.IsBuiltIn():
			isLocked[address] = true
			add(address.String(), "")
		default:
			return nil
		}
	}
	return locked
}

func (c CLI) dumpSchema(ctx context.Context, dir string, env environment) (*Dump, error) {
	found, err := c.versions(ctx, dir, env)
	if err != nil {
		return nil, err
	}
	text, err := c.runWithVariables(ctx, dir, env, []string{"providers", "schema"}, "-json", "-no-color")
	if err != nil {
		return nil, err
	}
	return &Dump{JSON: text, ProviderVersions: found.Providers, CLIVersion: found.Program}, nil
}
