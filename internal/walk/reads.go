package walk

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func localsOf(m *model.Module) map[string]hcl.Expression {
	locals := map[string]hcl.Expression{}
	for _, local := range m.Locals {
		locals[local.Name] = local.Expr
	}
	if m.Blueprint != nil {
		for _, local := range m.Blueprint.Code.Locals {
			locals[local.Name] = local.Expr
		}
	}
	return locals
}

// InputsReadBy lists the inputs that the code for a field of a resource reads, as dotted paths that start at variables.
func InputsReadBy(m *model.Module, resource *model.Resource, field *model.Field) (paths []string) {
	var code []hcl.Expression
	if written := field.Binding.Written; written != nil && written.Expr != nil {
		code = append(code, written.Expr)
	}
	for _, expression := range field.Binding.Expressions {
		code = append(code, expression.Expr)
	}
	for _, expr := range code {
		for _, reference := range tfexpr.ReferencesThrough(localsOf(m), expr) {
			names := tfexpr.AttributeNames(reference[1:])
			switch {
			case referencedVariable(reference) != "":
				paths = append(paths, strings.Join(names, "."))
			case tfexpr.Referenced(reference, "each") == "value" && resource.Inputs != nil:
				paths = append(paths, m.InputPath(resource, strings.Join(names[1:], ".")))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// IsAlwaysSet reports whether a rule or a blueprint gives a field a value, whatever the caller passes.
func IsAlwaysSet(m *model.Module, field *model.Field) bool {
	values, value := newScope(localsOf(m), nil), cty.DynamicVal
	switch written := field.Binding.Written; {
	case field.Role == model.Fixed:
		return model.IsPresent(field.Value)
	case written == nil && field.Binding.Expressions == nil:
		return false
	case field.Role == model.Required || field.IsOpened() && !written.MayBeNone:
		return true
	case written != nil && written.Expr != nil && field.Binding.Expressions == nil && readsGivenValue(m, written.Expr):
		return true
	case written != nil && written.Expr != nil:
		value = values.Value(written.Expr)
	}
	value, _ = applyExpressions(values, field, value)
	return value.Range().DefinitelyNotNull()
}

// readsGivenValue reports whether an expression is just a required variable, or an attribute of a resource.
func readsGivenValue(m *model.Module, expr hcl.Expression) bool {
	reference, _ := hcl.AbsTraversalForExpr(tfexpr.Unwrap(expr))
	if len(reference) == 0 {
		return false
	}
	if variable := m.Variable(referencedVariable(reference)); variable != nil {
		return len(reference) == 2 && variable.Required()
	}
	return slices.ContainsFunc(m.Resources, func(r *model.Resource) bool { return r.Type == reference.RootName() })
}
