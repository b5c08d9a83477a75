package walk

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/conform"
)

func (m *builder) applySettings(rules *houseRules) {
	m.module.Many, m.module.JSONSchema, m.module.NoTests = rules.many, rules.jsonSchema, !rules.tests
}

func (m *builder) applyRules(rules *houseRules) error {
	m.applySettings(rules)
	m.module.Primary.Lifecycle = rules.lifecycle
	if err := m.leaveOutTooNew(rules.minTerraform); err != nil {
		return err
	}
	m.module.HasHouseRules = len(rules.byField)+len(rules.sets) > 0
	if m.module.HasHouseRules {
		for _, field := range m.module.Primary.Fields {
			if _, err := m.settle(model.Path{field}, rules); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(m.declareForValidations(rules), m.checkReads(rules)); err != nil {
		return err
	}
	if rules.only != nil {
		m.module.HasHouseRules = true
		if err := m.keepOnly(rules.only, m.neededByRules(rules)); err != nil {
			return err
		}
	}
	if rules.maxDepth != nil {
		m.cutBelow(*rules.maxDepth, rules)
	}
	return nil
}

// settle applies the rules to the last field of path. It goes innermost first, so that a value for a block is checked
// against the block as the rules leave it. If a rule gives a value even when the caller gives none, settle returns
// that rule, since the block around the field must then always be written.
func (m *builder) settle(path model.Path, rules *houseRules) (always *config.Rule, err error) {
	field, sets := path.Last(), rules.sets[path.Last()]
	if field.Inexpressible && sets != nil {
		return nil, m.unfit(sets[0], "%q cannot be set, since it is write-only and min_terraform is below %s.", path,
			withWriteOnly)
	} else if field.Inexpressible {
		return nil, nil
	}
	for _, inner := range field.Fields {
		inside, err := m.settle(append(path, inner), rules)
		if err != nil {
			return nil, err
		}
		field.Binding.HoldsExpression = field.Binding.HoldsExpression || inner.Binding.HoldsExpression ||
			inner.Binding.Expressions != nil
		if inside != nil && field.IsSingle() && (always == nil || wrapsInput(always)) {
			always = inside
		}
	}
	rule := rules.byField[field]
	if rule != nil {
		if err := m.applyRule(rule, path); err != nil {
			return nil, err
		}
	}
	switch {
	case rule != nil && rule.Action == config.Fix:
		always = rule
		if field.Value.IsNull() {
			always = nil
		}
	case always != nil && wrapsInput(always) && field.Role != model.Required && !field.HasDefault() && hasRequired(field):
		always = nil // a rule that only wraps an input is no reason to make a caller write the block
	case always != nil:
		if err := m.keepPresent(field, rule, always); err != nil {
			return nil, err
		}
	}
	if field.Role == model.Fixed && field.Binding.HoldsExpression {
		field.Role = model.Derived
	}
	if sets == nil {
		return always, nil
	}
	alwaysSets, err := m.applySets(path, rules)
	if alwaysSets && always == nil {
		always = sets[0]
	}
	return always, err
}

func wrapsInput(rule *config.Rule) bool { return rule.Action == config.Set && readsInput(rule) }

func hasRequired(field *model.Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *model.Field) bool { return inner.Role == model.Required })
}

func (m *builder) applyRule(rule *config.Rule, path model.Path) (err error) {
	field := path.Last()
	wasRequired := field.Role == model.Required
	if rule.Value != cty.NilVal && rule.Value.IsNull() && wasRequired {
		return tfexpr.ErrorAt(rule.ValueRange, "Invalid value", "%s requires %q, so it cannot be null.", m.module.Name(),
			rule.Path)
	}
	if rule.Action == config.Default && len(path) > 1 &&
		slices.ContainsFunc(path[1:], func(f *model.Field) bool { return f.WriteOnly }) {
		return tfexpr.ErrorAt(rule.Range, "Default for a write-only value", "%q is passed apart from its block, and "+
			"cannot have a default. Use fixed, or let callers pass it.", rule.Path)
	}
	switch rule.Action {
	case config.Default:
		field.Role = model.Optional
		if !rule.Value.IsNull() {
			field.Value, err = conform.Value(field, rule.Value, rule.Path, conform.AsDefault)
		}
	case config.Fix:
		field.Value, err = conform.Value(field, rule.Value, rule.Path, conform.AsFixed)
		field.Role = model.Fixed
	case config.Require:
		field.Role, field.NotNull = model.Required, true
		if field.Syntax == model.Block {
			field.MinItems = max(field.MinItems, 1)
		}
	case config.Hide:
		if wasRequired {
			return tfexpr.ErrorAt(rule.Range, "Required input hidden",
				"%s requires %q. Give it a value in fixed, or take it out of hide.", m.module.Primary.Type, rule.Path)
		}
		m.hide(path, model.HiddenByRule, "a house rule hides it")
	case config.Expose:
		if field.Role == model.Hidden {
			field.Role = model.Optional
		}
	}
	if err != nil {
		return tfexpr.ErrorAt(rule.ValueRange, "Invalid value", "In %s, %s", m.module.Name(), err)
	}
	return nil
}

// keepPresent makes the module write a block with a fixed value in it, even if the caller leaves the block out.
func (m *builder) keepPresent(field *model.Field, own, fixedInside *config.Rule) (err error) {
	field.NotNull = true
	if field.Shape == model.List {
		field.MinItems = 1
	}
	switch {
	case field.Role == model.Hidden:
		field.Role = model.Fixed
		field.Value, err = conform.Value(field, cty.EmptyObjectVal, field.Name, conform.AsFixed)
	case field.HasDefault() && !isEmptyList(field.Value), own != nil && own.Action == config.Require:
	case hasRequired(field):
		field.Role, field.Value = model.Required, cty.NilVal
	default:
		field.Role = model.Optional
		field.Value, err = conform.Value(field, cty.EmptyObjectVal, field.Name, conform.AsDefault)
	}
	if err != nil {
		return tfexpr.ErrorAt(fixedInside.Range, "Fixed value in a hidden block",
			"In %s, %s Fix that too, or do not hide %q.", m.module.Primary.Type, err, field.Name)
	}
	return nil
}

func isEmptyList(value cty.Value) bool { return value.Type().IsTupleType() && value.LengthInt() == 0 }

func (m *builder) hide(path model.Path, cause model.Cause, reason string) {
	path.Last().Role = model.Hidden
	m.module.Omissions = append(m.module.Omissions, model.Omission{Path: path.String(), Cause: cause, Reason: reason})
}

// cutBelow leaves out the optional blocks and nested attributes below a depth, except those that a rule names or
// reaches into.
func (m *builder) cutBelow(maxDepth int, rules *houseRules) {
	var isRuled func(field *model.Field) bool
	isRuled = func(field *model.Field) bool {
		rule := rules.byField[field]
		return rule != nil && rule.Action != config.Hide || rules.sets[field] != nil ||
			slices.ContainsFunc(field.Fields, isRuled)
	}
	model.Visit(m.module.Primary.Fields, func(field *model.Field, path model.Path) bool {
		if len(path) > maxDepth && field.Role == model.Optional &&
			(field.Syntax == model.Block || field.Syntax == model.NestedAttribute) && !isRuled(field) {
			m.hide(path, model.BelowMaxDepth, "it lies below max_depth")
		}
		return field.IsInput()
	})
	if cutBlocks(m.module) > 0 {
		m.module.Notes = append(m.module.Notes, fmt.Sprintf("Optional blocks more than %d deep are left out, by `max_depth`.",
			maxDepth))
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

// applyExamples checks the values that the user gives for the example, and keeps them on their fields.
func (m *builder) applyExamples(given []*config.Rule) error {
	for _, rule := range given {
		path, found := m.resolve(rule.Path)
		if !found {
			continue
		}
		if !path.IsInput() {
			return tfexpr.ErrorAt(rule.Range, "Not an input", "The module of %s does not take %q, so its example cannot set it.",
				m.module.Primary.Type, rule.Path)
		}
		value, err := conform.Value(path.Last(), rule.Value, rule.Path, conform.AsExample)
		if err != nil {
			return tfexpr.ErrorAt(rule.ValueRange, "Invalid value", "In %s, %s", m.module.Name(), err)
		}
		path.Last().Example = value
	}
	return nil
}
