package call

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// SetField is a place in the resource to which a house rule's `set` applies.
type SetField struct {
	Field *model.Field
	// Text is the resource's value, as the call would pass it. It is "null" if the resource sets none.
	Text string
	// Expr is the same value in the resource's file. It is nil for none, and for blocks.
	Expr  hclsyntax.Expression
	Place hcl.Range
}

// noteSet keeps a field's value until the whole call is written, since a rule may read the other arguments.
func (w *Writer) noteSet(field *model.Field, text string, expr hclsyntax.Expression, place hcl.Range) {
	switch {
	case field.Role == model.Derived && field.Binding.HoldsExpression:
		const detail = "house rules make all of %q, and adopt cannot tell whether it would stay the same"
		w.differ(place, fmt.Sprintf(detail, field.Name), "")
	case field.Binding.Expressions != nil:
		w.Sets = append(w.Sets, SetField{field, text, expr, place})
	}
}

func hasSetRule(field *model.Field) bool {
	return field.Binding.Expressions != nil || field.Binding.HoldsExpression
}

// checkRuleCode evaluates the `set` and `validation` rules on the arguments of a call.
func (w *Writer) checkRuleCode(call string) {
	place, hasCode := w.resource.DefRange, len(w.Sets) > 0
	for _, variable := range w.module.Variables {
		hasCode = hasCode || len(variable.Validations) > 0
		if variable.Declaration != nil && variable.Required() {
			w.Refuse(HouseRules, place, "its module needs %q, a variable of a house rule, "+
				"and the resource does not say what that is; give the variable a default", variable.Name)
			return
		}
	}
	if !hasCode {
		return
	}
	file, diags := tfexpr.ParseConfig([]byte(call), w.resource.File.Path)
	if diags.HasErrors() {
		w.Refuse(HouseRules, place, "its arguments cannot be checked against the house rules: %s", diags.Error())
		return
	}
	arguments := map[string]cty.Value{}
	for name, argument := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		arguments[name] = w.dir.Value(argument.Expr)
	}
	values := walk.NewCallValues(w.module, arguments)
	for _, set := range w.Sets {
		name := set.Field.Name
		if set.Field.Binding.Sensitive {
			w.differ(set.Place, fmt.Sprintf("a set rule makes %q from a secret, which would hide it in the plan", name), "")
		} else if !w.isKeptBySet(set, values) {
			const advice = "; give it the value that the rule makes, and apply"
			w.differ(set.Place, fmt.Sprintf("a set rule would or might change %q", name), advice)
		}
	}
	w.checkValidations(values)
}

// isKeptBySet reports whether the rules are sure to give the value that the resource has.
func (w *Writer) isKeptBySet(set SetField, values walk.CallValues) bool {
	expr, diags := tfexpr.Parse(set.Text)
	if diags.HasErrors() {
		return false
	}
	field, given := set.Field, w.dir.Value(expr)
	result := values.Set(field, given)
	if isUnset(field, result) || isUnset(field, given) {
		return isUnset(field, result) && isUnset(field, given)
	}
	changesMap := func(rule *model.Expression) bool { return !w.mergesNothingNew(rule, expr, values) }
	return SameValue(field, given, result) ||
		field.IsInput() && field.Shape == model.Plain && !slices.ContainsFunc(field.Binding.Expressions, changesMap)
}

// mergesNothingNew reports whether a rule such as merge(input, { Team = "a" }) leaves a map as it is. That can be told
// of a map that is known only in part, such as merge(var.tags, { Team = "a" }).
func (w *Writer) mergesNothingNew(rule *model.Expression, input hclsyntax.Expression, values walk.CallValues) bool {
	merge, isCall := tfexpr.Unwrap(rule.Expr).(*hclsyntax.FunctionCallExpr)
	if !isCall || merge.Name != "merge" || merge.ExpandFinal {
		return false
	}
	arguments := slices.Repeat([]hclsyntax.Expression{input}, len(merge.Args))
	filled := &hclsyntax.FunctionCallExpr{Name: "merge", Args: arguments}
	for i, argument := range merge.Args {
		if hcl.ExprAsKeyword(argument) != "input" {
			value, _ := values.Value(argument)
			filled.Args[i] = &hclsyntax.LiteralValueExpr{Val: value}
		}
	}
	return unify.Matcher{Directory: w.dir}.Same(filled, input)
}

// checkValidations refuses only what is known to fail: a validation changes no value.
func (w *Writer) checkValidations(values walk.CallValues) {
	for _, variable := range w.module.Variables {
		for _, validation := range variable.Validations {
			if validation.SkipNull && values.Variable(variable.Name).IsNull() {
				continue
			}
			holds, diags := values.Value(validation.Condition)
			at := validation.Range
			rule := fmt.Sprintf("the validation of %q at %s:%d", variable.Name, at.Filename, at.Start.Line)
			if diags.HasErrors() || holds.RawEquals(cty.False) {
				w.Refuse(HouseRules, w.resource.DefRange, "it fails %s", rule)
			} else if !holds.RawEquals(cty.True) {
				w.Undecided = append(w.Undecided, rule)
			}
		}
	}
}
