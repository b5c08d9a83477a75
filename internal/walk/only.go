package walk

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/conform"
)

// keepOnly takes away the optional inputs that are neither listed, on the way to a listed one, nor needed by another
// rule.
func (m *builder) keepOnly(listed []*config.Rule, needed []model.Path) error {
	isWhole, isOnWay := map[*model.Field]bool{}, map[*model.Field]bool{}
	for _, rule := range listed {
		if path, found := m.resolve(rule.Path); found {
			needed = append(needed, path)
		}
	}
	for _, path := range needed {
		isWhole[path.Last()] = true
		for _, field := range path {
			isOnWay[field] = true
		}
	}
	var err error
	m.visitInputs(func(field *model.Field, path model.Path) bool {
		if field.Role == model.Optional && !isOnWay[field] && !field.IsOpened() && err == nil {
			err = m.takeAway(path, "it is not in only")
		}
		return field.IsInput() && !isWhole[field]
	})
	return err
}

// takeAway makes an optional field no input. Its default and its set rules still hold.
func (m *builder) takeAway(path model.Path, reason string) error {
	m.module.Omissions = append(m.module.Omissions,
		model.Omission{Path: path.String(), Cause: model.HiddenByRule, Reason: reason})
	return closeInput(path.Last())
}

func closeInput(field *model.Field) (err error) {
	switch {
	case len(field.Binding.Expressions) > 0 || field.Binding.HoldsExpression && field.HasDefault():
		field.Role = model.Derived
	case field.HasDefault():
		field.Value, err = conform.Value(field, field.Value, field.Name, conform.AsFixed)
		field.Role = model.Fixed
	default:
		field.Role, field.Value = model.Hidden, cty.NilVal
	}
	return err
}

// neededByRules lists the inputs without which a validation, an example, an expose or a set rule would not work.
func (m *builder) neededByRules(rules *houseRules) (needed []model.Path) {
	dotted := slices.Clone(rules.examples)
	for _, rule := range rules.byField {
		if rule.Action == config.Expose {
			dotted = append(dotted, rule)
		}
	}
	for _, rule := range dotted {
		if path, found := m.resolve(rule.Path); found {
			needed = append(needed, path)
		}
	}
	for _, validations := range rules.validations {
		for _, validation := range validations {
			for _, reference := range references(validation) {
				if read := m.root(referencedVariable(reference)); read != nil {
					needed = append(needed, slotAt(reference, read.field).Path)
				}
			}
		}
	}
	return needed
}
