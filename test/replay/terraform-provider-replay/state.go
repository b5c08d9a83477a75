package main

import (
	"hash/crc32"
	"os"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay/wire"
)

type place struct {
	path  string
	inSet bool
}

// complete turns a configuration into a state: write-only values go, and unset computed ones come from compute.
func complete(config cty.Value, block *tfjson.SchemaBlock, at place, compute func(path string, t cty.Type) cty.Value) cty.Value {
	if config.IsNull() || !config.IsKnown() || config.LengthInt() == 0 {
		return config
	}
	fields := config.AsValueMap()
	descend := func(name string, mode tfjson.SchemaNestingMode, inner *tfjson.SchemaBlock) {
		fields[name] = eachObject(fields[name], mode, func(object cty.Value) cty.Value {
			return complete(object, inner, place{at.path + "." + name, at.inSet || mode == tfjson.SchemaNestingModeSet}, compute)
		})
	}
	for name, a := range block.Attributes {
		switch {
		case a.WriteOnly:
			fields[name] = cty.NullVal(fields[name].Type())
		case a.Computed && fields[name].IsNull():
			// Filling an optional value could make two elements of a set equal, or two of a list differ in type.
			if t := dump.AttributeType(a); !a.Optional || !at.inSet && !t.HasDynamicTypes() {
				fields[name] = compute(at.path+"."+name, t)
			}
		case a.AttributeNestedType != nil:
			descend(name, a.AttributeNestedType.NestingMode, &tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes})
		}
	}
	for name, b := range block.NestedBlocks {
		descend(name, b.NestingMode, b.Block)
	}
	return cty.ObjectVal(fields)
}

func eachObject(value cty.Value, mode tfjson.SchemaNestingMode, change func(cty.Value) cty.Value) cty.Value {
	if mode == tfjson.SchemaNestingModeSingle || mode == tfjson.SchemaNestingModeGroup {
		return change(value)
	}
	if value.IsNull() || !value.IsKnown() || value.LengthInt() == 0 {
		return value
	}
	var list []cty.Value
	keyed := map[string]cty.Value{}
	for key, element := range value.Elements() {
		if mode == tfjson.SchemaNestingModeMap {
			keyed[key.AsString()] = change(element)
		} else {
			list = append(list, change(element))
		}
	}
	switch t := value.Type(); {
	case t.IsListType():
		return cty.ListVal(list)
	case t.IsSetType():
		return cty.SetVal(list)
	case t.IsTupleType():
		return cty.TupleVal(list)
	case t.IsMapType():
		return cty.MapVal(keyed)
	}
	return cty.ObjectVal(keyed)
}

// invent makes a value that differs from path to path, so that an output wired to the wrong attribute shows.
func invent(path string, t cty.Type) cty.Value {
	switch sum := crc32.ChecksumIEEE([]byte(path)); {
	case t == cty.Number:
		return cty.NumberIntVal(int64(sum % 100000))
	case t == cty.Bool:
		return cty.BoolVal(sum%2 == 0)
	case t.Equals(cty.List(cty.String)) && os.Getenv(wire.LongListsEnv) != "":
		return cty.ListVal([]cty.Value{cty.StringVal(path), cty.StringVal(path + "2"), cty.StringVal(path + "3")})
	case t.IsListType():
		return cty.ListVal([]cty.Value{invent(path, t.ElementType())})
	case t.IsSetType():
		return cty.SetVal([]cty.Value{invent(path, t.ElementType())})
	case t.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": invent(path, t.ElementType())})
	case t.IsTupleType():
		var elements []cty.Value
		for _, element := range t.TupleElementTypes() {
			elements = append(elements, invent(path, element))
		}
		return cty.TupleVal(elements)
	case t.IsObjectType():
		fields := map[string]cty.Value{}
		for name, field := range t.AttributeTypes() {
			fields[name] = invent(path+"."+name, field)
		}
		return cty.ObjectVal(fields)
	}
	return cty.StringVal(path)
}
