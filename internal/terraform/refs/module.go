// Package refs finds out who refers to what in users' Terraform modules, and which instances a block can have.
package refs

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Module is one directory of a user's configuration, with an index of what refers to what.
type Module struct {
	*load.Dir
	index
	*static
	// InRun marks a module that may be rewritten. The others are only read.
	InRun bool
	// MayHaveState marks a directory with a backend or a local state.
	MayHaveState bool
	// Callers holds the calls that were found. There may be more elsewhere.
	Callers []Call
	// Frozen holds the files that are never rewritten, with a description of each. They are not in the index.
	Frozen map[*load.File]string
	// Shared holds, with links followed, the path of each file that other modules of the run have too, through links.
	Shared map[*load.File]string
	// Pinned holds the addresses that a frozen file declares or mentions.
	Pinned map[string]Pin
	// Blocks holds resources, data sources, calls and variables by the address that expressions use.
	Blocks     map[string]*load.Block
	ResourceAt map[string]*load.Resource
	// LocalAt holds the locals that are not pinned.
	LocalAt map[string]hcl.Expression
	Moved   []Moved
	// Imports holds the import blocks of callers, by the address in this module that they lead to or through.
	Imports map[string][]Import

	tree      *Tree
	realPath  string
	evaluator *tfexpr.Evaluator
	children  map[string]*Module // the local ones, by the call's address
	lineage   []*Module
	asCalled  *calledValues
	// movesByBlock is the index of movesNaming. moveStarts also has the moves of callers, by the block here.
	movesByBlock map[string][]Moved
	moveStarts   map[string][]moveStart
	pulled       *pulledStates
}

func (t *Tree) read(path string) (*Module, error) {
	realPath := fspath.Real(path)
	t.byPath[realPath] = nil
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	dir, diags := load.ReadFS(t.files, path)
	if diags.HasErrors() {
		return nil, diags
	}
	m := &Module{
		Dir: dir, index: newIndex(), tree: t, realPath: realPath, MayHaveState: mayHaveState(dir),
		Frozen: map[*load.File]string{}, Shared: map[*load.File]string{}, Pinned: map[string]Pin{},
		Blocks: map[string]*load.Block{}, ResourceAt: map[string]*load.Resource{}, LocalAt: map[string]hcl.Expression{},
		Imports: map[string][]Import{}, children: map[string]*Module{}, moveStarts: map[string][]moveStart{},
	}
	m.evaluator = tfexpr.NewEvaluator(t.ctx)
	t.byPath[realPath] = m
	return m, nil
}

func (m *Module) hasResources() bool {
	return slices.ContainsFunc(m.Resources, func(r *load.Resource) bool { return r.Kind == "resource" })
}

// analyse fills in the index. It comes after all of the run is read, which decides whether a linked file is frozen.
func (m *Module) analyse() hcl.Diagnostics {
	for _, file := range m.Files {
		if description := m.whyFrozen(file); description != "" {
			m.Frozen[file] = description
			for address, place := range Mentions(file.Path, file.Bytes) {
				m.Pinned[address] = Pin{file, place}
			}
		} else {
			m.addFile(file)
		}
	}
	m.Moved = movedBlocks(m.Dir)
	diags := m.declare()
	m.static = m.newStatic(nil)
	return diags
}

func (m *Module) declare() (diags hcl.Diagnostics) {
	add := func(address string, block *load.Block) {
		first, isDeclared := m.Blocks[address]
		switch {
		case m.Frozen[block.File] != "":
			m.Pinned[address] = Pin{block.File, block.DefRange}
		case isDeclared && m.Frozen[first.File] == "":
			diags = append(diags, &hcl.Diagnostic{
				Severity: hcl.DiagError, Summary: "Duplicate declaration", Subject: &block.DefRange,
				Detail: fmt.Sprintf("%s is already declared at %s.", address, first.DefRange),
			})
		}
		if !isDeclared {
			m.Blocks[address] = block
		}
	}
	for _, resource := range m.Resources {
		add(resource.Address(), &resource.Block)
		if m.ResourceAt[resource.Address()] == nil {
			m.ResourceAt[resource.Address()] = resource
		}
	}
	for _, call := range m.Calls {
		add(addrs.CallBlock(call.Name), call)
	}
	for _, variable := range m.Variables {
		add("var."+variable.Name, variable)
	}
	for _, local := range m.Locals {
		if m.Frozen[local.File] != "" {
			m.Pinned["local."+local.Name] = Pin{local.File, local.NameRange}
		}
	}
	for _, local := range m.Locals {
		if !m.IsPinned("local." + local.Name) {
			m.LocalAt["local."+local.Name] = local.Expr
		}
	}
	return diags
}
