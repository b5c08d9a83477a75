package refs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// State holds the instance keys of a state's managed resources, and none of their values.
type State struct {
	// keys is by module address, which is "" for the root, and then by TYPE.NAME. An instance with no key has "".
	keys map[string]map[string][]string
	// Own is set for the state of the directory itself, which is then its root module.
	Own bool
}

// stateFile is both the output of `show -json` and a state file of version 4.
type stateFile struct {
	FormatVersion string          `json:"format_version"`
	PlannedValues jsontext.Value  `json:"planned_values"`
	Version       int             `json:"version"`
	Resources     []stateResource `json:"resources"`
	Values        struct {
		RootModule stateModule `json:"root_module"`
	} `json:"values"`
}

type stateModule struct {
	Address      string          `json:"address"`
	Resources    []stateResource `json:"resources"`
	ChildModules []stateModule   `json:"child_modules"`
}

type stateResource struct {
	Module    string         `json:"module"`
	Mode      string         `json:"mode"`
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Index     jsontext.Value `json:"index"`
	Instances []struct {
		IndexKey jsontext.Value `json:"index_key"`
	} `json:"instances"`
}

// ParseState reads the output of `terraform show -json`, or a state file as `terraform state pull` prints it.
func ParseState(text []byte) (*State, error) {
	// PowerShell saves redirected output as UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	var file stateFile
	if err = cmp.Or(err, json.Unmarshal(text, &file)); err != nil {
		return nil, fmt.Errorf("it is not the JSON of a state: %w", err)
	}
	if file.PlannedValues != nil || !strings.HasPrefix(file.FormatVersion, "1.") && !strings.HasPrefix(file.FormatVersion, "0.") && file.Version != 4 {
		return nil, errors.New("it is neither the output of `terraform show -json` for a state nor a state file of version 4")
	}
	state := &State{keys: map[string]map[string][]string{}}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			state.add(resource.Module, resource, instance.IndexKey)
		}
	}
	state.addModule(file.Values.RootModule)
	return state, nil
}

func (s *State) addModule(module stateModule) {
	for _, resource := range module.Resources {
		s.add(module.Address, resource, resource.Index)
	}
	for _, child := range module.ChildModules {
		s.addModule(child)
	}
}

func (s *State) add(module string, resource stateResource, index jsontext.Value) {
	if resource.Mode != "managed" {
		return
	}
	var key string
	if index.Kind() == '0' {
		key = string(index)
	} else if index.Kind() == '"' && json.Unmarshal(index, &key) == nil {
		key = tfexpr.Quote(key)
	}
	if s.keys[module] == nil {
		s.keys[module] = map[string][]string{}
	}
	address := resource.Type + "." + resource.Name
	s.keys[module][address] = append(s.keys[module][address], key)
}

// KeysInStates gives a resource's keys in all the states, also those that a pending move will give it.
// found is false if a state has no sign of this directory, and so says nothing about the resource.
func (m *Module) KeysInStates(address string, states []*State) (keys []string, found bool) {
	addresses := []string{address}
	for i := 0; i < len(addresses); i++ {
		for _, moved := range m.Moved {
			switch {
			case moved.To.Address != addresses[i]:
			case moved.To.Key != "":
				keys = append(keys, moved.To.Key)
			case strings.HasPrefix(moved.From.Address, "module.") && !slices.ContainsFunc(states, func(s *State) bool { return s.holds(address) }):
				return nil, false // It may still be inside that module.
			case !slices.Contains(addresses, moved.From.Address):
				addresses = append(addresses, moved.From.Address)
			}
		}
	}
	for _, state := range states {
		modules := m.instancesIn(state)
		if len(modules) == 0 {
			return nil, false
		}
		for _, module := range modules {
			for _, address := range addresses {
				keys = append(keys, state.keys[module][address]...)
			}
		}
	}
	// The user has a move for the instance with no key, so it is not left behind.
	if slices.ContainsFunc(m.Moved, func(moved Moved) bool { return moved.From == Endpoint{Address: address} }) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	}
	return keys, len(states) > 0
}

func (s *State) holds(address string) bool {
	for _, resources := range s.keys {
		if resources[address] != nil {
			return true
		}
	}
	return false
}

// instancesIn lists the modules of a state that may be this directory: those that share a resource with it.
// A state does not record sources, but a module too many only adds moves that do nothing.
func (m *Module) instancesIn(state *State) (modules []string) {
	for module, resources := range state.keys {
		call, _, _ := strings.Cut(strings.TrimPrefix(module, "module."), ".")
		call, _, _ = strings.Cut(call, "[")
		if state.Own && (module == "" || m.Blocks["module."+call] != nil) {
			return []string{""}
		}
		for address := range resources {
			wasHere := func(moved Moved) bool { return moved.From.Address == address }
			if m.ResourceAt[address] != nil || slices.ContainsFunc(m.Moved, wasHere) {
				modules = append(modules, module)
				break
			}
		}
	}
	return modules
}
