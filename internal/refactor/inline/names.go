package inline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// namer hands out addresses that a directory does not use, and that none of its moved blocks names.
type namer struct {
	dir   *refs.Module
	taken map[string]bool
	// from and to hold the directory's moved blocks by the address that each end starts with.
	from, to map[string][]refs.Moved
	// undone holds the moves into a call whose resource gets its old address back.
	undone []refs.Moved
}

func newNamer(dir *refs.Module) *namer {
	n := &namer{dir: dir, taken: map[string]bool{}, from: map[string][]refs.Moved{}, to: map[string][]refs.Moved{}}
	for _, move := range dir.Moved {
		n.from[move.From.First().Block] = append(n.from[move.From.First().Block], move)
		n.to[move.To.First().Block] = append(n.to[move.To.First().Block], move)
	}
	return n
}

func (n *namer) isDeclared(address string) bool {
	return n.taken[address] || n.dir.Blocks[address] != nil || n.dir.LocalAt[address] != nil ||
		n.dir.IsPinned(address) || n.dir.InState(address)
}

func (n *namer) take(kind, wanted string) string {
	name := wanted
	for i := 2; n.isDeclared(kind+name) || n.from[kind+name] != nil || n.to[kind+name] != nil; i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	n.taken[kind+name] = true
	return name
}

// forBlock prefers the name that a resource had before it was moved into the call.
func (n *namer) forBlock(e *expansion, b *block) string {
	if e.pass.options.IsInterim {
		return n.take(b.member.kind(), b.name)
	}
	for _, move := range n.to[e.call.Address()] {
		former := move.From.First().Block
		name, isSameKind := strings.CutPrefix(former, b.member.kind())
		if _, isHere := e.newKey(b, move.To); !isHere || !isSameKind || len(move.From) != 1 || n.isDeclared(former) {
			continue
		}
		if undone, ok := n.undo(e, b, former); ok {
			n.taken[former] = true
			n.undone = append(n.undone, undone...)
			return name
		}
	}
	return n.take(b.member.kind(), b.name)
}

// undo gives the moves that have to go for a block to have its former address. Terraform refuses a move that
// starts at something that is declared, and two that end at one address.
func (n *namer) undo(e *expansion, b *block, former string) (undone []refs.Moved, ok bool) {
	for _, move := range n.from[former] {
		key, isHere := e.newKey(b, move.To)
		switch {
		case isHere && key == move.From.First().Key:
			undone = append(undone, move)
		case move.To.First().Block != former:
			return nil, false
		case move.To.First().Key != addrs.NoKey && e.pass.options.Copy == nil:
			return nil, false
		}
	}
	for file := range n.dir.Frozen {
		if slices.ContainsFunc(n.to[former], func(move refs.Moved) bool { return move.Place.Filename == file.Path }) {
			return nil, false
		}
	}
	return undone, true
}

var notInName = regexp.MustCompile(`[^\pL\pN_-]+`)

func nameFromKey(key cty.Value) string {
	if key.Type() != cty.String {
		return tfexpr.Literal(key)
	}
	if name := notInName.ReplaceAllString(key.AsString(), "_"); tfexpr.IsIdentifier("_" + name) {
		return name
	}
	return "item"
}
