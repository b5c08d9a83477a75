package inline

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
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

// newKey reports whether an address inside the call becomes a new block or one of its instances, and gives the key.
func (e *expansion) newKey(b *block, old addrs.Address) (key addrs.Key, ok bool) {
	if len(old) < 2 || old[0].Block != e.call.Address() || (old[0].Key == addrs.NoKey) != (e.repetition == nil) {
		return addrs.NoKey, false
	}
	if old[1:].String() == b.old {
		return e.keyIn(b, old[0].Key), true
	}
	return old.Last().Key, b.form == kept && old[1:].WithKey(addrs.NoKey).String() == b.old
}

// findMoves gives moves for each instance of the call. The call's key becomes the resource's, and no single moved
// block can say that for all keys.
func (e *expansion) findMoves() {
	if e.pass.options.Copy != nil || e.refusal != nil {
		return
	}
	found, err := e.call.In.Instances(e.call.Address())
	keys, place := found.Keys, e.call.Block.DefRange
	if e.repetition == nil {
		keys = []addrs.Key{addrs.NoKey}
	} else {
		place = e.repetition.Range
	}
	hasState := func(b *block) bool { return b.member.hasState() }
	if errors.Is(err, refs.ErrNotStatic) && !slices.ContainsFunc(e.blocks, hasState) {
		err = nil
	}
	var moves []addrs.Move
	for _, key := range keys {
		call := addrs.Instance(e.call.Address(), key)
		e.general().addHistory(call)
		first := len(moves)
		for _, b := range e.blocks {
			if hasState(b) {
				from, to := call.Join(addrs.Parse(b.old)), addrs.Instance(b.address(), e.keyIn(b, key))
				moves = append(moves, addrs.Move{From: from, To: to})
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
	e, nested := i.expansion, addrs.Parse(strings.TrimSuffix(i.path, "."))
	for _, moved := range i.module.dir.BlocksOf("moved") {
		from, to := moved.Syntax.Body.Attributes["from"], moved.Syntax.Body.Attributes["to"]
		if src := moved.File.Bytes; from != nil && to != nil {
			move := addrs.Move{From: addrs.OfExpr(from.Expr, src), To: addrs.OfExpr(to.Expr, src)}
			e.moves = append(e.moves, move.In(call.Join(nested)))
		}
	}
	for _, m := range i.module.members {
		for _, b := range i.place(m).blocks {
			if m.child != nil {
				i.enter(b).addHistory(call)
			}
		}
	}
}

// amendHistory removes the moves that are undone. Two moves cannot end at one address, so an older move that ends
// where a new one does is made to end where the new one starts.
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
func (e *expansion) importTarget(u *refs.Use) string {
	old := addrs.OfExpr(u.Attribute.Expr, u.File.Bytes)
	for _, b := range e.blocks {
		if key, ok := e.newKey(b, old); ok {
			return b.address() + key.String()
		}
	}
	e.refuse(Import, u.Expr.SrcRange, "an import block names a resource of it that this inlining does not have")
	return ""
}
