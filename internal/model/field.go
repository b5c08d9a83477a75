package model

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
)

// Syntax is how a field is written in the wrapped block.
type Syntax uint8

const (
	// Attribute is assigned, and has no Fields.
	Attribute Syntax = iota
	// ObjectAttribute is an attribute whose type is an object or a collection of them. Terraform wants all its Fields
	// spelled out.
	ObjectAttribute
	// NestedAttribute is assigned, and its Fields have flags of their own.
	NestedAttribute
	// Block is a nested block.
	Block
)

// Shape is how many objects a field holds.
type Shape uint8

// The shapes. A Plain field is described by its Type alone.
const (
	Plain Shape = iota
	Object
	List
	Set
	Map
)

// Role is the part that a caller has in a field's value.
type Role uint8

const (
	// ReadOnly fields are set by the provider alone.
	ReadOnly Role = iota
	// Required fields must be given by the caller.
	Required
	// Optional fields may be given by the caller.
	Optional
	// Fixed fields always get Value from the module.
	Fixed
	// Hidden fields could be set on the raw type, but not through this module.
	Hidden
	// Derived fields are no inputs: the module makes their values, as their Binding says.
	Derived
)

// Field is an attribute or a block, at any depth.
type Field struct {
	Name string
	schema.Docs
	// PageText is from the provider's page. It is kept apart from Description, since it must decide nothing but prose.
	PageText string
	Syntax   Syntax
	Role     Role
	Binding  Binding
	// Nesting is the shape in the wrapped type's own value, and so in outputs.
	Nesting Shape
	// Shape is the shape that a caller passes. It is never Set: a list keeps order and sensitive leaves.
	Shape              Shape
	Type               cty.Type // if Plain
	Fields             []*Field // by name, if not Plain
	MinItems, MaxItems int      // 0 for none

	Computed  bool // the provider supplies a value if there is none
	Sensitive bool
	WriteOnly bool
	// NestedWriteOnly marks a write-only field below the top level, and all inside it. It is set through the variable's
	// Companion.
	NestedWriteOnly bool
	HoldsWriteOnly  bool
	// Withheld marks a field that outputs leave out, though they hold its siblings: it is deprecated, or a set with such a
	// field.
	Withheld bool
	// AnyType marks a Plain field whose Type no constraint can state.
	AnyType bool
	// IsExtra marks a key that an input block adds to an object. The wrapped block has no such field.
	IsExtra bool
	// Escaped marks a top-level name that Terraform would take for a meta-argument.
	Escaped bool
	// Iterator names a Block's element inside its dynamic block.
	Iterator string

	// Value is the default of an Optional field or the value of a Fixed one. It is cty.NilVal if there is none.
	Value cty.Value
	// NotNull marks a nested field that a house rule does not let a caller set to null.
	NotNull bool

	// Allowed and Groups were learned from the provider. They are told to the reader and not
	// to Terraform, since a newer provider may allow more. A group names its inputs as seen from this one.
	Allowed []string
	Groups  []hints.Group

	// Example is the user's value for the example; it may leave out what the field requires.
	Example cty.Value
	// Inexpressible marks a field that Terraform's syntax cannot set, whatever the rules say.
	Inexpressible bool
}

// IsSettled reports whether the user has decided the field's value in the example, so that no hint may.
func (f *Field) IsSettled() bool { return f.Example != cty.NilVal || f.Value != cty.NilVal }

// IsInput reports whether a caller can set the field.
func (f *Field) IsInput() bool { return f.Role == Required || f.Role == Optional }

// HasDefault reports whether a house rule gives the field a value when the caller does not.
func (f *Field) HasDefault() bool { return f.Role == Optional && f.Value != cty.NilVal }

// Default is what an Optional field is when left out: a rule's value, no blocks, or null.
func (f *Field) Default() cty.Value {
	switch {
	case f.HasDefault():
		return f.Value
	case f.Syntax == Block && f.Shape == List:
		return cty.EmptyTupleVal
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// IsSingle reports whether the field holds one object at most, in whichever style it is passed.
func (f *Field) IsSingle() bool {
	return f.Nesting == Object || f.Syntax == Block && f.MaxItems == 1
}

// HoldsSensitive reports whether the field, or anything under it, is sensitive or made from a secret.
func (f *Field) HoldsSensitive() bool {
	return f.Sensitive || f.Binding.Sensitive || slices.ContainsFunc(f.Fields, (*Field).HoldsSensitive)
}

// HoldsWithheld reports whether outputs leave out the field, or anything under it.
func (f *Field) HoldsWithheld() bool {
	return f.Withheld || slices.ContainsFunc(f.Fields, (*Field).HoldsWithheld)
}
