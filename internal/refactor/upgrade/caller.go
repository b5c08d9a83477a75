package upgrade

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/upgrade/mend"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// caller is a module block or a Terragrunt unit that calls a module of the library.
type caller struct {
	name  string
	place hcl.Range
	file  *load.File
	// in and block are set for a module block, and unit for a unit.
	in    *refs.Module
	block *load.Block
	unit  *calls.Call

	source string
	// sourceExpr is nil if the source is not written in the caller's own file, or that cannot be rewritten.
	sourceExpr hcl.Expression
	found      locate.Module
	// moduleDir is the module's folder in the library, with forward slashes.
	moduleDir string

	route   route
	mapping *wiring.Mapping
	// isCurrent is set if it turns out to need nothing. Else it has a refusal, or is mended.
	isCurrent bool
	refusal   *refactor.Refusal
	mended    *mend.Result
	// readEdits holds the edits of the units that depend on this one.
	readEdits map[*load.File][]edit.Edit
}

// names gives what a glob is matched against.
func (c *caller) names() []string {
	if c.unit != nil {
		return []string{c.name, filepath.ToSlash(filepath.Dir(c.name))}
	}
	return []string{c.name, c.block.Name}
}

// identity is the same for the callers that several directories have of one block, through a linked file.
func (c *caller) identity() string {
	if c.in != nil && c.in.Shared[c.file] != "" {
		return c.in.Shared[c.file] + " " + c.name
	}
	return c.file.Path + " " + c.name
}

func (c *caller) hasEdits() bool {
	return c.mended != nil && (c.route.source != c.source ||
		len(c.mended.Arguments(nil))+len(c.mended.Reads)+len(c.mended.Moves)+len(c.readEdits) > 0)
}

// isOfLibrary also sets the caller's moduleDir. The library's folder is a real path.
func (u *Upgrade) isOfLibrary(c *caller, library string) bool {
	switch {
	case c.source == "":
		u.Result.Unread = append(u.Result.Unread, fmt.Sprintf("%s:%d", c.place.Filename, c.place.Start.Line))
	case c.found.Library != nil:
		c.moduleDir = c.found.Library.Dir
	case c.found.Origin == locate.LocalPath && fspath.Contains(library, fspath.Real(c.found.Dir)):
		relative, _ := filepath.Rel(library, fspath.Real(c.found.Dir))
		c.moduleDir = filepath.ToSlash(relative)
	}
	return c.moduleDir != ""
}

func (u *Upgrade) findBlocks() (found []*caller) {
	if u.tree == nil {
		return nil
	}
	finder, library := locate.NewFinder(u.options.Library), fspath.Real(u.options.Library.Dir)
	for _, root := range u.tree.Roots {
		finder.AddRoot(root.Path)
	}
	for _, in := range u.tree.Modules {
		// The library's modules call each other too, and are up to date with themselves.
		if !in.IsRoot() && fspath.Contains(library, fspath.Real(in.Path)) {
			continue
		}
		for _, block := range in.Calls {
			source := in.Source(block)
			name := addrs.CallBlock(block.Name)
			c := &caller{name: name, place: block.DefRange, file: block.File, in: in, block: block}
			c.source, c.found = source.Text, finder.Call(in.Path, block.Name, source.Text, source.Version)
			if in.Blocks[c.name] != block || !u.isOfLibrary(c, library) {
				continue
			}
			if written := block.Attributes["source"]; written != nil && in.Frozen[block.File] == "" {
				c.sourceExpr = written.Expr
			}
			found = append(found, c)
		}
	}
	return found
}

func (u *Upgrade) mendBlock(c *caller) (refusal *refactor.Refusal) {
	if description := c.in.Frozen[c.file]; description != "" {
		return refactor.Refuse(FrozenFile, c.place, "it is declared in %s, which is not rewritten; upgrade it by hand",
			description)
	}
	if c.mended, refusal = mend.Call(c.mapping, c.in, c.block, u.options.AllowChanges); refusal == nil {
		c.isCurrent = c.mended.IsCurrent && c.route.source == c.source
	}
	return refusal
}

// blockNamed gives the first top-level block of a type in a file of native syntax, or nil.
func blockNamed(file *load.File, keyword string, labels ...string) *hclsyntax.Block {
	for _, block := range file.Syntax.Blocks {
		if block.Type == keyword && slices.Equal(block.Labels, labels) {
			return block
		}
	}
	return nil
}
