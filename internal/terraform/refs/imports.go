package refs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Import is an import block of a caller, whose target is inside a child module.
type Import struct {
	In   *Module
	File *load.File
	// Block is nil in a JSON file.
	Block *hclsyntax.Block
	// Target is all of `to`. Address is the part that spells the address in the child, with the dot before it.
	Target, Address hcl.Range
}

// placeImports tells each local child of the import blocks that reach into it.
func (m *Module) placeImports() {
	for _, block := range m.BlocksOf("import") {
		to := load.Attributes(block.Body)["to"]
		if to == nil {
			continue
		}
		in := m
		for names := namesIn(to.Expr); in != nil; {
			address, steps := AddressOf(names)
			if steps == 0 {
				break
			}
			if in != m {
				place := hcl.RangeBetween(names[0].SourceRange(), names[steps-1].SourceRange())
				in.Imports[address] = append(in.Imports[address], Import{m, block.File, block.Syntax, to.Expr.Range(), place})
			}
			in, names = in.children[address], names[steps:]
		}
	}
}

// namesIn gives the steps of an address without its keys, which may be any expression.
func namesIn(expr hcl.Expression) (names hcl.Traversal) {
	var steps hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		return namesIn(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		names, steps = namesIn(expr.Source), expr.Traversal
	case hclsyntax.Expression:
		steps, _ = hcl.AbsTraversalForExpr(expr)
	default:
		// JSON holds the address as a string.
		if inner, diags := tfexpr.Parse(tfexpr.String(expr)); !diags.HasErrors() {
			return namesIn(inner)
		}
	}
	for _, step := range steps {
		if _, isKey := step.(hcl.TraverseIndex); !isKey {
			names = append(names, step)
		}
	}
	return names
}
