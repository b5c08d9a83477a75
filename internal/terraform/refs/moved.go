package refs

import (
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Moved is a moved block of the user's, or a removed block, which has no To.
type Moved struct {
	From, To Endpoint
	Place    hcl.Range
}

// Endpoint is a resource or a call, with the key that follows it or "".
type Endpoint struct {
	Address, Key string
	// Inner is what the address goes on to inside a call, or nil.
	Inner *Endpoint
}

// String spells the address and its key.
func (e Endpoint) String() string {
	if e.Key == "" {
		return e.Address
	}
	return e.Address + "[" + e.Key + "]"
}

func movedBlocks(dir *load.Dir) (found []Moved) {
	for _, block := range append(dir.BlocksOf("moved"), dir.BlocksOf("removed")...) {
		attributes := load.Attributes(block.Body)
		found = append(found, Moved{endpointIn(attributes["from"]), endpointIn(attributes["to"]), block.DefRange})
	}
	return found
}

func endpointIn(attribute *hcl.Attribute) Endpoint {
	if attribute == nil {
		return Endpoint{}
	}
	traversal, _ := hcl.AbsTraversalForExpr(attribute.Expr)
	return endpointOf(traversal)
}

func endpointOf(traversal hcl.Traversal) (e Endpoint) {
	var steps int
	if e.Address, steps = AddressOf(traversal); steps == 0 {
		return e
	}
	rest := traversal[steps:]
	if len(rest) > 0 {
		if index, ok := rest[0].(hcl.TraverseIndex); ok {
			e.Key, rest = tfexpr.Literal(index.Key), rest[1:]
		}
	}
	if len(rest) > 0 {
		e.Inner = new(endpointOf(rest))
	}
	return e
}

// placedMove is a move whose ends were followed into local children.
type placedMove struct {
	Moved
	// in holds the block. from holds From.Address, and is nil if that is inside a call that is gone or not local.
	in, from *Module
}

// placeMoves tells each module of the moves that start or end in it.
func (m *Module) placeMoves() {
	for _, moved := range m.Moved {
		move := placedMove{Moved: moved, in: m}
		var to *Module
		move.from, move.From = m.resolve(moved.From)
		if to, move.To = m.resolve(moved.To); to != nil {
			to.movesTo[move.To.Address] = append(to.movesTo[move.To.Address], move)
		}
		if move.from != nil {
			move.from.movesFrom[move.From.Address] = append(move.from.movesFrom[move.From.Address], move)
		}
	}
}

// resolve gives the innermost part of an endpoint, and the module that holds it if that is known.
func (m *Module) resolve(e Endpoint) (*Module, Endpoint) {
	for ; e.Inner != nil; e = *e.Inner {
		if m != nil {
			m = m.children[e.Address]
		}
	}
	return m, e
}
