package adopt

import (
	"cmp"
	"slices"
	"strings"

	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
)

// moves gives one move for each instance: a key of the resource becomes a key of the call, which no single block can say.
func (c *candidate) moves() []rewrite.Move {
	call, inside := "module."+c.name, "."+c.module.Reference()
	if refs.Repetition(&c.Block) == nil {
		return []rewrite.Move{{From: c.Address(), To: call + inside}}
	}
	moves := make([]rewrite.Move, len(c.keys))
	for i, key := range c.keys {
		moves[i] = rewrite.Move{From: c.Address() + "[" + key + "]", To: call + "[" + key + "]" + inside}
	}
	return moves
}

// findKeys lists the instances to move.
func (p *planner) findKeys(c *candidate) *Refusal {
	repetition := refs.Repetition(&c.Block)
	if repetition == nil {
		return nil
	}
	isCount := repetition.Name == "count"
	var isKnown bool
	if c.keys, isKnown = p.StaticKeys(repetition); !isKnown {
		states, err := p.States()
		if err != nil {
			return refuse(UnknownKeys, repetition.Range, "its %s is not static, and the state cannot be read; give it with --state", repetition.Name)
		}
		if c.keys, c.keysFromState = p.KeysInStates(c.Address(), states); !c.keysFromState {
			return refuse(UnknownKeys, repetition.Range, "its %s is not static, and the state holds nothing of this directory; give the state that does with --state", repetition.Name)
		}
		if isCount && slices.Contains(c.keys, "") {
			return refuse(UnknownKeys, repetition.Range, "the state has it without an index; apply first")
		}
	}
	c.keys = slices.DeleteFunc(c.keys, func(key string) bool {
		// Two moves cannot start at one address, and the user's has a destination of its own.
		isMoved := slices.ContainsFunc(p.Moved, func(m refs.Moved) bool { return m.From == refs.Endpoint{Address: c.Address(), Key: key} })
		return isMoved || key == "" || strings.HasPrefix(key, `"`) == isCount
	})
	slices.SortFunc(c.keys, func(a, b string) int {
		if isCount {
			return cmp.Or(len(a)-len(b), strings.Compare(a, b))
		}
		return strings.Compare(a, b)
	})
	c.keys = slices.Compact(c.keys)
	return nil
}
