// Package calls finds module calls, in Terraform directories and Terragrunt units, and works out what they pass
// and which outputs they read, as far as that can be known without running anything.
//
// Unlike tfexpr's evaluator, which gives one value or none, this one keeps every value that an expression may
// have, and where each key was written.
package calls

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

// Form is the kind of code that gives values to variables.
type Form int

const (
	// ModuleBlock is a module block.
	ModuleBlock Form = iota
	// Unit is a Terragrunt unit, on its own or in a stack.
	Unit
	// VarFile is a .tfvars file.
	VarFile
	// Default is a variable's default.
	Default
	// StackValues is the values argument of a unit or stack block. Its Variables are the values that are read.
	StackValues
)

// Call is one place that gives values to a module's variables.
type Call struct {
	Form Form
	// Name is a block's label, or the path of a unit's file.
	Name string
	// Dir is the real directory that the call stands in.
	Dir string
	// Generated is set for a call in a generated file, such as an example.
	Generated bool
	// OfGenerated is set for a call of a generated module.
	OfGenerated bool
	// IsMember is set for a blueprint's call of another, to which the generator adds the inputs that it leaves out.
	IsMember bool
	// Repeated is set for a call with count or for_each.
	Repeated bool
	Range    hcl.Range
	// Source is "" if it is not static.
	Source string
	Module locate.Module
	// Variables holds the called module's variables as one object. It is nil if the module was not read.
	Variables *Type
	// Unchecked says why the module, or some of the keys that the call passes, could not be read.
	Unchecked *Unreadable
	// Inputs holds an Object for each instance.
	Inputs Value
	Reads  []Read
	// Files holds the files of a Unit: its own, and then those that it includes.
	Files []*load.File
	// DependsOn holds the real directory of each dependency block of a Unit, by its label.
	DependsOn map[string]string

	// constraint is a module block's version argument.
	constraint string
	// added holds the variables that Terragrunt puts beside those of a unit's module.
	added map[string]*Field
	// unit is set for a VarFile that lies beside a unit, and so goes to that unit's module.
	unit *Call
}

// Address names the call: module.NAME, or the path of a terragrunt.hcl.
func (c *Call) Address() string {
	if c.Form == ModuleBlock {
		return "module." + c.Name
	}
	return filepath.ToSlash(c.Name)
}

// Found is the result of a Scan.
type Found struct {
	// Calls holds module blocks and units.
	Calls []*Call
	// Assignments holds the other forms.
	Assignments []*Call
	// Dependencies holds the units outside the directories whose outputs are read inside them. They have no Inputs.
	Dependencies []*Call
	// Broken holds the errors of files that do not parse. The calls of their directories are left out.
	Broken hcl.Diagnostics
}

func (f *Found) add(other Found) {
	f.Calls = append(f.Calls, other.Calls...)
	f.Assignments = append(f.Assignments, other.Assignments...)
	f.Broken = append(f.Broken, other.Broken...)
}

// Unchecked lists the calls, and the .tfvars files, that were not read in full.
func (f *Found) Unchecked() (unchecked []*Call) {
	for _, call := range slices.Concat(f.Calls, f.Assignments) {
		if call.Unchecked != nil {
			unchecked = append(unchecked, call)
		}
	}
	return unchecked
}
