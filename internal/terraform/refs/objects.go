package refs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"tfmodgen/internal/terraform/addrs"
)

// Object is a resource instance of a state, with the id by which it can be imported.
type Object struct {
	Address addrs.Address
	ID      string
}

// ObjectsIn lists what the states have inside a call of a root, after the pending moves. The error says, for the user,
// why no one set of import blocks fits all of them.
func (m *Module) ObjectsIn(call string) (objects []Object, err error) {
	if len(m.Callers) > 0 {
		return nil, errors.New("only a root can have import blocks")
	}
	states, err := m.states()
	if err != nil {
		return nil, err
	}
	if name := locatorChosenAtInit(m.Dir); name != "" && len(m.tree.States.Given) == 0 {
		return nil, fmt.Errorf("the %s of the backend is chosen at init, so other states may have other ids", name)
	}
	same := func(a, b Object) bool { return a.ID == b.ID && a.Address.Equal(b.Address) }
	isFirst := true
	for _, state := range states {
		if !state.shows(m) {
			continue
		}
		own := state.objectsByCall(m)[call]
		if !isFirst && !slices.EqualFunc(objects, own, same) {
			return nil, errors.New("its objects have other ids in each workspace")
		}
		objects, isFirst = own, false
	}
	return objects, nil
}

func (s *placedState) objectsByCall(root *Module) map[string][]Object {
	if s.objects[root] != nil {
		return s.objects[root]
	}
	byCall := map[string][]Object{}
	for i, instance := range s.whole.instances {
		var attributes struct {
			ID string `json:"id"`
		}
		_ = json.Unmarshal(s.whole.attributes[i], &attributes) // With no id, the import fails in the plan.
		if instance = root.afterMoves(instance, linkedChild); len(instance) > 1 {
			call := instance.First().Block
			byCall[call] = append(byCall[call], Object{instance, attributes.ID})
		}
	}
	if s.objects == nil {
		s.objects = map[*Module]map[string][]Object{}
	}
	s.objects[root] = byCall
	return byCall
}
