package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Older programs do not record in the state what a provider calls sensitive. They take the mark of a
// module's sensitive variable for a change, even if its value is null.
const recordsProviderMarks = "1.8"

// versions is what one directory says of the versions that it runs with.
type versions struct {
	locked   map[string]lockedProvider
	required []requiredVersion
}

// readVersions reads the modules of the run, and their callers that have a state. Another caller's lock file may be stale.
func readVersions(tree *refs.Tree) (map[*refs.Module]versions, error) {
	all := map[*refs.Module]versions{}
	for _, entered := range tree.Modules {
		for _, m := range entered.Lineage() {
			if _, isRead := all[m]; isRead || !m.InRun && !m.MayHaveState {
				continue
			}
			found := versions{required: readRequiredVersions(m.Dir)}
			if m.IsRoot() || m.MayHaveState {
				var diags hcl.Diagnostics
				if found.locked, diags = readLockFile(m.Path); diags.HasErrors() {
					return nil, diags
				}
			}
			all[m] = found
		}
	}
	return all, nil
}

type lockedProvider struct {
	version *version.Version
	place   hcl.Range
}

// readLockFile gives the locked versions by provider address.
func readLockFile(dir string) (map[string]lockedProvider, hcl.Diagnostics) {
	path := filepath.Join(dir, ".terraform.lock.hcl")
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return nil, nil
	}
	file, diags := load.ReadFile(path)
	if diags.HasErrors() {
		return nil, diags
	}
	locked := map[string]lockedProvider{}
	for _, block := range file.Syntax.Blocks {
		if attribute := block.Body.Attributes["version"]; attribute != nil && len(block.Labels) == 1 {
			address, addressErr := addrs.ParseProvider(block.Labels[0])
			if exact, err := version.NewVersion(tfexpr.String(attribute.Expr)); err == nil && addressErr == nil {
				locked[address.String()] = lockedProvider{exact, attribute.SrcRange}
			}
		}
	}
	return locked, nil
}

func (p *planner) checkVersions(c *candidate) *Refusal {
	for _, m := range p.Lineage() {
		if _, counts := p.versions[m]; counts {
			if refusal := p.in(m).checkProviderVersion(c.module.Provider); refusal != nil {
				return refusal
			}
		}
	}
	if place, what := p.tooOldFor(c.module.RequiredVersion, c.DefRange); what != "" {
		advice := "upgrade"
		if c.module.RequiredVersion != "1.3" {
			advice = "upgrade, or set min_terraform in tfmodgen.hcl"
		}
		return refuse(Version, place, "its module needs Terraform %s, and %s; %s", c.module.RequiredVersion, what, advice)
	}
	if i := slices.IndexFunc(c.module.Variables, func(v *model.Variable) bool { return v.Sensitive }); i >= 0 {
		if place, what := p.tooOldFor(recordsProviderMarks, c.DefRange); what != "" {
			return refuse(Version, place, "before %s, Terraform plans an update when the sensitive %q comes through a module, and %s",
				recordsProviderMarks, c.module.Variables[i].Name, what)
		}
	}
	return nil
}

func (p *planner) checkProviderVersion(provider *model.Provider) *Refusal {
	wanted, _ := version.NewConstraint(provider.VersionConstraint())
	if wanted == nil {
		return nil
	}
	if locked, isLocked := p.versions[p.Module].locked[provider.Address.String()]; isLocked {
		if wanted.Check(locked.version) {
			return nil
		}
		return refuse(Version, locked.place, "its module needs %s %s, and %s is locked; read the schema from that version, as --dir does", provider.Address, wanted, locked.version)
	}
	exact, _ := version.NewVersion(provider.Version)
	for _, required := range p.Providers {
		address, _ := addrs.ParseProvider(required.Source)
		if allowed, _ := version.NewConstraint(required.Version); address == provider.Address && exact != nil && allowed != nil && !allowed.Check(exact) {
			return refuse(Version, required.Range, "its module is for %s %s, which %q rules out; read the schema from the version that this directory uses", provider.Address, exact, required.Version)
		}
	}
	return nil
}

// tooOldFor says what shows that the directory runs on a Terraform older than needed, or gives "".
func (p *planner) tooOldFor(needed string, fallback hcl.Range) (hcl.Range, string) {
	oldest := version.Must(version.NewVersion(needed))
	for _, m := range p.Lineage() {
		for _, required := range p.versions[m].required {
			if required.newest != nil && required.newest.LessThan(oldest) {
				return required.place, fmt.Sprintf("required_version is %q", required.text)
			}
		}
	}
	if p.Terraform != nil && p.Terraform.Core().LessThan(oldest) {
		return fallback, fmt.Sprintf("the program in use is %s", p.Terraform)
	}
	return fallback, ""
}

// requiredVersion is a required_version argument, with the ends of the releases that it allows. Both are nil if it allows none.
type requiredVersion struct {
	text           string
	place          hcl.Range
	oldest, newest *version.Version
}

var requiredVersionArg = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "required_version"}}}

func readRequiredVersions(dir *load.Dir) (found []requiredVersion) {
	for _, block := range dir.BlocksOf("terraform") {
		inner, _, _ := block.Body.PartialContent(requiredVersionArg)
		if attribute := inner.Attributes["required_version"]; attribute != nil {
			required := requiredVersion{text: tfexpr.String(attribute.Expr), place: attribute.Range}
			required.oldest, required.newest = allowedReleases(required.text)
			found = append(found, required)
		}
	}
	return found
}

// allowedReleases tries the numbers that a release can have, as go-version cannot intersect constraints.
func allowedReleases(constraint string) (oldest, newest *version.Version) {
	const numbers = 40
	allowed, _ := version.NewConstraint(constraint)
	for i := 0; allowed != nil && i < 2*numbers*numbers; i++ {
		release := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", i/numbers/numbers, i/numbers%numbers, i%numbers)))
		if allowed.Check(release) {
			if newest = release; oldest == nil {
				oldest = release
			}
		}
	}
	return oldest, newest
}
