package blueprints_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

// warning is a blueprint for others to call. Its written variable would take a null for a value.
var warning = planCase{
	name: "warning", settings: `defaults = { name = "unnamed" };share = ["tags"]`,
	code: `variable "level" {;type = number;default = 3;};variable "extra" { default = "x" };` +
		`resource "sky_alarm" "this" {;level = var.level;zones = [var.extra];};` +
		`resource "sky_queue" "dead" {;count = var.dead == null ? 0 : 1;group = "d";};` +
		`output "level" { value = sky_alarm.this.level }`,
	call: `group = "g"`, want: map[string]string{"sky_alarm.this": "{group:g,level:3,name:unnamed,zones:[x]}"},
}

func callOf(label, blueprint, body string) string {
	return `module "` + label + `" {;source = "../` + blueprint + `";` + body + `;};`
}

func dynamic(block, elements, content string) string {
	return `dynamic "` + block + `" {;for_each = ` + elements + `;content { ` + content + ` };};`
}

func TestCallsAreMembers(t *testing.T) {
	t.Parallel()
	const plainQueue, usual = "{group:g}", "{group:w,level:3,name:unnamed,zones:[x]}"
	planCases(t, allTools, "", warning,
		planCase{
			name: "always",
			code: queue + callOf("alert", "warning", `group = "w"`),
			call: `alert = { level = null, name = "n" }`,
			want: map[string]string{
				"sky_queue.this":              plainQueue,
				"module.alert.sky_alarm.this": "{group:w,level:3,name:n,zones:[x]}",
				"output.alert.level":          "3",
			},
		},
		planCase{
			name: "absent", code: queue + callOf("alert", "warning", `count = var.alert == null ? 0 : 1`),
			want: map[string]string{"sky_queue.this": plainQueue, "output.alert": "null"},
		},
		planCase{
			// The variable with no type makes the whole map untyped, so no constraint fills in the defaults.
			name: "keyed", code: queue + callOf("alerts", "warning", `for_each = var.alerts;group = "w"`),
			call: `alerts = { a = { level = null }, b = { level = 5, extra = "y", dead = { name = "b" } } }`,
			want: map[string]string{
				"sky_queue.this": plainQueue, `module.alerts["a"].sky_alarm.this`: usual,
				`module.alerts["b"].sky_alarm.this`:    "{group:w,level:5,name:unnamed,zones:[y]}",
				`module.alerts["b"].sky_queue.dead[0]`: "{group:d,name:b}", `output.alerts["b"].level`: "5",
			},
		},
		planCase{
			name: "followed", settings: `share = ["tags"]`, code: queue + callOf("alert", "warning", `group = "w"`),
			call: `region = "north";tags = { a = "1" };alert = { tags = { b = "2" }, dead = {} }`,
			want: map[string]string{
				"sky_queue.this":                 "{group:g,region:north,tags:{a:1}}",
				"module.alert.sky_alarm.this":    "{group:w,level:3,name:unnamed,region:north,tags:{a:1,b:2},zones:[x]}",
				"module.alert.sky_queue.dead[0]": "{group:d,region:north,tags:{a:1,b:2}}",
			},
		},
		planCase{
			name: "outer", code: queue + callOf("inner", "always", ""),
			settings: `input "level" { from = "inner.alert.level" };hide = ["inner.alert.name"]`, call: `level = 9`,
			want: map[string]string{
				"sky_queue.this": plainQueue, "module.inner.sky_queue.this": plainQueue,
				"module.inner.module.alert.sky_alarm.this": "{group:w,level:9,name:unnamed,zones:[x]}",
			},
		},
	)
}

func TestCallsFollowThePrimary(t *testing.T) {
	t.Parallel()
	const north, service = "{group:g,region:north}", `resource "sky_service" "this" {};`
	planCases(t, allTools, `module "sky_service" { min_terraform = "1.3" }`, warning,
		// Neither of these has a top-level region.
		planCase{name: "global", code: service + alarms, want: map[string]string{"sky_service.this": "{}"}},
		planCase{
			name: "renamed", code: `variable "place" {;type = string;default = null;};` +
				`resource "sky_alarm" "this" {;group = "g";region = var.place;}`,
			want: map[string]string{"sky_alarm.this": "{group:g}"},
		},
		planCase{
			name: "placed",
			code: queue + callOf("global", "global", "") + callOf("renamed", "renamed", ""),
			call: `region = "north";` +
				`global = { alarms = { a = { group = "g" }, b = { group = "g", region = "south" } } }`,
			want: map[string]string{
				"sky_queue.this":                      north,
				"module.renamed.sky_alarm.this":       north,
				"module.global.sky_service.this":      "{}",
				`module.global.sky_alarm.alarms["a"]`: north,
				`module.global.sky_alarm.alarms["b"]`: "{group:g,region:south}",
			},
		},
		planCase{
			// A shared value comes before the called module's default, which holds if nobody gives one.
			name: "shared", settings: `share = ["name", "level", "target"]`,
			code: `resource "sky_alarm" "this" { group = "g" };` + callOf("alert", "warning", `group = "w"`),
			call: `name = "n";target = [{ address = "a" }]`,
			want: map[string]string{
				"sky_alarm.this":              "{group:g,name:n,target:[{address:a}]}",
				"module.alert.sky_alarm.this": "{group:w,level:3,name:n,target:[{address:a}],zones:[x]}",
			},
		},
	)
}

func TestHouseVariablesReachCalledBlueprints(t *testing.T) {
	t.Parallel()
	const rule = `module "sky_alarm" {;variable "stage" {;type = string;default = "dev";};set = { name = var.stage };}`
	planCases(t, []string{rig.Terraform}, rule,
		planCase{
			name: "inner",
			code: `resource "sky_alarm" "this" { group = "g" }`,
			want: map[string]string{"sky_alarm.this": "{group:g,name:dev}"},
		},
		planCase{
			name: "middle", code: queue + callOf("inner", "inner", `stage = "own"`),
			want: map[string]string{"sky_queue.this": "{group:g}", "module.inner.sky_alarm.this": "{group:g,name:own}"},
		},
		planCase{
			name: "caller",
			code: queue + callOf("inner", "inner", ""),
			call: `stage = "prod"`,
			want: map[string]string{
				"sky_queue.this":              "{group:g}",
				"module.inner.sky_alarm.this": "{group:g,name:prod}",
			},
		},
		planCase{
			name: "outer", code: queue + callOf("caller", "caller", ""), call: `stage = "test"`,
			want: map[string]string{
				"sky_queue.this": "{group:g}", "module.caller.sky_queue.this": "{group:g}",
				"module.caller.module.inner.sky_alarm.this": "{group:g,name:test}",
			},
		},
	)
}

func TestACalledBlueprintsOwnPlaceIsReported(t *testing.T) {
	t.Parallel()
	pinned := planCase{name: "pinned", settings: `defaults = { region = "east" }`, code: queue}
	code := queue + callOf("copy", "pinned", "")
	printed := rig.Tfmodgen(t, skyLibrary(t, "", []planCase{pinned,
		{name: "unclear", code: code},
		{name: "shared", code: code, settings: `share = ["region"]`},
		{name: "own", code: code, settings: `defaults = { "copy.region" = "east" }`},
		{name: "written", code: queue + callOf("copy", "pinned", `region = "east"`)},
	}), "gen").OK(t).Stderr
	assert.Regexp(t, `unclear/main.tf:\d+: module.copy does not follow the region`, printed)
	assert.Equal(t, 1, strings.Count(printed, "does not follow"), printed)
}

func TestInputBlocksShapeTheInterface(t *testing.T) {
	t.Parallel()
	const service = `resource "sky_service" "this" {;task {;name = "main";port { number = 80 };};};`
	planCases(t, allTools, `module "sky_service" {;min_terraform = "1.3";defaults = { "task.image" = "base" };}`,
		planCase{
			name: "moved",
			code: queue + alarms + policy,
			call: `alarms = { a = { group = "g", limit = 2 } };place = "north"`,
			settings: `input "document" {;from = "access.document";default = "deny";};` +
				`input "place" { from = "region" };` +
				`input "alarms.retry" { default = {} };defaults = { "access.region" = null };` +
				`input "alarms.limit" { from = "alarms.level" }`,
			want: map[string]string{
				"sky_queue.this":          "{group:g,region:north}",
				"sky_queue_policy.access": "{document:deny,queue:q,region:north}",
				`sky_alarm.alarms["a"]`:   "{group:g,level:2,region:north,retry:[{}]}",
			},
		},
		planCase{
			name: "added",
			code: service,
			// min_terraform takes key_wo away, and its input block with it.
			settings: `input "key" { from = "task.key_wo" };input "main" { from = "task" };` +
				`input "image" { from = "main.image" };` +
				`input "sidecars" { adds = "task" };input "main.ports" { adds = "task.port" };` +
				`input "rule.days" { from = "rule.expiry.days" }`,
			call: `image = "web";main = { ports = [{ number = 443 }] };` +
				`sidecars = [{ name = "log" }, { name = "proxy", image = "p" }];` +
				`rule = [{ days = 1 }, { days = 2, host = "h" }]`,
			want: map[string]string{"sky_service.this": "{rule:[{expiry:[{days:1}]},{expiry:[{days:2}],host:h}]," +
				"task:[{image:web,name:main,port:[{number:80},{number:443}]},{image:base,name:log},{image:p,name:proxy}]}"},
		},
		planCase{
			name:     "in_place",
			settings: `input "task.port" { adds = "task.port" };input "rule.expiry" { adds = "rule.expiry" }`,
			code: `resource "sky_service" "this" {;task {;name = "main";` + dynamic("port", "[80]",
				"number = port.value") + `};` +
				`rule {;` + dynamic(
				"expiry",
				"var.rule.expiry == null ? [1] : []",
				"days = 30",
			) + `};}`,
			call: `task = { port = [{ number = 443 }] };rule = { expiry = { days = 7 } }`,
			want: map[string]string{"sky_service.this": "{rule:[{expiry:[{days:7}]}]," +
				"task:[{image:base,name:main,port:[{number:80},{number:443}]}]}"},
		},
		planCase{
			name:     "repeated",
			settings: `open = ["sky_service.this.task", "sky_service.this.rule"]`,
			code: `resource "sky_service" "this" {;task { name = "main" };` + dynamic("task", `["log"]`,
				"name = task.value") +
				dynamic("rule", `["a", "b"]`, "host = rule.value") + `}`,
			call: `task = { image = "web", port = [{ number = 80 }] };rule = { expiry = { days = 7 } }`,
			want: map[string]string{
				"sky_service.this": "{rule:[{expiry:[{days:7}],host:a},{expiry:[{days:7}],host:b}]," +
					"task:[{image:web,name:main,port:[{number:80}]},{image:base,name:log}]}",
			},
		},
		planCase{
			name: "typed",
			call: `alarms = { a = { team = "red" }, b = { team = "blue", scale = { by = 5 } } }`,
			settings: `input "alarms.team" { type = string };input "alarms.scale" {;` +
				`type = object({ by = optional(number, 2) });default = {};}`,
			code: queue + `resource "sky_alarm" "alarms" {;for_each = var.alarms;group = each.value.team;` +
				`level = each.value.scale.by;}`,
			want: map[string]string{
				"sky_queue.this":        "{group:g}",
				`sky_alarm.alarms["a"]`: "{group:red,level:2}",
				`sky_alarm.alarms["b"]`: "{group:blue,level:5}",
			},
		},
		planCase{
			name: "switched", settings: `input "pager" {;from = "alarm.group";default = null;}`, call: `pager = "p"`,
			code: queue + `resource "sky_alarm" "alarm" { count = var.pager == null ? 0 : 1 }`,
			want: map[string]string{"sky_queue.this": "{group:g}", "sky_alarm.alarm[0]": "{group:p}"},
		},
		planCase{
			name: "inside_absent", settings: `input "alarm.queue_name" {;from = "name";default = "q";}`,
			code: queue + `resource "sky_alarm" "alarm" { count = var.alarm == null ? 0 : 1 }`,
			want: map[string]string{"sky_queue.this": "{group:g,name:q}"},
		},
		planCase{
			name: "shared",
			settings: `input "labels" { from = "tags" };input "alarm_labels" { from = "alarm.tags" };` +
				`share = ["labels"]`,
			code: queue + `resource "sky_alarm" "alarm" { group = "a" }`,
			call: `labels = { a = "1" };alarm_labels = { b = "2" }`,
			want: map[string]string{
				"sky_queue.this":  "{group:g,tags:{a:1}}",
				"sky_alarm.alarm": "{group:a,tags:{a:1,b:2}}",
			},
		},
		planCase{
			name:     "similar_name",
			settings: `input "tags_of_alarm" { from = "alarm.tags" };share = ["tags"]`,
			code: queue + `resource "sky_alarm" "alarm" {;group = "a";` +
				`tags = merge(var.tags_of_alarm, { c = "3" });}`,
			call: `tags = { a = "1" };tags_of_alarm = { b = "2" }`,
			want: map[string]string{
				"sky_queue.this":  "{group:g,tags:{a:1}}",
				"sky_alarm.alarm": "{group:a,tags:{a:1,b:2,c:3}}",
			},
		},
		planCase{
			name: "opened", settings: `open = ["data.sky_image.image"]`, call: `image = { name = "base" }`,
			code: `resource "sky_queue" "this" { group = one(data.sky_image.image[*].name) };` +
				`data "sky_image" "image" { count = var.image == null ? 0 : 1 }`,
			want: map[string]string{"sky_queue.this": "{group:base}", "output.image.name": "base"},
		},
	)
}

// Write-only values are in no plan, so a precondition in the called blueprint shows that they arrive.
func TestWriteOnlyValuesReachACalledBlueprint(t *testing.T) {
	t.Parallel()
	const arrives = `lifecycle {;precondition {;error_message = "Lost.";` +
		`condition = var.token_wo == "t" && var.job_write_only.task[0].key_wo == "k";};}`
	const job = `{ task = [{ name = "a" }] }`
	const secrets = `{ token_wo = "t", job = { task = [{ key_wo = "k" }] } }`
	want := func(prefix string) map[string]string {
		return map[string]string{prefix + "sky_key.this": "{}", prefix + "sky_service.job": "{task:[{name:a}]}"}
	}
	called := want(`module.vaults["a"].`)
	called["sky_queue.this"] = "{group:g}"
	moved := want("module.vault.")
	moved["sky_queue.this"] = "{group:g}"
	planCases(t, []string{rig.Terraform, rig.OpenTofu}, "",
		planCase{
			name: "vault",
			code: `resource "sky_key" "this" {;` + arrives + `;};resource "sky_service" "job" {}`,
			want: want(""),
			call: `token_wo = "t";job = ` + job + `;job_write_only = { task = [{ key_wo = "k" }] }`,
		},
		planCase{
			name: "keyed", code: queue + callOf("vaults", "vault", "for_each = var.vaults"), want: called,
			call: `vaults = { a = { job = ` + job + ` } };vaults_write_only = { a = ` + secrets + ` }`,
		},
		planCase{
			name: "moved", code: queue + callOf("vault", "vault", ""), want: moved,
			settings: `input "token" { from = "vault.token_wo" };input "job" { from = "vault.job" }`,
			call:     `token = "t";job = ` + job + `;job_write_only = { task = [{ key_wo = "k" }] }`,
		},
	)
}
