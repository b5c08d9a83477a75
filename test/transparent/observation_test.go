package transparent_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay/wire"
)

// facts is a value taken apart: what stands at each path.
type facts map[string]string

// observation is all that one root module showed of its samples.
type observation struct {
	facts       map[string]facts    // by label: the plan, the state and the outputs
	requests    map[string][]facts  // by dump.Type.Dir: the configurations that the provider received
	refused     map[string]bool     // by dump.Type.Dir: taken out after an error
	diagnostics []tfjson.Diagnostic // of the plan
}

func newObservation() observation {
	return observation{facts: map[string]facts{}, requests: map[string][]facts{}, refused: map[string]bool{}}
}

func (o observation) of(label string) facts {
	if o.facts[label] == nil {
		o.facts[label] = facts{}
	}
	return o.facts[label]
}

// instance is a resource in a plan's changes or in a state. terraform-json's types would also decode the plan's copy
// of the configuration, which is most of it.
type instance struct {
	Module    string `json:"module_address"`
	Type      string
	Name      string
	Provider  string `json:"provider_name"`
	Values    any
	Sensitive any `json:"sensitive_values"`
	Change    struct {
		Actions   []string
		After     any
		Unknown   any `json:"after_unknown"`
		Sensitive any `json:"after_sensitive"`
	}
}

type stateModule struct {
	Address   string
	Resources []instance
	Children  []stateModule `json:"child_modules"`
}

type state struct {
	Values struct {
		Root stateModule `json:"root_module"`
	}
}

func decodeJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// place returns the facts of the sample that an instance belongs to, and a name for the instance among them.
func (o observation) place(i instance, module, stage string) (facts, string) {
	return o.of(cmp.Or(strings.TrimPrefix(module, "module."), i.Name)), stage + " " + i.Type
}

func (o observation) readPlan(t *testing.T, text string) {
	t.Helper()
	plan := decodeJSON[struct {
		Changes []instance `json:"resource_changes"`
		Prior   state      `json:"prior_state"` // data sources that could be read at once
	}](t, text)
	for _, i := range plan.Changes {
		f, name := o.place(i, i.Module, "planned")
		f[name+" action"] = fmt.Sprint(i.Change.Actions, " by ", i.Provider)
		f.addJSON(name+" value", i.Change.After, false)
		f.addJSON(name+" unknown", i.Change.Unknown, true)
		f.addJSON(name+" sensitive", i.Change.Sensitive, true)
	}
	o.addModule(plan.Prior.Values.Root, "read")
}

func (o observation) readState(t *testing.T, text string) {
	t.Helper()
	o.addModule(decodeJSON[state](t, text).Values.Root, "applied")
}

func (o observation) addModule(module stateModule, stage string) {
	for _, i := range module.Resources {
		f, name := o.place(i, module.Address, stage)
		f[name+" provider"] = i.Provider
		f.addJSON(name+" value", i.Values, false)
		f.addJSON(name+" sensitive", i.Sensitive, true)
	}
	for _, child := range module.Children {
		o.addModule(child, stage)
	}
}

// forgetSchemaMarks is for Terraform 1.3, whose state records a variable's mark but not the schema's. It hides both alike.
func (o observation) forgetSchemaMarks(s sample) {
	for name, attribute := range s.Type.Block.Attributes {
		if mark := "read " + s.Type.Name + " sensitive." + name; attribute.Sensitive {
			maps.DeleteFunc(o.facts[s.label], func(path, _ string) bool {
				return path == mark || strings.HasPrefix(path, mark+".") || strings.HasPrefix(path, mark+"[")
			})
		}
	}
}

// addJSON adds decoded JSON. In a mask of unknown or sensitive values, only the true leaves mean anything.
func (f facts) addJSON(path string, value any, mask bool) {
	text := fmt.Sprintf("%#v", value)
	switch value := value.(type) {
	case map[string]any:
		text = "an object"
		for key, element := range value {
			f.addJSON(path+"."+key, element, mask)
		}
	case []any:
		text = "an array"
		for i, element := range value {
			f.addJSON(fmt.Sprintf("%s[%d]", path, i), element, mask)
		}
	}
	if !mask || value == true {
		f[path] = text
	}
}

// addValue adds a value that a provider received. Unlike JSON, it tells a list from a set from a tuple.
func (f facts) addValue(path string, value cty.Value) {
	kind := value.Type().FriendlyName()
	switch {
	case !value.IsKnown():
		f[path] = "unknown " + kind
	case value.IsNull():
		f[path] = "null " + kind
	case value.CanIterateElements():
		f[path] = kind
		i := 0
		for key, element := range value.Elements() {
			if value.Type().IsMapType() || value.Type().IsObjectType() {
				f.addValue(path+"."+key.AsString(), element)
			} else {
				f.addValue(fmt.Sprintf("%s[%d]", path, i), element)
			}
			i++
		}
	default:
		f[path] = value.GoString()
	}
}

func (o observation) readRequests(t *testing.T, log string, served []dump.Type) {
	t.Helper()
	text, err := os.ReadFile(log)
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		var request wire.Request
		require.NoError(t, json.Unmarshal(line, &request))
		typ := served[slices.IndexFunc(served, func(typ dump.Type) bool { return typ.Kind == request.Kind && typ.Name == request.Type })]
		config, err := msgpack.Unmarshal(request.Config, dump.BlockType(typ.Block))
		require.NoError(t, err)
		if typ == sink {
			// Requests come in the order of plan and apply, so the last one, with the fewest unknowns, stays.
			o.of(config.GetAttr("label").AsString()).addValue("received "+sink.Name, config)
			continue
		}
		f := facts{}
		f.addValue("", config)
		o.requests[typ.Dir()] = append(o.requests[typ.Dir()], f)
	}
}

// received lists the different configurations of typ that reached the provider. A request does not say which block
// it is for, so they are sorted by content.
func (o observation) received(typ dump.Type) facts {
	byText := map[string]facts{}
	for _, request := range o.requests[typ.Dir()] {
		byText[fmt.Sprint(request)] = request
	}
	all := facts{}
	for i, text := range slices.Sorted(maps.Keys(byText)) {
		for path, value := range byText[text] {
			all[fmt.Sprintf("received #%d %s%s", i, typ.Name, path)] = value
		}
	}
	return all
}

// differences describes the first few paths at which the two disagree.
func differences(raw, module facts) []string {
	if maps.Equal(raw, module) {
		return nil
	}
	both := facts{}
	maps.Copy(both, raw)
	maps.Copy(both, module)
	var lines []string
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if raw[path] != module[path] {
			lines = append(lines, fmt.Sprintf("%s: raw %s, module %s", path, cmp.Or(raw[path], "nothing"), cmp.Or(module[path], "nothing")))
		}
	}
	// The block's own differences come before those of its outputs, which follow from them.
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Count(a, sink.Name) - strings.Count(b, sink.Name) })
	return lines[:min(len(lines), 8)]
}
