package example

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// identifying names the attributes by which other code refers to a resource.
var identifying = []string{"id", "arn", "self_link", "url"}

// chooseOutputs picks what a caller is most likely to read: the outputs that a blueprint writes, and those that
// identify the resource. Failing those it takes all attributes. A root module can have no ephemeral output.
func chooseOutputs(m *model.Module) (chosen []*model.Output) {
	if m.Primary.Kind == schema.Ephemeral {
		return nil
	}
	for _, output := range m.Outputs {
		switch {
		case output.Ephemeral:
		case output.IsWritten:
			chosen = append(chosen, output)
		case output.Member == nil && slices.Contains(identifying, output.Name):
			description := "The " + output.Name + " of the " + m.Primary.Type + "."
			chosen = append(
				chosen,
				&model.Output{Name: output.Name, Description: description, Sensitive: output.Sensitive},
			)
		}
	}
	if len(chosen) == 0 && m.AllOutputs != "" {
		return []*model.Output{{Name: m.AllOutputs, Description: "All attributes.", Sensitive: m.HasSensitiveOutput()}}
	}
	return chosen
}
