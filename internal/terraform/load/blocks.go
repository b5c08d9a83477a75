package load

import (
	"cmp"
	"maps"
	"slices"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "locals"},
	{Type: "terraform"},
}}

func (d *Dir) declare(file *File, body hcl.Body) hcl.Diagnostics {
	content, _, diags := body.PartialContent(topLevel)
	syntax := map[hcl.Range]*hclsyntax.Block{}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			syntax[block.TypeRange] = block
		}
	}
	for _, block := range content.Blocks {
		switch block.Type {
		case "check":
			diags = append(diags, d.declare(file, block.Body)...)
		case "terraform":
			diags = append(diags, d.requireProviders(file, block.Body)...)
		case "locals":
			for _, attribute := range InOrder(Attributes(block.Body)) {
				d.Locals = append(d.Locals, &Local{file, attribute})
			}
		default:
			named := Block{
				File:       file,
				Name:       block.Labels[len(block.Labels)-1],
				DefRange:   block.DefRange,
				Attributes: Attributes(block.Body),
				Syntax:     syntax[block.TypeRange],
			}
			switch block.Type {
			case "module":
				d.Calls = append(d.Calls, &named)
			case "variable":
				d.Variables = append(d.Variables, &named)
			case "output":
				d.Outputs = append(d.Outputs, &named)
			default:
				d.Resources = append(d.Resources, &Resource{named, block.Type, block.Labels[0]})
			}
		}
	}
	return diags
}

// RawBlock is a top-level block of a type that Dir has no list for.
type RawBlock struct {
	*hcl.Block
	File *File
	// Syntax is nil in a JSON file.
	Syntax *hclsyntax.Block
}

// BlocksOf lists the top-level blocks of a type, which has the named labels.
func (d *Dir) BlocksOf(blockType string, labels ...string) (found []RawBlock) {
	wanted := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: labels}}}
	for _, file := range d.Files {
		if file.IsJSON() {
			content, _, _ := file.Body.PartialContent(wanted)
			for _, block := range content.Blocks {
				found = append(found, RawBlock{block, file, nil})
			}
			continue
		}
		for _, block := range file.Syntax.Blocks {
			if block.Type == blockType && len(block.Labels) == len(labels) {
				found = append(found, RawBlock{block.AsHCLBlock(), file, block})
			}
		}
	}
	return found
}

// Attributes gives a body's arguments, whatever blocks stand beside them.
func Attributes(body hcl.Body) hcl.Attributes {
	// The result is complete in spite of the complaint about blocks.
	attributes, _ := body.JustAttributes()
	return attributes
}

// InOrder lists attributes as they stand in their files.
func InOrder(attributes hcl.Attributes) []*hcl.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hcl.Attribute) int {
		return cmp.Or(cmp.Compare(a.Range.Filename, b.Range.Filename), cmp.Compare(a.Range.Start.Byte, b.Range.Start.Byte))
	})
}

// Literal gives the value of an argument that is a constant string.
func (b *Block) Literal(name string) (string, bool) {
	attribute, ok := b.Attributes[name]
	if !ok {
		return "", false
	}
	return literal(attribute.Expr)
}

// merged gives a block's arguments with those of its namesakes in override files on top.
// The list is one of a Dir's, which has those blocks last.
func merged(list []*Block, block *Block) hcl.Attributes {
	first := len(list)
	for first > 0 && list[first-1].File.Override {
		first--
	}
	attributes := block.Attributes
	for _, override := range list[first:] {
		if override.Name == block.Name {
			attributes = maps.Clone(attributes)
			maps.Copy(attributes, override.Attributes)
		}
	}
	return attributes
}

func literal(expr hcl.Expression) (string, bool) {
	value, _ := tfexpr.Evaluate(expr, nil)
	return stringOf(value)
}

func stringOf(value cty.Value) (string, bool) {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// Repetition gives what says how many instances the block has: for_each, count, or OpenTofu's enabled. It may be nil.
func (b *Block) Repetition() *hcl.Attribute {
	repetition := cmp.Or(b.Attributes["for_each"], b.Attributes["count"])
	if repetition != nil || b.Syntax == nil {
		return repetition
	}
	for _, inner := range b.Syntax.Body.Blocks {
		if enabled := inner.Body.Attributes["enabled"]; inner.Type == "lifecycle" && enabled != nil {
			return enabled.AsHCLAttribute()
		}
	}
	return nil
}
