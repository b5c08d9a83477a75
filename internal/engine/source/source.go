// Package source gets provider schemas from wherever the user points: a dump, a
// provider to install, a working directory or tfmodgen.hcl.
package source

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfcli"
	"tfmodgen/internal/terraform/tfexpr"
)

// Loader reads schemas. Every provider that it returns has the settings that Config holds for it.
type Loader struct {
	Config  *config.Config // empty if there is no file
	CLI     tfcli.CLI
	NoCache bool
	Stdin   io.Reader
	// Status is told of each slow step, and Warn of what makes a schema incomplete.
	Status, Warn func(string)
}

// Dump reads a saved dump; "-" is standard input. providerVersion may be "".
func (l *Loader) Dump(path, providerVersion string) ([]*model.Provider, error) {
	schemas, err := l.readDump(path)
	if err != nil {
		return nil, err
	}
	if providerVersion != "" {
		if providerVersion, err = config.ParseExactVersion(providerVersion); err != nil {
			return nil, fmt.Errorf("--provider-version: %w", err)
		}
		if versioned := slices.DeleteFunc(slices.Clone(schemas), isBuiltIn); len(versioned) > 1 {
			return nil,
				fmt.Errorf("--provider-version fits one provider, and the dump holds %s; "+
					"give each a provider block with schema and version in %s",
					addresses(versioned), config.FileName)
		}
	}
	var providers []*model.Provider
	for _, found := range schemas {
		providers = append(providers, l.provider(found, providerVersion, l.blockFor(found.Address)))
	}
	return providers, nil
}

func (l *Loader) readDump(path string) ([]*schema.Provider, error) {
	if path == "-" {
		return schema.Read(l.Stdin, "standard input")
	}
	return schema.ReadFile(path)
}

// Install gets the schema of NAMESPACE/NAME[@CONSTRAINT], from the cache or from the provider itself.
func (l *Loader) Install(ctx context.Context, spec string) (*model.Provider, error) {
	text, constraint, hasConstraint := strings.Cut(spec, "@")
	address, err := addrs.ParseProvider(text)
	if err == nil && hasConstraint {
		constraint, err = config.ParseConstraint(constraint)
	}
	if err != nil {
		return nil, err
	}
	provider, err := l.install(ctx, address, constraint, l.blockFor(address))
	if err == nil {
		provider.PublicHost = cmp.Or(addrs.PublicHost(text), provider.PublicHost)
	}
	return provider, err
}

func (l *Loader) install(
	ctx context.Context, address addrs.Provider, constraint string, block *config.Provider,
) (*model.Provider, error) {
	if exact, err := config.ParseExactVersion(strings.TrimLeft(constraint, "= ")); err == nil {
		if cached := l.readCache(address, exact); cached != nil {
			return l.provider(cached, exact, block), nil
		}
	}
	l.Status(fmt.Sprintf("Installing %s and reading its schema", address))
	dump, err := l.CLI.DumpProvider(ctx, address.String(), constraint)
	if err != nil {
		return nil, err
	}
	schemas, err := l.readLive(dump, "the schema of "+address.String())
	if err != nil {
		return nil, err
	}
	installed := lockedVersion(dump, schemas[0].Address)
	if l.usesCache(address) && isComplete(dump) && installed != "" {
		if err := l.writeCache(address, installed, dump.JSON); err != nil {
			l.Warn(fmt.Sprintf("the schema is not cached: %v", err))
		}
	}
	return l.provider(schemas[0], installed, block), nil
}

// Dir reads the schemas of an initialised working directory.
func (l *Loader) Dir(ctx context.Context, dir string) ([]*model.Provider, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the working directory: %w", err)
	}
	if !slices.ContainsFunc(entries, isConfiguration) {
		return nil, fmt.Errorf("there is no schema to read: %q has no Terraform files; use --provider NAMESPACE/NAME, "+
			"--schema FILE, --dir DIR, or provider blocks in %s", dir, config.FileName)
	}
	// Terraform has no limit of its own, and would crash.
	files, diags := load.Read(dir)
	if i := slices.IndexFunc(diags, tfexpr.IsTooDeep); i >= 0 {
		return nil, diags[i : i+1]
	}
	l.Status("Reading the provider schemas of " + dir)
	dump, err := l.CLI.DumpDir(ctx, dir)
	if err != nil {
		return nil, err
	}
	schemas, err := l.readLive(dump, "the schema of "+dir)
	if err != nil {
		return nil, err
	}
	var providers []*model.Provider
	for _, found := range schemas {
		providers = append(providers, l.provider(found, lockedVersion(dump, found.Address), l.blockFor(found.Address)))
	}
	TakeHosts(providers, files)
	return providers, nil
}

func isConfiguration(entry os.DirEntry) bool {
	return slices.Contains([]string{".tf", ".tofu"}, filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")))
}

// Configured gets the providers of the configuration's provider blocks, with their choice of types.
func (l *Loader) Configured(ctx context.Context, blocks []*config.Provider) ([]*model.Provider, error) {
	var providers []*model.Provider
	for _, block := range blocks {
		provider, err := l.configured(ctx, block)
		if err != nil {
			return nil, hcl.Diagnostics{{
				Severity: hcl.DiagError, Summary: fmt.Sprintf("No schema for provider %q", block.Name), Detail: err.Error(),
				Subject: &block.Range,
			}}
		}
		provider.Include, provider.Exclude, provider.Kinds = block.Include, block.Exclude, block.Kinds
		providers = append(providers, provider)
	}
	return providers, nil
}

func (l *Loader) configured(ctx context.Context, block *config.Provider) (*model.Provider, error) {
	if block.Schema == "" {
		return l.install(ctx, *block.Source, block.Version, block)
	}
	schemas, err := schema.ReadFile(block.Schema)
	if err != nil {
		return nil, err
	}
	fitting := slices.DeleteFunc(slices.Clone(schemas), func(p *schema.Provider) bool {
		return !describes(block, p.Address)
	})
	// A lone provider is meant whatever the label says, and an old dump knows no namespace to compare.
	if len(fitting) == 0 && len(schemas) == 1 && (block.Source == nil || block.Source.Name == schemas[0].Address.Name) {
		fitting = schemas
	}
	if len(fitting) != 1 {
		return nil, fmt.Errorf("%s holds %s; set source to one of them", block.Schema, addresses(schemas))
	}
	return l.provider(fitting[0], block.Version, block), nil
}

// blockFor finds the settings of a provider that was named on the command line.
func (l *Loader) blockFor(address addrs.Provider) *config.Provider {
	for _, block := range l.Config.Providers {
		if describes(block, address) {
			return block
		}
	}
	return nil
}

func describes(block *config.Provider, address addrs.Provider) bool {
	if block.Source != nil {
		return *block.Source == address
	}
	return block.Name == address.Name
}

func (l *Loader) provider(found *schema.Provider, providerVersion string, block *config.Provider) *model.Provider {
	provider := &model.Provider{
		Schema: found, Address: found.Address, Folder: found.Address.Name, MinTerraform: l.Config.MinTerraform,
		Tests: l.Config.Tests,
	}
	if !isBuiltIn(found) {
		provider.Version = providerVersion
	}
	if block == nil {
		return provider
	}
	provider.Folder, provider.Constraint, provider.SingleBlocks = block.Name, block.Constraint, block.SingleBlocks
	if block.Source != nil {
		provider.Address, provider.PublicHost = *block.Source, block.PublicHost
	}
	provider.Tests = cmp.Or(block.Tests, provider.Tests)
	if block.MinTerraform != nil {
		provider.MinTerraform = block.MinTerraform
	}
	return provider
}

var firstWithWriteOnly = version.Must(version.NewVersion("1.11"))

// isComplete reports whether the program that made a dump knows of write-only arguments and ephemeral resources.
func isComplete(dump *tfcli.Dump) bool {
	return dump.CLIVersion.Core().GreaterThanOrEqual(firstWithWriteOnly)
}

func (l *Loader) readLive(dump *tfcli.Dump, name string) ([]*schema.Provider, error) {
	if !isComplete(dump) {
		l.Warn(fmt.Sprintf("version %s of Terraform or OpenTofu does not report write-only arguments; "+
			"use 1.11 or later to read schemas, and min_terraform to generate for older ones", dump.CLIVersion))
	}
	return schema.Read(bytes.NewReader(dump.JSON), name)
}

func lockedVersion(dump *tfcli.Dump, address addrs.Provider) string {
	for text, locked := range dump.ProviderVersions {
		if other, err := addrs.ParseProvider(text); err == nil && other == address {
			return locked.String()
		}
	}
	return ""
}

func isBuiltIn(provider *schema.Provider) bool { return provider.Address.IsBuiltIn() }

func addresses(providers []*schema.Provider) string {
	names := make([]string, len(providers))
	for i, provider := range providers {
		names[i] = provider.Address.String()
	}
	return strings.Join(names, ", ")
}
