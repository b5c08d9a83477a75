package walk

import (
	"cmp"
	"fmt"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
)

const mostNamesInDescription = 6

// addPageText gives fields the text that was saved for them. above is their object's path in the saved file.
func addPageText(fields []*model.Field, above string, saved descriptions.Type) {
	if len(saved.Fields) == 0 {
		return
	}
	for _, field := range fields {
		path := above + field.Name
		field.PageText = saved.Fields[path]
		addPageText(field.Fields, cmp.Or(saved.SameAs[path], path)+".", saved)
	}
}

func (m *builder) describeVariable(variable *model.Variable) {
	field, text := variable.Field, variable.Field.Text()
	if text == "" || field.OnlyNamesBlock() {
		text = model.Sentences(text, deriveDescription(field))
	}
	if variable.Name != field.Name {
		text = model.Sentences(text, fmt.Sprintf("Sets `%s`.", field.Name))
	}
	variable.Description = field.DescribeAs(text)
	if variable.Description == "" {
		variable.Description, variable.Undescribed = fmt.Sprintf("The `%s` argument of `%s`.", field.Name,
			m.module.Primary.Type), true
	}
}

// deriveDescription says what the schema's flags tell, for the many inputs that providers leave undescribed.
func deriveDescription(field *model.Field) string {
	var parts, required, optional []string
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
	return fmt.Sprintf("The write-only values of `%s`, in the same shape and order. They are never stored in a plan or "+
		"state.", variable.Name)
}

func (m *builder) describeOutput(field *model.Field) string {
	return cmp.Or(field.Text(), fmt.Sprintf("The `%s` of the `%s`.", field.Name, m.module.Primary.Type))
}

func listNames(names []string) string { return model.ListNames(names, mostNamesInDescription) }
