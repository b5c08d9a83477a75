//go:build sweep

package blueprints_test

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

// code is the Terraform files at the top of a folder.
type code struct {
	lines  int
	blocks []*hclsyntax.Block
}

func readCode(t *testing.T, dir string) (c code) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*.tf"))
	require.NoError(t, err)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		require.Empty(t, diags)
		c.lines += strings.Count(string(text), "\n")
		c.blocks = append(c.blocks, file.Body.(*hclsyntax.Body).Blocks...)
	}
	return c
}

func (c code) ofType(blockType string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(c.blocks), func(block *hclsyntax.Block) bool { return block.Type != blockType })
}

// arguments lists the arguments of the code's resources at every depth, as TYPE.LABEL.PATH: those that it sets, and the
// others. Deprecated ones, `id` and `tags_all` count as neither.
func (c code) arguments(t *testing.T, types []dump.Type) (set, unset []string) {
	t.Helper()
	var add func(above string, schema *tfjson.SchemaBlock, bodies []*hclsyntax.Body)
	add = func(above string, schema *tfjson.SchemaBlock, bodies []*hclsyntax.Body) {
		for name, attribute := range schema.Attributes {
			isWritten := func(body *hclsyntax.Body) bool { return body.Attributes[name] != nil }
			switch isTop := strings.Count(above, ".") == 2; {
			case attribute.Deprecated, !attribute.Optional && !attribute.Required, isTop && (name == "id" || name == "tags_all"):
			case slices.ContainsFunc(bodies, isWritten), len(blockBodies(bodies, name)) > 0:
				set = append(set, above+name)
			default:
				unset = append(unset, above+name)
			}
		}
		for name, nested := range schema.NestedBlocks {
			if !nested.Block.Deprecated {
				add(above+name+".", nested.Block, blockBodies(bodies, name))
			}
		}
	}
	for _, resource := range c.ofType("resource") {
		i := slices.IndexFunc(types, func(typ dump.Type) bool { return typ.Kind == dump.Resource && typ.Name == resource.Labels[0] })
		require.GreaterOrEqual(t, i, 0, resource.Labels[0])
		add(strings.Join(resource.Labels, ".")+".", types[i].Block, []*hclsyntax.Body{resource.Body})
	}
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

func readTypes(t *testing.T, file string) []dump.Type {
	t.Helper()
	schemas, err := dump.Read(file)
	require.NoError(t, err)
	return dump.Types(schemas)
}
