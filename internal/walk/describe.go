package walk

import (
	"fmt"
	"strings"

	"tfmodgen/internal/model"
)

const mostNamesInDescription = 6

func (m *builder) describeInput(field *model.Field, variable string) string {
	description := field.Description
	if strings.TrimSpace(description) == "" {
		description = m.deriveDescription(field)
	} else if variable != field.Name {
		description = model.Sentences(description, fmt.Sprintf("Sets `%s`.", field.Name))
	}
	return field.DescribeAs(description)
}

// deriveDescription says what the schema's flags tell, for the many inputs that providers leave undescribed.
func (m *builder) deriveDescription(field *model.Field) string {
	noun := "argument"
	if field.Syntax == model.Block {
		noun = "block"
		if !field.IsSingle() {
			noun = "blocks"
		}
	}
	parts := []string{fmt.Sprintf("The `%s` %s of `%s`.", field.Name, noun, m.Type)}
	var required, optional []string
	for _, inner := range field.Fields {
		switch inner.Role {
		case model.Required:
			required = append(required, inner.Name)
		case model.Optional:
			optional = append(optional, inner.Name)
		}
	}
	if len(required) > 0 {
		parts = append(parts, "Requires "+listNames(required)+".")
	}
	if len(optional) > 0 {
		parts = append(parts, "Accepts "+listNames(optional)+".")
	}
	switch {
	case field.Syntax == model.Block && len(required)+len(optional) == 0:
		parts = append(parts, "It has nothing to set: its presence is the setting.")
	case field.WriteOnly:
		parts = append(parts, "Write-only: it is never stored in a plan or state.")
	case field.Role == model.Optional && field.Computed && !field.HasDefault():
		parts = append(parts, "If it is left out, the provider decides the value.")
	}
	return model.Sentences(parts...)
}

func describeCompanion(variable *model.Variable) string {
	return fmt.Sprintf("The write-only values of `%s`, in the same shape and order. They are never stored in a plan or state.", variable.Name)
}

func (m *builder) describeOutput(field *model.Field) string {
	if description := strings.TrimSpace(field.Description); description != "" {
		return description
	}
	return fmt.Sprintf("The `%s` of the `%s`.", field.Name, m.Type)
}

func listNames(names []string) string { return model.ListNames(names, mostNamesInDescription) }
