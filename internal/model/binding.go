package model

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Binding says where a resource takes a field's value from. The zero value sets nothing.
type Binding struct {
	// Input is the variable that holds the value, at the field's own path.
	Input *Variable
	// From leads from a variable to the input that holds the value, if an input block has put that at another path.
	From Path
	// Literal is cty.NilVal if there is none.
	Literal cty.Value
	// Written is what a blueprint's own code says of the field, or nil.
	Written *Written
	// Expressions come from `set` rules, after one that follows the primary. The first one's `input` is what is
	// written, else what the caller gave, else the field's Value; each further one takes the result of the one before.
	Expressions []*Expression
	// HoldsExpression is set if a field further down has Expressions.
	HoldsExpression bool
	// Sensitive is set if the value is made from a secret.
	Sensitive bool
}

// IsBound reports whether the resource sets the field, once it has the object around it.
func (f *Field) IsBound() bool {
	return !f.IsExtra && (f.IsInput() || f.Role == Derived || f.Binding.Literal != cty.NilVal)
}

// IsOpened reports whether the field is a block that a blueprint writes, and whose other fields are inputs.
func (f *Field) IsOpened() bool { return f.Binding.Written != nil && f.Binding.Written.Opened }

// Written is an argument or a block in a blueprint.
type Written struct {
	// Code is an argument's expression. Its Expr is nil for blocks.
	tfexpr.Code
	Range hcl.Range
	// IsRequired marks an argument that the resource cannot do without, whether or not its input is optional.
	IsRequired bool
	// IsRepeated marks a block that is written twice or more, or as dynamic. MayBeNone marks one that is only dynamic.
	IsRepeated, MayBeNone bool
	// MayBeUnset marks an opened block whose input is null by default, since the code asks whether it is set.
	MayBeUnset bool
	// Opened marks a block that is written once, or that `open` names. The field's own Fields say what is in the first.
	Opened bool
	// Bodies holds the fields of each block that is not opened, in file order. None is an input.
	Bodies [][]*Field
	// Further stands for the blocks that a caller adds after the written ones, or is nil.
	Further *Field
}

// Expression is a house rule's code, cut where it reads the resource's values.
type Expression struct {
	tfexpr.Code
	// Slots are in the order of the text.
	Slots []Slot
	// SharedMap, if set, is code for a map that may be null, and that the expression only merges its input into.
	SharedMap string
}

// Slot is a piece of an Expression that stands for a value of the resource.
type Slot struct {
	Range hcl.Range
	// Path is the field that var.NAME reads, or nil for `input`.
	Path Path
}

// Fill gives the expression's text, with what value returns in each slot.
func (e *Expression) Fill(value func(Slot) string) (text string) {
	rest := e.Expr.Range()
	for _, slot := range e.Slots {
		before := rest
		before.End, rest.Start = slot.Range.Start, slot.Range.End
		text += tfexpr.Text(e.File, before) + value(slot)
	}
	return text + tfexpr.Text(e.File, rest)
}

// LoopNames lists the names that the expression's own loops bind.
func (e *Expression) LoopNames() (names []string) {
	_ = hclsyntax.VisitAll(e.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if loop, isLoop := node.(*hclsyntax.ForExpr); isLoop {
			names = append(names, loop.KeyVar, loop.ValVar)
		}
		return nil
	})
	return names
}
