package wiring

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/model"
)

// Requirements lists the providers of the module and of those below it, with their constraints joined.
func (m *Module) Requirements() (all []model.Requirement) {
	for _, dir := range m.Dirs() {
		for _, provider := range dir.Providers {
			i := slices.IndexFunc(all, func(r model.Requirement) bool { return r.Source == provider.Source })
			if i < 0 {
				i, all = len(all), append(all, model.Requirement{Name: provider.Name, Source: provider.Source})
			}
			if !strings.Contains(all[i].Constraint, provider.Version) {
				all[i].Constraint = strings.TrimPrefix(all[i].Constraint+", "+provider.Version, ", ")
			}
			if dir == m.Dir {
				all[i].Aliases = append(all[i].Aliases, provider.Aliases...)
			}
		}
	}
	return all
}

// OldestTerraform gives the oldest release that the module and those below it allow. It is 0.0.0 if they do not say.
func (m *Module) OldestTerraform() *version.Version {
	needed, seen := version.Must(version.NewVersion("0.0.0")), map[string]bool{}
	for _, dir := range m.Dirs() {
		for _, required := range dir.RequiredVersions() {
			if seen[required.Text] || required.OnlyOpenTofu {
				continue
			}
			seen[required.Text] = true
			if oldest, _ := required.Releases(); oldest != nil && oldest.GreaterThan(needed) {
				needed = oldest
			}
		}
	}
	return needed
}
