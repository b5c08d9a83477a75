package emit

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
)

// Raw writes the block that a module makes of these arguments, house rules included, with no variables.
// The arguments go by schema name.
func Raw(resource *model.Resource, label string, arguments map[string]cty.Value) []byte {
	return writeHCL(func(file *body) {
		b := file.block(string(resource.Kind), resource.Type, label)
		b.set("provider", resource.Provider.LocalName())
		b.resourceFields(boundTo(resource.Fields, passedOn(resource.Fields, model.Block, arguments)), origin{})
	})
}

// passedOn adds the defaults and fixed values to an object's members, at every depth.
func passedOn(fields []*model.Field, syntax model.Syntax, given map[string]cty.Value) map[string]cty.Value {
	members := map[string]cty.Value{}
	for _, field := range fields {
		value := given[field.Name]
		if !model.IsPresent(value) {
			value = field.Value
		}
		switch {
		case model.IsPresent(value) && field.Shape == model.Plain:
			members[field.Name] = value
		case model.IsPresent(value):
			members[field.Name] = field.MapObjects(value, func(object cty.Value) cty.Value {
				return cty.ObjectVal(passedOn(field.Fields, field.Syntax, object.AsValueMap()))
			})
		case syntax == model.ObjectAttribute:
			members[field.Name] = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return members
}
