package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/trace"
)

func (m *builder) addValidations(rules *houseRules) error {
	for _, variable := range m.module.Variables {
		if variable.IsCompanion {
			continue
		}
		for _, validation := range rules.validations[variable.Field] {
			if err := m.checkValidation(validation, variable, rules); err != nil {
				return err
			}
			variable.Validations = append(variable.Validations,
				model.Validation{Validation: validation, SkipNull: variable.Nullable() &&
					!testsForNull(validation.Condition, variable.Name)})
		}
	}
	return nil
}

func (m *builder) checkValidation(validation *config.Validation, own *model.Variable, rules *houseRules) error {
	for _, reference := range references(validation) {
		variable := m.module.Variable(referencedVariable(reference))
		if variable == nil {
			names := make([]string, len(m.module.Variables))
			for i, variable := range m.module.Variables {
				names[i] = "var." + variable.Name
			}
			return tfexpr.ErrorAt(reference.SourceRange(), "Unknown variable", "A validation can read only the module's "+
				"variables, and that of %s has no such variable.%s",
				m.module.Primary.Type, suggest.Sentence("var."+referencedVariable(reference), names))
		}
		if variable != own && isBelow(rules.minTerraform, withCrossValidation) {
			return tfexpr.ErrorAt(reference.SourceRange(), "Validation too new", "Reading another variable needs Terraform "+
				"%s, which is above min_terraform.", withCrossValidation)
		}
		path, missing := trace.Input(variable.Field, reference[2:])
		if i := slices.IndexFunc(path, func(f *model.Field) bool { return !variable.Carries(f) }); i > 0 {
			path, missing = path[:i], path[i].Name
		}
		if missing != "" {
			return tfexpr.ErrorAt(reference.SourceRange(), "Unknown path", "%s", m.explainMissing(path, missing))
		}
	}
	if !slices.ContainsFunc(validation.Condition.Variables(), func(r hcl.Traversal) bool {
		return referencedVariable(r) == own.Name
	}) {
		return tfexpr.ErrorAt(validation.Condition.Range(), "Invalid validation",
			"The condition must read var.%s, the variable that it checks.", own.Name)
	}
	return nil
}

func references(validation *config.Validation) []hcl.Traversal {
	return append(validation.Condition.Variables(), validation.ErrorMessage.Variables()...)
}

// testsForNull reports whether a condition itself says what is to happen when the variable is null.
func testsForNull(condition hclsyntax.Expression, variable string) (found bool) {
	isVariable := func(expr hcl.Expression) bool {
		reference, diags := hcl.AbsTraversalForExpr(expr)
		return !diags.HasErrors() && len(reference) == 2 && referencedVariable(reference) == variable
	}
	isNull := func(expr hcl.Expression) bool { return hcl.ExprAsKeyword(expr) == "null" }
	_ = hclsyntax.VisitAll(condition, func(node hclsyntax.Node) hcl.Diagnostics {
		if op, ok := node.(*hclsyntax.BinaryOpExpr); ok {
			found = found || isVariable(op.LHS) && isNull(op.RHS) || isNull(op.LHS) && isVariable(op.RHS)
		}
		return nil
	})
	return found
}

func (m *builder) validatesAcrossVariables() bool {
	for _, variable := range m.module.Variables {
		for _, validation := range variable.Validations {
			if slices.ContainsFunc(references(validation.Validation), func(r hcl.Traversal) bool {
				return referencedVariable(r) != variable.Name
			}) {
				return true
			}
		}
	}
	return false
}
