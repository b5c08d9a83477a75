package replay_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestAppliedResourcesMoveIntoAModuleUnchanged(t *testing.T) {
	schemas, err := dump.Read(rig.Path("test", "testdata", "contract.json"))
	require.NoError(t, err)
	types := dump.Types(schemas)
	env := replay.Env(t, replay.Install(t, schemas))
	config, moves := replay.RequiredProviders(types...), ""
	for _, typ := range types {
		config += randconfig.New(typ, 1, randconfig.Options{}).Raw("a")
		if typ.Kind == dump.Resource {
			moves += fmt.Sprintf("moved {\n  from = %s\n  to = module.m.%[1]s\n}\n", typ.Address("a"))
		}
	}
	dir := t.TempDir()
	terraform := func(args ...string) string {
		return rig.Run(t, rig.Command(dir, env, rig.Tool(t, rig.Terraform), args...)).OK(t).Stdout
	}
	rig.Write(t, dir, map[string]string{"main.tf": config})
	terraform("init")
	terraform("plan", "-out=plan")
	require.Regexp(t, `arn += \(known after apply\)`, terraform("show", "-no-color", "plan"))
	terraform("apply", "plan")
	require.Contains(t, terraform("show", "-no-color"), `"contract_attributes.arn"`)

	rig.Write(t, dir, map[string]string{"m/main.tf": config, "main.tf": moves + `module "m" { source = "./m" }`})
	terraform("init")
	terraform("plan", "-out=plan")
	var plan tfjson.Plan
	require.NoError(t, json.Unmarshal([]byte(terraform("show", "-json", "plan")), &plan))
	require.NotEmpty(t, plan.ResourceChanges)
	for _, change := range plan.ResourceChanges {
		require.True(t, change.Change.Actions.NoOp(), change.Address)
		require.NotEmpty(t, change.PreviousAddress, change.Address)
	}
}

func TestServesTheSchemaItWasGiven(t *testing.T) {
	schemas, err := dump.Read(rig.Path("test", "testdata", "contract.json"))
	require.NoError(t, err)
	env, dir := replay.Env(t, replay.Install(t, schemas)), t.TempDir()
	rig.Write(t, dir, map[string]string{"main.tf": replay.RequiredProviders(dump.Types(schemas)...)})
	rig.Run(t, rig.Command(dir, env, rig.Tool(t, rig.Terraform), "init")).OK(t)
	printed := rig.Run(t, rig.Command(dir, env, rig.Tool(t, rig.Terraform), "providers", "schema", "-json")).OK(t).Stdout
	var served tfjson.ProviderSchemas
	require.NoError(t, json.Unmarshal([]byte(printed), &served))

	text := func(schemas *tfjson.ProviderSchemas) string {
		out, err := json.Marshal(dump.Of(dump.Types(schemas)...))
		require.NoError(t, err)
		return regexp.MustCompile(`,"description_kind":"plain"|"description_kind":"plain",?`).ReplaceAllString(string(out), "")
	}
	require.JSONEq(t, text(schemas), text(&served))
}
