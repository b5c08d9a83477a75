package schema

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// MaxDepth bounds how deep blocks, attributes and types may nest. The deepest in aws is 14.
const MaxDepth = 100

// These types mirror terraform-json's, which drop deprecation messages.

// Block is the body of a type or of a nested block.
type Block struct {
	Attributes map[string]*Attribute   `json:"attributes"`
	Blocks     map[string]*NestedBlock `json:"block_types"`
	Docs
}

// Docs is what a provider says about a block or an attribute.
type Docs struct {
	Description        string `json:"description"`
	Deprecated         bool   `json:"deprecated"`
	DeprecationMessage string `json:"deprecation_message"`
}

// Nesting says how many objects a nested block or attribute holds.
type Nesting struct {
	Mode     tfjson.SchemaNestingMode `json:"nesting_mode"`
	MinItems int                      `json:"min_items"`
	MaxItems int                      `json:"max_items"`
}

// NestedBlock is a block inside another.
type NestedBlock struct {
	Nesting
	Block Block `json:"block"`
}

// NestedType is the type of an attribute whose fields have flags of their own.
type NestedType struct {
	Nesting
	Attributes map[string]*Attribute `json:"attributes"`
}

// Attribute has either a Type or a NestedType.
type Attribute struct {
	Type       Type        `json:"type"`
	NestedType *NestedType `json:"nested_type"`
	Required   bool        `json:"required"`
	Optional   bool        `json:"optional"`
	Computed   bool        `json:"computed"`
	Sensitive  bool        `json:"sensitive"`
	WriteOnly  bool        `json:"write_only"`
	Docs
}

var errTooDeep = fmt.Errorf("nesting is deeper than the limit of %d levels", MaxDepth)

// Decode returns the schema of one of the provider's types.
func (p *Provider) Decode(kind Kind, name string) (*Block, error) {
	var typeSchema struct {
		Block *Block `json:"block"`
	}
	err := json.Unmarshal(p.types[kind][name], &typeSchema, lenient)
	if err == nil && typeSchema.Block == nil {
		err = errors.New("it has no block")
	}
	if err == nil {
		err = typeSchema.Block.check(0)
	}
	if err != nil {
		return nil, fmt.Errorf("the schema of %s %s cannot be read: %w; leave it out with --exclude, or %s", kind.Noun(),
			name, err, dumpAgain)
	}
	if restored, ok := p.restored[typeName{kind, name}]; ok {
		restored.block(typeSchema.Block, "")
	}
	return typeSchema.Block, nil
}

// Identity returns the attributes by which a resource is imported, or nil if it has none.
func (p *Provider) Identity(name string) (map[string]*tfjson.IdentityAttribute, error) {
	if p.identities[name] == nil {
		return nil, nil
	}
	var identity tfjson.IdentitySchema
	if err := json.Unmarshal(p.identities[name], &identity, lenient); err != nil {
		return nil, fmt.Errorf("the identity schema of %s cannot be read: %w; %s", name, err, dumpAgain)
	}
	return identity.Attributes, nil
}

// check makes sure that a reader can walk the block without meeting a hole or running too deep.
func (b *Block) check(depth int) error {
	if err := checkAttributes(b.Attributes, depth); err != nil {
		return err
	}
	for name, nested := range b.Blocks {
		if nested == nil {
			return fmt.Errorf("block %q is null", name)
		}
		if b.Attributes[name] != nil {
			return fmt.Errorf("%q is both an attribute and a block", name)
		}
		if err := nested.Block.check(depth + 1); err != nil {
			return err
		}
	}
	return nil
}

func checkAttributes(attributes map[string]*Attribute, depth int) error {
	if depth > MaxDepth {
		return errTooDeep
	}
	for name, attribute := range attributes {
		if attribute == nil || attribute.NestedType == nil && attribute.Type.Type == cty.NilType {
			return fmt.Errorf("attribute %q has no type", name)
		}
		if attribute.NestedType != nil {
			if err := checkAttributes(attribute.NestedType.Attributes, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
