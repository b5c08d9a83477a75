package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk/needs"
)

// code lists the blueprint's own module and the child modules in its folder.
func (b *blueprintBuilder) code() []*load.Dir {
	return append([]*load.Dir{b.blueprint.Code}, b.blueprint.Children...)
}

// newestOfCode returns the Terraform version that the blueprint's code needs, if that is above the given one.
func (b *blueprintBuilder) newestOfCode(needed string) string {
	use := func(since string, place hcl.Range) {
		if isBelow(b.primary.rules.minTerraform, since) {
			b.fail(place, "Code too new", "This needs Terraform %s. Raise min_terraform, or take it out.", since)
		}
		if isBelow(version.Must(version.NewVersion(needed)), since) {
			needed = since
		}
	}
	// One required_version holds for both programs. A blueprint that states its own may be meant for OpenTofu.
	statesVersion := len(b.blueprint.Code.RequiredVersions()) > 0
	for _, dir := range b.code() {
		for _, need := range needs.Terraform(dir) {
			if statesVersion {
				need.Version = need.InOpenTofu
			}
			use(need.Version, need.Place)
		}
	}
	for _, resource := range b.childResources {
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			isWritten := slices.ContainsFunc(argumentsAt(resource.Written, path), func(e hcl.Expression) bool {
				return e != nil
			})
			if isWritten && field.WriteOnly {
				use(withWriteOnly, resource.Written.DefRange)
			}
			return slices.ContainsFunc(field.Fields, holdsWriteOnly)
		})
	}
	return needed
}

// newestOfCalled returns the Terraform version that the called modules need, if that is above the given one.
func (b *blueprintBuilder) newestOfCalled(needed string) string {
	for _, call := range b.blueprint.Calls {
		if isBelow(version.Must(version.NewVersion(needed)), call.Called.RequiredVersion) {
			needed = call.Called.RequiredVersion
		}
	}
	return needed
}

// newestMinor bounds the search for the oldest Terraform 1.x that a constraint allows.
const newestMinor = 40

// raiseVersion sets the module's oldest Terraform to what it needs, or to what the blueprint asks for if that is newer.
func (b *blueprintBuilder) raiseVersion(needed string) {
	var written []string
	var place hcl.Range
	for _, required := range b.blueprint.Code.RequiredVersions() {
		if !required.OnlyOpenTofu {
			written, place = append(written, required.Text), required.Attribute.Range
		}
	}
	constraint := joinConstraints(written...)
	for minor := range newestMinor {
		release := fmt.Sprint("1.", minor)
		if !allows(constraint, release+".0") && !allows(constraint, release+".99") &&
			!strings.Contains(constraint, release+".") {
			continue
		}
		if !isBelow(version.Must(version.NewVersion(release)), needed) {
			b.module.RequiredVersion = release
			return
		}
		b.blueprint.RaisesVersion = true
	}
	b.fail(place, "Terraform version not allowed", "The module needs Terraform %s or later. Widen this constraint, or "+
		"set min_terraform to leave out what is too new.", needed)
}
