package refs

import (
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/tfexpr"
	"tfmodgen/internal/tffiles"
)

// Moved is a moved block of the user's, or a removed block, which goes nowhere.
type Moved struct{ From, To Endpoint }

// Endpoint is a resource or a call of this directory, with the key that follows it or "".
type Endpoint struct{ Address, Key string }

var historyBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "moved"}, {Type: "removed"}}}

func movedBlocks(file *tffiles.File) (found []Moved) {
	content, _, _ := file.Body.PartialContent(historyBlocks)
	for _, block := range content.Blocks {
		attributes := tffiles.Attributes(block.Body)
		found = append(found, Moved{endpointOf(attributes["from"]), endpointOf(attributes["to"])})
	}
	return found
}

func endpointOf(attribute *hcl.Attribute) Endpoint {
	if attribute == nil {
		return Endpoint{}
	}
	traversal, diags := hcl.AbsTraversalForExpr(attribute.Expr)
	if diags.HasErrors() {
		return Endpoint{}
	}
	address, steps := AddressOf(traversal)
	if steps < len(traversal) {
		if index, ok := traversal[steps].(hcl.TraverseIndex); ok {
			return Endpoint{address, tfexpr.Literal(index.Key)}
		}
	}
	return Endpoint{Address: address}
}
