package adopt

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// Older programs do not record in the state what a provider calls sensitive. They take the mark of a
// module's sensitive variable for a change, even if its value is null.
const recordsProviderMarks = "1.8"

// versions is what one directory says of the versions that it runs with.
type versions struct {
	locked   []load.LockedProvider
	required []requiredVersion
}

// requiredVersion is a constraint, with the ends of the releases that it allows. Both are nil if it allows none.
type requiredVersion struct {
	text           string
	place          hcl.Range
	oldest, newest *version.Version
}

// readVersions reads the modules of the run, and their callers that have a state.
// Another caller's lock file may be stale.
func readVersions(tree *refs.Tree) (map[*refs.Module]versions, error) {
	all := map[*refs.Module]versions{}
	for _, entered := range tree.Modules {
		for _, m := range entered.Lineage() {
			if _, isRead := all[m]; isRead || !m.InRun && !m.MayHaveState {
				continue
			}
			var found versions
			for _, required := range m.RequiredVersions() {
				oldest, newest := required.Releases()
				found.required = append(found.required, requiredVersion{required.Text, required.Attribute.Range, oldest, newest})
			}
			if m.IsRoot() || m.MayHaveState {
				var diags hcl.Diagnostics
				found.locked, diags = m.LockedProviders()
				if diags.HasErrors() {
					return nil, diags
				}
			}
			all[m] = found
		}
	}
	return all, nil
}

func (c *candidate) checkVersions() *refactor.Refusal {
	for _, m := range c.dir.Lineage() {
		if found, counts := c.run.versions[m]; counts {
			if refusal := checkProviderVersion(m, found.locked, c.module.Primary.Provider); refusal != nil {
				return refusal
			}
		}
	}
	if place, what := c.tooOldFor(c.module.RequiredVersion); what != "" {
		advice := "upgrade"
		if c.module.RequiredVersion != "1.3" {
			advice = "upgrade, or set min_terraform in tfmodgen.hcl"
		}
		return refactor.Refuse(call.Version, place,
			"its module needs Terraform %s, and %s; %s", c.module.RequiredVersion, what, advice)
	}
	if i := slices.IndexFunc(c.module.Variables, func(v *model.Variable) bool { return v.Sensitive }); i >= 0 {
		if place, what := c.tooOldFor(recordsProviderMarks); what != "" {
			return refactor.Refuse(call.Version, place,
				"before %s, Terraform plans an update when the sensitive %q comes through a module, and %s",
				recordsProviderMarks, c.module.Variables[i].Name, what)
		}
	}
	return nil
}

func checkProviderVersion(dir *refs.Module, locks []load.LockedProvider, provider *model.Provider) *refactor.Refusal {
	wanted, _ := version.NewConstraint(provider.VersionConstraint())
	if wanted == nil {
		return nil
	}
	isOwn := func(source string) bool {
		address, _ := addrs.ParseProvider(source)
		return address == provider.Address
	}
	for _, locked := range slices.Backward(locks) {
		switch {
		case !isOwn(locked.Source):
		case wanted.Check(locked.Version):
			return nil
		default:
			return refactor.Refuse(call.Version, locked.Range, "its module needs %s %s, and %s is locked; "+
				"read the schema from that version, as --dir does", provider.Address, wanted, locked.Version)
		}
	}
	exact, _ := version.NewVersion(provider.Version)
	for _, required := range dir.Providers {
		allowed, _ := version.NewConstraint(required.Version)
		if isOwn(required.Source) && exact != nil && allowed != nil && !allowed.Check(exact) {
			return refactor.Refuse(call.Version, required.Range, "its module is for %s %s, which %q rules out; "+
				"read the schema from the version that this directory uses", provider.Address, exact, required.Version)
		}
	}
	return nil
}

// tooOldFor says what shows that the directory runs on a Terraform older than needed, or gives "".
func (c *candidate) tooOldFor(needed string) (hcl.Range, string) {
	oldest := version.Must(version.NewVersion(needed))
	for _, m := range c.dir.Lineage() {
		for _, required := range c.run.versions[m].required {
			if required.newest != nil && required.newest.LessThan(oldest) {
				return required.place, fmt.Sprintf("required_version is %q", required.text)
			}
		}
	}
	if c.run.options.Terraform != nil && c.run.options.Terraform.Core().LessThan(oldest) {
		return c.resource.DefRange, fmt.Sprintf("the program in use is %s", c.run.options.Terraform)
	}
	return c.resource.DefRange, ""
}
