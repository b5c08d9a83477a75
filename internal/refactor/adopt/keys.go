package adopt

import (
	"errors"
	"slices"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

func (p *planner) findInstances(c *candidate) *Refusal {
	var err error
	c.instances, err = p.Instances(c.Address())
	// All the instances of such a member move at once, so their keys need not be known.
	if c.keepsKeys() && (err == nil || errors.Is(err, refs.ErrNotStatic)) {
		c.instances = refs.Instances{Implied: c.instances.Implied}
	} else if err != nil {
		place := c.DefRange
		if repetition := refs.Repetition(&c.Block); repetition != nil {
			place = repetition.Range
		}
		return refuse(UnknownKeys, place, "%s", err)
	}
	return nil
}

// moves gives one move for each instance: a key of the resource becomes a key of the call, which no single block can say.
func (c *candidate) moves() []addrs.Move {
	moves, keys := slices.Clone(c.instances.Implied), c.instances.Keys
	if refs.Repetition(&c.Block) == nil || c.keepsKeys() {
		keys = []addrs.Key{addrs.NoKey}
	}
	inCall := addrs.Parse(c.addressInCall()[1:])
	for _, key := range keys {
		call := addrs.Instance("module."+c.name, key)
		moves = append(moves, addrs.Move{From: addrs.Instance(c.Address(), key), To: call.Join(inCall)})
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
