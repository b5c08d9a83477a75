package example

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/sample"
)

// Sample makes up a value for the Plain field that ends a path in a module.
func Sample(m *model.Module, path model.Path) cty.Value {
	e := maker{typeName: m.Primary.Type}
	if len(path) > 1 {
		e = e.inside(path[len(path)-2])
	}
	return e.sample(path.Last())
}

// sample goes by the field's description if that spells out a value, and else by its name.
func (e maker) sample(field *model.Field) cty.Value {
	switch ty := field.Type; {
	case ty == cty.String:
		return cty.StringVal(e.sampleString(field))
	case !ty.IsCollectionType() || ty.ElementType() != cty.String:
		return sampleValue(field.Name, ty)
	case ty.IsMapType():
		return cty.ObjectVal(map[string]cty.Value{sample.Word: cty.StringVal(sample.String(field.Name))})
	default:
		return cty.TupleVal([]cty.Value{cty.StringVal(e.sampleString(field))})
	}
}

func (e maker) sampleString(field *model.Field) string {
	if text := sample.FromDescription(field.Description); text != "" {
		return text
	}
	return sample.Place{Type: e.typeName, Parent: e.parent, Name: field.Name}.String()
}

// sampleValue makes up a value that fits a type and, where it tells anything, a name.
func sampleValue(name string, ty cty.Type) cty.Value {
	switch {
	case ty == cty.Bool:
		return cty.True
	case ty == cty.Number:
		return cty.NumberIntVal(sample.Number(name))
	case ty == cty.String:
		return cty.StringVal(sample.String(name))
	case ty.IsListType(), ty.IsSetType():
		return cty.TupleVal([]cty.Value{sampleValue(name, ty.ElementType())})
	case ty.IsMapType():
		return cty.ObjectVal(map[string]cty.Value{sample.Word: sampleValue("", ty.ElementType())})
	case ty.IsTupleType():
		var elements []cty.Value
		for _, element := range ty.TupleElementTypes() {
			elements = append(elements, sampleValue(name, element))
		}
		return cty.TupleVal(elements)
	case ty.IsObjectType():
		members := map[string]cty.Value{}
		for name, member := range ty.AttributeTypes() {
			members[name] = sampleValue(name, member)
		}
		return cty.ObjectVal(members)
	default:
		return cty.EmptyObjectVal
	}
}

// Identity makes up a part of the identity by which a resource is imported.
func Identity(name string, ty cty.Type) cty.Value {
	if ty == cty.NilType || ty == cty.String {
		return cty.StringVal("<" + name + ">")
	}
	return sampleValue(name, ty)
}
