package walk

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

func (m *builder) applyRules(rules *houseRules) error {
	m.Many, m.JSONSchema, m.NoTests, m.Lifecycle = rules.many, rules.jsonSchema, !rules.tests, rules.lifecycle
	if err := m.leaveOutTooNew(rules.minTerraform); err != nil {
		return err
	}
	if m.HasHouseRules = len(rules.byField) > 0; m.HasHouseRules {
		for _, field := range m.Fields {
			if _, err := m.settle(model.Path{field}, rules); err != nil {
				return err
			}
		}
	}
	if rules.maxDepth != nil {
		m.cutBelow(*rules.maxDepth, rules)
	}
	return nil
}

// settle applies the rules to the field that ends path, innermost first, so that a value for
// a block is checked against the block as the rules leave it. It returns the rule, if there
// is one, whose fixed value needs the enclosing object to be there.
func (m *builder) settle(path model.Path, rules *houseRules) (*config.Rule, error) {
	field := path.Last()
	if field.Inexpressible {
		return nil, nil
	}
	var fixedInside *config.Rule
	for _, inner := range field.Fields {
		fixed, err := m.settle(append(path, inner), rules)
		if err != nil {
			return nil, err
		}
		if fixed != nil && field.IsSingle() {
			fixedInside = fixed
		}
	}
	rule := rules.byField[field]
	if rule != nil {
		if err := m.applyRule(rule, path); err != nil {
			return nil, err
		}
		if rule.Action == config.Fix {
			if field.Value.IsNull() {
				return nil, nil
			}
			return rule, nil
		}
	}
	if fixedInside == nil {
		return nil, nil
	}
	return fixedInside, m.keepPresent(field, rule, fixedInside)
}

func (m *builder) applyRule(rule *config.Rule, path model.Path) (err error) {
	field := path.Last()
	wasRequired := field.Role == model.Required
	if rule.Value != cty.NilVal && rule.Value.IsNull() && wasRequired {
		return errorAt(rule.ValueRange, "Invalid value", "%s requires %q, so it cannot be null.", m.Type, rule.Path)
	}
	if rule.Action == config.Default && len(path) > 1 && slices.ContainsFunc(path[1:], func(f *model.Field) bool { return f.WriteOnly }) {
		return errorAt(rule.Range, "Default for a write-only value", "%q is passed apart from its block, and cannot have a default. Use fixed, or let callers pass it.", rule.Path)
	}
	switch rule.Action {
	case config.Default:
		field.Role = model.Optional
		if !rule.Value.IsNull() {
			field.Value, err = conform(field, rule.Value, rule.Path, asDefault)
		}
	case config.Fix:
		field.Value, err = conform(field, rule.Value, rule.Path, asFixed)
		field.Role = model.Fixed
	case config.Require:
		field.Role, field.NotNull = model.Required, true
		if field.Syntax == model.Block {
			field.MinItems = max(field.MinItems, 1)
		}
	case config.Hide:
		if wasRequired {
			return errorAt(rule.Range, "Required input hidden", "%s requires %q. Give it a value in fixed, or take it out of hide.", m.Type, rule.Path)
		}
		m.hide(path, model.HiddenByRule, "a house rule hides it")
	case config.Expose:
		if field.Role == model.Hidden {
			field.Role = model.Optional
		}
	}
	if err != nil {
		return errorAt(rule.ValueRange, "Invalid value", "In %s, %s", m.Type, err)
	}
	return nil
}

// keepPresent sees to it that an object with a fixed value inside is there even if the caller leaves it out.
func (m *builder) keepPresent(field *model.Field, own, fixedInside *config.Rule) (err error) {
	needsCaller := slices.ContainsFunc(field.Fields, func(inner *model.Field) bool { return inner.Role == model.Required })
	field.NotNull = true
	if field.Shape == model.List {
		field.MinItems = 1
	}
	switch {
	case field.Role == model.Hidden:
		field.Role = model.Fixed
		field.Value, err = conform(field, cty.EmptyObjectVal, field.Name, asFixed)
	case field.HasDefault() && !isEmptyList(field.Value), own != nil && own.Action == config.Require:
	case needsCaller:
		field.Role, field.Value = model.Required, cty.NilVal
	default:
		field.Role = model.Optional
		field.Value, err = conform(field, cty.EmptyObjectVal, field.Name, asDefault)
	}
	if err != nil {
		return errorAt(fixedInside.Range, "Fixed value in a hidden block", "In %s, %s Fix that too, or do not hide %q.", m.Type, err, field.Name)
	}
	return nil
}

func isEmptyList(value cty.Value) bool { return value.Type().IsTupleType() && value.LengthInt() == 0 }

func (m *builder) hide(path model.Path, cause model.Cause, reason string) {
	path.Last().Role = model.Hidden
	m.Omissions = append(m.Omissions, model.Omission{Path: path.String(), Cause: cause, Reason: reason})
}

// cutBelow leaves out the optional blocks and nested attributes below a depth, except those that a rule names or reaches into.
func (m *builder) cutBelow(maxDepth int, rules *houseRules) {
	var isRuled func(field *model.Field) bool
	isRuled = func(field *model.Field) bool {
		rule := rules.byField[field]
		return rule != nil && rule.Action != config.Hide || slices.ContainsFunc(field.Fields, isRuled)
	}
	model.Visit(m.Fields, func(field *model.Field, path model.Path) bool {
		if len(path) > maxDepth && field.Role == model.Optional && (field.Syntax == model.Block || field.Syntax == model.NestedAttribute) && !isRuled(field) {
			m.hide(path, model.BelowMaxDepth, "it lies below max_depth")
		}
		return field.IsInput()
	})
	if cutBlocks(m.Module) > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("Optional blocks more than %d deep are left out, by `max_depth`.", maxDepth))
	}
}

func cutBlocks(m *model.Module) (cut int) {
	for _, omission := range m.Omissions {
		if omission.Cause == model.BelowMaxDepth {
			cut++
		}
	}
	return cut
}
