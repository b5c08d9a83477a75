package schema

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Extras is the documentation of a type that only some programs put into a dump. OpenTofu 1.11 reports none of it.
type Extras struct {
	Identity map[string]IdentityPart `json:"identity,omitempty"`
	// Deprecations holds messages by dotted path. That of the type itself is under "".
	Deprecations map[string]string `json:"deprecations,omitempty"`
}

// IdentityPart is one attribute of an identity schema.
type IdentityPart struct {
	Type     jsontext.Value `json:"type,omitzero"`
	Required bool           `json:"required_for_import,omitzero"`
}

// Size counts the facts.
func (e Extras) Size() int { return len(e.Identity) + len(e.Deprecations) }

type identitySchema struct {
	Attributes map[string]IdentityPart `json:"attributes"`
}

type typeName struct {
	kind Kind
	name string
}

// restoration says how a type's deprecation messages are to differ from the dump's.
type restoration struct {
	messages   map[string]string
	dropOthers bool
}

// IdentityParts returns a resource's identity in the form that Restore takes, or nil.
func (p *Provider) IdentityParts(name string) map[string]IdentityPart {
	var identity identitySchema
	_ = json.Unmarshal(p.identities[name], &identity, lenient) // Identity reports one that is damaged
	return identity.Attributes
}

// Restore fills in the extras that the dump lacks for a type. With dropOthers it also takes away those that extras
// lacks.
func (p *Provider) Restore(kind Kind, name string, extras Extras, dropOthers bool) {
	if p.restored == nil {
		p.restored = map[typeName]restoration{}
	}
	if p.identities == nil {
		p.identities = rawTypes{}
	}
	p.restored[typeName{kind, name}] = restoration{extras.Deprecations, dropOthers}
	switch {
	case kind != Resource:
	case len(extras.Identity) == 0 && dropOthers:
		delete(p.identities, name)
	case len(extras.Identity) > 0 && p.identities[name] == nil:
		p.identities[name], _ = json.Marshal(identitySchema{extras.Identity}) // it was read from JSON
	}
}

func (r restoration) block(block *Block, path string) {
	r.docs(&block.Docs, path)
	r.attributes(block.Attributes, path)
	for name, nested := range block.Blocks {
		r.block(&nested.Block, JoinPath(path, name))
	}
}

func (r restoration) attributes(attributes map[string]*Attribute, above string) {
	for name, attribute := range attributes {
		r.docs(&attribute.Docs, JoinPath(above, name))
		if attribute.NestedType != nil {
			r.attributes(attribute.NestedType.Attributes, JoinPath(above, name))
		}
	}
}

func (r restoration) docs(docs *Docs, path string) {
	if docs.Deprecated && (docs.DeprecationMessage == "" || r.dropOthers && r.messages[path] == "") {
		docs.DeprecationMessage = r.messages[path]
	}
}

// JoinPath adds a name to a dotted path, which may be empty.
func JoinPath(above, name string) string {
	if above == "" {
		return name
	}
	return above + "." + name
}
