package refs

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// State holds the instance keys of a state's managed resources and calls, and none of their values.
type State struct {
	// keys is by module instance, which is "" for the root, and then by address. An instance with no key has "".
	keys map[string]map[string][]string
	// root is the module that the state was pulled from, or nil for one from a file.
	root *Module
	// instances remembers the answers of instancesOf.
	instances map[*Module][]string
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
	state := EmptyState()
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			state.add(resource.Module, resource, instance.IndexKey)
		}
	}
	state.addModule(file.Values.RootModule)
	return state, nil
}

// EmptyState is the state of a directory that was never applied.
func EmptyState() *State {
	return &State{keys: map[string]map[string][]string{}, instances: map[*Module][]string{}}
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
	s.addKey(module, resource.Type+"."+resource.Name, key)
}

func (s *State) addKey(module, address, key string) {
	if s.keys[module] == nil {
		s.keys[module] = map[string][]string{}
		if caller, call := lastCall(module); call.Address != "" {
			s.addKey(caller, call.Address, call.Key)
		}
	}
	s.keys[module][address] = append(s.keys[module][address], key)
}

// lastCall parts the address of a module instance into that of its caller and the call. The root has no call.
func lastCall(module string) (caller string, call Endpoint) {
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(module), "", hcl.InitialPos)
	start := 0
	for next := 0; next < len(traversal); next += 2 {
		if _, isKey := traversal[next].(hcl.TraverseIndex); isKey {
			next--
		} else {
			start = next
		}
	}
	if start > 0 {
		caller = module[:traversal[start].SourceRange().Start.Byte]
	}
	return caller, endpointOf(traversal[start:])
}

// keysOf gives the keys of an address in all the instances of a module, or for nil in all modules.
func (s *State) keysOf(m *Module, address string) (keys []string) {
	for _, instance := range s.instancesOf(m) {
		keys = append(keys, s.keys[instance][address]...)
	}
	return keys
}

func (s *State) shows(m *Module) bool { return len(s.instancesOf(m)) > 0 }

// instancesOf lists the module instances that may be m. A state does not record sources, so where the calls do not
// tell, it takes those that share an address with m. An instance too many only adds moves that do nothing.
func (s *State) instancesOf(m *Module) []string {
	if _, isListed := s.instances[m]; !isListed {
		s.instances[m] = nil
		for instance, addresses := range s.keys {
			isMatch := true
			switch known := s.moduleOf(instance); m {
			case nil:
			case s.root:
				isMatch = known == m && m.hasAnyOf(addresses)
			default:
				isMatch = known == m || known == nil && m.hasAnyOf(addresses)
			}
			if isMatch {
				s.instances[m] = append(s.instances[m], instance)
			}
		}
	}
	return s.instances[m]
}

// moduleOf follows the calls from the root, and gives nil where they do not lead to a local module.
func (s *State) moduleOf(instance string) *Module {
	if instance == "" || s.root == nil {
		return s.root
	}
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(instance), "", hcl.InitialPos)
	caller, call := s.root.resolve(endpointOf(traversal))
	if caller == nil {
		return nil
	}
	return caller.children[call.Address]
}

func (m *Module) hasAnyOf(addresses map[string][]string) bool {
	for address := range addresses {
		if m.Blocks[address] != nil || m.movesFrom[address] != nil {
			return true
		}
	}
	return false
}
