package walk

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
)

const cutReason = "it lies below max_depth"

func (m *Module) applyRules(rules *houseRules) error {
	m.Many, m.Lifecycle = rules.many, rules.lifecycle
	if err := m.leaveOutTooNew(rules.minTerraform); err != nil {
		return err
	}
	if m.HasHouseRules = len(rules.byField) > 0; m.HasHouseRules {
		for _, field := range m.Fields {
			if _, err := m.settle([]*Field{field}, rules); err != nil {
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
func (m *Module) settle(path []*Field, rules *houseRules) (*config.Rule, error) {
	field := last(path)
	if field.inexpressible {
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

func (m *Module) applyRule(rule *config.Rule, path []*Field) (err error) {
	field := last(path)
	wasRequired := field.Role == Required
	if rule.Value != cty.NilVal && rule.Value.IsNull() && wasRequired {
		return mistake(rule.ValueRange, "Invalid value", "%s requires %q, so it cannot be null.", m.Type, rule.Path)
	}
	if rule.Action == config.Default && len(path) > 1 && slices.ContainsFunc(path[1:], func(f *Field) bool { return f.WriteOnly }) {
		return mistake(rule.Range, "Default for a write-only value", "%q is passed apart from its block, and cannot have a default. Use fixed, or let callers pass it.", rule.Path)
	}
	switch rule.Action {
	case config.Default:
		field.Role = Optional
		if !rule.Value.IsNull() {
			field.Value, err = conform(field, rule.Value, rule.Path, asDefault)
		}
	case config.Fix:
		field.Value, err = conform(field, rule.Value, rule.Path, asFixed)
		field.Role = Fixed
	case config.Require:
		field.Role, field.NotNull = Required, true
		if field.Syntax == Block {
			field.MinItems = max(field.MinItems, 1)
		}
	case config.Hide:
		if wasRequired {
			return mistake(rule.Range, "Required input hidden", "%s requires %q. Give it a value in fixed, or take it out of hide.", m.Type, rule.Path)
		}
		m.hide(path, "a house rule hides it")
	case config.Expose:
		if field.Role == Hidden {
			field.Role = Optional
		}
	}
	if err != nil {
		return mistake(rule.ValueRange, "Invalid value", "In %s, %s", m.Type, err)
	}
	return nil
}

// keepPresent sees to it that an object with a fixed value inside is there even if the caller leaves it out.
func (m *Module) keepPresent(field *Field, own, fixedInside *config.Rule) (err error) {
	needsCaller := slices.ContainsFunc(field.Fields, func(inner *Field) bool { return inner.Role == Required })
	field.NotNull = true
	if field.Shape == List {
		field.MinItems = 1
	}
	switch {
	case field.Role == Hidden:
		field.Role = Fixed
		field.Value, err = conform(field, cty.EmptyObjectVal, field.Name, asFixed)
	case field.HasDefault() && !isEmptyList(field.Value), own != nil && own.Action == config.Require:
	case needsCaller:
		field.Role, field.Value = Required, cty.NilVal
	default:
		field.Role = Optional
		field.Value, err = conform(field, cty.EmptyObjectVal, field.Name, asDefault)
	}
	if err != nil {
		return mistake(fixedInside.Range, "Fixed value in a hidden block", "In %s, %s Fix that too, or do not hide %q.", m.Type, err, field.Name)
	}
	return nil
}

func isEmptyList(value cty.Value) bool { return value.Type().IsTupleType() && value.LengthInt() == 0 }

func (m *Module) hide(path []*Field, reason string) {
	last(path).Role = Hidden
	m.Omissions = append(m.Omissions, Omission{Path: DottedPath(path), Reason: reason, Asked: true})
}

// cutBelow leaves out the optional blocks and nested attributes below a depth, except those that a rule names or reaches into.
func (m *Module) cutBelow(maxDepth int, rules *houseRules) {
	var isRuled func(field *Field) bool
	isRuled = func(field *Field) bool {
		rule := rules.byField[field]
		return rule != nil && rule.Action != config.Hide || slices.ContainsFunc(field.Fields, isRuled)
	}
	visit(m.Fields, nil, func(field *Field, path []*Field) bool {
		if len(path) > maxDepth && field.Role == Optional && (field.Syntax == Block || field.Syntax == NestedAttribute) && !isRuled(field) {
			m.hide(path, cutReason)
		}
		return field.IsInput()
	})
	if m.cutBlocks() > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("Optional blocks more than %d deep are left out, by `max_depth`.", maxDepth))
	}
}

func (m *Module) cutBlocks() (cut int) {
	for _, omission := range m.Omissions {
		if omission.Reason == cutReason {
			cut++
		}
	}
	return cut
}
