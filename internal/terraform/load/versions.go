package load

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/tfexpr"
)

// LockFile is where terraform init records the versions of providers.
const LockFile = ".terraform.lock.hcl"

// LockedProvider is one entry of a lock file.
type LockedProvider struct {
	// Source is the provider's full address.
	Source  string
	Version *version.Version
	// Range is the version argument.
	Range hcl.Range
}

// LockedProviders reads the folder's lock file, if it has one.
func (d *Dir) LockedProviders() (locked []LockedProvider, diags hcl.Diagnostics) {
	if !slices.Contains(d.Names, LockFile) {
		return nil, nil
	}
	file, diags := d.ReadFile(LockFile)
	if file == nil {
		return nil, diags
	}
	for _, block := range file.Syntax.Blocks {
		if attribute := block.Body.Attributes["version"]; attribute != nil && len(block.Labels) == 1 {
			if exact, err := version.NewSemver(tfexpr.String(attribute.Expr)); err == nil {
				locked = append(locked, LockedProvider{block.Labels[0], exact, attribute.SrcRange})
			}
		}
	}
	return locked, nil
}

// RequiredVersion is a module's constraint on the program that runs it.
type RequiredVersion struct {
	Text string
	// OnlyOpenTofu is set for a constraint in a .tofu file or in a language block.
	OnlyOpenTofu bool
	File         *File
	Attribute    *hcl.Attribute
}

var (
	requiredVersion = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "required_version"}}}
	compatibleWith  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "compatible_with"}}}
)

// RequiredVersions lists each required_version, and each constraint in OpenTofu's language block.
func (d *Dir) RequiredVersions() (found []RequiredVersion) {
	add := func(file *File, attribute *hcl.Attribute, onlyOpenTofu bool) {
		if attribute != nil {
			found = append(found, RequiredVersion{tfexpr.String(attribute.Expr), onlyOpenTofu, file, attribute})
		}
	}
	for _, block := range d.BlocksOf("terraform") {
		content, _, _ := block.Body.PartialContent(requiredVersion)
		add(block.File, content.Attributes["required_version"], block.File.IsTofu())
	}
	for _, block := range d.BlocksOf("language") {
		content, _, _ := block.Body.PartialContent(compatibleWith)
		for _, programs := range content.Blocks {
			add(block.File, Attributes(programs.Body)["opentofu"], true)
		}
	}
	return found
}

// Releases gives the oldest and the newest release that the constraint allows. Both are nil if it allows none.
// It tries the numbers that a release can have, as go-version cannot intersect constraints.
func (r RequiredVersion) Releases() (oldest, newest *version.Version) {
	const numbers = 40
	allowed, _ := version.NewConstraint(r.Text)
	for i := 0; allowed != nil && i < 2*numbers*numbers; i++ {
		release := version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", i/numbers/numbers, i/numbers%numbers, i%numbers)))
		if !allowed.Check(release) {
			continue
		}
		newest = release
		if oldest == nil {
			oldest = release
		}
	}
	return oldest, newest
}
