package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// The Terraform versions that brought what modules use.
const (
	withOptionalAttributes = "1.3"
	withCrossValidation    = "1.9"
	withEphemeral          = "1.10"
	withWriteOnly          = "1.11"
)

// TooNewError says that a module cannot run on the user's oldest Terraform.
type TooNewError struct {
	Target model.Target
	Needs  string
}

func (e *TooNewError) Error() string {
	return fmt.Sprintf("%s is left out: it needs Terraform %s, which is above min_terraform", e.Target.Dir(), e.Needs)
}

func isBelow(oldest *version.Version, needed string) bool {
	return oldest != nil && oldest.LessThan(version.Must(version.NewVersion(needed)))
}

func (m *builder) oldestTerraform() string {
	hasWriteOnly := false
	for _, resource := range m.blocks() {
		visitWithBodies(resource.Fields, func(field *model.Field, _ model.Path) bool {
			isSet := field.IsBound() || field.Role == model.Fixed
			hasWriteOnly = hasWriteOnly || isSet && field.WriteOnly
			return isSet
		})
	}
	switch {
	case hasWriteOnly:
		return withWriteOnly
	case slices.ContainsFunc(m.blocks(), func(r *model.Resource) bool { return r.Kind == schema.Ephemeral }),
		slices.ContainsFunc(m.module.Variables, func(v *model.Variable) bool { return v.Ephemeral }):
		return withEphemeral
	case m.validatesAcrossVariables():
		return withCrossValidation
	default:
		return withOptionalAttributes
	}
}

func (m *builder) leaveOutTooNew(oldest *version.Version) error {
	if m.module.Primary.Kind == schema.Ephemeral && isBelow(oldest, withEphemeral) {
		return &TooNewError{m.module.Primary.Target, withEphemeral}
	}
	if isBelow(oldest, withWriteOnly) && m.leaveOutWriteOnly(m.module.Primary.Fields, nil) {
		return &TooNewError{m.module.Primary.Target, withWriteOnly}
	}
	return nil
}

// leaveOutWriteOnly also takes the partners of write-only fields, which providers refuse alone.
// It reports whether a required field went, in which case the enclosing object cannot stay.
func (m *builder) leaveOutWriteOnly(fields []*model.Field, above model.Path) (lostRequired bool) {
	for _, field := range fields {
		path := append(slices.Clip(above), field)
		if field.IsInput() && (field.WriteOnly || isWriteOnlyPartner(field, fields) ||
			m.leaveOutWriteOnly(field.Fields, path)) {
			lostRequired = lostRequired || field.Role == model.Required
			m.hide(path, model.AboveMinTerraform, "it needs Terraform "+withWriteOnly+", which is above min_terraform")
			field.Inexpressible = true
		}
	}
	return lostRequired
}

// isWriteOnlyPartner recognises the counter whose change makes a provider send a write-only value again.
func isWriteOnlyPartner(field *model.Field, siblings []*model.Field) bool {
	for _, suffix := range []string{"_version", "_revision"} {
		if stem, found := strings.CutSuffix(field.Name, suffix); found {
			return slices.ContainsFunc(siblings, func(sibling *model.Field) bool {
				return sibling.WriteOnly && (sibling.Name == stem || strings.HasSuffix(stem, "_wo"))
			})
		}
	}
	return false
}
