package model

import (
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/terraform/load"
)

// ReferenceFile holds the part of a blueprint's documentation that would bury its README.
const ReferenceFile = "REFERENCE.md"

// IsPage reports whether a file's name is that of a module's documentation.
func IsPage(name string) bool { return name == "README.md" || name == ReferenceFile }

// Blueprint is what a module has beyond a plain one when a person wrote its resources.
type Blueprint struct {
	*blueprint.Folder
	// DataSources holds the data and ephemeral blocks. House rules hold for them, and only opened ones have inputs.
	DataSources []*Resource
	// Calls holds the calls of other blueprints.
	Calls []*Resource
	// ExampleBlocks holds the types of the resources and data sources that the blueprint's own examples add.
	ExampleBlocks []*Resource
	// RuleVariables holds, by name, those that the house rules for its blocks read.
	RuleVariables map[string]*config.Variable
	// Requirements holds every provider that the code names, by local name.
	Requirements []Requirement
	// RaisesVersion is set if the written required_version, if any, allows less than the module's.
	RaisesVersion bool
	Wiring        []Wire
}

// Requirement is a provider that a module needs.
type Requirement struct {
	Name   string // the local name
	Source string
	// Constraint joins the written one and that of the version generated from.
	Constraint string
	// Aliases are the further configurations that a caller must pass.
	Aliases []string
	// Provider is nil if the module has no resource of it, or the library has no schema for it.
	Provider *Provider
}

// Wire says that the block at the address To reads, or waits for, the one at From.
type Wire struct{ From, To string }

// Member is a resource's place in a blueprint. It is the zero value in a plain module.
type Member struct {
	// Written is the resource's block.
	Written   *load.Resource
	Instances Instances
	// Called is the module behind a call of another blueprint, and else nil.
	Called *Module
	// Inputs stands for all the resource's fields as one object, or a map of them. It is nil for the primary and its
	// twins. Its Binding.Input is the member's variable, or nil if there is nothing left to set.
	Inputs *Field
	// EntryKey is the expression by which an instance finds its entry in the variable. It is "" if that is each.value.
	EntryKey string
	// Twins are the resources that take the primary's place, and its inputs, when it is not made. Only it has any.
	Twins []*Resource
	// MayLackInputs is set if the resource can exist while its variable is null.
	MayLackInputs bool
	// Preconditions stand in for the validations of house rules, and see the values that the resource gets.
	Preconditions []Precondition
}

// HasInstanceKeys reports whether the resource is a list or a map. With OpenTofu's `enabled` it is an object or null.
func (m *Member) HasInstanceKeys() bool {
	return m.Written != nil && (m.Written.Attributes["count"] != nil || m.Written.Attributes["for_each"] != nil)
}

// Instances says how many of a resource a module makes, and so what its output is.
type Instances uint8

const (
	// One instance is read as an object.
	One Instances = iota
	// AtMostOne is read as an object or null.
	AtMostOne
	// Counted instances are read as a list.
	Counted
	// Keyed instances are read as a map.
	Keyed
)

// Precondition is a house rule's validation of one resource.
type Precondition struct {
	Condition, Message *Expression
	// UnlessNull is the field that must have a value for the condition to be tried, or nil.
	UnlessNull *Field
}

// Name is the blueprint's name, or the type of a plain module.
func (m *Module) Name() string {
	if m.Blueprint != nil {
		return m.Blueprint.Settings.Name
	}
	return m.Primary.Type
}

// Dir is the module's folder under the output folder, with forward slashes.
func (m *Module) Dir() string {
	if m.Blueprint != nil {
		return m.Blueprint.Settings.Name
	}
	return m.Primary.Dir()
}

// Requirements lists the providers that the module needs.
func (m *Module) Requirements() []Requirement {
	if m.Blueprint != nil {
		return m.Blueprint.Requirements
	}
	p := m.Primary.Provider
	return []Requirement{{Name: p.LocalName(), Source: p.Source(), Constraint: p.VersionConstraint(), Provider: p}}
}
