package adopt_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

var (
	blueprintNames = regexp.MustCompile(`blueprint "(\w+)"`)
	blueprintCalls = regexp.MustCompile(`"\./modules/\w+"`)
)

func TestRandomBlueprintCallsComeBack(t *testing.T) {
	t.Parallel()
	calls, back := inlineAndAdoptBack(t, rig.Terraform, "object", contractTypes(t), 16, 1)
	// The one that stays has a value that may be null and sensitive at once.
	require.Equal(t, calls-1, back)
}

// inlineAndAdoptBack wants nothing but moves after each step. It counts the calls of blueprints, and those that adopt makes again.
func inlineAndAdoptBack(t *testing.T, tool, style string, types []dump.Type, count int, seed uint64) (calls, back int) {
	w, instances := randomCalls(t, tool, style, types, count, seed)
	calls = len(blueprintCalls.FindAllString(w.Read("main.tf"), -1))
	// A blueprint may also have a resource of its own for unknown values.
	require.GreaterOrEqual(t, w.inlineAll(), instances)
	require.NotContains(t, w.Read("main.tf"), `module "`)
	w.Apply()

	args := []string{"--write"}
	for _, name := range blueprintNames.FindAllStringSubmatch(w.Read("tfmodgen.hcl"), -1) {
		args = append(args, "--into", name[1])
	}
	result := w.adopt(args...)
	after := w.Read("main.tf")
	require.Equal(t, string(hclwrite.Format([]byte(after))), after)
	require.Empty(t, result.Changes)
	w.run(w.Tool, "get")
	w.RequireOnlyMoves()
	for _, r := range result.NotGrouped {
		if strings.HasSuffix(r.Address, "."+r.Blueprint) {
			t.Logf("%s does not go back into %s: %s", r.Address, r.Blueprint, r.Message)
		}
	}
	return calls, len(blueprintCalls.FindAllString(after, -1))
}

// randomCalls generates random blueprints under random rules, and writes a call of each, with an output for each
// instance. Every fourth call is of a plain module.
func randomCalls(t *testing.T, tool, style string, types []dump.Type, calls int, seed uint64) (w *workdir, instances int) {
	served := append([]dump.Type{randconfig.UnknownType}, types...)
	w = replayed(t, tool, served)
	rules, random := randconfig.NewRules(types, seed), rand.New(rand.NewPCG(seed, 3))
	settings, code := rules.String(), randconfig.Prelude+randconfig.EphemeralPrelude
	for address := range dump.Of(served...).Schemas {
		settings += fmt.Sprintf("provider %q {\nsource = %q\nschema = \"schema.json\"\nversion = %q\nsingle_blocks = %q\n}\n",
			path.Base(address), strings.TrimPrefix(address, "registry.terraform.io/"), replay.Version, style)
	}
	for i := range calls {
		label := fmt.Sprint("c", i)
		name, source, chosen := label, label, sample(types, 1+random.IntN(4), random.Uint64())
		if i%4 == 3 {
			name, source, chosen = "", chosen[0].Dir(), chosen[:1]
		}
		call := randconfig.NewBlueprint(name, chosen, rules, random.Uint64(), randconfig.Options{Sensitive: true, Unknown: true, Ephemeral: true, Limit: 60})
		if name != "" {
			settings += fmt.Sprintf("blueprint %q {}\n", name)
			w.Write("blueprints/"+name+"/main.tf", call.Code())
		}
		code += call.Call(label, "./modules/"+source, randconfig.Style(style))
		for _, made := range call.Instances() {
			instances++
			code += fmt.Sprintf("output \"o%d\" {\nvalue = %s\nsensitive = true\n}\n", instances, call.Output(label, made))
		}
	}
	schema, err := json.Marshal(dump.Of(served...))
	require.NoError(t, err)
	rig.Write(t, w.Dir, map[string]string{"schema.json": string(schema), "tfmodgen.hcl": settings, "main.tf": string(hclwrite.Format([]byte(code)))})
	w.run(rig.Build(t, "./cmd/tfmodgen"), "gen")
	return w, instances
}
