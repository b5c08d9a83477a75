// Command terraform-provider-fussy has, in small, the faults and wordings of the large cloud providers.
// It can only validate: any attempt to configure it, or any secret in its environment, is an error.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"strings"

	proto "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func main() {
	if environment := strings.Join(os.Environ(), "\n"); strings.Contains(environment, "do-not-pass-on") {
		log.Fatal("a secret reached the provider")
	}
	if err := tf6server.Serve("registry.terraform.io/tfmodgen/fussy", func() proto.ProviderServer { return provider{} }); err != nil {
		log.Fatal(err)
	}
}

// config holds the string attributes that are set. One that is unknown holds unknown.
type config map[string]string

const unknown = "(unknown)"

// fussyType has string attributes alone, named in lists that are parted by spaces.
type fussyType struct {
	required, optional, computed string
	// check returns the attribute at fault and the message, or two empty strings.
	check func(config) (attribute, message string)
}

var resources = map[string]fussyType{
	"fussy_plain": {required: "name"},
	"fussy_fragile": {required: "name", check: func(c config) (string, string) {
		if c["name"] != unknown && c["name"] != "safe" {
			panic("a validator that cannot take this value")
		}
		return "", ""
	}},
	"fussy_subnet": {optional: "ip_pool map_ip", computed: "outpost", check: func(c config) (string, string) {
		if c["map_ip"] != "" {
			return "map_ip", "\"map_ip\": all of `ip_pool,map_ip,outpost` must be specified"
		}
		return failIf(c["ip_pool"] != "", "ip_pool", "\"ip_pool\": all of `ip_pool,map_ip` must be specified")
	}},
	"fussy_hasty": {optional: "by_arn by_name", check: func(c config) (string, string) {
		return failIf(c["by_arn"] != "" && c["by_name"] != "", "by_arn", "give by_arn or by_name, and not both")
	}},
	"fussy_role": {optional: "colour name name_prefix parent_arn", computed: "arn", check: func(c config) (string, string) {
		switch isGiven := func(name string) bool { return c[name] != "" && c[name] != unknown }; {
		case isGiven("name") && isGiven("name_prefix"):
			return "name", `"name": conflicts with name_prefix`
		case isGiven("parent_arn") && !strings.HasPrefix(c["parent_arn"], "arn:"):
			return "parent_arn", "invalid ARN"
		default:
			return failIf(isGiven("colour") && c["colour"] != "red", "colour", `expected colour to be one of ["red"], got `+c["colour"])
		}
	}},
	"fussy_secretive": {required: "code", check: func(c config) (string, string) {
		return failIf(c["code"] != unknown && c["code"] != "open sesame", "code", "that is not it")
	}},
	"fussy_sleepy": {required: "name", check: func(c config) (string, string) {
		// Only a plan through the module shows an unknown value.
		if _, err := os.Stat(os.Getenv("HOME") + "/hang"); err == nil && c["name"] == unknown {
			_ = os.WriteFile(os.Getenv("HOME")+"/hanging", nil, 0o600)
			_, _ = os.ReadFile(os.Getenv("HOME") + "/hang") // a pipe, which the test closes
		}
		return failIf(c["name"] != unknown && c["name"] != "zzz", "name", `expected name to be one of ["zzz"], got `+c["name"])
	}},
}

var dataSources = map[string]fussyType{
	"fussy_vpc": {optional: "id"},
	"fussy_region": {optional: "id", check: func(c config) (string, string) {
		return failIf(c["id"] != "", "id", "Invalid or unknown key")
	}},
	"fussy_zone": {optional: "id", check: func(c config) (string, string) {
		return failIf(c["id"] != "" && c["id"] != unknown, "id", "we would rather not")
	}},
	"fussy_image": {optional: "id", check: func(c config) (string, string) {
		return failIf(c["id"] != "" && c["id"] != unknown && !strings.HasPrefix(c["id"], "ami-"), "id", `must start with "ami-"`)
	}},
	"fussy_lookup": {optional: "id", check: func(c config) (string, string) {
		return failIf(c["id"] == unknown, "id", "this must be known")
	}},
}

func failIf(isWrong bool, attribute, message string) (string, string) {
	if isWrong {
		return attribute, message
	}
	return "", ""
}

func (t fussyType) schema() *proto.Schema {
	block := &proto.SchemaBlock{}
	for _, name := range strings.Fields(t.required + " " + t.optional + " " + t.computed) {
		isIn := func(list string) bool { return strings.Contains(" "+list+" ", " "+name+" ") }
		block.Attributes = append(block.Attributes, &proto.SchemaAttribute{
			Name: name, Type: tftypes.String, Required: isIn(t.required), Optional: isIn(t.optional), Computed: isIn(t.computed) || name == "id",
		})
	}
	return &proto.Schema{Block: block}
}

func (t fussyType) validate(encoded *proto.DynamicValue) ([]*proto.Diagnostic, error) {
	value, err := encoded.Unmarshal(t.schema().ValueType())
	var members map[string]tftypes.Value
	if err != nil || value.As(&members) != nil || t.check == nil {
		return nil, err
	}
	set := config{}
	for name, member := range members {
		if text := unknown; !member.IsKnown() || !member.IsNull() && member.As(&text) == nil {
			set[name] = text
		}
	}
	if attribute, message := t.check(set); message != "" {
		return []*proto.Diagnostic{{Severity: proto.DiagnosticSeverityError, Summary: message, Attribute: tftypes.NewAttributePath().WithAttributeName(attribute)}}, nil
	}
	return nil, nil
}

type provider struct {
	proto.ProviderServer // nil: any other call panics
}

func schemas(types map[string]fussyType) map[string]*proto.Schema {
	all := map[string]*proto.Schema{}
	for name, t := range types {
		all[name] = t.schema()
	}
	return all
}

func (provider) GetProviderSchema(context.Context, *proto.GetProviderSchemaRequest) (*proto.GetProviderSchemaResponse, error) {
	return &proto.GetProviderSchemaResponse{Provider: fussyType{}.schema(), ResourceSchemas: schemas(resources), DataSourceSchemas: schemas(dataSources)}, nil
}

func (provider) GetResourceIdentitySchemas(context.Context, *proto.GetResourceIdentitySchemasRequest) (*proto.GetResourceIdentitySchemasResponse, error) {
	return &proto.GetResourceIdentitySchemasResponse{}, nil
}

func (provider) ValidateProviderConfig(context.Context, *proto.ValidateProviderConfigRequest) (*proto.ValidateProviderConfigResponse, error) {
	return &proto.ValidateProviderConfigResponse{}, nil
}

func (provider) StopProvider(context.Context, *proto.StopProviderRequest) (*proto.StopProviderResponse, error) {
	return &proto.StopProviderResponse{}, nil
}

func (provider) ConfigureProvider(context.Context, *proto.ConfigureProviderRequest) (*proto.ConfigureProviderResponse, error) {
	return nil, errors.New("the real provider was configured")
}

func (provider) ValidateResourceConfig(_ context.Context, req *proto.ValidateResourceConfigRequest) (*proto.ValidateResourceConfigResponse, error) {
	diags, err := resources[req.TypeName].validate(req.Config)
	return &proto.ValidateResourceConfigResponse{Diagnostics: diags}, err
}

func (provider) ValidateDataResourceConfig(_ context.Context, req *proto.ValidateDataResourceConfigRequest) (*proto.ValidateDataResourceConfigResponse, error) {
	diags, err := dataSources[req.TypeName].validate(req.Config)
	return &proto.ValidateDataResourceConfigResponse{Diagnostics: diags}, err
}
