package walk

import (
	"cmp"
	"slices"

	"tfmodgen/internal/schema"
)

const companionSuffix = "_write_only"

func (m *Module) addVariables() {
	names := newNamer(m.Type, m.Fields, reservedVariables)
	for _, field := range m.Fields {
		name := variableName(names, field)
		if !field.IsInput() {
			continue
		}
		variable := &Variable{
			Name: name, Field: field, Description: m.describeInput(field, name),
			Sensitive: field.Sensitive,
			// An ephemeral resource takes ephemeral values in any argument.
			Ephemeral: field.WriteOnly || m.Kind == schema.Ephemeral,
		}
		variable.Untyped = variable.needsAnyType(field, false)
		variable.Limits = variable.limits()
		m.Variables = append(m.Variables, variable)
		if field.HoldsSetApart {
			companion := &Variable{
				Name: names.fresh(name + companionSuffix), Field: field, Description: describeCompanion(variable),
				Ephemeral: true, IsCompanion: true,
			}
			companion.Untyped = companion.needsAnyType(field, false)
			variable.Companion = companion
			m.Variables = append(m.Variables, companion)
		}
	}
	slices.SortFunc(m.Variables, func(a, b *Variable) int {
		if a.Required() == b.Required() {
			return cmp.Compare(a.Name, b.Name)
		}
		if a.Required() {
			return -1
		}
		return 1
	})
}

func variableName(names *namer, field *Field) string {
	if IsIdentifier(field.Name) && !slices.Contains(reservedVariables, field.Name) {
		return field.Name
	}
	return names.fresh(field.Name)
}

// needsAnyType reports whether the whole variable must be `any`. Inside a collection,
// `any` would force all elements to one type, and turn 1 into "1".
func (v *Variable) needsAnyType(field *Field, inCollection bool) bool {
	if field.Shape == Plain {
		return field.AnyType && inCollection
	}
	keys := v.KeysInside(field)
	for _, key := range keys {
		if !canBeTypeKey(key.Name, len(keys)) || v.needsAnyType(key, inCollection || field.Shape != Object) {
			return true
		}
	}
	return false
}

func (v *Variable) limits() []Limit {
	var limits []Limit
	visit([]*Field{v.Field}, nil, func(field *Field, path []*Field) bool {
		if !v.Carries(field) {
			return false
		}
		if (field.Shape == List || field.Shape == Map) && (field.MinItems > 0 || field.MaxItems > 0) {
			limits = append(limits, Limit{Path: slices.Clone(path), MinItems: field.MinItems, MaxItems: field.MaxItems})
		}
		// A type constraint puts the default in the place of null; with no constraint, null would get past the rule.
		if field.NotNull && len(path) > 1 && (field.Role == Required || v.Untyped) {
			limits = append(limits, Limit{Path: slices.Clone(path), NotNull: true})
		}
		return true
	})
	return limits
}

func (m *Module) addOutputs() {
	names := newNamer(m.Type, m.Fields, nil)
	for _, field := range m.Fields {
		// Reading a deprecated field warns, and the other two never hold a result.
		if field.Deprecated || field.WriteOnly || field.Name == "timeouts" {
			continue
		}
		name := field.Name
		if !IsIdentifier(name) {
			name = names.fresh(name)
		}
		m.Outputs = append(m.Outputs, &Output{Name: name, Field: field, Description: m.describeOutput(field), Sensitive: field.HoldsSensitive()})
	}
	m.AllOutputs = names.fresh(Label)
}

// HasSensitiveOutput reports whether the object of all outputs is sensitive.
func (m *Module) HasSensitiveOutput() bool {
	return slices.ContainsFunc(m.Outputs, func(o *Output) bool { return o.Sensitive })
}
