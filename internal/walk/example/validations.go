package example

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// meetValidations changes the example where it breaks a validation, and describes the first that it cannot meet.
// It tries values made from the condition's own literals: "acme-" gives "acme-example".
func meetValidations(code *code, maker maker) (problem string) {
	m := code.module
	for _, variable := range m.Variables {
		if len(variable.Validations) == 0 {
			continue
		}
		broken := brokenValidation(variable, code.evaluate(m.Example).variable)
		if broken == nil {
			continue
		}
		var conditions []hcl.Expression
		for _, validation := range variable.Validations {
			conditions = append(conditions, validation.Condition)
		}
		vary := variator{maker: maker, clues: cluesIn(conditions)}
		candidates := vary.variations(variable.Field, m.Example[variable.Name])
		isValid := func(value cty.Value) bool {
			return brokenValidation(variable, code.evaluate(with(m.Example, variable, value)).variable) == nil
		}
		if i := slices.IndexFunc(candidates, isValid); i >= 0 {
			m.Example = with(m.Example, variable, candidates[i])
		} else if problem == "" {
			problem = variable.Name + " must meet " + broken.ConditionText +
				"; set it with example = { … } in a module block"
		}
	}
	return problem
}

// brokenValidation returns the first of a variable's validations that is known to fail, or nil.
func brokenValidation(variable *model.Variable, valueOf func(name string) cty.Value) *model.Validation {
	if len(variable.Validations) == 0 {
		return nil
	}
	scope := tfexpr.NewScope(tfexpr.NewEvaluator(context.Background()), nil, valueOf)
	for i, validation := range variable.Validations {
		if validation.SkipNull && isNull(valueOf(variable.Name)) {
			continue
		}
		result, diags := scope.Evaluate(validation.Condition, nil)
		if diags.HasErrors() || result.RawEquals(cty.False) {
			return &variable.Validations[i]
		}
	}
	return nil
}
