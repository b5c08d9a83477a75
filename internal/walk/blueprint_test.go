package walk

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// resource writes a block whose first line is its header, and whose further lines are given.
func resource(address string, lines ...string) string {
	typ, label, _ := strings.Cut(address, ".")
	return "resource \"acme_" + typ + "\" \"" + label + "\" {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func own(lines string) string { return "blueprint \"b\" {\n" + lines + "\n}" }

const wired = "bucket = acme_bucket.this.id"

// closed is a primary of five lines with no input left.
var closed = resource("bucket.this", `name = "a"`, "tags = {}", `log { target = "b" }`)

func TestInputsOfBlueprints(t *testing.T) {
	const rest = "log{prefix}= "
	for _, c := range []struct{ name, settings, code, want string }{
		{name: "deprecated, id and tags_all stay shut", code: resource("bucket.this"), want: "log{prefix target!} name! tags"},
		{name: "expose", settings: own(`expose = ["acl"]`), code: resource("bucket.this"), want: "acl log{prefix target!} name! tags"},
		{name: "what is written is no input", code: closed, want: "log{prefix}="},
		{name: "a read that fails on null", code: resource("bucket.this", `name = "x-${var.name}"`, `tags = merge(var.tags, {})`), want: "log{prefix target!} name! tags"},
		{name: "a read that takes null", code: resource("bucket.this", `name = coalesce(var.name, "a")`), want: "log{prefix target!} name tags"},
		{name: "a read that leaves a required argument null", code: resource("bucket.this", `name = var.name`), want: "log{prefix target!} name! tags"},
		{name: "a read behind a local", code: "locals { n = keys(var.tags) }\n" + resource("bucket.this", `name = local.n[0]`), want: "log{prefix target!} tags!"},
		{name: "a written variable takes the name", code: "variable \"tags\" {}\n" + resource("bucket.this"), want: "bucket_tags log{prefix target!} name! tags!"},
		{name: "primary", settings: own(`primary = "acme_bucket_policy.p"`), code: resource("group.g") + resource("bucket_policy.p"), want: "bucket! document! g{tags version}="},

		{name: "a member with a required input", code: closed + resource("bucket_policy.policy", wired), want: rest + "policy{document!}!"},
		{name: "a member with nothing left", code: closed + resource("bucket_policy.policy", wired, `document = "a"`), want: "log{prefix}="},
		{name: "an optional member", code: closed + resource("bucket_policy.policy", "count = var.policy == null ? 0 : 1", wired), want: rest + "policy{document!}"},
		{name: "a repeated member", code: closed + resource("bucket_policy.policy", "for_each = var.policy", wired), want: rest + "policy<document!>="},
		{
			name: "each.value is read", want: rest + "policy<document>=",
			code: closed + resource("bucket_policy.policy", "for_each = var.policy", wired, "document = coalesce(each.value.document, each.key)"),
		},
		{name: "any other count", code: closed + resource("group.team", "count = 2"), want: rest + "team{tags version}="},
		{name: "a child labelled this", code: closed + resource("bucket_policy.this", wired), want: rest + "policy{document!}!"},
		{name: "a label used twice", code: closed + resource("bucket_policy.x", wired) + resource("group.x"), want: "group{tags version}= " + rest + "policy{document!}!"},
		{name: "a name that the primary has", code: closed + resource("group.log"), want: "log_settings{tags version}= log{prefix}="},
		{name: "secrets of a member", code: closed + resource("user.user"), want: rest + "user_write_only{token_wo}(ephemeral) user{password}="},

		{name: "a list's block written once", code: resource("bucket_lock.this", `rule { mode = "a" }`), want: "bucket! days rule{note}="},
		{name: "a block written twice", code: resource("bucket_lock.this", `rule { mode = "a" }`, `rule { mode = "b" }`), want: "bucket! days"},
		{name: "a dynamic block", code: resource("bucket_lock.this", "dynamic \"rule\" {\nfor_each = [1]\ncontent { mode = \"a\" }\n}"), want: "bucket! days"},

		{name: "house rules reach members", settings: rules(`hide = ["version"]`), code: closed + resource("group.team"), want: rest + "team{tags}="},
		{name: "own rules", settings: own("hide = [\"log\"]\nrequire = [\"team.tags\"]"), code: closed + resource("group.team"), want: "team{tags! version}!"},
		{name: "only", settings: own(`only = ["team.tags"]`), code: closed + resource("group.team"), want: "team{tags}="},
	} {
		t.Run(c.name, func(t *testing.T) {
			module, err := build(t, c.settings, "", c.code)
			require.NoError(t, err)
			assert.Equal(t, c.want, inputsOf(module))
		})
	}
}

func TestOutputsOfBlueprints(t *testing.T) {
	code := closed + resource("bucket_policy.policy", wired)
	for _, c := range []struct{ settings, code, want string }{
		{"", code, "arn id policy"},
		{"", code + `output "url" { value = 1 }`, "arn id policy url"},
		{"", code + resource("group.arn"), "acme_group_arn arn id policy"},
		{"", closed + resource("user.user"), "arn id user user_sensitive"},
		{own(`outputs = "all"`), code, "arn id log name policy tags tags_all"},
		{own(`outputs = ["id"]`), code + `output "url" { value = 1 }`, "id url"},
	} {
		module, err := build(t, c.settings, "", c.code)
		require.NoError(t, err)
		assert.Equal(t, c.want, outputsOf(module), c.settings+c.code)
	}
}

func TestRenamedMemberIsReported(t *testing.T) {
	code := resource("bucket.this") + resource("group.log")
	module, err := build(t, "", "", code)
	require.NoError(t, err)
	require.Len(t, module.Warnings, 1)
	assert.Contains(t, module.Warnings[0], `expose = ["log_settings"]`)

	module, err = build(t, own(`expose = ["log_settings"]`), "", code)
	require.NoError(t, err)
	assert.Empty(t, module.Warnings)
}

func TestBadBlueprints(t *testing.T) {
	for _, c := range []struct{ settings, code, start, hint string }{
		{"", "locals {}", "tfmodgen.hcl:2: Blueprint with no resource", "at least one"},
		{"", resource("buckt.this"), "main.tf:1: Unknown type", `"acme_bucket"`},
		{"", `resource "other_thing" "this" {}`, "main.tf:1: No schema for the provider", "hashicorp/other"},
		{"", resource("bucket.this", "nmae = 1"), "main.tf:2: Unknown argument", "name"},
		{"", resource("bucket.this", "name = var.nmae"), "main.tf:2: Unknown input", `"name"`},
		{"", resource("bucket.this", "name = var.log.prefx"), "main.tf:2: Unknown input", `"prefix"`},
		{"", resource("bucket.this", "name = var.acl"), "main.tf:2: Not an input", "expose"},
		{"", resource("bucket.this", "name = null"), "main.tf:2: Missing argument", "required"},
		{"", resource("bucket.this", "log = {}"), "main.tf:2: Block written as an argument", "no equals sign"},
		{"", resource("bucket.this", "tags {}"), "main.tf:2: Argument written as a block", "equals sign"},
		{"", resource("bucket_lock.this", "rule {}", "rule {}"), "main.tf:2: Missing argument", "rule.mode"},
		{"", closed + resource("bucket_policy.p", "bucket = acme_bucket.this.arm"), "main.tf:7: Unknown attribute", `"arn"`},
		{"", closed + closed, "main.tf:6: Clash of names", "main.tf:1"},
		{"", resource("bucket.this", `name = file("${path.module}/../name")`), "main.tf:2: Path leaves the module", "outside"},
		{"", closed + `module "m" { source = "../../m" }`, "main.tf:6: Path leaves the module", "outside"},
		{own(`primary = "acme_bucket.thsi"`), closed, "tfmodgen.hcl:2: Unknown primary", `"acme_bucket.this"`},
		{own(`hide = ["log.prefx"]`), closed, "tfmodgen.hcl:2: Unknown path", "prefix"},
		{own(`defaults = { name = "b" }`), closed, "tfmodgen.hcl:2: Not an input", "does not read"},
		{own(`share = ["tasg"]`), resource("bucket.this"), "tfmodgen.hcl:2: Unknown path", `"tags"`},
		{own(`share = ["tags"]`), closed + resource("bucket.copy"), "tfmodgen.hcl:2: Not an input", "nothing to share"},
		{own(`share = ["name"]`), resource("bucket.this") + resource("group.team"), "tfmodgen.hcl:2: Nothing to share with", "name"},
		{own(`share = ["team.tags"]`), closed + resource("group.team"), "tfmodgen.hcl:2: Cannot be shared", "belongs to a member"},
		{own(`share = ["rule.mode"]`), resource("bucket_lock.this"), "tfmodgen.hcl:2: Cannot be shared", "inside a list"},
		{"", closed + resource("group.g", "for_each = merge(var.g, { a = { version = 1 } })"), "main.tf:7: Shape of a member is unclear", "for_each = var.g"},
		{"", closed + resource("group.g", "count = length(var.g) > 0 ? 1 : 0"), "main.tf:7: Shape of a member is unclear", "for_each = var.g"},
		{"", resource("bucket.this", "") + resource("group.log", "count = var.log == null ? 0 : 1"), "main.tf:5: Ambiguous name", "var.log_settings"},
		{"", closed + resource("group.x", "for_each = var.x") + resource("user.x"), "main.tf:7: Ambiguous name", "var.group"},
		{
			"", closed + resource("bucket_policy.this", "count = var.policy == null ? 0 : 1") + resource("group.policy"),
			"main.tf:7: Ambiguous name", "var.policy_this",
		},
		{
			"", "variable \"a\" {}\n" + resource("bucket.x", "count = var.a ? 1 : 0") + resource("bucket.y", "count = var.a ? 0 : 1", "log {}"),
			"main.tf:5: Twins differ", `"log"`,
		},
		{rules(`fixed = { name = "b" }`), closed, "main.tf:2: Contradicts a house rule", "except"},
		{
			rules(`fixed = { "log.prefix" = "b" }`), resource("bucket.this", "dynamic \"log\" {\nfor_each = []\ncontent { target = \"a\" }\n}"),
			"main.tf:2: House rule cannot be applied", "may make none",
		},
	} {
		t.Run(c.start, func(t *testing.T) {
			_, err := build(t, c.settings, "", c.code)
			assertError(t, err, c.start, c.hint)
		})
	}
}
