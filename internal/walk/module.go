// Package walk turns a provider's schema and the user's settings into a sorted model
// of each module. It is the only reader of schema flags: every decision about a name,
// a type or an example is made here, once.
package walk

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/schema"
)

// Label is the name of the wrapped block in every module.
const Label = "this"

// Target names one type to wrap.
type Target struct {
	Provider *Provider
	Kind     schema.Kind
	Type     string
}

// Dir is the module's folder under the output folder, with forward slashes.
func (t Target) Dir() string { return path.Join(t.Provider.Folder, t.Kind.Folder(), t.Type) }

// Reference is how the module's own code refers to the wrapped block.
func (t Target) Reference() string {
	if t.Kind == schema.Resource {
		return t.Type + "." + Label
	}
	return string(t.Kind) + "." + t.Type + "." + Label
}

// NeedsProviderArgument reports whether Terraform would guess another provider from the type's name.
func (t Target) NeedsProviderArgument() bool {
	prefix, _, _ := strings.Cut(t.Type, "_")
	return prefix != t.Provider.LocalName()
}

// ReadDocs returns what the provider says of the type, without building its module.
func (t Target) ReadDocs() (schema.Docs, error) {
	block, err := t.Provider.Schema.Decode(t.Kind, t.Type)
	if err != nil {
		return schema.Docs{}, err
	}
	return block.Docs, nil
}

// Module is everything that is decided about one wrapper module.
type Module struct {
	Target
	schema.Docs
	// Fields holds every top-level attribute and block by name, whether it can be set or not.
	Fields []*Field
	// Variables holds the required ones first, and each group by name.
	Variables []*Variable
	Outputs   []*Output
	// AllOutputs names the output that holds the others as one object.
	AllOutputs      string
	RequiredVersion string // the oldest Terraform that runs the module, such as "1.3"
	Identity        []IdentityField
	Lifecycle       Lifecycle
	Many            bool
	HasHouseRules   bool
	Omissions       []Omission
	// Notes are sentences for the README about limits of this module.
	Notes []string
	// Warnings are for whoever runs the generator. Many modules may have the same one.
	Warnings []string
	// Example holds the example's arguments by variable name.
	Example map[string]cty.Value
	// ExampleProblem says why the example does not plan, if that is known.
	ExampleProblem string
}

// Variable returns the variable of that name, or nil.
func (m *Module) Variable(name string) *Variable {
	for _, variable := range m.Variables {
		if variable.Name == name {
			return variable
		}
	}
	return nil
}

// VariableFor returns the variable that sets a top-level field, or nil.
func (m *Module) VariableFor(field *Field) *Variable {
	for _, variable := range m.Variables {
		if variable.Field == field && !variable.IsCompanion {
			return variable
		}
	}
	return nil
}

// Variable is one input of a module.
type Variable struct {
	Name        string
	Field       *Field
	Description string
	// Untyped means that no type constraint fits, so the variable is `any` and may lack keys.
	Untyped   bool
	Sensitive bool
	Ephemeral bool
	// Companion is the `_write_only` variable that carries the write-only leaves of Field, if it has any.
	Companion   *Variable
	IsCompanion bool
	Limits      []Limit
	Validations []Validation
}

// Required reports whether a call must set the variable.
func (v *Variable) Required() bool { return !v.IsCompanion && v.Field.Role == Required }

// WriteOnly reports whether the variable's value never reaches a plan or state.
func (v *Variable) WriteOnly() bool { return v.IsCompanion || v.Field.WriteOnly }

// HoldsAnyType reports whether `any` is somewhere in the variable's type, which then cannot go into a collection.
func (v *Variable) HoldsAnyType() bool { return v.needsAnyType(v.Field, true) }

// KeysInside returns the fields that a caller can set inside an object of this variable.
func (v *Variable) KeysInside(object *Field) []*Field {
	keys := make([]*Field, 0, len(object.Fields))
	for _, field := range object.Fields {
		if v.Carries(field) {
			keys = append(keys, field)
		}
	}
	return keys
}

// Carries reports whether a field somewhere under the variable's own is set through this variable.
func (v *Variable) Carries(field *Field) bool {
	if v.IsCompanion {
		return field.IsInput() && (field.SetApart || field.HoldsSetApart)
	}
	return field.IsInput() && !field.SetApart
}

// Limit is a rule about a value that its type cannot express.
type Limit struct {
	Path               []*Field // from the variable's field down
	MinItems, MaxItems int      // 0 for none
	NotNull            bool
}

// Validation is a house rule's validation block.
type Validation struct {
	*config.Validation
	// SkipNull means that the condition is not to be tried on an input that was left out.
	SkipNull bool
}

// Output is one top-level field, as the module gives it back.
type Output struct {
	Name        string
	Field       *Field
	Description string
	Sensitive   bool
}

// IdentityField is one part of the identity by which a resource is imported.
type IdentityField struct {
	Name     string
	Required bool
	Example  cty.Value
}

// Lifecycle is what goes into the wrapped resource's lifecycle block.
type Lifecycle struct {
	PreventDestroy      bool
	CreateBeforeDestroy bool
	IgnoreAllChanges    bool
	IgnoreChanges       []hcl.Traversal
}

// IsSet reports whether the resource needs a lifecycle block.
func (l Lifecycle) IsSet() bool {
	return l.PreventDestroy || l.CreateBeforeDestroy || l.IgnoreAllChanges || len(l.IgnoreChanges) > 0
}

// Omission is an input of the wrapped type that the module does not have.
type Omission struct {
	Path   string
	Reason string
	// Asked is set if the user's settings left it out, so that it needs no warning.
	Asked bool
}
