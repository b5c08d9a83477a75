package transparent_test

import (
	"fmt"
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

const secretCalls = `
variable "secret" {
  default   = "hush"
  ephemeral = true
}

module "top" {
  source      = "./modules/contract/r/contract_write_only"
  required_wo = "${var.secret}-top"
}

module "nested" {
  source          = "./modules/contract/r/contract_nested_write_only"
  one             = { user = "a" }
  one_write_only  = { pw_wo = "${var.secret}-block" }
  list            = [{ user = "a" }, { user = "b", inner = [{}, {}] }]
  list_write_only = [{}, { inner = [{}, { key_wo = "${var.secret}-deep" }] }]
  map             = { k = { user = "a" } }
  map_write_only  = { k = { pw_wo = "${var.secret}-map" } }
}

module "token" {
  source = "./modules/contract/e/contract_token"
  name   = "${var.secret}-name"
}

module "session" {
  source = "./modules/contract/e/contract_session"
  one    = { a = "${var.secret}-one" }
  list   = [{ a = "plain" }, { a = "${var.secret}-list" }]
}

module "chained" {
  source      = "./modules/contract/r/contract_write_only"
  required_wo = module.session.token
}
`

// A plan holds null for a write-only value and nothing of an ephemeral resource, so this asks the provider.
func TestEphemeralValuesReachTheProviderAndNotTheState(t *testing.T) {
	types := slices.DeleteFunc(contractTypes(t), func(typ dump.Type) bool { return !strings.Contains(secretCalls, typ.Dir()+`"`) })
	lib := generate(t, types, randconfig.Objects, replay.Version)
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		t.Run(tool, func(t *testing.T) {
			r := newRoot(t, tool, replay.Env(t, replay.Install(t, dump.Of(types...))), &lib)
			r.Env[wire.LogEnv] = r.Dir + "/requests.jsonl"
			rig.Write(t, r.Dir, map[string]string{"main.tf": secretCalls})
			state := runAll(r, "init", "apply -auto-approve", "show -json").OK(t).Stdout
			require.Contains(t, state, "module.nested")
			assert.NotContains(t, state, "hush")

			seen := newObservation()
			seen.readRequests(t, r.Env[wire.LogEnv], types)
			var received []string
			for dir, requests := range seen.requests {
				for _, request := range requests {
					for path, value := range request {
						received = append(received, fmt.Sprintf("%s%s = %s", dir, path, value))
					}
				}
			}
			assert.Subset(t, received, []string{
				`contract/r/contract_write_only.required_wo = cty.StringVal("hush-top")`,
				`contract/r/contract_nested_write_only.one[0].pw_wo = cty.StringVal("hush-block")`,
				`contract/r/contract_nested_write_only.list[1].inner[1].key_wo = cty.StringVal("hush-deep")`,
				`contract/r/contract_nested_write_only.map.k.pw_wo = cty.StringVal("hush-map")`,
				`contract/e/contract_token.name = cty.StringVal("hush-name")`,
				`contract/e/contract_session.one[0].a = cty.StringVal("hush-one")`,
				`contract/e/contract_session.list[1].a = cty.StringVal("hush-list")`,
				`contract/r/contract_write_only.required_wo = cty.StringVal("contract_session.token")`,
			})
		})
	}
}
