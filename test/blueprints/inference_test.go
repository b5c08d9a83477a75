package blueprints_test

import (
	"testing"

	"tfmodgen/test/rig"
)

const isOn = `variable "is_on" { default = true };`

func alarm(repetition string) string {
	return `resource "sky_alarm" "alarms" {;` + repetition + `;group = "g";};`
}

func TestMembersTakeTheShapeThatTheCodeUses(t *testing.T) {
	t.Parallel()
	const call = `alarms = { a = { level = 1 }, b = { level = 2 } }`
	both := map[string]string{
		"sky_queue.this": "{group:g}", `sky_alarm.alarms["a"]`: "{group:g,level:1}", `sky_alarm.alarms["b"]`: "{group:g,level:2}",
	}
	planCases(t, allTools, "",
		planCase{name: "switched", code: isOn + queue + alarm(`for_each = var.is_on ? var.alarms : {}`), call: call, want: both},
		planCase{name: "by_keys", code: queue + alarm(`for_each = toset(keys(var.alarms))`), call: call, want: both},
		planCase{
			name: "filtered", call: call,
			code: queue + `locals { loud = { for name, alarm in var.alarms : name => alarm if alarm.level > 1 } };` +
				alarm(`for_each = local.loud`),
			want: map[string]string{"sky_queue.this": "{group:g}", `sky_alarm.alarms["b"]`: "{group:g,level:2}"},
		},
		planCase{
			name: "reworked", call: `alarms = { a = { level = 1 } }`,
			code: queue + alarm(`for_each = { for k, v in var.alarms : upper(k) => merge(v, { name = k }) }`),
			want: map[string]string{"sky_queue.this": "{group:g}", `sky_alarm.alarms["A"]`: "{group:g,level:1,name:a}"},
		},
		planCase{
			name: "listed", code: queue + alarm(`count = length(var.alarms)`), call: `alarms = [{ level = 1 }, { level = 2 }]`,
			want: map[string]string{
				"sky_queue.this": "{group:g}", "sky_alarm.alarms[0]": "{group:g,level:1}", "sky_alarm.alarms[1]": "{group:g,level:2}",
			},
		},
		planCase{name: "none_listed", code: queue + alarm(`count = length(var.alarms)`), want: map[string]string{"sky_queue.this": "{group:g}"}},
		planCase{
			name: "not_asked_for", code: queue + alarm(`for_each = var.alarms == null ? {} : { only = true }`),
			want: map[string]string{"sky_queue.this": "{group:g}"},
		},
		planCase{
			name: "read_by_another", call: `alarms = { a = { group = "h" } }`,
			code: queue + alarm(`for_each = var.alarms`) +
				`resource "sky_queue_policy" "links" {;for_each = var.alarms;queue = each.value.group;}`,
			want: map[string]string{"sky_queue.this": "{group:g}", `sky_alarm.alarms["a"]`: "{group:g}", `sky_queue_policy.links["a"]`: "{queue:h}"},
		},
	)
}

func TestTwinsTakeTheTopLevelInputs(t *testing.T) {
	t.Parallel()
	const twins = isOn + `resource "sky_queue" "fixed" {;count = var.is_on ? 1 : 0;policy = "p";retry { limit = 1 };};` +
		`resource "sky_queue" "loose" {;count = !var.is_on ? 1 : 0;name = "n";retry { limit = 2 };` +
		`lifecycle { ignore_changes = [tags] };};` + policy
	const call = `group = "g";region = "north";name = "mine";policy = "mine";retry = { delay = 5 };`
	planCases(t, allTools, "",
		planCase{name: "first", code: twins, call: call, want: map[string]string{
			"sky_queue.fixed[0]":      "{group:g,name:mine,policy:p,region:north,retry:[{delay:5,limit:1}]}",
			"sky_queue_policy.access": "{queue:q,region:north}", "output.this.name": "mine",
		}},
		planCase{name: "second", code: twins, call: call + "is_on = false", want: map[string]string{
			"sky_queue.loose[0]":      "{group:g,name:n,policy:mine,region:north,retry:[{delay:5,limit:2}]}",
			"sky_queue_policy.access": "{queue:q,region:north}", "output.this.name": "n",
		}},
	)
}

func TestEnabledMakesAMemberOptional(t *testing.T) {
	t.Parallel()
	code := queue + alarm(`lifecycle { enabled = var.alarms != null }`)
	planCases(t, []string{rig.OpenTofu}, "",
		planCase{name: "off", code: code, want: map[string]string{"sky_queue.this": "{group:g}", "output.alarms": "null"}},
		planCase{name: "on", code: code, call: `alarms = { level = 1 }`, want: map[string]string{
			"sky_queue.this": "{group:g}", "sky_alarm.alarms": "{group:g,level:1}", "output.alarms.level": "1",
		}},
	)
}

func TestInputThatIsTestedForNullCanBeNull(t *testing.T) {
	t.Parallel()
	const open = `open = ["sky_queue.this.retry"];defaults = { "retry.delay" = 3 }`
	const retry = `variable "insist" { default = false };resource "sky_queue" "this" {;group = "g";dynamic "retry" {;` +
		`for_each = var.retry != null || var.insist ? [1] : [];content { limit = 1 };};};`
	const filtered = queue + `resource "sky_queue_policy" "access" {;` +
		`for_each = { for key, queue in { a = sky_queue.this } : key => queue if var.access != null };}`
	planCases(t, allTools, "",
		planCase{name: "no_block", settings: open, code: retry, want: map[string]string{"sky_queue.this": "{group:g}"}},
		planCase{name: "block", settings: open, code: retry, call: `retry = { delay = 2 }`, want: map[string]string{
			"sky_queue.this": "{group:g,retry:[{delay:2,limit:1}]}",
		}},
		planCase{name: "block_anyway", settings: open, code: retry, call: `insist = true`, want: map[string]string{
			"sky_queue.this": "{group:g,retry:[{delay:3,limit:1}]}",
		}},
		planCase{name: "no_member", code: filtered, want: map[string]string{"sky_queue.this": "{group:g}"}},
		planCase{name: "member", code: filtered, call: `access = { queue = "q" }`, want: map[string]string{
			"sky_queue.this": "{group:g}", `sky_queue_policy.access["a"]`: "{queue:q}",
		}},
	)
}
