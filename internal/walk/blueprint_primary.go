package walk

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
)

// firstResource finds the first resource of a provider that meets a condition, in main.tf if that has one.
// It returns nil if there is none.
func firstResource(folder *blueprint.Folder, meets func(*load.Resource) bool) (first *load.Resource) {
	for _, written := range folder.Code.Resources {
		if !needsSchema(folder, written) || !meets(written) {
			continue
		}
		if filepath.Base(written.File.Path) == "main.tf" {
			return written
		}
		first = cmp.Or(first, written)
	}
	return first
}

// newPrimary is the primary of a blueprint that names none and has no module yet.
func newPrimary(folder *blueprint.Folder) *load.Resource {
	return firstResource(folder, func(*load.Resource) bool { return true })
}

// primaryBlock keeps the primary of a module that exists, since all its top-level inputs would change with it.
func primaryBlock(folder *blueprint.Folder) *load.Resource {
	if named := folder.Settings.Primary; named != nil {
		return firstResource(folder, func(r *load.Resource) bool { return r.Address() == named.Path })
	}
	formerType, _, _ := strings.Cut(folder.FormerPrimary, ".")
	return cmp.Or(
		firstResource(folder, func(r *load.Resource) bool { return r.Address() == folder.FormerPrimary }),
		firstResource(folder, func(r *load.Resource) bool { return r.Type == formerType }), // it has another label now
		newPrimary(folder),
	)
}

func (b *blueprintBuilder) choosePrimary() {
	folder := b.blueprint.Folder
	chosen := primaryBlock(folder)
	var addresses []string
	for _, p := range b.parts {
		switch {
		case p.resource.Written == chosen:
			b.primary, b.module.Primary, b.module.Resources = p, p.resource, slices.Insert(b.module.Resources, 0, p.resource)
		case p.resource.Kind == schema.Resource:
			b.module.Resources, addresses = append(b.module.Resources, p.resource), append(addresses, p.resource.Reference())
		case p.resource.Called == nil:
			b.blueprint.DataSources = append(b.blueprint.DataSources, p.resource)
		}
	}
	switch named := folder.Settings.Primary; {
	case b.primary == nil && named != nil:
		b.fail(named.Range, "Unknown primary", "The blueprint has no resource %q.%s",
			named.Path, suggest.Sentence(named.Path, addresses))
	case b.primary == nil:
		b.fail(folder.Settings.Range, "Blueprint with no resource",
			"Write at least one resource block of a provider into a .tf file in %s.", folder.Settings.Source)
	case named == nil && chosen != newPrimary(folder):
		b.warn(folder.Settings.Range, "%s stays the primary only while its module exists, and a new module would have %s; "+
			"add primary = %[1]q", chosen.Address(), newPrimary(folder).Address())
	}
}
