package walk

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk/needs"
)

// candidates lists the library's providers that a local name in a blueprint can stand for.
func candidates(folder *blueprint.Folder, name string, providers []*model.Provider) []*model.Provider {
	address, _ := addrs.ParseProvider(folder.Code.ProviderSource(name))
	isDeclared := slices.ContainsFunc(folder.Code.Providers, func(p *load.Provider) bool { return p.Name == name })
	fitting := slices.DeleteFunc(slices.Clone(providers), func(p *model.Provider) bool {
		// A blueprint need not repeat a source that tfmodgen.hcl gives.
		return p.Address.Name != address.Name || isDeclared && p.Address != address
	})
	for _, isPreferred := range []func(*model.Provider) bool{
		func(p *model.Provider) bool {
			return slices.ContainsFunc(folder.Settings.Providers, func(block *config.Provider) bool {
				return block.Name == p.Folder
			})
		},
		func(p *model.Provider) bool { return allows(writtenConstraint(folder.Code, name), p.Version) },
		func(p *model.Provider) bool { return p.Folder == name },
	} {
		if slices.ContainsFunc(fitting, isPreferred) {
			fitting = slices.DeleteFunc(fitting, func(p *model.Provider) bool { return !isPreferred(p) })
		}
	}
	return fitting
}

// hasSchemasFor reports whether every managed resource of a blueprint has its provider among these.
func hasSchemasFor(folder *blueprint.Folder, providers []*model.Provider) bool {
	return !slices.ContainsFunc(folder.WithCalled(), func(folder *blueprint.Folder) bool {
		return slices.ContainsFunc(folder.Code.Resources, func(r *load.Resource) bool {
			return needsSchema(folder, r) && len(candidates(folder, r.ProviderName(), providers)) == 0
		})
	})
}

func needsSchema(folder *blueprint.Folder, written *load.Resource) bool {
	return written.Kind == string(schema.Resource) &&
		folder.Code.ProviderSource(written.ProviderName()) != load.BuiltInProvider
}

func writtenConstraint(dir *load.Dir, name string) string {
	for _, provider := range dir.Providers {
		if provider.Name == name {
			return provider.Version
		}
	}
	return ""
}

// allows reports whether a version meets a constraint. It is true if either is missing or malformed.
func allows(constraint, exact string) bool {
	constraints, constraintErr := version.NewConstraint(constraint)
	parsed, versionErr := version.NewVersion(exact)
	return constraintErr != nil || versionErr != nil || constraints.Check(parsed)
}

func (b *blueprintBuilder) addRequirements(providers []*model.Provider) {
	folder := b.blueprint.Folder
	for _, written := range folder.Code.Providers {
		b.require(written.Name).Aliases = written.Aliases
	}
	for _, use := range needs.Providers(folder.Code) {
		name := use.Name
		if folder.Code.ProviderSource(name) == load.BuiltInProvider {
			if use.IsFunction {
				b.require(name) // Terraform finds a function only through required_providers
			}
			continue
		}
		requirement := b.require(name)
		switch fitting := candidates(folder, name, providers); {
		case requirement.Provider != nil, len(fitting) == 0 && (use.Resource == nil || !needsSchema(folder, use.Resource)):
		case use.Resource == nil && (len(fitting) > 1 || !allows(requirement.Constraint, fitting[0].Version)):
		case len(fitting) == 0:
			b.fail(use.Place, NoProviderSchema, "%s has no provider block for %s. Add one, with include = [] if "+
				"you want none of its plain modules.", config.FileName, requirement.Source)
			return
		case len(fitting) > 1:
			b.fail(folder.Settings.Range, "Several providers fit", "Say which block is meant for %s: providers = [%q].",
				requirement.Source, fitting[0].Folder)
			return
		case !allows(requirement.Constraint, fitting[0].Version):
			declared := folder.Code.Providers[slices.IndexFunc(folder.Code.Providers, func(p *load.Provider) bool {
				return p.Name == name
			})]
			b.fail(declared.Range, "Provider version not allowed", "The module is generated from %s %s. Widen this "+
				"constraint, or change the version in %s.", requirement.Source, fitting[0].Version, config.FileName)
			requirement.Provider = fitting[0]
		default:
			requirement.Provider = fitting[0]
			requirement.Constraint = joinConstraints(requirement.Constraint, fitting[0].VersionConstraint())
			if !slices.ContainsFunc(folder.Code.Providers, func(p *load.Provider) bool { return p.Name == name }) {
				requirement.Source = fitting[0].Source()
			}
		}
	}
	b.sortRequirements()
}

func (b *blueprintBuilder) sortRequirements() {
	slices.SortFunc(b.blueprint.Requirements, func(x, y model.Requirement) int { return strings.Compare(x.Name, y.Name) })
}

func joinConstraints(constraints ...string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(constraints, func(c string) bool { return c == "" })), ", ")
}

// require returns the requirement of a local name, which is valid until the next call.
func (b *blueprintBuilder) require(name string) *model.Requirement {
	all := &b.blueprint.Requirements
	if i := slices.IndexFunc(*all, func(r model.Requirement) bool { return r.Name == name }); i >= 0 {
		return &(*all)[i]
	}
	*all = append(*all, model.Requirement{Name: name, Source: b.blueprint.Code.ProviderSource(name),
		Constraint: writtenConstraint(b.blueprint.Code, name)})
	return &(*all)[len(*all)-1]
}

func (b *blueprintBuilder) providerOf(written *load.Resource) *model.Provider {
	for _, requirement := range b.blueprint.Requirements {
		if requirement.Name == written.ProviderName() {
			return requirement.Provider
		}
	}
	return nil
}

// NoProviderSchema is the summary of the error for a blueprint whose provider is not among those of the request.
const NoProviderSchema = "No schema for the provider"
