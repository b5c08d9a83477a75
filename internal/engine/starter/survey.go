// Package starter makes a first tfmodgen.hcl from what Terraform directories already use, and a first blueprint from a
// schema.
package starter

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// Provider is one provider block of the configuration.
type Provider struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Version is the newest that a lock file holds, else a constraint, else "".
	Version string        `json:"version"`
	Types   []string      `json:"types"`
	Kinds   []schema.Kind `json:"kinds"`
	// Schema is the path of a dump to read, or "".
	Schema string `json:"-"`

	// used holds each type with its kind in front, such as data.aws_vpc.
	used []string
	// constraints come from one directory and the modules that it calls: those of another root may contradict them.
	constraints   []string
	constrainedBy string
}

type survey struct {
	providers map[addrs.Provider]*Provider
	locked    map[addrs.Provider]*version.Version
	visited   map[string]bool
	diags     hcl.Diagnostics
}

// Survey lists the providers that are used in and below the roots, and in the local modules that they call.
func Survey(roots []string) ([]*Provider, error) {
	s := &survey{
		providers: map[addrs.Provider]*Provider{}, locked: map[addrs.Provider]*version.Version{}, visited: map[string]bool{},
	}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no directory %s", root)
		}
		dirs, err := load.Dirs(root, load.LockFile)
		if err != nil {
			return nil, err
		}
		for _, path := range dirs {
			s.visitTree(path)
		}
	}
	if s.diags.HasErrors() {
		return nil, s.diags
	}
	if len(s.providers) == 0 {
		// Terragrunt units, and roots that only call remote modules, name their providers nowhere else.
		for address := range s.locked {
			s.provider(address)
		}
	}
	if len(s.providers) == 0 {
		return nil,
			fmt.Errorf("no provider is used in or below %s; name a Terraform directory, "+
				"or start with `tfmodgen gen --provider NAMESPACE/NAME`",
				strings.Join(roots, ", "))
	}
	return s.finish(), nil
}

// visitTree reads a directory and the local modules below it, but no folder twice.
func (s *survey) visitTree(path string) {
	if s.visited[fspath.Real(path)] {
		return
	}
	root, diags := load.Read(path)
	tree, childDiags := root.Tree()
	// A call of a folder that is not there, such as a module yet to be generated, is no obstacle.
	childDiags = slices.DeleteFunc(childDiags, func(diag *hcl.Diagnostic) bool {
		return diag.Summary == load.CannotReadDirectory
	})
	s.diags = slices.Concat(s.diags, diags, childDiags)
	for _, dir := range tree {
		if real := fspath.Real(dir.Path); !s.visited[real] {
			s.visited[real] = true
			s.readLock(dir)
			s.visit(dir, path)
		}
	}
}

func (s *survey) visit(dir *load.Dir, top string) {
	for i, required := range dir.Providers {
		isOverridden := slices.ContainsFunc(dir.Providers[i+1:], func(later *load.Provider) bool {
			return later.Name == required.Name
		})
		provider := s.named(required.Source, required.Range)
		if provider == nil || isOverridden || required.Version == "" {
			continue
		}
		if _, err := config.ParseConstraint(required.Version); err != nil {
			s.fail("Invalid version constraint", err, required.Range)
		}
		if provider.constrainedBy = cmp.Or(provider.constrainedBy, top); provider.constrainedBy == top &&
			!slices.Contains(provider.constraints, required.Version) {
			provider.constraints = append(provider.constraints, required.Version)
		}
	}
	for _, resource := range dir.Resources {
		if resource.File.Override {
			continue
		}
		if provider := s.named(dir.ProviderSource(resource.ProviderName()), resource.DefRange); provider != nil {
			provider.Types = append(provider.Types, resource.Type)
			provider.used = append(provider.used, resource.Kind+"."+resource.Type)
			provider.Kinds = append(provider.Kinds, schema.Kind(resource.Kind))
		}
	}
}

func (s *survey) fail(summary string, err error, place hcl.Range) {
	s.diags = append(s.diags,
		&hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: err.Error() + ".", Subject: &place})
}

// named gives the provider of a source, or nil for Terraform's own, which has nothing worth wrapping.
func (s *survey) named(source string, place hcl.Range) *Provider {
	address, err := addrs.ParseProvider(source)
	if err != nil {
		s.fail("Invalid provider source", err, place)
	}
	if err != nil || address.IsBuiltIn() {
		return nil
	}
	return s.provider(address)
}

func (s *survey) provider(address addrs.Provider) *Provider {
	if s.providers[address] == nil {
		s.providers[address] = &Provider{Name: address.Name, Source: address.String()}
	}
	return s.providers[address]
}

func (s *survey) readLock(dir *load.Dir) {
	providers, diags := dir.LockedProviders()
	s.diags = append(s.diags, diags...)
	for _, locked := range providers {
		address, err := addrs.ParseProvider(locked.Source)
		if err == nil && (s.locked[address] == nil || locked.Version.GreaterThan(s.locked[address])) {
			s.locked[address] = locked.Version
		}
	}
}

func (s *survey) finish() []*Provider {
	namesakes := map[string]int{}
	for address := range s.providers {
		namesakes[address.Name]++
	}
	for address, provider := range s.providers {
		if namesakes[address.Name] > 1 {
			provider.Name += "-" +
				strings.NewReplacer(".", "-", ":", "-").Replace(strings.TrimPrefix(address.Host+"-"+address.Namespace, "-"))
		}
		provider.Version = strings.Join(provider.constraints, ", ")
		if locked := s.locked[address]; locked != nil {
			provider.Version = locked.String()
		}
		provider.Types = slices.Compact(slices.Sorted(slices.Values(provider.Types)))
		provider.used = slices.Compact(slices.Sorted(slices.Values(provider.used)))
		provider.Kinds = slices.DeleteFunc(slices.Clone(schema.Kinds), func(kind schema.Kind) bool {
			return !slices.Contains(provider.Kinds, kind)
		})
	}
	return slices.SortedFunc(maps.Values(s.providers), func(a, b *Provider) int { return cmp.Compare(a.Name, b.Name) })
}
