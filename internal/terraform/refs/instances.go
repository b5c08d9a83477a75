package refs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// KeySource says what a list of instance keys rests on.
type KeySource uint8

// The sources. Only keys FromModule hold for every caller and workspace.
const (
	FromModule KeySource = iota
	FromCallers
	FromState
)

// Instances are the instances of a resource or a call that need a move.
type Instances struct {
	// Keys are as written between brackets. A block with neither count nor for_each has none.
	Keys   []string
	Source KeySource
	// SawState is set if the states that hold the module were read.
	SawState bool
	// Implied is the move that Terraform makes by itself after count was added or removed, or nil. It stops
	// doing so once a moved block names the resource.
	Implied *Moved
}

// Add takes in the instances that the same block has in another directory.
func (i *Instances) Add(other Instances) {
	i.Keys, i.Source, i.Implied = sortKeys(slices.Concat(i.Keys, other.Keys)), max(i.Source, other.Source), cmp.Or(i.Implied, other.Implied)
}

// Instances finds the keys of a resource or a call, in the module, in its callers' arguments and in the states.
// The error says, for the user, why they cannot be known.
func (m *Module) Instances(address string, states StateSource) (found Instances, err error) {
	stored, stateErr := m.keysInStates(address, states)
	found.SawState = stateErr == nil
	repetition := Repetition(m.Blocks[address])
	isCount := repetition != nil && repetition.Name == "count"
	if !strings.HasPrefix(address, "module.") && m.movesTo[address] == nil && m.movesFrom[address] == nil {
		if isCount && slices.Contains(stored, "") {
			found.Implied = &Moved{From: Endpoint{Address: address}, To: Endpoint{Address: address, Key: "0"}}
		} else if repetition == nil && slices.Contains(stored, "0") {
			found.Implied = &Moved{From: Endpoint{Address: address, Key: "0"}, To: Endpoint{Address: address}}
		}
	}
	if repetition == nil {
		return found, nil
	}
	keys := m.boundOf(repetition)
	if !keys.found {
		keys = bound{found: true}
		for _, values := range m.valuesAsCalled() {
			keys = keys.union(values.boundOf(repetition))
		}
		switch outsider := m.rootOutsideRun(); {
		case stateErr == nil && (keys.found || outsider == nil || len(states.Given) > 0):
			found.Source, keys.keys = FromState, append(keys.keys, stored...)
		case stateErr == nil:
			return found, fmt.Errorf("its %s is not static, and %s calls this module too; add that directory with --dir, or give every state with --state", repetition.Name, outsider.Path)
		// The callers that happen to be near a module on its own, such as its examples, need not be all.
		case keys.found && !m.IsRoot():
			found.Source = FromCallers
		default:
			return found, fmt.Errorf("its %s is not static, and %w", repetition.Name, stateErr)
		}
	}
	if found.Implied != nil {
		keys.keys = append(slices.Clip(keys.keys), "0")
	}
	found.Keys, err = m.WithoutMoved(address, slices.DeleteFunc(slices.Clone(keys.keys), func(key string) bool { return key == "" || isIndex(key) != isCount }))
	return found, err
}

// rootOutsideRun gives a caller with a state of its own that the run does not read, or nil.
func (m *Module) rootOutsideRun() *Module {
	for _, caller := range m.Lineage() {
		if caller.MayHaveState && !caller.InRun {
			return caller
		}
	}
	return nil
}

// WithoutMoved drops the keys that a move of the user's starts at, as two moves cannot start at one address.
func (m *Module) WithoutMoved(address string, keys []string) ([]string, error) {
	starts := map[string]placedMove{}
	for _, move := range m.movesFrom[address] {
		starts[move.From.Key] = move
	}
	var kept []string
	for _, key := range sortKeys(keys) {
		if move, isMoved := starts[key]; !isMoved {
			kept = append(kept, key)
		} else if move.in != m {
			return nil, fmt.Errorf("the moved block at %s:%d starts at its instance %s, in one call only; apply that move first", move.Place.Filename, move.Place.Start.Line, key)
		}
	}
	return kept, nil
}

var (
	errNotInState      = errors.New("no state holds anything of this directory; give the state that does with --state")
	errUnreadableState = errors.New("the state cannot be read; give it with --state")
)

// keysInStates gives a block's keys in all the states, also those that a pending move will give it. An instance with no key has "".
func (m *Module) keysInStates(address string, source StateSource) (keys []string, err error) {
	states, err := m.states(source)
	if err != nil {
		return nil, err
	}
	type origin struct {
		module  *Module // nil for any
		address string
	}
	origins, seen := []origin{{m, address}}, map[origin]bool{{m, address}: true}
	for i := 0; i < len(origins); i++ {
		at := origins[i]
		for _, state := range states {
			keys = append(keys, state.keysOf(at.module, at.address)...)
		}
		if at.module == nil {
			continue
		}
		for _, move := range at.module.movesTo[at.address] {
			if from := (origin{move.from, move.From.Address}); move.To.Key != "" {
				keys = append(keys, move.To.Key)
			} else if move.From.Key == "" && !seen[from] {
				origins, seen[from] = append(origins, from), true
			}
		}
	}
	return keys, nil
}

// StateSource says where states come from.
type StateSource struct {
	// Given stands in for the states of all the roots, if there are any.
	Given []*State
	// Pull reads the state of a root. It is called at most once for each.
	Pull func(dir string) (*State, error)
}

type pulledState struct {
	*State
	err error
}

// states gives the states that hold the module. One with no sign of the configuration may be the wrong one, and is an error.
func (m *Module) states(source StateSource) (states []*State, err error) {
	for _, state := range source.Given {
		if !slices.ContainsFunc(m.tree.linked, state.shows) {
			return nil, errNotInState
		}
	}
	if states = source.Given; len(states) == 0 {
		for _, root := range m.Lineage() {
			if !root.IsRoot() {
				continue
			}
			if err := root.pull(source); err != nil {
				return nil, err
			}
			states = append(states, root.state.State)
		}
	}
	if !slices.ContainsFunc(states, func(state *State) bool { return slices.ContainsFunc(m.Lineage(), state.shows) }) {
		return nil, errNotInState
	}
	return states, nil
}

func (m *Module) pull(source StateSource) error {
	if m.state != nil {
		return m.state.err
	}
	m.state = &pulledState{err: errNotInState}
	if m.MayHaveState {
		if state, err := source.Pull(m.Path); err != nil {
			m.state.err = errUnreadableState
		} else if state.root = m; state.shows(m) {
			m.state = &pulledState{State: state}
		}
	}
	return m.state.err
}
