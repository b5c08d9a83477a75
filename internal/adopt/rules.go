package adopt

import (
	"fmt"
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// mustBeGiven reports whether the module would do anything else than leave the field unset, if a call left it out.
func mustBeGiven(field *model.Field) bool {
	return field.Role == model.Required || (field.Role == model.Fixed || field.HasDefault()) && !isUnset(field, field.Value)
}

func isUnset(field *model.Field, v cty.Value) bool {
	return v.IsNull() || field.Syntax == model.Block && field.Shape == model.List && v.CanIterateElements() && v.LengthInt() == 0
}

func (w *callWriter) refuseUnset(field *model.Field, place hcl.Range) {
	switch {
	case field.Role != model.Required:
		w.refuse(HouseRules, place, "it does not set %q, and a house rule would", field.Name)
	case field.NotNull:
		w.refuse(HouseRules, place, "it does not set %q, which a house rule requires", field.Name)
	default:
		w.refuse(NoSchema, place, "it does not set %q, which the schema requires", field.Name)
	}
}

// checkNeverEmpty is for a field that only dynamic blocks set, and that may so come out empty.
func (w *callWriter) checkNeverEmpty(field *model.Field, place hcl.Range) {
	becomesNull := field.Shape == model.Object || field.Syntax == model.ObjectAttribute
	if field.NotNull || field.HasDefault() && becomesNull {
		w.refuse(HouseRules, place, "there may be no %q block, and a house rule would then add one or refuse the call", field.Name)
	}
}

// isPassed reports whether a field's value goes into the call. One that does not must be what the module sets anyway.
func (w *callWriter) isPassed(field *model.Field, text string, place hcl.Range) bool {
	if field.Role != model.Fixed && field.Role != model.Hidden {
		return true
	}
	given := cty.DynamicVal
	if expr, diags := tfexpr.Parse(text); !diags.HasErrors() {
		given = w.Value(expr)
	}
	switch {
	case field.Role == model.Fixed && !sameValue(field, given, field.Value):
		w.refuse(HouseRules, place, "a house rule fixes %q, and this is not sure to be the same value", field.Name)
	case field.Role == model.Fixed || given.IsNull():
	case field.Name == "id" && model.Find(w.module.Fields, "id") == field && w.refusal == nil:
		w.refuse(NoInput, place, `the module has no input for "id"`)
		w.refusal.Config = fmt.Sprintf("module %q {\n  expose = [\"id\"]\n}\n", w.Type)
	default:
		w.refuseHidden(field, place)
	}
	return false
}

func (w *callWriter) refuseHidden(field *model.Field, place hcl.Range) {
	for _, omission := range w.module.Omissions {
		if path := w.module.Lookup(omission.Path); path != nil && path.Last() == field {
			reason := NoInput
			if omission.Cause != model.Inexpressible {
				reason = HouseRules
			}
			w.refuse(reason, place, "the module has no input for %q: %s", omission.Path, omission.Reason)
		}
	}
	w.refuse(NoInput, place, "the module has no input for %q", field.Name)
}

func sameValue(field *model.Field, given, fixed cty.Value) bool {
	given = field.WithDefaults(given)
	return given.IsWhollyKnown() && given.RawEquals(field.WithDefaults(fixed))
}

// checkValidations tries the house rules' conditions on the call's arguments. A validation changes no value, so one that cannot be decided is only noted.
func (p *planner) checkValidations(c *candidate, call string) *Refusal {
	if !slices.ContainsFunc(c.module.Variables, func(v *model.Variable) bool { return len(v.Validations) > 0 }) {
		return nil
	}
	file, diags := tfexpr.ParseConfig([]byte(call), c.File.Path)
	if diags.HasErrors() {
		return refuse(HouseRules, c.DefRange, "its arguments cannot be checked against the module's validations: %s", diags.Error())
	}
	arguments, variables := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes, map[string]cty.Value{}
	for _, variable := range c.module.Variables {
		given := variable.Field.Default()
		if argument := arguments[variable.Name]; argument != nil {
			given = p.Value(argument.Expr)
		}
		variables[variable.Name] = variable.Field.WithDefaults(given)
	}
	for _, variable := range c.module.Variables {
		for _, validation := range variable.Validations {
			if validation.SkipNull && variables[variable.Name].IsNull() {
				continue
			}
			holds, diags := tfexpr.Evaluate(validation.Condition, map[string]cty.Value{"var": cty.ObjectVal(variables)})
			rule := fmt.Sprintf("the validation of %q at %s:%d", variable.Name, validation.Range.Filename, validation.Range.Start.Line)
			if diags.HasErrors() || holds.RawEquals(cty.False) {
				return refuse(HouseRules, c.DefRange, "it fails %s", rule)
			}
			if !holds.RawEquals(cty.True) {
				c.undecided = append(c.undecided, rule)
			}
		}
	}
	return nil
}
