package refs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"tfmodgen/internal/terraform/addrs"
)

// Instances are the instances of a resource or a call that need a move.
type Instances struct {
	// Keys holds those that the files allow, and those of every state. A block with neither count nor for_each has none.
	Keys []addrs.Key
	// FromState is set if the module's own files do not bound the keys.
	FromState bool
	// Implied holds the moves that Terraform or OpenTofu would make unasked, of the block or of one inside the call.
	// They stop once a moved block names the resource, so a rewrite has to write them out.
	Implied []addrs.Move

	// stored holds the resource instances that are sure to be in a state, after the pending and implied moves.
	stored []addrs.Address
}

// Add takes in the instances that the same block has in another directory.
func (i *Instances) Add(other Instances) {
	i.Keys = addrs.SortKeys(slices.Concat(i.Keys, other.Keys))
	i.FromState = i.FromState || other.FromState
	i.Implied = sortMoves(slices.Concat(i.Implied, other.Implied))
}

func sortMoves(moves []addrs.Move) []addrs.Move {
	compare := func(a, b addrs.Move) int { return cmp.Compare(a.From.String(), b.From.String()) }
	slices.SortFunc(moves, compare)
	return slices.CompactFunc(moves, func(a, b addrs.Move) bool { return compare(a, b) == 0 })
}

// CheckCovered fails if a state has an instance that none of a rewrite's moves takes, and that would be destroyed.
func (i *Instances) CheckCovered(moves []addrs.Move) error {
	byBlock := map[string][]addrs.Move{}
	for _, move := range moves {
		block := move.From.WithKey(addrs.NoKey).String()
		byBlock[block] = append(byBlock[block], move)
	}
	for _, instance := range i.stored {
		takes := func(move addrs.Move) bool {
			_, isMoved := move.Apply(instance)
			return isMoved
		}
		isCovered := false
		for size := len(instance); size > 0 && !isCovered; size-- {
			isCovered = slices.ContainsFunc(byBlock[instance[:size].WithKey(addrs.NoKey).String()], takes)
		}
		if !isCovered {
			return uncovered(instance)
		}
	}
	return nil
}

func uncovered(instance addrs.Address) error {
	return fmt.Errorf("a state has %s, which no move would cover; apply what is pending first, in every workspace",
		instance)
}

// ErrNotStatic is wrapped by the error of Instances if only the keys are in doubt. The rest of its result then holds,
// which is enough for a move that takes all the instances at once.
var ErrNotStatic = errors.New("is not static")

// Instances finds the instances of a resource or a call: in the module, in its callers' arguments and in all states.
// The error says, for the user, why they cannot be known.
func (m *Module) Instances(block string) (found Instances, err error) {
	states, err := m.states()
	if err != nil {
		return found, err
	}
	keys, err := m.addStored(&found, block, states)
	repetition := Repetition(m.Blocks[block])
	if err != nil || repetition == nil {
		return found, err
	}
	static := m.boundOf(repetition)
	if found.FromState = !static.found; found.FromState {
		static = bound{found: true}
		for _, values := range m.valuesAsCalled() {
			static = static.union(values.boundOf(repetition))
		}
		// The callers that happen to be near a module on its own, such as its examples, need not be all.
		if err := m.checkStatesAreAll(); err != nil && (!static.found || m.IsRoot()) {
			return found, fmt.Errorf("its %s %w, and %w", repetition.Name, ErrNotStatic, err)
		}
	}
	if len(states) == 0 && m.ResourceAt[block] != nil && slices.Contains(static.keys, addrs.Index(0)) &&
		m.MayBeCalledUnseen() {
		// A state that cannot be found from here may be older than the count.
		_, found.Implied = m.afterImpliedMoves(addrs.Instance(block, addrs.NoKey))
	}
	found.Keys, err = m.WithoutMoved(block, slices.Concat(static.keys, keys))
	return found, err
}

// addStored adds what the states have of a block, and gives its keys there.
func (m *Module) addStored(found *Instances, block string, states []*placedState) (keys []addrs.Key, err error) {
	repetition := Repetition(m.Blocks[block])
	for _, state := range states {
		for _, stored := range state.instances[m][block] {
			// The moves inside generated and installed modules have not been followed yet.
			instance, implied := m.afterImpliedMoves(m.afterMoves(stored.address, anyChild))
			if instance == nil {
				continue
			}
			key := instance.First().Key
			fits := key == addrs.NoKey
			if repetition != nil {
				fits = key != addrs.NoKey && key.IsIndex() == (repetition.Name == "count")
			}
			switch {
			case fits:
				keys, found.Implied = append(keys, key), append(found.Implied, implied...)
			case !stored.isGuess:
				return nil, uncovered(instance)
			}
			if !stored.isGuess {
				found.stored = append(found.stored, instance)
			}
		}
	}
	found.Implied = sortMoves(found.Implied)
	return keys, nil
}

// WithoutMoved drops the keys that a move of the user's starts at, as two moves cannot start at one address.
func (m *Module) WithoutMoved(block string, keys []addrs.Key) (kept []addrs.Key, err error) {
	starts := map[addrs.Key]moveStart{}
	for _, start := range m.moveStarts[block] {
		starts[start.key] = start
	}
	for _, key := range addrs.SortKeys(keys) {
		if start, isMoved := starts[key]; !isMoved {
			kept = append(kept, key)
		} else if start.in != m {
			return nil, fmt.Errorf("the moved block at %s:%d starts at its instance %s, in one call only; "+
				"apply that move first",
				start.place.Filename, start.place.Start.Line, string(key))
		}
	}
	return kept, nil
}
