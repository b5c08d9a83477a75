package walk

import (
	"fmt"
	"strings"

	"tfmodgen/internal/schema"
)

const mostNamesInDescription = 6

// Describe joins what is known of a field: its deprecation, the provider's description and the notes.
func (f *Field) Describe() string { return f.describe(f.Description) }

// Remark is Describe without the provider's description, which is too long for a comment on a key.
func (f *Field) Remark() string { return f.describe("") }

func (f *Field) describe(description string) string {
	if !f.Deprecated && len(f.Notes) == 0 {
		return strings.TrimSpace(description)
	}
	return sentences(append([]string{Deprecation(f.Docs), description}, f.Notes...)...)
}

// Deprecation gives "Deprecated." or "Deprecated: message", or "" for what is not deprecated. `tfmodgen lint` looks for this form.
func Deprecation(docs schema.Docs) string {
	message := strings.TrimSpace(docs.DeprecationMessage)
	switch {
	case !docs.Deprecated:
		return ""
	case message == "":
		return "Deprecated."
	default:
		return "Deprecated: " + message
	}
}

func sentences(parts ...string) string {
	var text string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		if text != "" && !strings.ContainsAny(text[len(text)-1:], ".!?") {
			text += "."
		}
		text = strings.TrimPrefix(text+" "+part, " ")
	}
	return text
}

func (m *Module) describeInput(field *Field, variable string) string {
	description := field.Description
	if strings.TrimSpace(description) == "" {
		description = m.deriveDescription(field)
	} else if variable != field.Name {
		description = sentences(description, fmt.Sprintf("Sets `%s`.", field.Name))
	}
	return field.describe(description)
}

// deriveDescription says what the schema's flags tell, for the many inputs that providers leave undescribed.
func (m *Module) deriveDescription(field *Field) string {
	noun := "argument"
	if field.Syntax == Block {
		noun = "block"
		if !field.IsSingle() {
			noun = "blocks"
		}
	}
	parts := []string{fmt.Sprintf("The `%s` %s of `%s`.", field.Name, noun, m.Type)}
	var required, optional []string
	for _, inner := range field.Fields {
		switch inner.Role {
		case Required:
			required = append(required, inner.Name)
		case Optional:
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
	case field.Syntax == Block && len(required)+len(optional) == 0:
		parts = append(parts, "It has nothing to set: its presence is the setting.")
	case field.WriteOnly:
		parts = append(parts, "Write-only: it is never stored in a plan or state.")
	case field.Role == Optional && field.Computed && !field.HasDefault():
		parts = append(parts, "If it is left out, the provider decides the value.")
	}
	return sentences(parts...)
}

func listNames(names []string) string {
	shown := names[:min(len(names), mostNamesInDescription)]
	list := "`" + strings.Join(shown, "`, `") + "`"
	if more := len(names) - len(shown); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}

func describeCompanion(variable *Variable) string {
	return fmt.Sprintf("The write-only values of `%s`, in the same shape and order. They are never stored in a plan or state.", variable.Name)
}

func (m *Module) describeOutput(field *Field) string {
	if description := strings.TrimSpace(field.Description); description != "" {
		return description
	}
	return fmt.Sprintf("The `%s` of the `%s`.", field.Name, m.Type)
}
