package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// setField is a place in the resource that a house rule's `set` applies to.
type setField struct {
	field *model.Field
	// text is the resource's value, spelled as for the call. It is "null" if the resource sets none.
	text string
	// expr is the same value in the resource's file. It is nil for none, and for blocks.
	expr  hclsyntax.Expression
	place hcl.Range
}

// noteSet keeps a field's value for checkCall, since a rule may read the other arguments.
func (w *callWriter) noteSet(field *model.Field, text string, expr hclsyntax.Expression, place hcl.Range) {
	switch {
	case field.Role == model.Derived && field.Binding.HoldsExpression:
		w.differ(place, fmt.Sprintf("house rules make all of %q, and adopt cannot tell whether it would stay the same", field.Name), "")
	case field.Binding.Expressions != nil:
		w.sets = append(w.sets, setField{field, text, expr, place})
	}
}

func hasSetRule(field *model.Field) bool {
	return field.Binding.Expressions != nil || field.Binding.HoldsExpression
}

// checkCall tries the house rules' code on the call's arguments.
func (w *callWriter) checkCall(call string) *Refusal {
	for _, variable := range w.module.Variables {
		if variable.Declaration != nil && variable.Required() {
			return refuse(HouseRules, w.DefRange, "its module needs %q, a variable of a house rule, and the resource does not say what that is; give the variable a default", variable.Name)
		}
	}
	if len(w.sets) == 0 && !slices.ContainsFunc(w.module.Variables, func(v *model.Variable) bool { return len(v.Validations) > 0 }) {
		return nil
	}
	file, diags := tfexpr.ParseConfig([]byte(call), w.File.Path)
	if diags.HasErrors() {
		return refuse(HouseRules, w.DefRange, "its arguments cannot be checked against the house rules: %s", diags.Error())
	}
	arguments := map[string]cty.Value{}
	for name, argument := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
		arguments[name] = w.Value(argument.Expr)
	}
	values := walk.NewCallValues(w.module, arguments)
	for _, set := range w.sets {
		if set.field.Binding.Sensitive {
			w.differ(set.place, fmt.Sprintf("a set rule makes %q from a secret, which would hide it in the plan", set.field.Name), "")
		} else if !w.isKeptBySet(set, values) {
			w.differ(set.place, fmt.Sprintf("a set rule would or might change %q", set.field.Name), "; give it the value that the rule makes, and apply")
		}
	}
	return cmp.Or(w.refusal, w.checkValidations(values))
}

// isKeptBySet reports whether the rules are sure to give the value that the resource has.
func (w *callWriter) isKeptBySet(set setField, values walk.CallValues) bool {
	expr, diags := tfexpr.Parse(set.text)
	if diags.HasErrors() {
		return false
	}
	field, given := set.field, w.Value(expr)
	if result := values.Set(field, given); isUnset(field, result) || isUnset(field, given) {
		return isUnset(field, result) && isUnset(field, given)
	} else if sameValue(field, given, result) {
		return true
	}
	entries := w.sureEntries(expr)
	return field.IsInput() && field.Shape == model.Plain && field.Type.IsMapType() &&
		!slices.ContainsFunc(field.Binding.Expressions, func(rule *model.Expression) bool {
			return !mergesNothingNew(rule.Expr, entries, field.Type.ElementType(), values)
		})
}

// sureEntries gives entries that a map is sure to have, even if it has unknown others: those of merge(var.tags, { Team = "a" }).
func (w *callWriter) sureEntries(expr hcl.Expression) map[string]cty.Value {
	entries := map[string]cty.Value{}
	parts := []hcl.Expression{expr}
	if arguments := mergeArguments(w.BehindLocals(expr)); arguments != nil {
		parts = arguments
	}
	for _, part := range parts {
		if value := w.Value(part); value.IsKnown() && tfexpr.IsMapping(value) {
			maps.Copy(entries, value.AsValueMap())
			continue
		}
		// An unknown map may replace any value before it.
		for key := range entries {
			entries[key] = cty.DynamicVal
		}
	}
	return entries
}

func mergeArguments(expr hcl.Expression) (arguments []hcl.Expression) {
	if call, isCall := tfexpr.Unwrap(expr).(*hclsyntax.FunctionCallExpr); isCall && call.Name == "merge" && !call.ExpandFinal {
		for _, argument := range call.Args {
			arguments = append(arguments, argument)
		}
	}
	return arguments
}

// mergesNothingNew reports whether a rule is a merge of `input` with maps that change no entry of it.
// It needs only some of the entries, and of those that the rule puts before `input` only the keys.
func mergesNothingNew(rule hcl.Expression, entries map[string]cty.Value, element cty.Type, values walk.CallValues) bool {
	isAfterInput := false
	for _, argument := range mergeArguments(rule) {
		if hcl.ExprAsKeyword(argument) == "input" {
			isAfterInput = true
			continue
		}
		added, _ := values.Value(argument)
		if !added.IsKnown() || !tfexpr.IsMapping(added) {
			return false
		}
		for key, value := range added.AsValueMap() {
			own, has := entries[key]
			if !has || isAfterInput && !sameValue(&model.Field{Type: element}, own, value) {
				return false
			}
		}
	}
	// With no entry the value may be null, which merge makes an empty map.
	return isAfterInput && len(entries) > 0
}

// checkValidations refuses only what is known to fail: a validation changes no value.
func (w *callWriter) checkValidations(values walk.CallValues) *Refusal {
	for _, variable := range w.module.Variables {
		for _, validation := range variable.Validations {
			if validation.SkipNull && values.Variable(variable.Name).IsNull() {
				continue
			}
			holds, diags := values.Value(validation.Condition)
			rule := fmt.Sprintf("the validation of %q at %s:%d", variable.Name, validation.Range.Filename, validation.Range.Start.Line)
			if diags.HasErrors() || holds.RawEquals(cty.False) {
				return refuse(HouseRules, w.DefRange, "it fails %s", rule)
			}
			if !holds.RawEquals(cty.True) {
				w.undecided = append(w.undecided, rule)
			}
		}
	}
	return nil
}
