package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// join gives the moves that lead straight from the start of the first moves to the end of the second. It leaves out
// those that end where they start, and any second move at whose start no first move ends.
func join(first, second []addrs.Move) (joined []addrs.Move) {
	for _, in := range first {
		back := addrs.Move{From: in.To, To: in.From}
		for _, out := range second {
			var move addrs.Move
			if to, ok := out.Apply(in.To); ok {
				move = addrs.Move{From: in.From, To: to}
			} else if from, ok := back.Apply(out.From); ok {
				// The first move takes all the instances of a block at once, and the second only one.
				move = addrs.Move{From: from, To: out.To}
			}
			// A move that only adds or drops the key [0] ends at the interim resource, and so now inside the old call.
			move.To, _ = back.Apply(move.To)
			if !slices.Equal(move.From, move.To) {
				joined = append(joined, move)
			}
		}
	}
	return joined
}

// movesInto gives the moves from the old call to an interim resource. One of the user's own resources has none.
func (m *migration) movesInto(resource string) []addrs.Move {
	return slices.DeleteFunc(slices.Clone(m.inlined.Moves), func(move addrs.Move) bool {
		return move.To.First().Block != resource
	})
}

func (m *migration) isInterim(resource string) bool {
	return slices.Contains(m.inlined.Resources, resource)
}

// moves gives the moves that are written for one resource.
func (m *migration) moves(adopted adopt.Adopted) []addrs.Move {
	if !m.isInterim(adopted.Address) {
		return adopted.Moves
	}
	return join(m.movesInto(adopted.Address), adopted.Moves)
}

// movesClash reports whether the new call needs another name than the old one. Under the same name, a move may start
// at a resource that the new module has too, which Terraform refuses or takes for the next step of a chain.
func (a *attempt) movesClash(m *migration) bool {
	ends := map[string]bool{}
	var others []addrs.Move
	for _, adopted := range m.adopted {
		for _, move := range adopted.Moves {
			ends[move.To.WithoutKeys().String()] = true
		}
		others = append(others, slices.DeleteFunc(m.moves(adopted), func(move addrs.Move) bool {
			return slices.Equal(move.From.WithoutKeys(), move.To.WithoutKeys())
		})...)
	}
	for _, dir := range a.interim.Modules {
		for _, moved := range dir.Moved {
			isJoined := func(adopted adopt.Adopted) bool { return adopted.Address == moved.To.First().Block }
			if dir.Path == m.call().In.Path && !slices.ContainsFunc(m.adopted, isJoined) {
				others = append(others, moved.Move)
			}
		}
	}
	return slices.ContainsFunc(others, func(move addrs.Move) bool { return ends[move.From.WithoutKeys().String()] })
}

// joinMovedBlocks edits a directory after both steps. It removes the moved blocks that lead to or from an adopted
// interim resource, and writes the joined moves in the place of the first that leads from it.
func (a *attempt) joinMovedBlocks(dir *load.Dir) edit.Blocks {
	joined := map[string][]addrs.Move{}
	for _, m := range a.migrations {
		for _, adopted := range m.adopted {
			if adopted.Dir == dir.Path && m.isInterim(adopted.Address) {
				joined[adopted.Address] = m.moves(adopted)
			}
		}
	}
	blocks := edit.Blocks{Replaced: map[*hclsyntax.Block]edit.Replacement{}}
	for _, block := range dir.BlocksOf("moved") {
		ends := load.Attributes(block.Body)
		if block.Syntax == nil || ends["from"] == nil || ends["to"] == nil {
			continue
		}
		from := addrs.OfExpr(ends["from"].Expr, block.File.Bytes).First().Block
		to := addrs.OfExpr(ends["to"].Expr, block.File.Bytes).First().Block
		if moves, isJoined := joined[from]; isJoined {
			blocks.Replaced[block.Syntax] = edit.Replacement{Moves: moves}
			joined[from] = nil
		} else if _, isJoined := joined[to]; isJoined {
			blocks.Replaced[block.Syntax] = edit.Replacement{}
		}
	}
	return blocks
}
