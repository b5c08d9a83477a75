package adopt

import (
	"errors"
	"slices"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

func (c *candidate) findInstances() *refactor.Refusal {
	var err error
	c.instances, err = c.dir.Instances(c.address)
	// All the instances of such a member move at once, so their keys need not be known.
	if c.keepsKeys() && (err == nil || errors.Is(err, refs.ErrNotStatic)) {
		c.instances = refs.Instances{Implied: c.instances.Implied}
	} else if err != nil {
		place := c.resource.DefRange
		if repetition := refs.Repetition(&c.resource.Block); repetition != nil {
			place = repetition.Range
		}
		return refactor.Refuse(call.UnknownKeys, place, "%s", err)
	}
	return nil
}

// moves gives one move for each instance, since no single moved block can turn a resource's keys into a call's.
func (c *candidate) moves() []addrs.Move {
	_, isImported := c.run.options.Imported[ResourceIn{c.dir.Path, c.address}]
	if isImported && !c.dir.InState(c.address) {
		return nil
	}
	moves, keys := slices.Clone(c.instances.Implied), c.instances.Keys
	if refs.Repetition(&c.resource.Block) == nil || c.keepsKeys() {
		keys = []addrs.Key{addrs.NoKey}
	}
	inCall := addrs.Parse(c.addressInCall()[1:])
	for _, key := range keys {
		instance := addrs.Instance(addrs.CallBlock(c.name), key)
		moves = append(moves, addrs.Move{From: addrs.Instance(c.address, key), To: instance.Join(inCall)})
	}
	return moves
}

// keepsKeys reports whether the resource has its instances inside the call, and not one in each instance of it.
func (c *candidate) keepsKeys() bool { return c.member != nil && c.member.KeepsKeys() }

// addressInCall gives what follows the call's instance in the resource's new address.
func (c *candidate) addressInCall() string {
	if c.member != nil {
		return "." + c.module.Primary.Reference() + c.member.Key().String()
	}
	return "." + c.module.Primary.Reference()
}
