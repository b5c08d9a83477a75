package inline

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// keyIn gives the key that a new block has for an instance of the call.
func (e *expansion) keyIn(b *block, callKey addrs.Key) addrs.Key {
	switch {
	case b.form != filtered || e.repetition.Name != "count":
		return callKey
	case callKey.IsIndex():
		return `"` + callKey + `"`
	}
	return "tostring(" + callKey + ")"
}

// newKey reports whether an address inside the call is that of a new block, or of one of its instances, and gives the key there.
func (e *expansion) newKey(b *block, old addrs.Address) (key addrs.Key, ok bool) {
	if len(old) < 2 || old[0].Block != e.Address() || (old[0].Key == addrs.NoKey) != (e.repetition == nil) {
		return addrs.NoKey, false
	}
	if old[1:].String() == b.old {
		return e.keyIn(b, old[0].Key), true
	}
	return old.Last().Key, b.form == kept && old[1:].WithKey(addrs.NoKey).String() == b.old
}

// findMoves gives a move for each instance of the call: its key becomes the resource's, which no single block can say.
func (e *expansion) findMoves() {
	found, err := e.In.Instances(e.Address())
	keys, place := found.Keys, e.DefRange
	if e.repetition == nil {
		keys = []addrs.Key{addrs.NoKey}
	} else {
		place = e.repetition.Range
	}
	if errors.Is(err, refs.ErrNotStatic) && !slices.ContainsFunc(e.blocks, (*block).hasState) {
		err = nil
	}
	var moves []addrs.Move
	for _, key := range keys {
		call := addrs.Instance(e.Address(), key)
		e.general().addHistory(call)
		first := len(moves)
		for _, b := range e.blocks {
			if b.hasState() {
				moves = append(moves, addrs.Move{From: call.Join(addrs.Parse(b.old)), To: addrs.Instance(b.address(), e.keyIn(b, key))})
			}
		}
		e.moves = append(e.moves, moves[first:]...)
	}
	if len(moves) > 0 {
		e.moves, e.keysFromState = slices.Concat(found.Implied, e.moves), found.FromState
	}
	if err == nil {
		err = found.CheckCovered(moves)
	}
	if err != nil {
		e.refuse(UnknownKeys, place, "%s", err)
	}
}

// addHistory carries the module's own moved blocks over, for a state that has not seen them yet.
func (i *instance) addHistory(call addrs.Address) {
	for _, moved := range i.module.moved {
		from, to := moved.Body.Attributes["from"], moved.Body.Attributes["to"]
		if src := fileWith(i.module.Files, moved.TypeRange).Bytes; from != nil && to != nil {
			move := addrs.Move{From: addrs.OfExpr(from.Expr, src), To: addrs.OfExpr(to.Expr, src)}
			i.moves = append(i.moves, move.In(call.Join(addrs.Parse(strings.TrimSuffix(i.path, ".")))))
		}
	}
	for _, m := range i.module.members {
		for _, b := range i.place(m).blocks {
			if b.child != nil {
				i.enter(b).addHistory(call)
			}
		}
	}
}

func fileWith(files []*load.File, at hcl.Range) *load.File {
	return files[slices.IndexFunc(files, func(file *load.File) bool { return file.Path == at.Filename })]
}

func fileAt(dir *refs.Module, at hcl.Range) *load.File { return fileWith(dir.Files, at) }

// amendHistory removes the moves that are undone. An older move that ends where a new one does is made to end at its start.
func (p *pass) amendHistory() {
	starts := map[string]string{}
	for _, e := range p.expansions {
		for _, move := range e.moves {
			starts[move.To.String()] = move.From.String()
		}
	}
	undone := map[hcl.Range]bool{}
	for _, move := range p.names.undone {
		undone[move.Place] = true
	}
	byPlace := map[hcl.Range]*hclsyntax.Block{}
	for _, block := range p.dir.BlocksOf("moved") {
		byPlace[block.DefRange] = block.Syntax
	}
	for _, move := range p.dir.Moved {
		block := byPlace[move.Place]
		switch start, isTaken := starts[move.To.String()]; {
		case block == nil:
		case undone[move.Place]:
			p.blocks.Replaced[block] = edit.Replacement{}
		case isTaken && len(move.To) == 1 && move.From.First().Block != move.To.First().Block:
			p.amend(block, edit.Replace(block.Body.Attributes["to"].Expr.Range(), start))
		}
	}
}

// importTarget gives the new address for the `to` of an import block.
func (e *expansion) importTarget(u *refs.Use) (string, bool) {
	old := addrs.OfExpr(u.Attribute.Expr, u.File.Bytes)
	for _, b := range e.blocks {
		if key, ok := e.newKey(b, old); ok {
			return b.address() + key.String(), true
		}
	}
	return "", false
}
