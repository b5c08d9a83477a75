package main

import (
	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

var blockModes = map[tfjson.SchemaNestingMode]proto.SchemaNestedBlockNestingMode{
	tfjson.SchemaNestingModeSingle: proto.SchemaNestedBlockNestingModeSingle,
	tfjson.SchemaNestingModeGroup:  proto.SchemaNestedBlockNestingModeGroup,
	tfjson.SchemaNestingModeList:   proto.SchemaNestedBlockNestingModeList,
	tfjson.SchemaNestingModeSet:    proto.SchemaNestedBlockNestingModeSet,
	tfjson.SchemaNestingModeMap:    proto.SchemaNestedBlockNestingModeMap,
}

var objectModes = map[tfjson.SchemaNestingMode]proto.SchemaObjectNestingMode{
	tfjson.SchemaNestingModeSingle: proto.SchemaObjectNestingModeSingle,
	tfjson.SchemaNestingModeList:   proto.SchemaObjectNestingModeList,
	tfjson.SchemaNestingModeSet:    proto.SchemaObjectNestingModeSet,
	tfjson.SchemaNestingModeMap:    proto.SchemaObjectNestingModeMap,
}

func protoSchemas(schemas map[string]*tfjson.Schema) map[string]*proto.Schema {
	out := map[string]*proto.Schema{}
	for name, schema := range schemas {
		out[name] = &proto.Schema{Version: int64(schema.Version), Block: protoBlock(schema.Block)}
	}
	return out
}

func protoBlock(block *tfjson.SchemaBlock) *proto.SchemaBlock {
	out := &proto.SchemaBlock{Attributes: protoAttributes(block.Attributes), Description: block.Description, Deprecated: block.Deprecated}
	for name, b := range block.NestedBlocks {
		out.BlockTypes = append(out.BlockTypes, &proto.SchemaNestedBlock{
			TypeName: name, Block: protoBlock(b.Block), Nesting: blockModes[b.NestingMode],
			MinItems: int64(b.MinItems), MaxItems: int64(b.MaxItems),
		})
	}
	return out
}

func protoAttributes(attributes map[string]*tfjson.SchemaAttribute) (out []*proto.SchemaAttribute) {
	for name, a := range attributes {
		attribute := &proto.SchemaAttribute{
			Name: name, Description: a.Description, Deprecated: a.Deprecated,
			Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly,
		}
		if nested := a.AttributeNestedType; nested != nil {
			attribute.NestedType = &proto.SchemaObject{Attributes: protoAttributes(nested.Attributes), Nesting: objectModes[nested.NestingMode]}
		} else {
			attribute.Type = must(tftypes.ParseJSONType(must(a.AttributeType.MarshalJSON()))) //nolint:staticcheck // The only way in from a dump's types.
		}
		out = append(out, attribute)
	}
	return out
}
