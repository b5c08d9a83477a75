// Package dump reads schema dumps for the tests with terraform-json, apart from the product's own reader.
package dump

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Kind is the keyword that opens a type's block.
type Kind string

// The kinds of type that a module can wrap.
const (
	Resource  Kind = "resource"
	Data      Kind = "data"
	Ephemeral Kind = "ephemeral"
)

// Type is one resource, data source or ephemeral resource.
type Type struct {
	Provider string // host/namespace/name
	Kind     Kind
	Name     string
	Block    *tfjson.SchemaBlock
}

// LocalName is the name that a configuration gives the type's provider.
func (t Type) LocalName() string { return path.Base(t.Provider) }

// Dir is the folder of the type's module, below the output folder.
func (t Type) Dir() string { return path.Join(t.LocalName(), string(t.Kind[:1]), t.Name) }

// Address refers to the block of this type that has the given label.
func (t Type) Address(label string) string {
	if t.Kind == Resource {
		return t.Name + "." + label
	}
	return string(t.Kind) + "." + t.Name + "." + label
}

// Read decodes a .json or .json.gz dump.
func Read(file string) (*tfjson.ProviderSchemas, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var text io.Reader = f
	if strings.HasSuffix(file, ".gz") {
		if text, err = gzip.NewReader(f); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	var schemas tfjson.ProviderSchemas
	if err := json.NewDecoder(text).Decode(&schemas); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return &schemas, nil
}

func byKind(p *tfjson.ProviderSchema) map[Kind]map[string]*tfjson.Schema {
	return map[Kind]map[string]*tfjson.Schema{
		Resource: p.ResourceSchemas, Data: p.DataSourceSchemas, Ephemeral: p.EphemeralResourceSchemas,
	}
}

// Types lists every type of a dump, by provider, kind and name.
func Types(schemas *tfjson.ProviderSchemas) []Type {
	var types []Type
	for _, address := range slices.Sorted(maps.Keys(schemas.Schemas)) {
		kinds := byKind(schemas.Schemas[address])
		for _, kind := range []Kind{Resource, Data, Ephemeral} {
			for _, name := range slices.Sorted(maps.Keys(kinds[kind])) {
				types = append(types, Type{address, kind, name, kinds[kind][name].Block})
			}
		}
	}
	return types
}

// Of makes a dump that holds only the given types.
func Of(types ...Type) *tfjson.ProviderSchemas {
	schemas := &tfjson.ProviderSchemas{FormatVersion: "1.0", Schemas: map[string]*tfjson.ProviderSchema{}}
	for _, t := range types {
		if schemas.Schemas[t.Provider] == nil {
			schemas.Schemas[t.Provider] = &tfjson.ProviderSchema{
				ResourceSchemas:          map[string]*tfjson.Schema{},
				DataSourceSchemas:        map[string]*tfjson.Schema{},
				EphemeralResourceSchemas: map[string]*tfjson.Schema{},
			}
		}
		byKind(schemas.Schemas[t.Provider])[t.Kind][t.Name] = &tfjson.Schema{Block: t.Block}
	}
	return schemas
}

// BlockType is the type of a block's value as Terraform and a provider exchange it.
func BlockType(block *tfjson.SchemaBlock) cty.Type {
	fields := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		fields[name] = AttributeType(attribute)
	}
	for name, nested := range block.NestedBlocks {
		fields[name] = nest(nested.NestingMode, BlockType(nested.Block))
		// Repeated blocks with a dynamic attribute may differ in type, so they travel as a tuple or an object.
		if fields[name].IsCollectionType() && fields[name].HasDynamicTypes() {
			fields[name] = cty.DynamicPseudoType
		}
	}
	return cty.Object(fields)
}

// AttributeType is the type of an attribute's value, nested or not.
func AttributeType(attribute *tfjson.SchemaAttribute) cty.Type {
	nested := attribute.AttributeNestedType
	if nested == nil {
		return attribute.AttributeType
	}
	return nest(nested.NestingMode, BlockType(&tfjson.SchemaBlock{Attributes: nested.Attributes}))
}

func nest(mode tfjson.SchemaNestingMode, object cty.Type) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeList:
		return cty.List(object)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(object)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(object)
	}
	return object
}
