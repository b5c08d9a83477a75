// Package wiring reads from a module's files what each input feeds and each output reads, and matches two versions of
// a module by that. It needs no schema and no Terraform.
package wiring

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// Folder is where a module or a library is.
type Folder struct {
	Files fs.FS
	Path  string
}

// Module is one version of a module, with the local modules that it calls worked in.
type Module struct {
	Dir *load.Dir
	// Variables and Outputs are sorted by name. The Field of a variable has its default as Value, and is NotNull if
	// the variable is not nullable. That of an output has Fields where the value is put together as an object.
	Variables  []*model.Variable
	Outputs    []*model.Output
	Resources  []*Resource
	Conditions []Condition
	// Moves holds the moved and removed blocks.
	Moves []addrs.Move

	files fs.FS
	// called holds the local modules below it, by the address of their call.
	called map[string]*load.Dir
	// paths and terms are for the fields of inputs and outputs, at any depth.
	paths map[*model.Field]model.Path
	terms map[*model.Field]*term.Term
}

// Resource is a resource, a data source, an ephemeral resource, a provider block, or a call of a module that is
// not local.
type Resource struct {
	// Address has no keys.
	Address addrs.Address
	// Type is the resource's type with its mode, or the source of the call.
	Type string
	// HasState is set for a resource and for a call.
	HasState bool
	// Repeats has an entry for each step of the Address.
	Repeats []Repeat
	// Body is an object of the arguments and nested blocks.
	Body  *term.Term
	Range hcl.Range

	meta map[string]string // see metaArguments
}

// Repeat is how a resource or a call has instances.
type Repeat struct {
	// Argument is "count", "for_each" or "". With none, Key is nil.
	Argument    string
	Rounds, Key *term.Term
}

// Condition is a validation, a precondition or a postcondition.
type Condition struct {
	// Variable is nil unless it validates one of the module's own variables. Subject names its block.
	Variable *model.Field
	Subject  string
	Message  string
	// Test is checked in each of Rounds.
	Test, Rounds *term.Term
}

// Dirs lists the module's own folder, and then one for each call of a local module.
func (m *Module) Dirs() []*load.Dir {
	dirs := []*load.Dir{m.Dir}
	for _, address := range slices.Sorted(maps.Keys(m.called)) {
		dirs = append(dirs, m.called[address])
	}
	return dirs
}

// Path leads from a variable or an output to one of the module's fields.
func (m *Module) Path(field *model.Field) model.Path { return m.paths[field] }

// Parent gives the object that a field is in, or nil for a variable or an output.
func (m *Module) Parent(field *model.Field) *model.Field {
	if path := m.paths[field]; len(path) > 1 {
		return path[len(path)-2]
	}
	return nil
}

// Inputs lists the fields of the variables.
func (m *Module) Inputs() []*model.Field {
	fields := make([]*model.Field, len(m.Variables))
	for i, variable := range m.Variables {
		fields[i] = variable.Field
	}
	return fields
}

// Results lists the fields of the outputs.
func (m *Module) Results() []*model.Field {
	fields := make([]*model.Field, len(m.Outputs))
	for i, output := range m.Outputs {
		fields[i] = output.Field
	}
	return fields
}

// read reads the module in a folder. Terms can be compared only within one table.
func read(table *term.Table, folder Folder) (*Module, hcl.Diagnostics) {
	dir, diags := load.ReadFS(folder.Files, folder.Path)
	m := &Module{
		Dir: dir, files: folder.Files, called: map[string]*load.Dir{},
		paths: map[*model.Field]model.Path{}, terms: map[*model.Field]*term.Term{},
	}
	r := &reader{table: table, module: m, diags: diags, deepDefaults: map[*model.Field]cty.Value{}}
	root := r.enter(dir, nil, nil, nil)
	m.Variables = root.declared
	root.inheritDefaults()
	for _, variable := range m.Variables {
		root.variables[variable.Name] = r.input(variable.Field)
	}
	root.readAll()
	for _, name := range root.outputNames() {
		m.Outputs = append(m.Outputs, root.describeOutput(name))
	}
	for _, fields := range [][]*model.Field{m.Inputs(), m.Results()} {
		model.Visit(fields, func(field *model.Field, path model.Path) bool {
			m.paths[field] = append(model.Path(nil), path...)
			return true
		})
	}
	return m, r.diags
}
