package blueprints_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestRulesHoldForWrittenValues(t *testing.T) {
	t.Parallel()
	const rules = `module "sky_queue" {;defaults = { name = "plain", tags = { by = "rule" } };};` +
		`module "sky_alarm" {;set = { name = join("-", [for each in ["a"] : "${each}${input}"]) };}`
	const written = `variable "n" { default = null };variable "t" { default = null };` +
		`resource "sky_queue" "this" {;group = "g";name = var.n;tags = var.t;}`
	planCases(t, allTools, rules,
		planCase{name: "null", code: written, want: map[string]string{"sky_queue.this": "{group:g,name:plain,tags:{by:rule}}"}},
		planCase{name: "given", code: written, call: `n = "mine";t = { a = 1 }`, want: map[string]string{
			"sky_queue.this": "{group:g,name:mine,tags:{a:1}}",
		}},
		planCase{name: "loop_named_each", code: queue + alarms, call: `alarms = { k = { group = "g", name = "x" } }`, want: map[string]string{
			"sky_queue.this": "{group:g,name:plain,tags:{by:rule}}", `sky_alarm.alarms["k"]`: "{group:g,name:ax}",
		}},
	)
}

func TestCallsThatBreakARuleDoNotPlan(t *testing.T) {
	t.Parallel()
	const rules = `module "sky_queue" {;require = ["tags"];set = { name = "acme-${input}" };example = { name = "a" };` +
		`validation "name" {;condition = length(var.name) <= 6;error_message = "Too long.";};};` +
		`module "sky_alarm" {;require = ["target"];set = { "target.address" = "to-${input}" };` +
		`validation "target" {;condition = alltrue([for t in var.target : t.address != "to-x"]);error_message = "Not x.";};}`
	const written = `variable "t" {};resource "sky_queue" "this" {;group = "g";tags = var.t;}`
	const service = `module "sky_service" { require = ["task"] }`
	const tasks = `variable "names" {};resource "sky_service" "this" {;dynamic "task" {;for_each = var.names;content { name = task.value };};}`
	refusals := map[string]planCase{
		"A house rule requires tags.": {name: "null", code: written, call: `name = "a";t = null`},
		"A house rule requires task.": {name: "no_block", code: tasks, call: `names = []`},
		"Too long.":                   {name: "long_after_rule", code: written, call: `name = "abc";t = {}`},
		"Not x.":                      {name: "in_list", code: `resource "sky_alarm" "this" { group = "g" }`, call: `target = [{ address = "x" }]`},
	}
	cases := []planCase{
		{name: "fine", code: written, call: `name = "a";t = {}`},
		{name: "fine_block", code: tasks, call: `names = ["a"]`},
	}
	for _, c := range refusals {
		cases = append(cases, c)
	}
	dir := skyLibrary(t, rules+";"+service, cases)
	rig.Tfmodgen(t, dir, "gen").OK(t)
	result := skyRunner(t, rig.Terraform, dir)("plan", "-no-color")
	assert.Equal(t, len(refusals), strings.Count(result.Stderr, "Error: "), result.Stderr)
	for message := range refusals {
		assert.Contains(t, result.Stderr, message)
	}
}

func TestStackedRulesGrowLinearly(t *testing.T) {
	t.Parallel()
	const rule = `module "sky_queue" {;set = { name = input == null ? "n" : upper(input) };};`
	size := func(rules int) int {
		dir := skyLibrary(t, strings.Repeat(rule, rules), []planCase{{name: "b", code: queue}})
		rig.Tfmodgen(t, dir, "gen").OK(t)
		code, err := os.ReadFile(filepath.Join(dir, "modules", "b", "main.tf"))
		require.NoError(t, err)
		return len(code)
	}
	assert.Less(t, size(160), 11*size(16))
	planCases(t, allTools, strings.Repeat(rule, 16), planCase{
		name: "stacked", code: queue, call: `name = "a"`, want: map[string]string{"sky_queue.this": "{group:g,name:A}"},
	})
}

func TestIDOfAMemberWithSecretsIsNotMarked(t *testing.T) {
	t.Parallel()
	c := planCase{
		name: "keys", code: queue + `resource "sky_key" "keys" { for_each = var.keys }`,
		call: `keys = { a = { name = "n", secret = "hunter2" } }`,
		want: map[string]string{
			"sky_queue.this": "{group:g}", `sky_key.keys["a"]`: "{name:n,secret:hunter2}", `output.keys["a"].name`: "n",
		},
	}
	planCases(t, allTools, `module "sky_key" { hide = ["token_wo"] }`, c)

	dir := skyLibrary(t, "", []planCase{c})
	rig.Tfmodgen(t, dir, "gen").OK(t)
	module := filepath.Join(dir, "modules", "keys")
	rig.Write(t, module, map[string]string{"terraform.tfvars": c.call})
	asRoot := skyRunner(t, rig.Terraform, module)("plan", "-no-color").OK(t).Stdout
	assert.Regexp(t, `keys_sensitive += \(sensitive value\)`, asRoot)
	assert.NotContains(t, asRoot, "hunter2")
}

func TestModuleKeepsItsPrimary(t *testing.T) {
	t.Parallel()
	dir := skyLibrary(t, "", []planCase{{name: "b", code: queue}})
	rig.Tfmodgen(t, dir, "gen").OK(t)
	rig.Write(t, dir, map[string]string{"blueprints/b/main.tf": lines(policy + queue)})
	assert.Contains(t, rig.Tfmodgen(t, dir, "gen").OK(t).Stderr, `primary = "sky_queue.this"`)
	variables, err := os.ReadFile(filepath.Join(dir, "modules", "b", "variables.tf"))
	require.NoError(t, err)
	assert.Contains(t, string(variables), `variable "zones"`)
}

func TestChildModuleThatStaysBehindIsReported(t *testing.T) {
	t.Parallel()
	dir := skyLibrary(t, "", []planCase{{name: "b", code: queue + `module "c" { source = "./c" }`}})
	rig.Write(t, dir, map[string]string{"blueprints/b/c/main.tf": lines(policy)})
	assert.Contains(t, rig.Tfmodgen(t, dir, "gen").OK(t).Stderr, "does not follow the region of sky_queue.this")
}
