package transparent_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/replay/wire"
	"tfmodgen/test/rig"
)

// blueprintTrial is random blueprints, and plain modules, under one set of random rules.
type blueprintTrial struct {
	tool   string
	style  randconfig.Style
	types  []dump.Type
	rules  randconfig.Rules
	calls  []randconfig.Blueprint
	served []dump.Type
}

func callLabel(i int) string { return fmt.Sprint("c", i) }

// newBlueprintTrial makes that many calls. Every fourth is of a plain module, and the others have one to four resources.
func newBlueprintTrial(t *testing.T, tool string, style randconfig.Style, types []dump.Type, calls int, seed uint64) blueprintTrial {
	t.Helper()
	types = slices.DeleteFunc(runnable(tool, types), func(typ dump.Type) bool { return typ.Kind != dump.Resource })
	tr := blueprintTrial{tool: tool, style: style, types: types, rules: randconfig.NewRules(types, seed)}
	tr.served = append([]dump.Type{sink, randconfig.UnknownType}, types...)
	options := randconfig.Options{Sensitive: true, Unknown: true, Limit: 60, Ephemeral: tool != rig.OldestTerraform}
	random := rand.New(rand.NewPCG(seed, 3))
	for i := range calls {
		name, size := callLabel(i), 1+random.IntN(4)
		if i%4 == 3 {
			name, size = "", 1
		}
		var chosen []dump.Type
		for range size {
			chosen = append(chosen, types[random.IntN(len(types))])
		}
		tr.calls = append(tr.calls, randconfig.NewBlueprint(name, chosen, tr.rules, random.Uint64(), options))
	}
	return tr
}

func (tr blueprintTrial) generate(t *testing.T) *library {
	t.Helper()
	text, err := json.Marshal(dump.Of(tr.served...))
	require.NoError(t, err)
	files := map[string]string{"schema.json": string(text), "tfmodgen.hcl": tr.rules.String()}
	for address := range dump.Of(tr.served...).Schemas {
		files["tfmodgen.hcl"] += fmt.Sprintf("provider %q {\nsource = %q\nschema = \"schema.json\"\nversion = %q\nsingle_blocks = %q\n}\n",
			filepath.Base(address), strings.TrimPrefix(strings.TrimPrefix(address, "registry.terraform.io/"), "registry.opentofu.org/"), replay.Version, tr.style)
	}
	for _, call := range tr.calls {
		if call.Name != "" {
			files["tfmodgen.hcl"] += fmt.Sprintf("blueprint %q {}\n", call.Name)
			files["blueprints/"+call.Name+"/main.tf"] = call.Code()
		}
	}
	dir := t.TempDir()
	rig.Write(t, dir, files)
	rig.Tfmodgen(t, dir, "gen").OK(t)
	return &library{dir: filepath.Join(dir, "modules"), style: tr.style}
}

func (tr blueprintTrial) source(i int) string {
	if call := tr.calls[i]; call.Name == "" {
		return call.Instances()[0].Type.Dir()
	}
	return callLabel(i)
}

// hcl writes one call, or its raw blocks if lib is nil, and a sink for the attributes of every instance.
func (tr blueprintTrial) hcl(i int, lib *library) (text string) {
	call, label, outputs := tr.calls[i], callLabel(i), ""
	if lib != nil {
		text = call.Call(label, "./modules/"+tr.source(i), lib.style)
	}
	for _, made := range call.Instances() {
		output := call.Output(label, made)
		// A blueprint's outputs leave out nested deprecated fields, as deprecated_test.go shows.
		var trimmed []string
		if call.Name != "" {
			trimmed = holdersOfDeprecated(made.Type.Block)
		}
		if lib == nil {
			text, output = text+made.Raw(label), "{\n"
			members, _ := randconfig.Outputs(made.Type)
			for _, o := range members {
				output += fmt.Sprintf("%q = [%s][0][%[1]q]\n", o.Member, made.Type.Address(made.RawLabel(label)))
			}
			output += "}"
		}
		if trimmed != nil {
			output = fmt.Sprintf(`{ for name, value in %s : name => value if !contains(["%s"], name) }`, output, strings.Join(trimmed, `", "`))
		}
		outputs += fmt.Sprintf("%q = %s\n", made.Label+made.Key, output)
	}
	return fmt.Sprintf("%sresource %q %q {\nlabel = %[3]q\noutputs = {\n%s}\n}\n", text, sink.Name, label, outputs)
}

func (tr blueprintTrial) observe(t *testing.T, lib *library) observation {
	t.Helper()
	r := newRoot(t, tr.tool, replay.Env(t, replay.Install(t, dump.Of(tr.served...))), lib)
	log := filepath.Join(r.dir, "requests.jsonl")
	r.env[wire.LogEnv], r.env[wire.EagerEnv] = log, randconfig.UnknownType.Name
	files := map[string]string{"main.tf": replay.RequiredProviders(tr.served...) + randconfig.Prelude + randconfig.RulesPrelude}
	if tr.tool != rig.OldestTerraform {
		files["main.tf"] += randconfig.EphemeralPrelude
	}
	for i := range tr.calls {
		files[callLabel(i)+".tf"] = tr.hcl(i, lib)
	}
	rig.Write(t, r.dir, files)
	plan := decodeJSON[struct {
		Changes []struct {
			instance
			Index json.RawMessage
		} `json:"resource_changes"`
	}](t, r.run(t, "init", "plan -out=plan", "show -json plan").OK(t).Stdout)

	seen := newObservation()
	for _, change := range plan.Changes {
		call, name, _ := strings.Cut(change.Name, randconfig.Separator)
		if change.Module != "" {
			call, name = strings.TrimPrefix(change.Module, "module."), change.Name+strings.Trim(string(change.Index), `"`)
		}
		// A module marks a whole output for one secret in it, so the sink is compared by what its provider received.
		if change.Type != sink.Name && change.Type != randconfig.UnknownType.Name {
			f := seen.of(call)
			f[name+" action"] = fmt.Sprint(change.Change.Actions, " ", change.Type, " by ", change.Provider)
			f.addJSON(name+" value", change.Change.After, false)
			f.addJSON(name+" unknown", change.Change.Unknown, true)
			f.addJSON(name+" sensitive", change.Change.Sensitive, true)
		}
	}
	seen.readRequests(t, log, tr.served)
	return seen
}

// differences gives what differs for each call, by its label, and in what the provider received, by type.
func (tr blueprintTrial) differences(t *testing.T, lib *library) findings {
	t.Helper()
	raw, seen, found := tr.observe(t, nil), tr.observe(t, lib), findings{}
	for i, call := range tr.calls {
		label := callLabel(i)
		require.NotEmpty(t, raw.facts[label])
		if lines := differences(raw.facts[label], seen.facts[label]); lines != nil {
			found[label] = []string{strings.Join(lines, "\n") + "\n" + excerpt(call.Code()) + excerpt(call.Call(label, tr.source(i), tr.style))}
		}
	}
	for _, typ := range tr.types {
		if lines := differences(raw.received(typ), seen.received(typ)); lines != nil {
			found[typ.Dir()] = []string{strings.Join(lines, "\n")}
		}
	}
	return found
}

func TestRandomBlueprints(t *testing.T) {
	for i, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			tr := newBlueprintTrial(t, tool, bothStyles[i%2], contractTypes(t), 40, seed(t)+uint64(i))
			tr.differences(t, tr.generate(t)).report(t, "blueprints")
		})
	}
}

// Each fault goes into the modules of a few calls. It must show there, and nothing may show in the other calls.
func TestPlantedBlueprintFaultsAreFound(t *testing.T) {
	tr := newBlueprintTrial(t, rig.Terraform, randconfig.Objects, contractTypes(t), 60, 1)
	lib := tr.generate(t)
	faults := []fault{
		{name: "a set rule is skipped", pattern: `-\$\{var\.suffix\}"`, replacement: `"`},
		{name: "an optional member is never made", pattern: `(m\d == null \? 0 :) 1`, replacement: "$1 0"},
		{name: "the entries of a map are mixed up", pattern: `for_each = (var\.m\d)\n`, replacement: "for_each = { for k, v in $1 : k => $1[\"a\"] }\n"},
		{name: "an opened block ignores an input", pattern: `= (var(?:\.\w+)+\.(?:a|user))\n`, replacement: "= $1 == null ? null : \"planted\"\n"},
	}
	planted := map[string]string{}
	for i, call := range tr.calls {
		path := filepath.Join(lib.dir, call.Name, "main.tf")
		if call.Name == "" || i%5 == 0 {
			continue
		}
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for j := range faults {
			if f := faults[(len(faults)-1-j+i%2)%len(faults)]; regexp.MustCompile(f.pattern).Match(text) {
				planted[call.Name] = f.name
				require.NoError(t, os.WriteFile(path, regexp.MustCompile(f.pattern).ReplaceAll(text, []byte(f.replacement)), 0o644))
				break
			}
		}
	}
	var shown []string
	for label := range tr.differences(t, lib) {
		if !strings.Contains(label, "/") {
			assert.Contains(t, planted, label)
			shown = append(shown, planted[label])
		}
	}
	for _, f := range faults {
		assert.Contains(t, shown, f.name)
	}
}
