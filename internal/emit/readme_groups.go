package emit

import (
	"fmt"

	"tfmodgen/internal/model"
)

// group is a heading under which a README lists inputs or fields.
type group string

const (
	required   group = "Required"
	optional   group = "Optional"
	deprecated group = "Deprecated"
	readOnly   group = "Read-Only"
	unlisted   group = ""
)

func variableGroup(variable *model.Variable) group {
	switch {
	case variable.Required():
		return required
	case variable.Field.Deprecated:
		return deprecated
	default:
		return optional
	}
}

func fieldGroup(field *model.Field) group {
	switch {
	case field.Role == model.Required:
		return required
	case field.Role == model.Optional && field.Deprecated:
		return deprecated
	case field.Role == model.Optional:
		return optional
	case field.Role == model.ReadOnly:
		return readOnly
	default:
		return unlisted
	}
}

// writeGroups lists items under their groups' headings, and folds the deprecated ones away.
func writeGroups[Item any](p *page, items []Item, headingFormat string, groupOf func(Item) group, write func(Item)) {
	for _, g := range [...]group{required, optional, deprecated, readOnly} {
		isOpen := false
		for _, item := range items {
			if groupOf(item) != g {
				continue
			}
			if !isOpen {
				p.paragraph(fmt.Sprintf(headingFormat, g), "\n")
				if isOpen = true; g == deprecated {
					p.line("<details>\n<summary>Inputs that the provider means to remove</summary>\n")
				}
			}
			write(item)
		}
		if isOpen && g == deprecated {
			p.paragraph("</details>")
		}
	}
}
