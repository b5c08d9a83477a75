package model

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/config"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
)

// Provider is a provider's schema, with the settings that hold for all its modules.
type Provider struct {
	Schema  *schema.Provider
	Address addrs.Provider
	// PublicHost is the public registry that the user spelled out in the source, or "".
	PublicHost string
	Folder     string
	Version    string // "" if it is not known
	// Constraint, if set, is written instead of the one that follows from Version.
	Constraint   string
	SingleBlocks config.BlockStyle
	MinTerraform *version.Version // nil for no limit
	Tests        *bool            // nil if not set
	// Include, Exclude and Kinds choose the types. A nil Include, or an empty Kinds, means all.
	Include, Exclude []config.Glob
	Kinds            []schema.Kind
	// Hints is what `gen --learn` found out, or nil.
	Hints *hints.File
	// Descriptions is what `gen --docs` took from the provider's pages, or nil.
	Descriptions *descriptions.File
}

// Target names one type of a provider.
type Target struct {
	Provider *Provider
	Kind     schema.Kind
	Type     string
}

// Dir is the folder of the type's plain module under the output folder, with forward slashes.
func (t Target) Dir() string { return path.Join(t.Provider.Folder, t.Kind.Folder(), t.Type) }

// NeedsProviderArgument reports whether Terraform would guess another provider from the type's name.
func (t Target) NeedsProviderArgument() bool {
	prefix, _, _ := strings.Cut(t.Type, "_")
	return prefix != t.Provider.LocalName()
}

// Hints returns what was learned of the type, and never nil.
func (t Target) Hints() *hints.Type { return t.Provider.hintsFor(hints.Key(t.Kind, t.Type)) }

func (p *Provider) hintsFor(key string) *hints.Type {
	if p.Hints != nil && p.Hints.Types[key] != nil {
		return p.Hints.Types[key]
	}
	return &hints.Type{}
}

// Described returns what was saved from the type's page, if anything.
func (t Target) Described() descriptions.Type {
	if t.Provider.Descriptions == nil {
		return descriptions.Type{}
	}
	return t.Provider.Descriptions.Types[hints.Key(t.Kind, t.Type)]
}

// Source is the provider's source in a module's required_providers.
func (p *Provider) Source() string { return p.Address.On(p.PublicHost) }

// LocalName is the provider's name in a module's required_providers.
func (p *Provider) LocalName() string { return p.Address.Name }

// VersionConstraint runs from the version generated from, since an older provider refuses
// a new argument even when it is null, up to the next breaking release. It is "" if no version is known.
func (p *Provider) VersionConstraint() string {
	if p.Constraint != "" {
		return p.Constraint
	}
	constraint, isKnown := constraints.Load(p.Version)
	if !isKnown {
		constraint = constraintFrom(p.Version)
		constraints.Store(p.Version, constraint)
	}
	return constraint.(string)
}

// constraints holds the results of constraintFrom, which is slow, and which every module asks for several times.
var constraints sync.Map

func constraintFrom(exact string) string {
	current, err := version.NewVersion(exact)
	if err != nil {
		return ""
	}
	// Terraform picks a prerelease only when it is named exactly.
	if current.Prerelease() != "" {
		return exact
	}
	major, minor := current.Segments()[0], current.Segments()[1]
	if major == 0 {
		return fmt.Sprintf(">= %s, < 0.%d.0", current.Core(), minor+1)
	}
	return fmt.Sprintf(">= %s, < %d.0.0", current.Core(), major+1)
}

// Targets lists all the provider's types, by kind and name.
func (p *Provider) Targets() []Target {
	var targets []Target
	for _, kind := range schema.Kinds {
		for _, name := range p.Schema.Types(kind) {
			targets = append(targets, Target{Provider: p, Kind: kind, Type: name})
		}
	}
	return targets
}

// GoneTypes lists the keys of the hints for types that the provider does not have.
func (p *Provider) GoneTypes() []string {
	if p.Hints == nil {
		return nil
	}
	gone := maps.Clone(p.Hints.Types)
	for _, kind := range schema.Kinds {
		for _, name := range p.Schema.Types(kind) {
			delete(gone, hints.Key(kind, name))
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(gone)), hints.IsBlueprintKey)
}
