package randconfig

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
)

// Prelude declares the resource that Options.Unknown reads. Its type is UnknownType.
const Prelude = "resource \"probe_unknown\" \"this\" {}\n"

// EphemeralPrelude declares the variable that Options.Ephemeral reads.
const EphemeralPrelude = "variable \"ephemeral_true\" {\n  default   = true\n  ephemeral = true\n}\n"

// unknownTrue is unknown in a plan and true after apply.
const unknownTrue = `probe_unknown.this.string != ""`

var unknowns = []struct {
	name string
	fits cty.Type
}{
	{"string", cty.String}, {"number", cty.Number}, {"bool", cty.Bool},
	{"list", cty.List(cty.String)}, {"set", cty.Set(cty.String)}, {"map", cty.Map(cty.String)},
}

// UnknownType has only computed attributes. Give it to the replay provider beside the types under test.
var UnknownType = func() dump.Type {
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for _, source := range unknowns {
		block.Attributes[source.name] = &tfjson.SchemaAttribute{AttributeType: source.fits, Computed: true}
	}
	return dump.Type{Provider: "registry.terraform.io/tfmodgen/probe", Kind: dump.Resource, Name: "probe_unknown", Block: block}
}()
