package walk

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/conform"
	"tfmodgen/internal/walk/fieldtree"
)

// declarations are the variables and locals that the module blocks for one type offer to its rules.
type declarations struct {
	variables []*config.Variable
	locals    []*config.Local
}

// declare brings into the module the variable or local that a reference names, and all that a local
// reads in turn. It reports false for a reference to anything else.
func (m *builder) declare(reference hcl.Traversal, offered declarations) (isDeclared bool, err error) {
	variableName, localName := tfexpr.Referenced(reference, "var"), tfexpr.Referenced(reference, "local")
	for _, variable := range offered.variables {
		if variable.Name == variableName {
			if err := m.declareVariable(variable); err != nil {
				return true, err
			}
			isDeclared = true
		}
	}
	var localNames []string
	for _, local := range offered.locals {
		localNames = append(localNames, local.Name)
		if local.Name != localName {
			continue
		}
		isNew, err := m.declareLocal(local)
		if err == nil && isNew {
			err = m.declareAllIn(local, offered)
		}
		isDeclared = true
		if err != nil {
			return true, err
		}
	}
	if localName != "" && !isDeclared {
		return false, tfexpr.ErrorAt(reference.SourceRange(), "Unknown local",
			"No module block that matches %s has the local %q.%s", m.module.Primary.Type, localName, suggest.Sentence(localName,
				localNames))
	}
	return isDeclared, nil
}

func (m *builder) declareAllIn(local *config.Local, offered declarations) error {
	for _, reference := range local.Expr.Variables() {
		if isDeclared, err := m.declare(reference, offered); err != nil {
			return err
		} else if !isDeclared && !isOfAnyModule(reference) {
			return tfexpr.ErrorAt(reference.SourceRange(), "Invalid reference", "A local reads only the variables and locals "+
				"of module blocks. Read an input in the set rule itself.")
		}
	}
	return nil
}

func isOfAnyModule(reference hcl.Traversal) bool {
	return addrs.DescribesRun(reference.RootName())
}

func (m *builder) declareVariable(variable *config.Variable) error {
	switch other := m.root(variable.Name); {
	case other == nil && addrs.CallMeta(variable.Name) == addrs.NotMeta:
		m.roots = append(m.roots, &root{name: variable.Name, field: declaredField(variable), declaration: variable})
	case other == nil || other.declaration == nil:
		return tfexpr.ErrorAt(variable.Range, "Clash of names", "The name %q is taken in the module of %s. Rename the "+
			"variable, or put the type into except.", variable.Name, m.module.Name())
	case other.declaration.Text != variable.Text:
		return tfexpr.ErrorAt(variable.Range, "Clash of names", "The variable %q is declared otherwise at %s, and %s "+
			"reads both. Keep one of them.", variable.Name, other.declaration.Range, m.module.Name())
	}
	return nil
}

func (m *builder) declareLocal(local *config.Local) (isNew bool, err error) {
	for _, other := range m.module.Locals {
		if other.Name == local.Name && other.String() != local.String() {
			return false, tfexpr.ErrorAt(local.Expr.Range(), "Clash of names", "The local %q has another value at %s, and %s "+
				"reads both. Rename one of them.", local.Name, other.Expr.Range(), m.module.Name())
		} else if other.Name == local.Name {
			return false, nil
		}
	}
	m.module.Locals, m.locals[local.Name] = append(m.module.Locals, local), local.Expr
	return true, nil
}

// declaredField describes a written variable as a field, so that docs, examples and checks treat it as any other input.
func declaredField(variable *config.Variable) *model.Field {
	field := &model.Field{Name: variable.Name, Role: model.Optional, Sensitive: variable.Sensitive}
	field.Description = variable.Description
	field.Deprecated, field.DeprecationMessage = variable.Deprecated != "", variable.Deprecated
	fieldtree.SetType(field, variable.Type)
	setDeclaredRoles(field, variable.Type, variable.Defaults)
	if variable.Default == cty.NilVal {
		field.Role = model.Required
	} else {
		setDeclaredDefault(field, variable.Default)
	}
	return field
}

func setDeclaredRoles(field *model.Field, ty cty.Type, defaults *typeexpr.Defaults) {
	if field.Shape == model.Plain {
		return
	}
	below := func(key string) *typeexpr.Defaults {
		if defaults == nil {
			return nil
		}
		return defaults.Children[key]
	}
	if field.Shape != model.Object {
		ty, defaults = ty.ElementType(), below("")
	}
	for _, inner := range field.Fields {
		setDeclaredRoles(inner, ty.AttributeType(inner.Name), below(inner.Name))
		if !ty.AttributeOptional(inner.Name) {
			inner.Role = model.Required
		} else if defaults != nil {
			setDeclaredDefault(inner, defaults.DefaultValues[inner.Name])
		}
	}
}

// setDeclaredDefault leaves a default that does not fit its type for Terraform to report.
func setDeclaredDefault(field *model.Field, value cty.Value) {
	if model.IsPresent(value) {
		if conformed, err := conform.Value(field, value, field.Name, conform.AsExample); err == nil {
			field.Value = conformed
		}
	}
}

func declaredVariable(r *root) *model.Variable {
	declaration := r.declaration
	variable := &model.Variable{
		Name: r.name, Field: r.field, Declaration: declaration, IsWritten: r.isWritten, Description: declaration.Description,
		Default: declaration.Default, Sensitive: declaration.Sensitive, Ephemeral: declaration.Ephemeral,
	}
	variable.Type = new(typeOf(variable, r.field))
	for _, validation := range declaration.Validations {
		variable.Validations = append(variable.Validations, model.Validation{Validation: validation})
	}
	return variable
}

func (m *builder) declareForValidations(rules *houseRules) error {
	for _, field := range m.module.Primary.Fields {
		for _, validation := range rules.validations[field] {
			for _, reference := range references(validation) {
				if reference.RootName() != "var" {
					continue // reported with the validation's other faults
				}
				if _, err := m.declare(reference, rules.declarations); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
