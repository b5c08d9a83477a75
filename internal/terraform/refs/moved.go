package refs

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// Moved is a moved block of the user's, or a removed block, which has no To.
type Moved struct {
	addrs.Move
	Place hcl.Range
}

func movedBlocks(dir *load.Dir) (found []Moved) {
	for _, block := range append(dir.BlocksOf("moved"), dir.BlocksOf("removed")...) {
		attributes := load.Attributes(block.Body)
		address := func(name string) addrs.Address {
			if attributes[name] == nil {
				return nil
			}
			return addrs.OfExpr(attributes[name].Expr, block.File.Bytes)
		}
		found = append(found, Moved{addrs.Move{From: address("from"), To: address("to")}, block.DefRange})
	}
	return found
}

// movesNaming gives the module's moves that start or end at a block of its own, or inside that call.
func (m *Module) movesNaming(block string) []Moved {
	if m.movesByBlock == nil {
		m.movesByBlock = map[string][]Moved{}
		for _, move := range m.Moved {
			for _, block := range slices.Compact([]string{move.From.First().Block, move.To.First().Block}) {
				m.movesByBlock[block] = append(m.movesByBlock[block], move)
			}
		}
	}
	return m.movesByBlock[block]
}

// modulesAlong gives the module that holds each step of an address, as far as child finds them.
func (m *Module) modulesAlong(address addrs.Address, child childFinder) (modules []*Module) {
	for _, step := range address {
		if m == nil {
			break
		}
		modules = append(modules, m)
		m = child(m, step)
	}
	return modules
}

type childFinder func(*Module, addrs.Step) *Module

// linkedChild finds only the user's own local modules, which have been read already.
func linkedChild(m *Module, call addrs.Step) *Module { return m.children[call.Block] }

// anyChild also reads generated and installed modules.
func anyChild(m *Module, call addrs.Step) *Module {
	if !call.IsCall() || m.Blocks[call.Block] == nil {
		return nil
	}
	return m.Child(m.Blocks[call.Block])
}

// afterMoves gives the address that an instance of a state has in the next plan, or nil if a removed block takes it.
func (m *Module) afterMoves(instance addrs.Address, child childFinder) addrs.Address {
	for isApplied := map[hcl.Range]bool{}; ; {
		// Terraform applies the narrowest move first: that of an instance before that of its block or its call.
		next, narrowest, place := instance, 0, hcl.Range{}
		for depth, in := range m.modulesAlong(instance, child) {
			for _, move := range in.movesNaming(instance[depth].Block) {
				narrowness := 2 * (depth + len(move.From))
				if move.From.Last().Key != addrs.NoKey || move.To.Last().Key != addrs.NoKey {
					narrowness++
				}
				moved, isMoved := move.Apply(instance[depth:])
				if !isMoved || narrowness <= narrowest || isApplied[move.Place] {
					continue
				}
				if moved == nil {
					return nil
				}
				next, narrowest, place = instance[:depth].Join(moved), narrowness, move.Place
			}
		}
		if narrowest == 0 {
			return instance
		}
		instance, isApplied[place] = next, true
	}
}

// afterImpliedMoves makes the moves that need no moved block: from no key to [0] where count was added, and back
// where it was removed. Terraform makes them for resources, and OpenTofu for calls too, unless a move names the block.
func (m *Module) afterImpliedMoves(instance addrs.Address) (_ addrs.Address, implied []addrs.Move) {
	modules := m.modulesAlong(instance, anyChild)
	for depth, in := range modules {
		from, block := instance[:depth+1], in.Blocks[instance[depth].Block]
		if block == nil || isNamedByMove(from, modules[:depth+1]) {
			continue
		}
		var to addrs.Address
		switch key := from.Last().Key; {
		case key == addrs.NoKey && block.Attributes["count"] != nil:
			to = from.WithKey(addrs.Index(0))
		case key == addrs.Index(0) && Repetition(block) == nil:
			to = from.WithKey(addrs.NoKey)
		default:
			continue
		}
		implied, instance = append(implied, addrs.Move{From: from, To: to}), to.Join(instance[depth+1:])
	}
	return instance, implied
}

// isNamedByMove takes the module that holds each step of the address.
func isNamedByMove(address addrs.Address, modules []*Module) bool {
	for depth, in := range modules {
		names := func(move Moved) bool { return move.Names(address[depth:]) }
		if slices.ContainsFunc(in.movesNaming(address[depth].Block), names) {
			return true
		}
	}
	return false
}

// moveStart is the instance at which a move starts, and the module whose moved block says so.
type moveStart struct {
	key   addrs.Key
	in    *Module
	place hcl.Range
}

// placeMoves tells the module, and each of its local children, of the moves that start at their blocks.
func (m *Module) placeMoves() {
	for _, move := range m.Moved {
		if along := m.modulesAlong(move.From, linkedChild); len(along) > 0 && len(along) == len(move.From) {
			holder, start := along[len(along)-1], move.From.Last()
			holder.moveStarts[start.Block] = append(holder.moveStarts[start.Block], moveStart{start.Key, m, move.Place})
		}
	}
}
