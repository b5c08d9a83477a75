package walk

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func file(name string) string { return "\n-- " + name + " --\n" }

func child(code string) string {
	return closed + `module "c" { source = "./c" }` + file("c/main.tf") + code
}

func TestChoiceOfThePrimary(t *testing.T) {
	const formerModule = "../../modules/b/outputs.tf"
	was := func(address string) string {
		return file(formerModule) + "locals { this = [for r in [" + address + "] : { id = r.id }][0] }"
	}
	both := resource("bucket.this") + file("a.tf") + resource("group.team")
	for _, c := range []struct{ name, settings, code, want, warning string }{
		{name: "main.tf comes first", code: both, want: "acme_bucket.this"},
		{name: "no resource in main.tf", code: "locals {}" + file("z.tf") + closed + file("a.tf") + resource("group.g"), want: "acme_group.g"},
		{name: "a module keeps its own", code: both + was("acme_group.team"), want: "acme_group.team", warning: `primary = "acme_group.team"`},
		{name: "under a new label too", code: both + was("acme_group.old"), want: "acme_group.team", warning: `primary = "acme_group.team"`},
		{name: "unless it is gone", code: both + was("acme_user.old"), want: "acme_bucket.this"},
		{name: "or the settings differ", settings: own(`primary = "acme_bucket.this"`), code: both + was("acme_group.team"), want: "acme_bucket.this"},
	} {
		t.Run(c.name, func(t *testing.T) {
			module, err := build(t, c.settings, "", c.code)
			require.NoError(t, err)
			assert.Equal(t, c.want, module.Primary.Reference())
			assert.Equal(t, c.warning != "", len(module.Warnings) > 0)
			assert.Contains(t, strings.Join(module.Warnings, ""), c.warning)
		})
	}
}

func TestVersionsCoverTheCode(t *testing.T) {
	const deprecated = `variable "a" { deprecated = "No." }` + "\n"
	for _, c := range []struct{ code, version, providers string }{
		{closed, "1.3", "acme"},
		{closed + `resource "terraform_data" "d" {}`, "1.4", "acme"},
		{closed + `locals { a = strcontains("a", "b") }`, "1.5", "acme"},
		{closed + "removed {\nfrom = old_thing.a\n}", "1.7", "acme old"},
		{closed + `locals { a = provider::time::parse("a") }`, "1.8", "acme time"},
		{closed + `locals { a = provider::terraform::encode_expr(1) }`, "1.8", "acme terraform"},
		{closed + "output \"o\" {\nvalue = 1\nephemeral = true\n}", "1.10", "acme"},
		{closed + `action "local_command" "say" {}`, "1.14", "acme local"},
		{closed + deprecated, "1.15", "acme"},
		{closed + deprecated + `terraform { required_version = ">= 1.3" }`, "1.10", "acme"},
		{child(`resource "tls_key" "k" { a = templatestring(local.a, {}) }`), "1.9", "acme tls"},
		{child("variable \"a\" {\nvalidation { condition = var.a != var.b }\n}"), "1.9", "acme"},
		{child(resource("user.u", `token_wo = "a"`)), "1.11", "acme"},
	} {
		module, err := build(t, "", "", c.code)
		require.NoError(t, err, c.code)
		var names []string
		for _, requirement := range module.Requirements() {
			names = append(names, requirement.Name)
		}
		assert.Equal(t, c.version+" "+c.providers, module.RequiredVersion+" "+strings.Join(names, " "), c.code)
	}
}

func groupRules(lines string) string { return "module \"acme_group\" {\n" + lines + "\n}\n" }

func TestChildModulesThatMeetTheRules(t *testing.T) {
	const remote = `module "c" { source = "acme/c/acme" }`
	for _, c := range []struct{ settings, code string }{
		{groupRules(`fixed = { version = "2" }`), child("locals { v = 2 }\n" + resource("group.g", "version = local.v"))},
		{groupRules(`require = ["version"]`), child(resource("group.g", `version = "v${var.a}"`))},
		{groupRules(`hide = ["version"]`), child(resource("group.g"))},
		{groupRules(`hide = ["version"]`), closed + remote},
		{rules(`fixed = { "log.target" = "b" }`), child(closed)},
		{groupRules(`fixed = { version = "2" }`) + own(`unchecked = ["module.c"]`), child(resource("group.g"))},
		{groupRules(`fixed = { version = "2" }`) + own(`unchecked = ["module.c"]`), child(remote)},
	} {
		_, err := build(t, c.settings, "", c.code)
		assert.NoError(t, err, c.settings+c.code)
	}
}

func TestRulesThatCannotHold(t *testing.T) {
	const (
		inChild    = "main.tf:1: House rule in a child module"
		nullable   = `variable "v" { default = null }` + "\n"
		dynamicLog = "dynamic \"log\" {\nfor_each = var.v\ncontent { target = log.value }\n}"
	)
	prefixed := rules(`set = { name = "acme-${input}" }`)
	for _, c := range []struct{ settings, code, start, hint string }{
		{groupRules(`fixed = { version = "2" }`), child(resource("group.g", `version = "1"`)), inChild, `unchecked = ["module.c"]`},
		{groupRules(`defaults = { version = "2" }`), child(resource("group.g")), inChild, "for version"},
		{groupRules(`require = ["version"]`), child(resource("group.g", `version = var.v`)), inChild, "for version"},
		{groupRules(`set = { version = "2" }`), child(`module "d" { source = "./d" }` + file("c/d/main.tf") + resource("group.g")), inChild, "module.c"},
		{groupRules(`lifecycle { prevent_destroy = true }`), child(resource("group.g")), inChild, "lifecycle"},
		{rules(`require = ["log"]`), child(resource("bucket.b", dynamicLog)), inChild, "for log"},
		{groupRules(`require = ["version"]`), closed + `module "c" { source = "acme/c/acme" }`, "main.tf:6: House rules in a child module", "remote"},
		{own(`unchecked = ["module.d"]`), child(""), "tfmodgen.hcl:2: Unknown child module", `"module.c"`},

		{rules(`require = ["tags"]`), nullable + resource("bucket.this", "tags = var.v"), "main.tf:3: Contradicts a house rule", "can be null"},
		{rules(`require = ["tags"]`), resource("bucket.this", "tags = try(acme_group.g.id, null)") + resource("group.g"), "main.tf:2: Contradicts a house rule", "can be null"},
		{prefixed, nullable + resource("bucket.this", `name = var.v ? null : "a"`), "main.tf:3: House rule cannot be applied", "input == null"},
		{rules(`require = ["log"]`), `variable "v" { default = [] }` + "\n" + resource("bucket.this", dynamicLog), "main.tf:3: Contradicts a house rule", "can make none"},
		{rules(`defaults = { log = { target = "a" } }`), nullable + resource("bucket.this", dynamicLog), "main.tf:3: House rule cannot be applied", "a default"},
		{
			rules(`require = ["log.prefix"]`), nullable + resource("bucket.this", "dynamic \"log\" {\nfor_each = var.v\ncontent {\ntarget = 1\nprefix = log.value\n}\n}"),
			"main.tf:7: House rule cannot be applied", "coalesce(log.value)",
		},

		{prefixed, resource("bucket.this", "") + resource("group.g", `version = "of-${var.name}"`), "main.tf:5: Input read before its rule", "acme_bucket.this.name"},
		{
			prefixed, "locals { n = upper(var.name) }\n" + resource("bucket.this") + `output "n" { value = local.n }`,
			"main.tf:1: Input read before its rule", "acme_bucket.this.name",
		},
		{"", closed + resource("group.g") + resource("user.u", "count = var.g == null ? 0 : 1"), "main.tf:10: Input is never null", `"g"`},
		{"", resource("bucket.this", "log {}", `name = var.log == null ? "a" : "b"`), "main.tf:3: Input is never null", `"log"`},
		{rules(`min_terraform = "1.5"`), closed + "removed {\nfrom = acme_group.a\n}", "main.tf:6: Code too new", "1.7"},
		{"", closed + "terraform { required_version = \"< 1.6\" }\nremoved {\nfrom = acme_group.a\n}", "main.tf:6: Terraform version not allowed", "1.7"},
	} {
		t.Run(c.start, func(t *testing.T) {
			_, err := build(t, c.settings, "", c.code)
			assertError(t, err, c.start, c.hint)
		})
	}
}

func TestInputMayBeComparedBeforeItsRule(t *testing.T) {
	code := resource("bucket.this") + resource("group.g", `version = var.name == "a" ? "1" : "2"`)
	_, err := build(t, rules(`set = { name = "acme-${input}" }`), "", code)
	assert.NoError(t, err)
}
