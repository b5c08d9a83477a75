package adopt

import (
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tfexpr"
	"tfmodgen/internal/tffiles"
)

// movedBlock is a moved block of the user's, or a removed block, which goes nowhere.
type movedBlock struct{ from, to endpoint }

// endpoint is a resource or a call of this directory, with the key that follows it or "".
type endpoint struct{ address, key string }

var historyBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "moved"}, {Type: "removed"}}}

func movedBlocks(file *tffiles.File) (found []movedBlock) {
	content, _, _ := file.Body.PartialContent(historyBlocks)
	for _, block := range content.Blocks {
		attributes := tffiles.Attributes(block.Body)
		found = append(found, movedBlock{endpointOf(attributes["from"]), endpointOf(attributes["to"])})
	}
	return found
}

func endpointOf(attribute *hcl.Attribute) endpoint {
	if attribute == nil {
		return endpoint{}
	}
	traversal, diags := hcl.AbsTraversalForExpr(attribute.Expr)
	if diags.HasErrors() {
		return endpoint{}
	}
	address, steps := addressOf(traversal)
	if steps < len(traversal) {
		if index, ok := traversal[steps].(hcl.TraverseIndex); ok {
			return endpoint{address, tfexpr.Literal(index.Key)}
		}
	}
	return endpoint{address: address}
}

// moves gives one move for each instance: a key of the resource becomes a key of the call, which no single block can say.
func (c *candidate) moves() []rewrite.Move {
	call, inside := "module."+c.name, "."+c.module.Reference()
	if len(wrappingOf(&c.Block)) == 0 {
		return []rewrite.Move{{From: c.Address(), To: call + inside}}
	}
	moves := make([]rewrite.Move, len(c.keys))
	for i, key := range c.keys {
		moves[i] = rewrite.Move{From: c.Address() + "[" + key + "]", To: call + "[" + key + "]" + inside}
	}
	return moves
}
