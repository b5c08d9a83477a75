package wiring

import (
	"maps"
	"slices"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/terraform/addrs"
)

// Pair is a resource in two versions of a module. Old or New is nil if only the other version has it.
type Pair struct {
	Old, New *Resource
	// Reached is set if the resource keeps its address, or the new version's moved blocks lead from Old to New.
	// Without it, they are paired because they have one type and are written alike.
	Reached bool
	// Keyed is set if a moved block of the new version names one of its instances.
	Keyed bool
	// Removed is set if the new version has a removed block for Old.
	Removed bool
}

// Resource gives the old resource, or else the new one.
func (p *Pair) Resource() *Resource {
	if p.Old != nil {
		return p.Old
	}
	return p.New
}

// pairResources pairs by address, then by the moved blocks, and then by likeness. successors maps replaced types.
func pairResources(old, now *Module, successors map[string]string) (pairs []*Pair) {
	unpaired := map[string]*Resource{}
	for _, resource := range now.Resources {
		unpaired[resource.Address.String()] = resource
	}
	declared := maps.Clone(unpaired)
	for _, resource := range old.Resources {
		pair := &Pair{Old: resource}
		address := pair.follow(now.Moves, declared).String()
		pair.New, pair.Reached = unpaired[address], unpaired[address] != nil
		delete(unpaired, address)
		pairs = append(pairs, pair)
	}
	type candidate struct {
		pair     *Pair
		resource *Resource
		likeness int
	}
	var candidates []candidate
	for _, pair := range pairs {
		for i := 0; i < len(now.Resources) && pair.New == nil && !pair.Removed; i++ {
			other := now.Resources[i]
			isKin := other.Type == pair.Old.Type || other.Type == successors[pair.Old.Type]
			if isKin && unpaired[other.Address.String()] != nil {
				candidates = append(candidates, candidate{pair, other, likeness(pair.Old, other)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.likeness - a.likeness })
	for _, c := range candidates {
		if address := c.resource.Address.String(); c.pair.New == nil && unpaired[address] != nil {
			c.pair.New = c.resource
			delete(unpaired, address)
		}
	}
	for _, resource := range now.Resources {
		if unpaired[resource.Address.String()] != nil {
			pairs = append(pairs, &Pair{New: resource})
		}
	}
	return pairs
}

// follow gives the block that the moves take the old resource to.
func (p *Pair) follow(moves []addrs.Move, declared map[string]*Resource) addrs.Address {
	address := p.Old.Address
	for range moves {
		before := address
		for _, move := range moves {
			blocks := addrs.Move{From: move.From.WithoutKeys(), To: move.To.WithoutKeys()}
			next, isMoved := blocks.Apply(address)
			if !isMoved {
				continue
			}
			hasKeys := !slices.Equal(blocks.From, move.From) || !slices.Equal(blocks.To, move.To)
			// A move from an earlier release, which starts at another kind of key, covers nothing now.
			isCurrent := !slices.Equal(address, p.Old.Address) ||
				p.Old.Repeats[len(move.From)-1].Argument == argumentOf(move.From.Last().Key)
			p.Keyed = p.Keyed || hasKeys && isCurrent
			if declared[address.String()] == nil {
				address, p.Removed = next, next == nil
			}
		}
		if slices.Equal(before, address) {
			break
		}
	}
	return address
}

// argumentOf gives the Argument of a Repeat that makes such a key.
func argumentOf(key addrs.Key) string {
	switch {
	case key == addrs.NoKey:
		return ""
	case key.IsIndex():
		return "count"
	}
	return "for_each"
}

// likeness counts the arguments that two resources both set, those that they set alike, and a label in common.
func likeness(a, b *Resource) (score int) {
	if a.Address.Last() == b.Address.Last() {
		score++
	}
	var count func(x, y *term.Term)
	count = func(x, y *term.Term) {
		for i, name := range x.Keys {
			switch other := y.Attribute(name); {
			case other == nil:
			case other == x.Args[i], other.Field != nil && x.Args[i].Field != nil && other.Field.Name == x.Args[i].Field.Name:
				score += 4
			case other.Op == term.Object:
				count(x.Args[i], other)
			default:
				score += 2
			}
		}
	}
	count(a.Body, b.Body)
	return score
}

// repeated lists the steps of a resource's address that have keys.
func (r *Resource) repeated() []Repeat {
	return slices.DeleteFunc(slices.Clone(r.Repeats), func(repeat Repeat) bool { return repeat.Key == nil })
}

// KeepsKind reports whether the instances of a pair have keys of the same kind, at the same steps of their address.
func (p *Pair) KeepsKind() bool {
	sameKind := func(a, b Repeat) bool { return a.Argument == b.Argument }
	if len(p.Old.Repeats) == len(p.New.Repeats) {
		return slices.EqualFunc(p.Old.Repeats, p.New.Repeats, sameKind)
	}
	// Only the key of the resource itself goes along into another module.
	old, now := p.Old.repeated(), p.New.repeated()
	return slices.EqualFunc(old, now, sameKind) && len(old) <= 1 && sameKind(p.Old.own(), p.New.own())
}

func (r *Resource) own() Repeat { return r.Repeats[len(r.Repeats)-1] }

// isImplied reports whether Terraform makes the move by itself: when a resource gains or loses count, and no moved
// block names it.
func (p *Pair) isImplied(moves []addrs.Move) bool {
	last := len(p.Old.Repeats) - 1
	sameKind := func(a, b Repeat) bool { return a.Argument == b.Argument }
	return slices.Equal(p.Old.Address, p.New.Address) && !p.Old.Address.Last().IsCall() &&
		p.Old.own().Argument+p.New.own().Argument == "count" &&
		slices.EqualFunc(p.Old.Repeats[:last], p.New.Repeats[:last], sameKind) &&
		!slices.ContainsFunc(moves, func(move addrs.Move) bool { return move.Names(p.Old.Address) })
}
