package blueprints_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

const (
	queue  = `resource "sky_queue" "this" { group = "g" };`
	policy = `resource "sky_queue_policy" "access" { queue = "q" };`
	alarms = `resource "sky_alarm" "alarms" { for_each = var.alarms };`
)

func TestMembersFollowThePrimary(t *testing.T) {
	t.Parallel()
	planCases(t, allTools, "",
		planCase{name: "unplaced", code: queue + policy, want: map[string]string{
			"sky_queue.this": "{group:g}", "sky_queue_policy.access": "{queue:q}",
		}},
		planCase{
			name: "placed", code: queue + policy + alarms,
			call: `region = "north";alarms = { a = { group = "g" }, b = { group = "g", region = "south" } }`,
			want: map[string]string{
				"sky_queue.this": "{group:g,region:north}", "sky_queue_policy.access": "{queue:q,region:north}",
				`sky_alarm.alarms["a"]`: "{group:g,region:north}", `sky_alarm.alarms["b"]`: "{group:g,region:south}",
			},
		},
		planCase{name: "hidden", settings: `only = ["region"]`, code: queue + policy, call: `region = "north"`, want: map[string]string{
			"sky_queue.this": "{group:g,region:north}", "sky_queue_policy.access": "{queue:q,region:north}",
		}},
		planCase{
			name: "closed_default", settings: `defaults = { region = "west" };only = []`, code: queue + policy,
			want: map[string]string{"sky_queue.this": "{group:g,region:west}", "sky_queue_policy.access": "{queue:q,region:west}"},
		},
		planCase{
			name: "own_default", settings: `defaults = { "access.region" = "west" }`, code: queue + policy, call: `region = "north"`,
			want: map[string]string{"sky_queue.this": "{group:g,region:north}", "sky_queue_policy.access": "{queue:q,region:west}"},
		},
		planCase{
			name: "looked_up", call: `region = "north"`,
			code: queue + `data "sky_image" "base" {};output "found_in" { value = data.sky_image.base.region }`,
			want: map[string]string{"sky_queue.this": "{group:g,region:north}", "output.found_in": "north"},
		},
		planCase{
			name: "aliased", call: `region = "north";providers = { sky = sky, sky.far = sky }`,
			code: `terraform {;required_providers {;sky = { source = "hashicorp/sky", configuration_aliases = [sky.far] };};};` +
				queue + `resource "sky_queue_policy" "access" {;provider = sky.far;queue = "q";}`,
			want: map[string]string{"sky_queue.this": "{group:g,region:north}", "sky_queue_policy.access": "{queue:q}"},
		},
		planCase{
			name: "shared", settings: `share = ["tags", "group", "zones", "retry"]`, code: `resource "sky_queue" "this" {};` + alarms,
			call: `group = "g";tags = { a = 1, b = 1 };zones = ["x"];retry = { limit = 3 };` +
				`alarms = { same = {}, own = { group = "h", tags = { b = 2 }, zones = [], retry = { delay = 1 } } }`,
			want: map[string]string{
				"sky_queue.this":           "{group:g,retry:[{limit:3}],tags:{a:1,b:1},zones:[x]}",
				`sky_alarm.alarms["same"]`: "{group:g,retry:[{limit:3}],tags:{a:1,b:1},zones:[x]}",
				`sky_alarm.alarms["own"]`:  "{group:h,retry:[{delay:1}],tags:{a:1,b:2}}",
			},
		},
		planCase{
			name: "nothing_given", settings: `share = ["tags", "retry.limit"]`, code: queue + alarms,
			call: `alarms = { a = { group = "g", retry = { delay = 1 } } }`,
			want: map[string]string{"sky_queue.this": "{group:g}", `sky_alarm.alarms["a"]`: "{group:g,retry:[{delay:1}]}"},
		},
		planCase{
			name: "written", settings: `share = ["tags", "retry.limit"]`, call: `tags = { a = 1, b = 1 };retry = { limit = 3 }`,
			code: queue + `resource "sky_alarm" "alarm" {;group = "g";tags = { b = 2 };retry { delay = 1 };}`,
			want: map[string]string{
				"sky_queue.this":  "{group:g,retry:[{limit:3}],tags:{a:1,b:1}}",
				"sky_alarm.alarm": "{group:g,retry:[{delay:1,limit:3}],tags:{a:1,b:2}}",
			},
		},
	)
}

func TestMembersFollowUnderHouseRules(t *testing.T) {
	t.Parallel()
	const rules = `module "sky_*" {;defaults = { region = "west" };` +
		`set = { name = join("-", [for each in ["acme"] : "${each}-${input}"]) };}`
	planCases(t, []string{rig.Terraform}, rules, planCase{
		name: "ruled", settings: `share = ["name"]`, code: queue + alarms,
		call: `name = "jobs";region = "north";alarms = { a = { group = "g" } }`,
		want: map[string]string{
			"sky_queue.this":        "{group:g,name:acme-jobs,region:north}",
			`sky_alarm.alarms["a"]`: "{group:g,name:acme-jobs,region:north}",
		},
	})
}

func TestWrittenPlacementIsReported(t *testing.T) {
	t.Parallel()
	const placed = `resource "sky_queue" "this" { region = "north" };`
	dir := skyLibrary(t, "", []planCase{
		{name: "behind", code: placed + policy},
		{name: "settled", code: placed + `resource "sky_queue_policy" "access" { region = null }`},
	})
	messages := rig.Tfmodgen(t, dir, "gen").OK(t).Stderr
	assert.Contains(t, messages, "behind/main.tf:2: sky_queue_policy.access does not follow the region")
	assert.Contains(t, messages, "`region = sky_queue.this.region`")
	assert.NotContains(t, messages, "settled/main.tf")
}
