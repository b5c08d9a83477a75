package example

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
)

// Call is a module as its caller sees it. Its values are chosen by variable, for a module that computes its arguments.
type Call struct {
	// Inputs has no resource but one, whose fields are the variables. Write-only values are in their places.
	Inputs *model.Module
	// Allowed holds the learned values, by paths in Inputs.
	Allowed map[string][]string
	module  *model.Module
}

// NewCall takes a module that has its variables.
func NewCall(m *model.Module) *Call {
	var fields []*model.Field
	for _, variable := range m.Variables {
		if !variable.IsCompanion {
			renamed := *variable.Field
			renamed.Name = variable.Name
			fields = append(fields, &renamed)
		}
	}
	slices.SortFunc(fields, func(a, b *model.Field) int { return strings.Compare(a.Name, b.Name) })
	inputs := &model.Resource{Target: model.Target{Type: m.Primary.Type}, Fields: fields}
	c := &Call{Inputs: &model.Module{Primary: inputs}, Allowed: map[string][]string{}, module: m}
	if m.ExampleName != "" {
		c.startFromExample()
	}
	model.Visit(fields, func(field *model.Field, path model.Path) bool {
		if len(field.Allowed) > 0 {
			c.Allowed[path.String()] = field.Allowed
		}
		return field.IsInput()
	})
	return c
}

// startFromExample lets learned values amend a complete example. They could not spell it: they hold no flag that
// has a default, and no keys of a map.
func (c *Call) startFromExample() {
	c.Inputs.Primary.Suggested = map[string]cty.Value{}
	for _, field := range c.Inputs.Primary.Fields {
		if value, isSet := c.module.Example[field.Name]; isSet {
			c.Inputs.Primary.Suggested[field.Name] = value
			field.Example = cty.NilVal
		}
	}
}

// Arguments gives the values of Inputs that these learned values, and no others, lead to.
func (c *Call) Arguments(values hints.Values) map[string]cty.Value {
	return Arguments(c.Inputs, &hints.Type{Example: values, Allowed: c.Allowed})
}

// Example deals the values of Inputs out to the module's variables and their companions.
func (c *Call) Example(values map[string]cty.Value) map[string]cty.Value {
	example := arguments{}
	for _, variable := range c.module.Variables {
		if value, isSet := values[variable.Name]; isSet {
			example = with(example, variable, value)
		}
	}
	return example
}
