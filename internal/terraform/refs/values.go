package refs

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// StoredValues gives the attributes of each instance that the states hold of a resource, after the pending moves.
// They may hold secrets. It gives none unless every state could be read.
func (m *Module) StoredValues(block string) (objects []cty.Value) {
	states, _ := m.states() // Instances reports the error.
	for _, state := range states {
		for _, text := range state.valuesIn(m)[block] {
			var value ctyjson.SimpleJSONValue
			if err := value.UnmarshalJSON(text); err != nil || !value.Type().IsObjectType() {
				return nil
			}
			objects = append(objects, value.Value)
		}
	}
	return objects
}

// valuesIn gives the attributes of one module's resources, by block.
func (s *placedState) valuesIn(m *Module) map[string][]jsontext.Value {
	if s.values != nil {
		return s.values[m]
	}
	s.values = map[*Module]map[string][]jsontext.Value{}
	roots := s.tree.Roots
	if s.root != nil {
		roots = []*Module{s.root}
	}
	for _, root := range roots {
		for i, instance := range s.whole.instances {
			in, instance := root, root.afterMoves(instance, linkedChild)
			for ; len(instance) > 1 && in != nil; instance = instance[1:] {
				in = in.children[instance.First().Block]
			}
			if in == nil || instance == nil {
				continue
			}
			if s.values[in] == nil {
				s.values[in] = map[string][]jsontext.Value{}
			}
			block := instance.First().Block
			s.values[in][block] = append(s.values[in][block], s.whole.attributes[i])
		}
	}
	return s.values[m]
}
