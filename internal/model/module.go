package model

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/provider/schema"
)

// Label is the name of the wrapped block in a plain module.
const Label = "this"

// Module is everything that is decided about one module.
type Module struct {
	// Primary is the resource whose inputs are top-level variables. A plain module has no other.
	Primary *Resource
	// Resources holds them all, the primary first.
	Resources []*Resource
	// Variables holds the required ones first, and each group by name.
	Variables []*Variable
	// Locals are those of house rules.
	Locals []*config.Local
	// Outputs holds the named ones. The others can be read only through AllOutputs.
	Outputs []*Output
	// AllOutputs names the output that holds the primary's Results as one object. It is "" if a blueprint writes that
	// name.
	AllOutputs string
	// ResultsLocal names the local that the primary's outputs are read from.
	ResultsLocal string
	// DeprecatedLocal names a local that holds the whole primary, if its type is deprecated. Terraform 1.15 warns
	// of that local once and takes the mark off. Without it, each attribute in each output would warn.
	DeprecatedLocal string
	// Blueprint is nil for a plain module.
	Blueprint       *Blueprint
	RequiredVersion string // the oldest Terraform that runs the module, such as "1.3"
	NoTests         bool
	JSONSchema      bool
	Many            bool
	HasHouseRules   bool
	Omissions       []Omission
	// Notes are sentences for the README about limits of this module.
	Notes []string
	// Warnings are for whoever runs the generator. Many modules may have the same one.
	Warnings []string
	// MismatchedHints lists the paths in the module's hints that its schema does not have.
	MismatchedHints []string
	// Example holds the basic example's arguments by variable name.
	Example map[string]cty.Value
	// ExampleName is set in the result of WithExample.
	ExampleName string
	// CompleteExamples turn on all members of a blueprint between them.
	CompleteExamples []*Example
	TestRuns         []TestRun
	// ExampleOutputs holds the outputs that the examples pass on.
	ExampleOutputs []*Output
	// Mocks holds what the example of a blueprint needs from its mock providers.
	Mocks []Mock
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

// SlowModuleInputs is the size from which Terraform takes many seconds to load a module.
const SlowModuleInputs = 10_000

// CountInputs counts the inputs at every depth.
func (m *Module) CountInputs() (inputs int) {
	for _, resource := range m.WithInputs() {
		inputs += countInputs(resource.Fields)
	}
	return inputs
}

func countInputs(fields []*Field) (inputs int) {
	for _, field := range fields {
		if field.IsInput() || field.Binding.From != nil {
			inputs += 1 + countInputs(field.Fields)
		}
	}
	return inputs
}

// HasSensitiveOutput reports whether the object of all outputs is sensitive.
func (m *Module) HasSensitiveOutput() bool {
	return slices.ContainsFunc(m.Primary.Results, func(o *Output) bool { return o.Sensitive })
}

// Resource is a resource, data or ephemeral block in a module.
type Resource struct {
	Target
	schema.Docs
	Label string
	// Fields holds every top-level attribute and block by name, whether it can be set or not.
	Fields    []*Field
	Identity  []IdentityField
	Lifecycle Lifecycle
	// Results lists what can be read of the resource.
	Results []*Output
	// Suggested holds values to start the example from, by field name: as a rule, those of the provider's page.
	Suggested map[string]cty.Value
	// PlainExample holds the arguments of the plain module's example, if a blueprint may draw on them but need not.
	PlainExample map[string]cty.Value
	Member
}

// Reference is how the module's own code refers to the block.
func (r *Resource) Reference() string {
	switch r.Kind {
	case schema.Resource:
		return r.Type + "." + r.Label
	case CallKind:
		return "module." + r.Label
	default:
		return string(r.Kind) + "." + r.Type + "." + r.Label
	}
}

// Lookup follows a dotted path of schema names. It returns nil if there is no such field.
func (r *Resource) Lookup(dotted string) Path {
	if path, found := Resolve(r.Fields, dotted); found {
		return path
	}
	return nil
}

// HasImplicitID reports whether the module leaves out an id that may yet be a real argument.
func (r *Resource) HasImplicitID() bool {
	id := Find(r.Fields, "id")
	return id != nil && id.Role == Hidden && id.Type == cty.String && id.Computed && id.Description == ""
}

// Output is one top-level field, as the module gives it back. For a blueprint's other outputs, Field only describes the
// value.
type Output struct {
	Name        string
	Field       *Field
	Description string
	Sensitive   bool
	Ephemeral   bool
	// Member is the resource whose Results the output holds, or nil.
	Member *Resource
	// IsWritten marks an output in a blueprint's own code.
	IsWritten bool
}

// IdentityField is one part of the identity by which a resource is imported.
type IdentityField struct {
	Name     string
	Required bool
	Example  cty.Value
}

// Lifecycle is what goes into a resource's lifecycle block.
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
	Path  string
	Cause Cause
	// Reason completes the sentence "PATH is left out: …".
	Reason string
}

// Cause is why an input is left out.
type Cause uint8

// The causes. Only an Inexpressible input needs a warning: the user's settings asked for the others.
const (
	Inexpressible Cause = iota
	HiddenByRule
	BelowMaxDepth
	AboveMinTerraform
	NeverSettable
	InClosedBlock
)
