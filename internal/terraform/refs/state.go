package refs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfmodgen/internal/terraform/addrs"
)

// State holds the instances of a state's managed resources, and the attributes of each.
type State struct {
	instances  instanceList
	attributes []jsontext.Value
}

type instanceList []addrs.Address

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
	Values    jsontext.Value `json:"values"`
	Instances []struct {
		Attributes jsontext.Value `json:"attributes"`
		IndexKey   jsontext.Value `json:"index_key"`
	} `json:"instances"`
}

// ParseState reads the output of `terraform show -json`, or a state file as `terraform state pull` prints it,
// which is nothing at all for a workspace that was never applied.
func ParseState(text []byte) (state State, err error) {
	// PowerShell saves redirected output as UTF-16.
	text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		return State{}, nil
	}
	var file stateFile
	if err = cmp.Or(err, json.Unmarshal(text, &file)); err != nil {
		return State{}, fmt.Errorf("it is not the JSON of a state: %w", err)
	}
	isShown := strings.HasPrefix(file.FormatVersion, "1.") || strings.HasPrefix(file.FormatVersion, "0.")
	if file.PlannedValues != nil || !isShown && file.Version != 4 {
		return State{}, errors.New("it is neither the output of `terraform show -json` for a state nor a state file of " +
			"version 4")
	}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			state.add(resource.Module, resource, instance.IndexKey, instance.Attributes)
		}
	}
	state.addModule(file.Values.RootModule)
	return state, nil
}

func (s *State) addModule(module stateModule) {
	for _, resource := range module.Resources {
		s.add(module.Address, resource, resource.Index, resource.Values)
	}
	for _, child := range module.ChildModules {
		s.addModule(child)
	}
}

func (s *State) add(module string, resource stateResource, index, attributes jsontext.Value) {
	if resource.Mode != "managed" {
		return
	}
	var key addrs.Key
	var name string
	if index.Kind() == '0' {
		key = addrs.Key(index)
	} else if index.Kind() == '"' && json.Unmarshal(index, &name) == nil {
		key = addrs.KeyOf(cty.StringVal(name))
	}
	s.attributes = append(s.attributes, attributes)
	s.instances = append(s.instances, addrs.Parse(module).Join(addrs.Instance(resource.Type+"."+resource.Name, key)))
}
