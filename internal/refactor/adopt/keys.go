package adopt

import (
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
)

func (p *planner) findInstances(c *candidate) *Refusal {
	var err error
	if c.instances, err = p.Instances(c.Address(), p.States); err != nil {
		return refuse(UnknownKeys, refs.Repetition(&c.Block).Range, "%s", err)
	}
	return nil
}

// moves gives one move for each instance: a key of the resource becomes a key of the call, which no single block can say.
func (c *candidate) moves() (moves []edit.Move) {
	if implied := c.instances.Implied; implied != nil {
		moves = append(moves, edit.Move{From: implied.From.String(), To: implied.To.String()})
	}
	keys := c.instances.Keys
	if refs.Repetition(&c.Block) == nil || c.keepsKeys() {
		keys = []string{""}
	}
	for _, key := range keys {
		from, call := refs.Endpoint{Address: c.Address(), Key: key}, refs.Endpoint{Address: "module." + c.name, Key: key}
		moves = append(moves, edit.Move{From: from.String(), To: call.String() + c.addressInCall()})
	}
	return moves
}

// keepsKeys reports whether the resource has its instances inside the call, and not one in each instance of it.
func (c *candidate) keepsKeys() bool { return c.member != nil && c.member.keepsKeys() }

// addressInCall gives what follows the call's instance in the resource's new address.
func (c *candidate) addressInCall() string {
	if c.member != nil {
		return "." + c.module.Reference() + c.member.key()
	}
	return "." + c.module.Reference()
}
