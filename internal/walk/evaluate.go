package walk

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// CallValues evaluates a module's house rules for the arguments of one call.
type CallValues struct {
	scope     *tfexpr.Scope
	variables map[string]cty.Value
}

// NewCallValues takes the arguments by variable name. They may be unknown, as a whole or in parts.
func NewCallValues(m *model.Module, arguments map[string]cty.Value) CallValues {
	variables, locals := map[string]cty.Value{}, map[string]hcl.Expression{}
	for _, variable := range m.Variables {
		given, isGiven := arguments[variable.Name]
		if !isGiven && !variable.Required() {
			given = variable.Default
		}
		variables[variable.Name] = variable.Field.WithDefaults(given)
	}
	for _, local := range m.Locals {
		locals[local.Name] = local.Expr
	}
	return CallValues{newScope(locals, variables), variables}
}

// Variable gives a variable as the module's code sees it.
func (v CallValues) Variable(name string) cty.Value { return v.variables[name] }

// Value evaluates an expression that does not read `input`.
func (v CallValues) Value(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	return v.scope.Evaluate(expr, nil)
}

// Set gives what a field's set rules make of the caller's value, which is cty.NilVal for none. It is unknown if they
// fail.
func (v CallValues) Set(field *model.Field, given cty.Value) cty.Value {
	input := leftOut(field)
	if field.IsInput() && model.IsPresent(given) {
		input = field.WithDefaults(given)
	}
	result, _ := applyExpressions(v.scope, field, input)
	return result
}
