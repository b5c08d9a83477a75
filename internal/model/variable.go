package model

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
)

// Variable is one input of a module.
type Variable struct {
	Name        string
	Field       *Field
	Description string
	// Undescribed means that Description only repeats the name, since tflint wants one.
	Undescribed bool
	// Type is the shape that a caller passes, even if the variable is Untyped.
	Type *Type
	// Untyped means that no type constraint can state Type, so the variable is `any` and may lack keys.
	Untyped bool
	// Default is cty.NilVal if a call must set the variable.
	Default   cty.Value
	Sensitive bool
	Ephemeral bool
	// Companion is the `_write_only` variable that carries the write-only leaves of Field, if it has any.
	Companion   *Variable
	IsCompanion bool
	Limits      []Limit
	Validations []Validation
	// Declaration is the block that a person wrote, in a house rule or, if IsWritten, in the blueprint. It is nil for a
	// generated variable.
	Declaration *config.Variable
	IsWritten   bool
}

// Required reports whether a call must set the variable.
func (v *Variable) Required() bool { return v.Default == cty.NilVal }

// Nullable reports whether null reaches the module. Otherwise Terraform refuses it, or takes the default.
func (v *Variable) Nullable() bool {
	if v.Declaration != nil {
		return v.Declaration.Nullable
	}
	return !v.Required() && v.Default.IsNull()
}

// WriteOnly reports whether the variable's value never reaches a plan or state.
func (v *Variable) WriteOnly() bool {
	return v.IsCompanion || v.Field.WriteOnly || v.Declaration != nil && v.Ephemeral
}

// KeysInside returns the fields that a caller can set inside an object of this variable, by name.
func (v *Variable) KeysInside(object *Field) []*Field {
	return slices.DeleteFunc(slices.Clone(object.Fields), func(field *Field) bool { return !v.Carries(field) })
}

// Carries reports whether a field somewhere under the variable's own is set through this variable.
func (v *Variable) Carries(field *Field) bool {
	if v.IsCompanion {
		return field.IsInput() && (field.NestedWriteOnly || field.HoldsWriteOnly)
	}
	return field.IsInput() && !field.NestedWriteOnly
}

// Type is the type of a variable, or of a key inside one. Its Field gives the name, the Shape and a Plain type.
type Type struct {
	Field *Field
	// Keys are those of the object, or of each object, in the order in which they are declared.
	Keys []Type
	// Optional marks a key that a caller may leave out. It then has Default, which may be null.
	Optional bool
	Default  cty.Value
}

// NeedsAny reports whether only `any` can stand for the type as a whole. Inside a collection,
// `any` would force all elements to one type, and turn 1 into "1".
func (t *Type) NeedsAny(inCollection bool) bool {
	if t.Field.Shape == Plain {
		return t.Field.AnyType && inCollection
	}
	return slices.ContainsFunc(t.Keys, func(key Type) bool {
		return !CanBeTypeKey(key.Field.Name, len(t.Keys)) || key.NeedsAny(inCollection || t.Field.Shape != Object)
	})
}

// Limit is a rule about a value that its type cannot express.
type Limit struct {
	Path               Path // from the variable's field down
	MinItems, MaxItems int  // 0 for none
	NotNull            bool
}

// Validation is a house rule's validation block.
type Validation struct {
	*config.Validation
	// SkipNull means that the condition is not to be tried on an input that was left out.
	SkipNull bool
}
