package walk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/conform"
)

// unfitRuleError says that a set rule does not work on some of the types that it matches.
type unfitRuleError struct {
	rule  *config.Rule
	types []string
	cause string // for the first of them
}

func (e *unfitRuleError) Error() string { return e.diagnostics().Error() }

func (e *unfitRuleError) diagnostics() hcl.Diagnostics {
	return tfexpr.ErrorAt(e.rule.ValueRange, "Rule does not fit", "In %s, %s Mend the expression, or leave out the "+
		"types that it does not fit:\n  except = [\"%s\"]",
		e.types[0], e.cause, strings.Join(e.types, `", "`))
}

// withOthers adds the other types that the rule does not fit, so that one except mends them all.
func (e *unfitRuleError) withOthers(failures []error) *unfitRuleError {
	for _, failure := range failures {
		if other, isUnfit := errors.AsType[*unfitRuleError](failure); isUnfit && other.rule == e.rule {
			e.types = append(e.types, other.types...)
		}
	}
	return e
}

func (m *builder) unfit(rule *config.Rule, format string, args ...any) error {
	return &unfitRuleError{rule, []string{m.module.Primary.Type}, fmt.Sprintf(format, args...)}
}

func readsInput(rule *config.Rule) bool {
	return slices.ContainsFunc(rule.Code.Expr.Variables(), func(r hcl.Traversal) bool { return r.RootName() == "input" })
}

// applySets attaches the set rules to the last field of path, and decides whether that is still an input, and whether
// it is required. It reports whether the rules give a value when the caller gives none.
func (m *builder) applySets(path model.Path, rules *houseRules) (alwaysSets bool, err error) {
	field := path.Last()
	chain, own := rules.sets[field], rules.byField[field]
	for _, rule := range chain {
		expression, err := m.cutExpression(rule.Code, rules.declarations, true)
		if err != nil {
			return false, err
		}
		field.Binding.Expressions = append(field.Binding.Expressions, expression)
	}
	values := newScope(m.locals, m.unknownValues())
	value := cty.UnknownVal(field.ValueType())
	for _, rule := range chain {
		var diags hcl.Diagnostics
		value, diags = values.Evaluate(rule.Code.Expr, map[string]cty.Value{"input": value})
		if values.Failures.HasErrors() {
			return false, values.Failures
		} else if diags.HasErrors() {
			return false, m.unfit(rule, "%q is %s, and the expression fails: %s", path, conform.DescribeType(field),
				diags[0].Detail)
		}
	}
	last := chain[len(chain)-1]
	if err := conform.Result(field, value, path.String()); err != nil {
		return false, m.unfit(last, "%s", err)
	}

	isInput := field.IsInput() && readsInput(chain[0])
	result, fails := applyExpressions(values, field, leftOut(field))
	isMissing := fails || result.IsNull() && field.Role == model.Required
	switch {
	case !isInput && isMissing:
		return false, m.unfit(last, "%q has no input, and the expression gives it no value without one.", path)
	case !isInput:
		field.Role = model.Derived
	case isMissing:
		field.Role, field.Value = model.Required, cty.NilVal
	case own == nil || own.Action != config.Require:
		field.Role, field.MinItems = model.Optional, 0
	}
	if isInput && field.Shape != model.Object && slices.ContainsFunc(field.Fields, holdsWriteOnly) {
		return false, m.unfit(last, "%q holds write-only values, which would lose their place in a changed list.", path)
	}
	return !fails && !result.IsNull(), nil
}

func holdsWriteOnly(field *model.Field) bool {
	return field.IsInput() && (field.WriteOnly || slices.ContainsFunc(field.Fields, holdsWriteOnly))
}

func applyExpressions(values *tfexpr.Scope, field *model.Field, input cty.Value) (result cty.Value, fails bool) {
	for _, expression := range field.Binding.Expressions {
		var diags hcl.Diagnostics
		input, diags = values.Evaluate(expression.Expr, map[string]cty.Value{"input": input})
		if diags.HasErrors() {
			return cty.DynamicVal, true
		}
	}
	return input, false
}

// unknownValues knows only the types of the variables, as Terraform does while it validates.
func (m *builder) unknownValues() map[string]cty.Value {
	variables := map[string]cty.Value{}
	for _, r := range m.roots {
		if r.field.Shape == model.Plain || r.declaration != nil {
			variables[r.name] = cty.UnknownVal(r.field.ValueType())
		}
	}
	return variables
}

// cutExpression finds the places where a rule reads `input` or another argument, which emit fills with the module's
// own code for them. It adds to the module the variables and locals that the rule reads.
func (m *builder) cutExpression(code tfexpr.Code, offered declarations, hasInput bool) (*model.Expression, error) {
	expression := &model.Expression{Code: code}
	for _, reference := range code.Expr.Variables() {
		isDeclared, err := m.declare(reference, offered)
		name := tfexpr.Referenced(reference, "var")
		switch {
		case err != nil:
			return nil, err
		case isDeclared || isOfAnyModule(reference):
		case reference.RootName() == "input" && hasInput:
			expression.Slots = append(expression.Slots, model.Slot{Range: reference[0].SourceRange()})
		case name == "":
			return nil, tfexpr.ErrorAt(reference.SourceRange(), "Invalid reference", "A rule reads only input, var, local, "+
				"path, terraform and tofu. Put text in quotes.")
		case m.root(name) == nil || m.root(name).field.Role == model.ReadOnly:
			return nil, tfexpr.ErrorAt(reference.SourceRange(), "Unknown variable", "%s has no input %q, and no module block "+
				"for it declares one.%s Declare it, or put the type into except.",
				m.module.Primary.Type, name, suggest.Sentence(name, m.inputNames()))
		default:
			expression.Slots = append(expression.Slots, slotAt(reference, m.root(name).field))
		}
	}
	slices.SortFunc(expression.Slots, func(a, b model.Slot) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return expression, nil
}

// slotAt finds the field that a reference reads. It goes into single blocks, since a blueprint may set their arguments.
func slotAt(reference hcl.Traversal, top *model.Field) model.Slot {
	path := model.Path{top}
	for _, step := range reference[2:] {
		name, _ := tfexpr.StepName(step)
		inner := model.Find(path.Last().Fields, name)
		if inner == nil || path.Last().Syntax != model.Block || path.Last().Shape != model.Object {
			break
		}
		path = append(path, inner)
	}
	return model.Slot{Range: reference[:len(path)+1].SourceRange(), Path: path}
}

// checkReads checks the var.NAME in set rules: each must still be an input, and a secret must stay one.
func (m *builder) checkReads(rules *houseRules) (err error) {
	model.Visit(m.module.Primary.Fields, func(field *model.Field, path model.Path) bool {
		for i, expression := range field.Binding.Expressions {
			if err == nil {
				err = m.checkReadsOf(expression, path, rules.sets[field][i])
			}
		}
		return field.Binding.HoldsExpression
	})
	return err
}

func (m *builder) checkReadsOf(expression *model.Expression, path model.Path, rule *config.Rule) error {
	field := path.Last()
	isWriteOnly := m.module.Primary.Kind == schema.Ephemeral ||
		slices.ContainsFunc(path, func(f *model.Field) bool { return f.WriteOnly })
	for _, reference := range tfexpr.ReferencesThrough(m.locals, expression.Expr) {
		read := m.root(tfexpr.Referenced(reference, "var"))
		if read == nil {
			continue
		}
		leaf := slotAt(reference, read.field).Path.Last()
		isEphemeral := leaf.WriteOnly || read.declaration != nil && read.declaration.Ephemeral
		switch {
		case isEphemeral && !isWriteOnly:
			return m.unfit(rule, "var.%s is ephemeral, and %q would be stored in the plan.", read.name, path)
		case read.field.Role == model.Derived:
			return m.unfit(rule, "var.%s is no input, since a set rule takes it away. Share its value through a local.",
				read.name)
		case read.field.Role == model.Optional && read.declaration == nil && read.field != path[0]:
			variables := m.unknownValues()
			variables[read.name] = leftOut(read.field)
			if _, fails := applyExpressions(newScope(m.locals, variables), field, cty.DynamicVal); fails {
				read.field.Role, read.field.Value = model.Required, cty.NilVal
			}
		}
		field.Binding.Sensitive = field.Binding.Sensitive || read.field.Sensitive || leaf.HoldsSensitive()
	}
	field.Binding.Sensitive = field.Binding.Sensitive || callsSensitive(m.locals, expression.Expr)
	return nil
}
