package call

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func isUnset(field *model.Field, v cty.Value) bool {
	isBlockList := field.Syntax == model.Block && field.Shape == model.List
	return v.IsNull() || isBlockList && v.IsKnown() && v.CanIterateElements() && v.LengthInt() == 0
}

// checkUnset is for a field that the resource leaves out.
func (w *Writer) checkUnset(field *model.Field, place hcl.Range) {
	if field.Binding.Written != nil {
		return
	}
	w.noteSet(field, "null", nil, place)
	if field.Binding.From != nil {
		field = field.Binding.From.Last()
	}
	switch {
	case field.IsExtra && field.Role == model.Required:
		w.Refuse(NoInput, place, "the blueprint requires %q, and the code does not show what that is", field.Name)
	case field.Role != model.Required:
		if (field.Role == model.Fixed || field.HasDefault()) && !isUnset(field, field.Value) {
			who := "a house rule"
			if w.mode == InBlueprint {
				who = "the module"
			}
			w.differ(place, fmt.Sprintf("it does not set %q, and %s would", field.Name, who), "")
		}
	case field.NotNull || slices.ContainsFunc(w.module.Primary.Fields, hasSetRule):
		w.Refuse(HouseRules, place, "it does not set %q, which a house rule requires", field.Name)
	default:
		w.Refuse(NoSchema, place, "it does not set %q, which the schema requires", field.Name)
	}
}

// checkNeverEmpty is for a field that only dynamic blocks set, and that may so come out empty.
func (w *Writer) checkNeverEmpty(field *model.Field, place hcl.Range) {
	becomesNull := field.Shape == model.Object || field.Syntax == model.ObjectAttribute
	if field.NotNull {
		w.Refuse(HouseRules, place,
			"there may be no %q block, and a house rule would then add one or refuse the call", field.Name)
	} else if field.HasDefault() && becomesNull {
		w.differ(place, fmt.Sprintf("there may be no %q block, and a house rule would then add one", field.Name), "")
	}
}

// CannotFill is the format of the refusal for a field whose input an input block has put out of reach.
const CannotFill = "the blueprint takes %q as the input %q, which adopt cannot fill there; write this call by hand"

// isPassed reports whether a field's value goes into the call. If not, it checks that the module sets the same value.
func (w *Writer) isPassed(field *model.Field, text string, expr hclsyntax.Expression, place hcl.Range) bool {
	w.noteSet(field, text, expr, place)
	if field.Binding.From != nil {
		w.Refuse(NoInput, place, CannotFill, field.Name, field.Binding.From)
	}
	if field.Role != model.Fixed && field.Role != model.Hidden {
		return field.Role != model.Derived
	}
	given := cty.DynamicVal
	if expr, diags := tfexpr.Parse(text); !diags.HasErrors() {
		given = w.dir.Value(expr)
	}
	switch {
	case field.Role == model.Fixed && !SameValue(field, given, field.Value):
		w.differ(place, fmt.Sprintf("a house rule fixes %q, and this is not sure to be the same value", field.Name), "")
	case field.Role == model.Fixed || given.IsNull():
	case field.Name == "tags_all" && field.Computed && given.IsWhollyKnown():
		// Generated configuration has it. The provider makes it from the tags, whatever the code says.
	case w.mode == InBlueprint:
		w.Refuse(NoInput, place, "the blueprint has no input for %q; write it there, or name it in expose", field.Name)
	case field.Name == "id" && model.Find(w.module.Primary.Fields, "id") == field && w.Refusal == nil:
		w.Refuse(NoInput, place, `the module has no input for "id"`)
		w.Refusal.Config = fmt.Sprintf("module %q {\n  expose = [\"id\"]\n}\n", w.resource.Type)
	default:
		w.refuseHidden(field, place)
	}
	return false
}

func (w *Writer) refuseHidden(field *model.Field, place hcl.Range) {
	for _, omission := range w.module.Omissions {
		if path := w.module.Primary.Lookup(omission.Path); path != nil && path.Last() == field {
			reason := NoInput
			if omission.Cause != model.Inexpressible {
				reason = HouseRules
			}
			w.Refuse(reason, place, "the module has no input for %q: %s", omission.Path, omission.Reason)
		}
	}
	w.Refuse(NoInput, place, "the module has no input for %q", field.Name)
}

// SameValue reports whether two values are sure to be equal once they are converted to the field's type.
func SameValue(field *model.Field, given, fixed cty.Value) bool {
	given = field.WithDefaults(given)
	return given.IsWhollyKnown() && given.RawEquals(field.WithDefaults(fixed))
}
