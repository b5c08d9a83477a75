package callers_test

import (
	"fmt"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

func TestReplaceMovesWhereTheProviderTakesIt(t *testing.T) {
	t.Parallel()
	old := dump.Type{Provider: randconfig.UnknownType.Provider, Kind: dump.Resource, Name: "probe_box"}
	old.Block = &tfjson.SchemaBlock{}
	successor := old
	successor.Name += "_v1"
	w := rig.NewWorkdir(t, rig.Terraform, replay.Env(t, replay.Install(t, dump.Of(old, successor))))
	for _, typ := range []dump.Type{old, successor} {
		w.Write("modules/"+typ.Dir()+"/main.tf", replay.RequiredProviders(typ)+fmt.Sprintf(`resource %q "this" {}`, typ.Name))
	}
	w.Write("live/main.tf", fmt.Sprintf(`module "a" { source = "../modules/%s" }`, old.Dir()))
	live := w.In("live")
	live.Apply()
	assert.Empty(t, upgrade(w, 0, "--write", "--replace", old.Name+"="+successor.Name).Upgraded[0].Imports)
	assert.Contains(t, live.Read("main.tf"), "to   = module.a."+successor.Name+".this")
	assert.Equal(t, 1, live.RequireOnlyMoves())
}
