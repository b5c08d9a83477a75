package adopt

import (
	"fmt"
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// mustBeGiven reports whether the module would do anything else than leave the field unset, if a call left it out.
func mustBeGiven(field *model.Field) bool {
	return field.Role == model.Required || (field.Role == model.Fixed || field.HasDefault()) && !isUnset(field, field.Value)
}

func isUnset(field *model.Field, v cty.Value) bool {
	return v.IsNull() || field.Syntax == model.Block && field.Shape == model.List && v.IsKnown() && v.CanIterateElements() && v.LengthInt() == 0
}

// checkUnset is for a field that the resource leaves out.
func (w *callWriter) checkUnset(field *model.Field, place hcl.Range) {
	if field.Binding.Written != nil {
		return
	}
	switch w.noteSet(field, "null", nil, place); {
	case !mustBeGiven(field):
	case field.Role != model.Required:
		w.differ(place, fmt.Sprintf("it does not set %q, and a house rule would", field.Name), "")
	case field.NotNull || slices.ContainsFunc(w.module.Fields, hasSetRule):
		w.refuse(HouseRules, place, "it does not set %q, which a house rule requires", field.Name)
	default:
		w.refuse(NoSchema, place, "it does not set %q, which the schema requires", field.Name)
	}
}

// checkNeverEmpty is for a field that only dynamic blocks set, and that may so come out empty.
func (w *callWriter) checkNeverEmpty(field *model.Field, place hcl.Range) {
	becomesNull := field.Shape == model.Object || field.Syntax == model.ObjectAttribute
	if field.NotNull {
		w.refuse(HouseRules, place, "there may be no %q block, and a house rule would then add one or refuse the call", field.Name)
	} else if field.HasDefault() && becomesNull {
		w.differ(place, fmt.Sprintf("there may be no %q block, and a house rule would then add one", field.Name), "")
	}
}

// isPassed reports whether a field's value goes into the call. One that does not must be what the module sets anyway.
func (w *callWriter) isPassed(field *model.Field, text string, expr hclsyntax.Expression, place hcl.Range) bool {
	w.noteSet(field, text, expr, place)
	if field.Role != model.Fixed && field.Role != model.Hidden {
		return field.Role != model.Derived
	}
	given := cty.DynamicVal
	if expr, diags := tfexpr.Parse(text); !diags.HasErrors() {
		given = w.Value(expr)
	}
	switch {
	case field.Role == model.Fixed && !sameValue(field, given, field.Value):
		w.differ(place, fmt.Sprintf("a house rule fixes %q, and this is not sure to be the same value", field.Name), "")
	case field.Role == model.Fixed || given.IsNull():
	case w.member != nil:
		w.refuse(NoInput, place, "the blueprint has no input for %q; write it there, or name it in expose", field.Name)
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
