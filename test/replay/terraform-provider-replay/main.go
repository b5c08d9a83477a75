// Command terraform-provider-replay serves the provider schema in the file that its argument names. See package replay.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	tfjson "github.com/hashicorp/terraform-json"
	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay/wire"
)

func main() {
	// The library's trace lines, which Terraform parses and then drops, cost more than the requests do.
	os.Setenv("TF_LOG_SDK", "error")
	os.Setenv("TF_LOG_SDK_PROTO", "error")
	var p provider
	text, err := os.ReadFile(os.Args[1])
	if err == nil {
		err = json.Unmarshal(text, &p.schema)
	}
	if err == nil {
		err = tf6server.Serve("registry.terraform.io/tfmodgen/replay", func() proto.ProviderServer { return &p })
	}
	if err != nil {
		log.Fatal(err)
	}
}

type provider struct {
	proto.ProviderServer // nil: a call that no test needs panics
	schema               tfjson.ProviderSchema
}

func (p *provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	return &proto.GetProviderSchemaResponse{
		ServerCapabilities:       &proto.ServerCapabilities{GetProviderSchemaOptional: true, MoveResourceState: true},
		Provider:                 &proto.Schema{Block: &proto.SchemaBlock{}},
		ResourceSchemas:          protoSchemas(p.schema.ResourceSchemas),
		DataSourceSchemas:        protoSchemas(p.schema.DataSourceSchemas),
		EphemeralResourceSchemas: protoSchemas(p.schema.EphemeralResourceSchemas),
	}, nil
}

func (p *provider) PlanResourceChange(_ context.Context, req *proto.PlanResourceChangeRequest) (*proto.PlanResourceChangeResponse, error) {
	block := p.schema.ResourceSchemas[req.TypeName].Block
	config := receive(dump.Resource, req.TypeName, block, req.Config)
	planned := complete(config, block, place{path: req.TypeName}, invent)
	except := os.Getenv(wire.EagerEnv)
	if eager := except != "" && except != req.TypeName; !eager && !planned.RawEquals(decode(block, req.PriorState)) {
		planned = complete(config, block, place{path: req.TypeName}, func(_ string, t cty.Type) cty.Value { return cty.UnknownVal(t) })
	}
	return &proto.PlanResourceChangeResponse{PlannedState: encode(block, planned)}, nil
}

func (p *provider) ApplyResourceChange(_ context.Context, req *proto.ApplyResourceChangeRequest) (*proto.ApplyResourceChangeResponse, error) {
	return &proto.ApplyResourceChangeResponse{NewState: answer(dump.Resource, req.TypeName, p.schema.ResourceSchemas, req.Config)}, nil
}

func (p *provider) ReadDataSource(_ context.Context, req *proto.ReadDataSourceRequest) (*proto.ReadDataSourceResponse, error) {
	return &proto.ReadDataSourceResponse{State: answer(dump.Data, req.TypeName, p.schema.DataSourceSchemas, req.Config)}, nil
}

func (p *provider) OpenEphemeralResource(_ context.Context, req *proto.OpenEphemeralResourceRequest) (*proto.OpenEphemeralResourceResponse, error) {
	return &proto.OpenEphemeralResourceResponse{Result: answer(dump.Ephemeral, req.TypeName, p.schema.EphemeralResourceSchemas, req.Config)}, nil
}

func (p *provider) ReadResource(_ context.Context, req *proto.ReadResourceRequest) (*proto.ReadResourceResponse, error) {
	return &proto.ReadResourceResponse{NewState: req.CurrentState}, nil
}

func (p *provider) UpgradeResourceState(_ context.Context, req *proto.UpgradeResourceStateRequest) (*proto.UpgradeResourceStateResponse, error) {
	block := p.schema.ResourceSchemas[req.TypeName].Block
	state := must(ctyjson.Unmarshal(req.RawState.JSON, dump.BlockType(block)))
	return &proto.UpgradeResourceStateResponse{UpgradedState: encode(block, state)}, nil
}

// MoveResourceState takes any type whose state fits the new one.
func (p *provider) MoveResourceState(_ context.Context, req *proto.MoveResourceStateRequest) (*proto.MoveResourceStateResponse, error) {
	block := p.schema.ResourceSchemas[req.TargetTypeName].Block
	state := must(ctyjson.Unmarshal(req.SourceState.JSON, dump.BlockType(block)))
	return &proto.MoveResourceStateResponse{TargetState: encode(block, state)}, nil
}

func answer(kind dump.Kind, name string, schemas map[string]*tfjson.Schema, config *proto.DynamicValue) *proto.DynamicValue {
	block := schemas[name].Block
	return encode(block, complete(receive(kind, name, block, config), block, place{path: name}, invent))
}

// receive logs and decodes a configuration.
func receive(kind dump.Kind, name string, block *tfjson.SchemaBlock, config *proto.DynamicValue) cty.Value {
	if path := os.Getenv(wire.LogEnv); path != "" {
		file := must(os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
		defer file.Close()
		must(file.Write(append(must(json.Marshal(wire.Request{Kind: kind, Type: name, Config: config.MsgPack})), '\n')))
	}
	return decode(block, config)
}

func decode(block *tfjson.SchemaBlock, value *proto.DynamicValue) cty.Value {
	return must(msgpack.Unmarshal(value.MsgPack, dump.BlockType(block)))
}

func encode(block *tfjson.SchemaBlock, value cty.Value) *proto.DynamicValue {
	return &proto.DynamicValue{MsgPack: must(msgpack.Marshal(value, dump.BlockType(block)))}
}

// must panics on an error. Terraform prints a provider's panic, which fails the test with the cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
