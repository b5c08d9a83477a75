package refs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"tfmodgen/internal/terraform/addrs"
)

// StateSource says where states come from.
type StateSource struct {
	// Given holds the states that the user named. They stand in for those that cannot be pulled.
	Given []State
	// Pull reads the states of all the workspaces of a directory. It is called at most once for each, and may be nil.
	Pull func(dir string) ([]State, error)
}

// storedInstance is a resource instance of a state, as one module sees it after the pending moves.
type storedInstance struct {
	address addrs.Address
	// isGuess is set if no chain of calls shows that the instance is the module's. A state does not record sources,
	// so any part of it that shares a block with a module is taken for that module. A move too many does nothing.
	isGuess bool
}

// placedState is a state whose instances were shared out among the modules of a tree.
type placedState struct {
	tree *Tree
	root *Module // nil for a state from a file
	// instances is by module, and then by the block there that is or holds them.
	instances map[*Module]map[string][]storedInstance
	whole     State
	// values and objects are made when they are first needed.
	values  map[*Module]map[string][]jsontext.Value
	objects map[*Module]map[string][]Object
}

func (t *Tree) place(state State, root *Module) *placedState {
	s := &placedState{tree: t, root: root, whole: state, instances: map[*Module]map[string][]storedInstance{}}
	if root == nil {
		s.guess(state.instances, true)
	} else {
		s.add(root, root.allAfterMoves(state.instances), false)
	}
	return s
}

func (m *Module) allAfterMoves(state instanceList) (moved instanceList) {
	for _, instance := range state {
		if instance = m.afterMoves(instance, linkedChild); instance != nil {
			moved = append(moved, instance)
		}
	}
	return moved
}

func (s *placedState) add(m *Module, state instanceList, isGuess bool) {
	if s.instances[m] == nil {
		s.instances[m] = map[string][]storedInstance{}
	}
	for _, instance := range state {
		block := instance.First().Block
		s.instances[m][block] = append(s.instances[m][block], storedInstance{instance, isGuess})
	}
	for call, inner := range state.byCall() {
		if child := m.children[call.Block]; child != nil {
			s.add(child, inner, isGuess)
		} else if block := m.Blocks[call.Block]; block == nil || !isLibraryModule(m.ModuleDir(block)) {
			s.guess(inner, false)
		}
	}
}

// guess places a whole state, or the part of one that lies in a call whose module is not known.
func (s *placedState) guess(state instanceList, isWhole bool) {
	isPlaced := false
	for _, m := range s.tree.linked {
		isOwn := func(instance addrs.Address) bool {
			return m.Blocks[instance.First().Block] != nil || m.movesNaming(instance.First().Block) != nil
		}
		if m != s.root && slices.ContainsFunc(state, isOwn) {
			s.add(m, m.allAfterMoves(state), !isWhole || len(m.Callers) > 0 && !m.MayHaveState)
			isPlaced = true
		}
	}
	if !isPlaced {
		for _, inner := range state.byCall() {
			s.guess(inner, false)
		}
	}
}

// byCall gives what lies inside each instance of a call.
func (s instanceList) byCall() map[addrs.Step]instanceList {
	inner := map[addrs.Step]instanceList{}
	for _, instance := range s {
		if len(instance) > 1 {
			inner[instance[0]] = append(inner[instance[0]], instance[1:])
		}
	}
	return inner
}

// shows reports whether the state has a block of the module. One that has none may be the wrong state.
func (s *placedState) shows(m *Module) bool {
	for block := range s.instances[m] {
		if m.Blocks[block] != nil {
			return true
		}
	}
	return false
}

type pulledStates struct {
	states []*placedState
	err    error
}

// pull gives the states of the module's own workspaces.
func (m *Module) pull() *pulledStates {
	if m.pulled != nil {
		return m.pulled
	}
	m.pulled = &pulledStates{}
	if pull := m.tree.States.Pull; pull != nil && m.MayHaveState {
		var states []State
		states, m.pulled.err = pull(m.Path)
		for _, state := range states {
			m.pulled.states = append(m.pulled.states, m.tree.place(state, m))
		}
	}
	return m.pulled
}

func (t *Tree) givenStates() []*placedState {
	for _, state := range t.States.Given[len(t.given):] {
		t.given = append(t.given, t.place(state, nil))
	}
	return t.given
}

// states gives the given states, and those of the module and of all its callers. It fails if one cannot be read.
func (m *Module) states() ([]*placedState, error) {
	states := slices.Clone(m.tree.givenStates())
	isGiven := m.isShownIn(states)
	for _, caller := range m.Lineage() {
		pulled := caller.pull()
		if pulled.err != nil && !isGiven {
			return nil, fmt.Errorf("the state of %s cannot be read; run terraform init there, "+
				"or give every state with --state", caller.Path)
		}
		states = append(states, pulled.states...)
	}
	return states, nil
}

func (m *Module) isShownIn(states []*placedState) bool {
	return slices.ContainsFunc(states, func(state *placedState) bool {
		return slices.ContainsFunc(m.Lineage(), state.shows)
	})
}

var errNotInState = errors.New("no state holds anything of this directory; give the state that does with --state")

// checkStatesAreAll says why there may be states of the module beyond those that were read, or gives nil.
func (m *Module) checkStatesAreAll() error {
	if given := m.tree.givenStates(); len(given) > 0 {
		isForeign := func(state *placedState) bool { return !slices.ContainsFunc(m.tree.linked, state.shows) }
		if slices.ContainsFunc(given, isForeign) || !m.isShownIn(given) {
			return errNotInState
		}
		return nil
	}
	if unread := m.tree.Unread; len(unread) > 0 && !m.MayHaveState {
		return fmt.Errorf("%s may call this module too, and could not be followed; give every state with --state",
			unread[0])
	}
	for _, caller := range m.Lineage() {
		showsIt := func(state *placedState) bool { return state.shows(caller) }
		if caller.IsRoot() && !slices.ContainsFunc(caller.pull().states, showsIt) {
			return errNotInState
		}
		if name := locatorChosenAtInit(caller.Dir); name != "" {
			return fmt.Errorf("the %s of the backend of %s is chosen at init, so there may be other states; "+
				"give each with --state", name, caller.Path)
		}
	}
	return nil
}

// InState reports whether a state has an instance of a block, or inside a call, whether or not it is still declared.
// Terraform does not move an instance to an address that is taken, and destroys it instead.
func (m *Module) InState(block string) bool {
	states, _ := m.states() // Instances reports the error.
	return slices.ContainsFunc(states, func(state *placedState) bool { return state.instances[m][block] != nil })
}
