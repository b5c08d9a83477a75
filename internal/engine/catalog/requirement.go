package catalog

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/blueprints"
	"tfmodgen/internal/terraform/load"
)

// Requirement is a provider that a blueprint needs. Its Fits is the range for that blueprint.
type Requirement struct {
	Name string
	blueprints.Provider
}

func requirementsOf(code *load.Dir) (requirements []Requirement) {
	for _, resource := range code.Resources {
		name := resource.ProviderName()
		provider, isKnown := blueprints.Providers[name]
		if !isKnown || slices.ContainsFunc(requirements, func(r Requirement) bool { return r.Name == name }) {
			continue
		}
		for _, declared := range code.Providers {
			if declared.Name == name && declared.Version != "" {
				provider.Fits = declared.Version
			}
		}
		requirements = append(requirements, Requirement{Name: name, Provider: provider})
	}
	return requirements
}

var versionInConstraint = regexp.MustCompile(`\d+(\.\d+)*`)

// Accepts reports whether a provider block's version, which may be a range or "", allows a version that fits.
func (r Requirement) Accepts(constraint string) bool {
	if constraint == "" {
		return true
	}
	both := r.Fits + ", " + constraint
	constraints, err := version.NewConstraint(both)
	if err != nil {
		return false
	}
	// If two ranges overlap, they do so at a bound of one of them, or just above it.
	for _, text := range versionInConstraint.FindAllString(both, -1) {
		bound, err := version.NewVersion(text)
		if err != nil {
			continue
		}
		segments := bound.Segments()
		next, err := version.NewVersion(fmt.Sprintf("%d.%d.%d", segments[0], segments[1], segments[2]+1))
		if constraints.Check(bound) || err == nil && constraints.Check(next) {
			return true
		}
	}
	return false
}
