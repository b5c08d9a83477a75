package calls

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/load"
)

// Code follows the values in one module as Scan does, with its resources in the place of module calls.
type Code struct {
	e *evaluator
	// Reads holds the references to each resource's attributes, by its address.
	Reads map[string][]Read
}

// ReadCode evaluates a module that is already parsed.
func ReadCode(ctx context.Context, files *load.Dir) *Code {
	resources := map[string]Value{}
	for _, resource := range files.Resources {
		value := outputsOf(resource.Address())
		if resource.Kind == "resource" {
			resources[resource.Address()] = value
		} else {
			// A reference has one step more: data.TYPE is an object of the blocks of that type.
			root := resource.Kind + "." + resource.Type
			resources[root] = merge(resources[root], record(resource.Name, value))
		}
	}
	dir := &directory{files: files, variables: inputsOf(files)}
	e, _ := newScanner(ctx, Options{}).directoryEvaluator(dir)
	others := e.named
	e.named = func(root, name string) Value {
		if value, isResource := resources[root+"."+name]; isResource {
			return value
		}
		return others(root, name)
	}
	e.evaluateAll(dir)
	return &Code{e, e.state.readsByCall()}
}

// Argument gives an argument as a call with that one input.
func (c *Code) Argument(attribute *hcl.Attribute) *Call {
	inputs := c.e.state.budgeted(func() Value { return c.e.arguments([]*hcl.Attribute{attribute}, nil) })
	return &Call{Range: attribute.Range, Inputs: inputs}
}
