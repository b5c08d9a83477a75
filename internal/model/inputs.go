package model

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tfmodgen/internal/provider/hints"
)

// HintsKey names the module and its example in the hints of its primary's provider.
func (m *Module) HintsKey() string {
	if m.Blueprint != nil {
		return hints.BlueprintKey(path.Join(m.Blueprint.Settings.Name, m.ExampleName))
	}
	return hints.Key(m.Primary.Kind, m.Primary.Type)
}

// OwnHints returns what was learned of the module as a whole, and never nil. For a plain module that is Hints.
func (m *Module) OwnHints() *hints.Type { return m.Primary.Provider.hintsFor(m.HintsKey()) }

// DoubtedAllowed lists the paths whose learned values may belong to a neighbouring input.
func (r *Resource) DoubtedAllowed() []string {
	return r.Hints().DoubtedAllowed(func(dotted string) bool {
		// The SDK gives every type an id, and none a nested attribute.
		isNested := func(field *Field) bool { return field.Syntax == NestedAttribute }
		return Find(r.Fields, "id") != nil && !slices.ContainsFunc(r.Lookup(dotted), isNested)
	})
}

// ComputesArguments reports whether a person's code stands between the module's inputs and its resources.
func (m *Module) ComputesArguments() bool {
	return m.Blueprint != nil || slices.ContainsFunc(m.Primary.Fields, func(f *Field) bool {
		return f.Binding.Expressions != nil || f.Binding.HoldsExpression
	})
}

// InputPath spells a dotted path in one of the module's resources as a caller would, starting at a variable.
func (m *Module) InputPath(resource *Resource, dotted string) string {
	if path, _ := Resolve(resource.Fields, dotted); !slices.Equal(path, path.AsInput()) {
		return spellInput(path.AsInput()) + dotted[len(path.String()):]
	}
	if resource.Inputs != nil {
		return strings.TrimSuffix(resource.Inputs.Name+"."+dotted, ".")
	}
	first, _, _ := strings.Cut(dotted, ".")
	if field := Find(resource.Fields, first); field != nil {
		for _, variable := range m.Variables {
			if variable.Field == field && !variable.IsCompanion {
				return variable.Name + dotted[len(first):]
			}
		}
	}
	return dotted
}

// spellInput starts a path with the name of its variable, which is not always its field's.
func spellInput(path Path) string {
	if variable := path[0].Binding.Input; variable != nil {
		return variable.Name + strings.TrimPrefix(path.String(), path[0].Name)
	}
	return path.String()
}

// ResourceAt finds a resource by its Reference, or returns nil.
func (m *Module) ResourceAt(reference string) *Resource {
	if i := slices.IndexFunc(m.Resources, func(r *Resource) bool { return r.Reference() == reference }); i >= 0 {
		return m.Resources[i]
	}
	return nil
}

// HideAdvice tells the user how to take inputs away.
func (m *Module) HideAdvice(inputs []string) string {
	block := fmt.Sprintf("a module block for %s", m.Primary.Type)
	if m.Blueprint != nil {
		block = "its blueprint block"
	}
	return fmt.Sprintf(`add hide = ["%s"] to %s`, strings.Join(inputs, `", "`), block)
}
