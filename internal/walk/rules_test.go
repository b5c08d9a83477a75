package walk

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rules(lines string) string { return "module \"acme_*\" {\n" + lines + "\n}\n" }

func TestInputsUnderHouseRules(t *testing.T) {
	const plain = "acl log{prefix target!} name! tags tags_all"
	const team = "variable \"team\" { type = string }\n"
	for _, c := range []struct{ name, typ, settings, want string }{
		{name: "no rules", want: plain},
		{name: "a reserved name", typ: "acme_group", want: "group_version tags"},
		{name: "secrets", typ: "acme_user", want: "password(sensitive) token_wo(ephemeral)"},
		{name: "a list of blocks", typ: "acme_bucket_lock", want: "bucket! days rule[mode! note]="},
		{name: "min_terraform", typ: "acme_user", settings: rules(`min_terraform = "1.5"`), want: "password(sensitive)"},
		{name: "defaults", settings: rules(`defaults = { name = "a", "log.prefix" = "b" }`), want: "acl log{prefix= target!} name= tags tags_all"},
		{name: "fixed inside a block with a required input", settings: rules(`fixed = { "log.prefix" = "b" }`), want: "acl log{target!}! name! tags tags_all"},
		{name: "require and hide", settings: rules("require = [\"tags\"]\nhide = [\"acl\", \"log\"]"), want: "name! tags! tags_all"},
		{name: "a later block wins", settings: rules(`hide = ["acl"]`) + rules(`expose = ["acl"]`), want: plain},
		{name: "only keeps what is required", settings: rules(`only = ["tags"]`), want: "name! tags"},
		{name: "only inside a block", settings: rules(`only = ["log.target"]`), want: "log{target!} name!"},
		{name: "set that takes null", settings: rules(`set = { tags = merge(input, { a = "b" }) }`), want: plain},
		{name: "set that fails on null", settings: rules(`set = { acl = "x-${input}" }`), want: "acl! log{prefix target!} name! tags tags_all"},
		{name: "set that gives a value for null", settings: rules(`set = { name = coalesce(input, "a") }`), want: "acl log{prefix target!} name tags tags_all"},
		{name: "set with no input", settings: rules(`set = { name = "a" }`), want: "acl log{prefix target!} tags tags_all"},
		{name: "a variable that a rule reads", settings: rules(team + `set = { tags = { Team = var.team } }`), want: "acl log{prefix target!} name! tags_all team!"},
		{name: "a variable behind a local", settings: rules(team + "locals { t = var.team }\nset = { name = local.t }"), want: "acl log{prefix target!} tags tags_all team!"},
		{name: "no variable where no rule applies", typ: "acme_bucket_policy", settings: rules(team + `set = { name = var.team }`), want: "bucket! document!"},
		{name: "except", settings: rules("except = [\"acme_bucket\"]\nhide = [\"tags\"]"), want: plain},
	} {
		t.Run(c.name, func(t *testing.T) {
			module, err := build(t, c.settings, cmp.Or(c.typ, "acme_bucket"), "")
			require.NoError(t, err)
			assert.Equal(t, c.want, inputsOf(module))
		})
	}
}

func TestChosenOutputs(t *testing.T) {
	for choice, want := range map[string]string{
		`"all"`:           "arn id log name tags tags_all",
		`"read_only"`:     "arn id",
		`["arn", "name"]`: "arn name",
		`[]`:              "",
	} {
		module, err := build(t, rules("outputs = "+choice), "acme_bucket", "")
		require.NoError(t, err)
		assert.Equal(t, want, outputsOf(module), choice)
		assert.Len(t, module.Primary.Results, 6, "`this` holds everything")
	}
}

func TestBadHouseRules(t *testing.T) {
	for _, c := range []struct{ typ, lines, start, hint string }{
		{lines: `hide = ["tasg"]`, start: "Unknown path", hint: `"tags"`},
		{lines: `only = ["log.prefx"]`, start: "Unknown path", hint: `prefix`},
		{lines: `outputs = ["arm"]`, start: "Unknown path", hint: `no output "arm". Did you mean "arn"`},
		{lines: `hide = ["name"]`, start: "Required input hidden", hint: "fixed"},
		{lines: `defaults = { tags = "a" }`, start: "Invalid value", hint: "map"},
		{typ: "acme_group", lines: `set = { tags = merge(input, { a = "b" }) }`, start: "Rule does not fit", hint: `except = ["acme_group"]`},
		{lines: `set = { name = var.tasg }`, start: "Unknown variable", hint: `"tags"`},
		{lines: `set = { name = local.none }`, start: "Unknown local", hint: `"none"`},
		{lines: `set = { name = acme_user.a.id }`, start: "Invalid reference", hint: "input, var, local"},
		{lines: "variable \"acl\" {}\nset = { name = var.acl }", start: "Clash of names", hint: "except"},
	} {
		t.Run(c.lines, func(t *testing.T) {
			_, err := build(t, rules(c.lines), cmp.Or(c.typ, "acme_bucket"), "")
			assertError(t, err, "tfmodgen.hcl:2: "+c.start, c.hint)
		})
	}
}
