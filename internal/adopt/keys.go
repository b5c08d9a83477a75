package adopt

import (
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
)

func (p *planner) findInstances(c *candidate) *Refusal {
	var err error
	if c.instances, err = p.Instances(c.Address(), p.States); err != nil {
		return refuse(UnknownKeys, refs.Repetition(&c.Block).Range, "%s", err)
	}
	return nil
}

// moves gives one move for each instance: a key of the resource becomes a key of the call, which no single block can say.
func (c *candidate) moves() (moves []rewrite.Move) {
	if implied := c.instances.Implied; implied != nil {
		moves = append(moves, rewrite.Move{From: implied.From.String(), To: implied.To.String()})
	}
	keys := c.instances.Keys
	if refs.Repetition(&c.Block) == nil {
		keys = []string{""}
	}
	for _, key := range keys {
		from, call := refs.Endpoint{Address: c.Address(), Key: key}, refs.Endpoint{Address: "module." + c.name, Key: key}
		moves = append(moves, rewrite.Move{From: from.String(), To: call.String() + "." + c.module.Reference()})
	}
	return moves
}
