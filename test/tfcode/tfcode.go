// Package tfcode counts what a module's code holds, apart from the product's own reader.
package tfcode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
)

// Code is the Terraform files at the top of a folder.
type Code struct {
	Lines  int
	Blocks []*hclsyntax.Block
}

// Read parses a folder.
func Read(t *testing.T, dir string) (c Code) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*.tf"))
	require.NoError(t, err)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		require.Empty(t, diags)
		c.Lines += strings.Count(string(text), "\n")
		c.Blocks = append(c.Blocks, file.Body.(*hclsyntax.Body).Blocks...)
	}
	return c
}

// OfType lists the top-level blocks with a keyword.
func (c Code) OfType(blockType string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(c.Blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

// Argument is one argument of a resource block, at any depth.
type Argument struct {
	Type, Label, Path string
	IsWritten         bool
	// Varies is false for an argument that is not written, or only as a constant.
	Varies bool
}

// AllArguments lists the arguments of the code's resources, less deprecated ones, `id` and `tags_all`.
// It passes over resources whose type is not among types.
func (c Code) AllArguments(types []dump.Type) (all []Argument) {
	var add func(above Argument, schema *tfjson.SchemaBlock, bodies []*hclsyntax.Body)
	add = func(above Argument, schema *tfjson.SchemaBlock, bodies []*hclsyntax.Body) {
		for name, attribute := range schema.Attributes {
			isImplied := above.Path == "" && (name == "id" || name == "tags_all")
			if attribute.Deprecated || !attribute.Optional && !attribute.Required || isImplied {
				continue
			}
			asBlocks := len(blockBodies(bodies, name)) > 0
			argument := Argument{above.Type, above.Label, above.Path + name, asBlocks, asBlocks}
			for _, body := range bodies {
				if written := body.Attributes[name]; written != nil {
					argument.IsWritten = true
					argument.Varies = argument.Varies || len(written.Expr.Variables()) > 0
				}
			}
			all = append(all, argument)
		}
		for name, nested := range schema.NestedBlocks {
			if !nested.Block.Deprecated {
				inner := Argument{Type: above.Type, Label: above.Label, Path: above.Path + name + "."}
				add(inner, nested.Block, blockBodies(bodies, name))
			}
		}
	}
	for _, resource := range c.OfType("resource") {
		isItsType := func(typ dump.Type) bool { return typ.Kind == dump.Resource && typ.Name == resource.Labels[0] }
		if i := slices.IndexFunc(types, isItsType); i >= 0 {
			add(Argument{Type: resource.Labels[0], Label: resource.Labels[1]}, types[i].Block, []*hclsyntax.Body{resource.Body})
		}
	}
	return all
}

// Arguments gives TYPE.LABEL.PATH of the arguments that the code writes, and of the others.
func (c Code) Arguments(t *testing.T, types []dump.Type) (set, unset []string) {
	t.Helper()
	for _, argument := range c.AllArguments(types) {
		if address := argument.Type + "." + argument.Label + "." + argument.Path; argument.IsWritten {
			set = append(set, address)
		} else {
			unset = append(unset, address)
		}
	}
	require.NotEmpty(t, set)
	return set, unset
}

// blockBodies finds the blocks of a name, plain or dynamic.
func blockBodies(outer []*hclsyntax.Body, name string) (bodies []*hclsyntax.Body) {
	for _, body := range outer {
		for _, block := range body.Blocks {
			if block.Type == name {
				bodies = append(bodies, block.Body)
			} else if block.Type == "dynamic" && block.Labels[0] == name {
				bodies = append(bodies, blockBodies([]*hclsyntax.Body{block.Body}, "content")...)
			}
		}
	}
	return bodies
}

// ReadTypes lists the types of a schema dump.
func ReadTypes(t *testing.T, file string) []dump.Type {
	t.Helper()
	schemas, err := dump.Read(file)
	require.NoError(t, err)
	return dump.Types(schemas)
}
