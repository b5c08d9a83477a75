package walk

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

const companionSuffix = "_write_only"

func (m *builder) addVariables() {
	for _, r := range m.roots {
		name, field := r.name, r.field
		if r.declaration != nil {
			m.module.Variables = append(m.module.Variables, declaredVariable(r))
			continue
		}
		if !field.IsInput() {
			continue
		}
		variable := &model.Variable{
			Name: name, Field: field,
			Sensitive: field.Sensitive,
			// An ephemeral resource takes ephemeral values in any argument.
			Ephemeral: field.WriteOnly || m.module.Primary.Kind == schema.Ephemeral,
		}
		if field.Role == model.Optional {
			variable.Default = field.Default()
		}
		m.describeVariable(variable)
		setVariableType(variable)
		variable.Limits = limitsOf(variable)
		bind(variable)
		m.module.Variables = append(m.module.Variables, variable)
		if field.HoldsWriteOnly {
			companion := &model.Variable{
				Name: m.names.fresh(name + companionSuffix), Field: field, Description: describeCompanion(variable),
				Default: cty.NullVal(cty.DynamicPseudoType), Ephemeral: true, IsCompanion: true,
			}
			setVariableType(companion)
			variable.Companion = companion
			m.module.Variables = append(m.module.Variables, companion)
		}
	}
	slices.SortFunc(m.module.Variables, func(a, b *model.Variable) int {
		if a.Required() == b.Required() {
			return cmp.Compare(a.Name, b.Name)
		}
		if a.Required() {
			return -1
		}
		return 1
	})
}

func setVariableType(variable *model.Variable) {
	variable.Type = new(typeOf(variable, variable.Field))
	variable.Untyped = variable.Type.NeedsAny(false)
}

func typeOf(variable *model.Variable, field *model.Field) model.Type {
	ty := model.Type{Field: field, Optional: field.Role == model.Optional, Default: field.Default()}
	if variable.IsCompanion && !field.NestedWriteOnly {
		ty.Optional, ty.Default = true, cty.NullVal(cty.DynamicPseudoType)
	}
	keys := variable.KeysInside(field)
	slices.SortStableFunc(keys, func(a, b *model.Field) int { return readingRank(a) - readingRank(b) })
	model.MoveForFromFront(keys, func(key *model.Field) string { return key.Name })
	ty.Keys = make([]model.Type, len(keys))
	for i, key := range keys {
		ty.Keys[i] = typeOf(variable, key)
	}
	return ty
}

// readingRank puts required plain values first, then the other plain ones, then objects.
func readingRank(field *model.Field) (rank int) {
	if field.Shape != model.Plain {
		rank += 2
	}
	if field.Role != model.Required {
		rank++
	}
	return rank
}

func limitsOf(v *model.Variable) []model.Limit {
	var limits []model.Limit
	model.Visit([]*model.Field{v.Field}, func(field *model.Field, path model.Path) bool {
		if !v.Carries(field) {
			return false
		}
		if (field.Shape == model.List || field.Shape == model.Map) && (field.MinItems > 0 || field.MaxItems > 0) {
			limits = append(limits, model.Limit{Path: slices.Clone(path), MinItems: field.MinItems, MaxItems: field.MaxItems})
		}
		// A type constraint puts the default in the place of null; with no constraint, null would get past the rule.
		if field.NotNull && len(path) > 1 && (field.Role == model.Required || v.Untyped) {
			limits = append(limits, model.Limit{Path: slices.Clone(path), NotNull: true})
		}
		return true
	})
	return limits
}
