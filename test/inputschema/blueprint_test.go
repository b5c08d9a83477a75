package inputschema_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// The blueprint has each kind of variable: the primary's, a written one, a house rule's, and members of each shape.
// Every value reaches a plan whole, so that a key which Terraform drops is seen.
var blueprintFiles = map[string]string{
	"tfmodgen.hcl": `
provider "kubernetes" {
  schema  = "schema.json"
  include = []
}

module "kubernetes_namespace_v1" {
  variable "team" {
    type     = string
    nullable = false
  }
  set = { "metadata.labels" = merge(input, { team = var.team }) }
}

blueprint "tenant" {
  json_schema = true
  many        = true
}
`,
	"blueprints/tenant/main.tf": `
variable "owner" {
  type = object({ name = string, pager = optional(list(object({ number = number, night = optional(bool, false) }))) })
}

resource "kubernetes_namespace_v1" "this" {
  metadata {
    annotations = { owner = jsonencode(var.owner) }
  }
}

resource "kubernetes_service_account_v1" "account" {
  metadata {
    namespace = "tenant"
  }
}

resource "kubernetes_config_map_v1" "settings" {
  count = var.settings == null ? 0 : 1
  metadata {
    name = "settings"
  }
}

resource "kubernetes_role_v1" "roles" {
  for_each = var.roles
  metadata {
    name = each.key
  }
}
`,
}

const tenantInputs = `{
  "team": "data",
  "owner": {"name": "ops", "pager": [{"number": 1, "night": true}]},
  "metadata": {"name": "data", "labels": {"tier": "gold"}},
  "account": {"metadata": {"name": "robot"}, "secret": [{"name": "token"}]},
  "settings": {"data": {"a": "b"}, "immutable": true},
  "roles": {"read": {"rule": [{"api_groups": [""], "resources": ["pods"], "verbs": ["get"]}]}}
}`

func checkBlueprint(t *testing.T, mutations int) {
	t.Helper()
	var types []dump.Type
	for _, typ := range resources(t, "schemas", "kubernetes-3.1.0.json.gz") {
		if strings.Contains(blueprintFiles["blueprints/tenant/main.tf"], `"`+typ.Name+`"`) {
			types = append(types, typ)
		}
	}
	dir := t.TempDir()
	rig.Write(t, dir, blueprintFiles)
	rig.Write(t, dir, map[string]string{"schema.json": encode(t, dump.Of(types...))})
	rig.Tfmodgen(t, dir, "gen").OK(t)
	var inputs map[string]any
	require.NoError(t, json.Unmarshal([]byte(tenantInputs), &inputs))
	random := rand.New(rand.NewPCG(1, 0))
	samples := []sample{{module: "tenant", inputs: inputs}, {module: "tenant", subdir: "many", inputs: asItems(random, inputs)}}
	for i := range mutations {
		s := sample{module: "tenant", inputs: mutate(random, inputs, true).(map[string]any), isMutated: true}
		if i%4 == 0 {
			s.subdir, s.inputs = "many", asItems(random, s.inputs)
		}
		samples = append(samples, s)
	}
	requireSameVerdicts(t, dir, replay.Env(t, replay.Install(t, dump.Of(types...))), samples)
}

func TestBlueprint(t *testing.T) { checkBlueprint(t, 30) }
