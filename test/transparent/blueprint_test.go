package transparent_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
	calls  map[int]randconfig.Blueprint
	served []dump.Type
}

func callLabel(i int) string { return fmt.Sprint("c", i) }

// newBlueprintTrial makes that many calls. Of every four, one is of a plain module, and two are of composed blueprints.
func newBlueprintTrial(
	t *testing.T,
	tool string,
	style randconfig.Style,
	types []dump.Type,
	calls int,
	seed uint64,
) blueprintTrial {
	t.Helper()
	ofKind := func(kind dump.Kind) []dump.Type {
		return slices.DeleteFunc(runnable(tool, types), func(typ dump.Type) bool { return typ.Kind != kind })
	}
	maker := blueprintMaker{
		random:      rand.New(rand.NewPCG(seed, 3)),
		style:       style,
		resources:   ofKind(dump.Resource),
		dataSources: ofKind(dump.Data),
		options: randconfig.Options{
			Sensitive: true,
			Unknown:   true,
			Limit:     60,
			Ephemeral: tool != rig.OldestTerraform,
		},
	}
	maker.rules = randconfig.NewRules(maker.resources, seed)
	tr := blueprintTrial{
		tool:  tool,
		style: style,
		types: slices.Concat(maker.resources, maker.dataSources),
		rules: maker.rules,
	}
	tr.served = append([]dump.Type{sink, randconfig.UnknownType}, tr.types...)
	tr.calls = map[int]randconfig.Blueprint{}
	for i := range calls {
		switch i % 4 {
		case 3:
			tr.calls[i] = maker.plain("", maker.pick(maker.resources, 1))
		case 2:
			tr.calls[i] = maker.plain(callLabel(i), maker.pick(maker.resources, 1+maker.random.IntN(4)))
		case 1:
			tr.calls[i] = maker.sharing(callLabel(i), i%8 == 1)
		default:
			tr.calls[i] = maker.composed(callLabel(i), maker.pick(maker.resources, 1)[0], 2)
		}
	}
	return tr
}

type blueprintMaker struct {
	random                 *rand.Rand
	style                  randconfig.Style
	resources, dataSources []dump.Type
	rules                  randconfig.Rules
	options                randconfig.Options
}

func (m blueprintMaker) pick(types []dump.Type, count int) (picked []dump.Type) {
	for range min(count, len(types)) {
		picked = append(picked, types[m.random.IntN(len(types))])
	}
	return picked
}

func (m blueprintMaker) plain(name string, types []dump.Type) randconfig.Blueprint {
	return randconfig.NewBlueprint(name, types, m.rules, m.random.Uint64(), m.options).Placed()
}

// sharing tries again and again, since few types have an argument that their members can take. Fewer still have tags.
func (m blueprintMaker) sharing(name string, wantsTags bool) (blueprint randconfig.Blueprint) {
	primaries := slices.DeleteFunc(slices.Clone(m.resources),
		func(typ dump.Type) bool { return typ.Block.Attributes["tags"] == nil })
	if wantsTags = wantsTags && len(primaries) > 0; !wantsTags {
		primaries = m.resources
	}
	for range 50 {
		blueprint = m.composed(name, m.pick(primaries, 1)[0], 2)
		if shared := blueprint.Shared(); slices.Contains(shared, "tags") || !wantsTags && len(shared) > 0 {
			break
		}
	}
	return blueprint
}

// composed has random settings, and calls up to that depth. Many members have the primary's type.
func (m blueprintMaker) composed(name string, primary dump.Type, depth int) randconfig.Blueprint {
	related := append(m.pick(m.resources, 1), primary)
	blueprint := m.plain(name, slices.Concat(
		[]dump.Type{primary}, m.pick(related, m.random.IntN(3)), m.pick(m.dataSources, m.random.IntN(3)/2)))
	if m.random.IntN(3) < depth {
		called := m.composed(name+"_called", m.pick(related, 1)[0], depth-1)
		blueprint = blueprint.Calling(called, m.style, m.random.Uint64())
	}
	return blueprint.Shaped(m.random.Uint64())
}

func (tr blueprintTrial) generate(t *testing.T) *library {
	t.Helper()
	text, err := json.Marshal(dump.Of(tr.served...))
	require.NoError(t, err)
	files := map[string]string{"schema.json": string(text), "tfmodgen.hcl": tr.rules.String()}
	for address := range dump.Of(tr.served...).Schemas {
		files["tfmodgen.hcl"] += fmt.Sprintf(
			"provider %q {\nsource = %q\nschema = \"schema.json\"\nversion = %q\nsingle_blocks = %q\n}\n",
			filepath.Base(address),
			strings.TrimPrefix(strings.TrimPrefix(address, "registry.terraform.io/"), "registry.opentofu.org/"),
			replay.Version,
			tr.style,
		)
	}
	for _, call := range tr.calls {
		for _, blueprint := range call.WithCalled() {
			if blueprint.Name != "" {
				files["tfmodgen.hcl"] += fmt.Sprintf("blueprint %q {}\n", blueprint.Name)
				files["blueprints/"+blueprint.Name+"/main.tf"] = blueprint.Code()
				files["blueprints/"+blueprint.Name+"/blueprint.hcl"] = blueprint.Settings()
			}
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
		output := call.OutputWithSecrets(label, made)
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
			output = fmt.Sprintf(`{ for name, value in merge(%s, {}) : name => value if !contains(["%s"], name) }`,
				output, strings.Join(trimmed, `", "`))
		}
		outputs += fmt.Sprintf("%q = %s\n", made.Name, output)
	}
	return fmt.Sprintf("%sresource %q %q {\nlabel = %[3]q\noutputs = {\n%s}\n}\n", text, sink.Name, label, outputs)
}

// punctuation turns the address of an instance into its randconfig.Instance.Name.
var punctuation = strings.NewReplacer("module.", "", ".", "", "[", "", "]", "", `"`, "")

func (tr blueprintTrial) observe(t *testing.T, lib *library) observation {
	t.Helper()
	r := newRoot(t, tr.tool, replay.Env(t, replay.Install(t, dump.Of(tr.served...))), lib)
	log := filepath.Join(r.Dir, "requests.jsonl")
	r.Env[wire.LogEnv], r.Env[wire.EagerEnv] = log, randconfig.UnknownType.Name
	files := map[string]string{
		"main.tf": replay.RequiredProviders(tr.served...) + randconfig.Prelude + randconfig.RulesPrelude,
	}
	if tr.tool != rig.OldestTerraform {
		files["main.tf"] += randconfig.EphemeralPrelude
	}
	for i := range tr.calls {
		files[callLabel(i)+".tf"] = tr.hcl(i, lib)
	}
	rig.Write(t, r.Dir, files)
	plan := decodeJSON[struct {
		Changes []struct {
			instance
			Index json.RawMessage
		} `json:"resource_changes"`
	}](t, runAll(r, "init", "plan -out=plan", "show -json plan").OK(t).Stdout)

	seen := newObservation()
	for _, change := range plan.Changes {
		call, name, _ := strings.Cut(change.Name, randconfig.Separator)
		if change.Module != "" {
			call, name, _ = strings.Cut(strings.TrimPrefix(change.Module, "module."), ".")
			name = punctuation.Replace(name + change.Name + string(change.Index))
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
			found[label] = []string{
				strings.Join(lines, "\n") + "\n" + excerpt(
					call.Settings(),
				) + excerpt(call.Code()) + excerpt(
					call.Call(label, tr.source(i), tr.style),
				),
			}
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
			tr := newBlueprintTrial(t, tool, bothStyles[i%2], contractTypes(t), 28, seed(t)+uint64(i))
			tr.differences(t, tr.generate(t)).report(t, "blueprints")
		})
	}
}
