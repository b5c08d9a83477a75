package transparent_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

const wholeValueCalls = `
module "undecided" {
  source          = "./modules/contract/r/contract_blocks"
  required_single = {}
  required_one    = {}
  timeouts        = probe_unknown.this.string != "" ? { create = "1m" } : null
}

module "hidden" {
  source          = "./modules/contract/r/contract_blocks"
  required_single = {}
  required_one    = {}
  list            = sensitive([{ a = "hush" }])
}
`

// docs/transparency.md lists these cases, which no static block can say and so the property test leaves out.
func TestBlocksThatAreUnknownOrSensitiveAsAWhole(t *testing.T) {
	types := slices.DeleteFunc(contractTypes(t), func(typ dump.Type) bool { return typ.Dir() != "contract/r/contract_blocks" })
	lib := generate(t, types, randconfig.Objects, replay.Version)
	served := slices.Concat(types, []dump.Type{randconfig.UnknownType})
	r := newRoot(t, rig.Terraform, replay.Env(t, replay.Install(t, dump.Of(served...))), &lib)
	rig.Write(t, r.Dir, map[string]string{"main.tf": replay.RequiredProviders(served...) + randconfig.Prelude + wholeValueCalls})

	assert.NotContains(t, runAll(r, "init", "plan -out=plan").OK(t).Stdout, "hush")
	seen := newObservation()
	seen.readPlan(t, runAll(r, "show -json plan").OK(t).Stdout)
	seen.readState(t, runAll(r, "apply plan", "show -json").OK(t).Stdout)
	assert.Subset(t, seen.of("undecided"), facts{
		"planned contract_blocks unknown.timeouts.create": "true",
		"planned contract_blocks unknown.timeouts.delete": "true",
		"applied contract_blocks value.timeouts.create":   `"1m"`,
		"applied contract_blocks value.timeouts.delete":   "<nil>",
	})
	assert.Equal(t, `"hush"`, seen.of("hidden")["applied contract_blocks value.list[0].a"])
}
