package example

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/sample"
)

// Sample makes up a value for a Plain field, from its description if that spells one out.
func Sample(f *model.Field) cty.Value {
	isCollection := f.Type.IsListType() || f.Type.IsSetType()
	if f.Type == cty.String || isCollection && f.Type.ElementType() == cty.String {
		if text := sample.FromDescription(f.Description); text != "" && isCollection {
			return cty.TupleVal([]cty.Value{cty.StringVal(text)})
		} else if text != "" {
			return cty.StringVal(text)
		}
	}
	return sampleValue(f.Name, f.Type)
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
