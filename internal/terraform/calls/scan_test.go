package calls

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScanOfLive(t *testing.T) {
	const source = `terraform { source = "../../m" };`
	for _, c := range []struct {
		name  string
		files files
		// want has the address of each call, with its inputs or why it is unchecked.
		want string
	}{
		{"a module outside", files{"live/a.tf": `module "a" { source = "../o" }`, "o/a.tf": `module "b" {;source = "../m";a = 1;}`}, "module.a {}, module.b {a=1}"},
		{"modules that call each other", files{"live/a.tf": `module "a" { source = "../o" }`, "o/a.tf": `module "b" { source = "../live" }`}, "module.a {}, module.b {}"},
		{"a hidden folder", files{"live/a.tf": "", "live/.old/a.tf": `module "a" { source = "../../m" }`}, ""},
		{"instances", files{"live/a.tf": `module "a" {;source = "../m";count = 2;a = count.index;}`}, "module.a {a=0}|{a=1}"},
		{"no module", files{"live/a.tf": `module "a" { source = "./absent" }`}, "module.a " + string(NoModule)},
		{"a broken module", files{"live/a.tf": `module "a" { source = "../o" }`, "o/a.tf": "{"}, "module.a " + string(ModuleBroken)},
		{"a broken .tfvars file", files{"live/a.tf": `variable "a" {}`, "live/a.tfvars": "a = {"}, "live/a.tfvars " + string(DataBroken)},

		{"a unit", files{"live/u/terragrunt.hcl": source + `locals { a = 1 };inputs = { a = local.a }`}, "live/u/terragrunt.hcl {a=1}"},
		{"a unit with its own code", files{"live/terragrunt.hcl": `inputs = { a = 1 }`, "live/a.tf": ""}, "live/terragrunt.hcl {a=1}"},
		{
			"JSON comes first", files{"live/u/terragrunt.hcl": source, "live/u/terragrunt.hcl.json": `{"terraform": {"source": "../../m"}, "inputs": {"a": "${1 + 1}"}}`},
			"live/u/terragrunt.hcl.json {a=2}",
		},
		{
			"an include is replaced by key", files{
				"live/terragrunt.hcl":   `inputs = { a = { x = 1 }, b = path_relative_to_include() }`,
				"live/u/terragrunt.hcl": source + `include { path = find_in_parent_folders() };inputs = { a = { y = 1 } }`,
			}, "live/u/terragrunt.hcl {b=u a={y=1}}",
		},
		{
			"a deep include", files{
				"live/root.hcl":         `inputs = { a = { x = 1 } }`,
				"live/u/terragrunt.hcl": source + `include "r" {;path = "../root.hcl";merge_strategy = "deep";};inputs = { a = { y = 1 } }`,
			}, "live/u/terragrunt.hcl {a?={x=1} a?={y=1} …}",
		},
		{
			"an include that is only exposed", files{
				"live/root.hcl":         `locals { a = 1 };inputs = { b = 1 }`,
				"live/u/terragrunt.hcl": source + `include "r" {;path = "../root.hcl";merge_strategy = "no_merge";expose = true;};inputs = { a = include.r.locals.a }`,
			}, "live/u/terragrunt.hcl {a=1}",
		},
		{
			"other files", files{
				"live/env.hcl": `locals { a = 1 }`, "live/u/b.tfvars": "b = 2",
				"live/u/terragrunt.hcl": source + `inputs = merge(read_terragrunt_config(find_in_parent_folders("env.hcl")).locals, jsondecode(read_tfvars_file("b.tfvars")))`,
			}, "live/u/terragrunt.hcl {a=1 b=2}",
		},
		{"a source from the environment", files{"live/terragrunt.hcl": `terraform { source = get_env("S") }`}, "live/terragrunt.hcl " + string(SourceNotStatic)},
		{
			"a stack in a stack", files{
				"live/terragrunt.stack.hcl": `stack "s" {;source = "../s";path = "s";values = { a = 1 };}`,
				"s/terragrunt.stack.hcl":    `unit "u" {;source = "${find_in_parent_folders("m")}/../u";path = "u";values = { b = values.a };}`,
				"u/terragrunt.hcl":          `terraform { source = find_in_parent_folders("m") };inputs = { a = values.b }`,
			}, "live/.terragrunt-stack/s/.terragrunt-stack/u/terragrunt.hcl {a=1}",
		},
		{
			"an autoinclude block", files{
				"live/terragrunt.stack.hcl": `locals { b = 2 };unit "u" {;source = "../u";path = "u";autoinclude {;inputs = { b = local.b };};}`,
				"u/terragrunt.hcl":          `terraform { source = find_in_parent_folders("m") };inputs = { a = 1 }`,
			}, "live/.terragrunt-stack/u/terragrunt.hcl {a=1 b=2}",
		},
		{
			"an autoinclude file", files{"live/u/terragrunt.hcl": source, "live/u/terragrunt.autoinclude.hcl": `inputs = { b = 2 }`},
			"live/u/terragrunt.hcl {b=2}",
		},
		{
			"a stack with an include", files{"live/terragrunt.stack.hcl": `include "more" { path = "../more.hcl" }`},
			"live/terragrunt.stack.hcl " + string(StackExtended),
		},
		{
			"a source from a variable", files{"live/a.tf": `variable "up" { default = ".." };module "a" { source = "${var.up}/m" }`},
			"module.a {}",
		},
		{
			"a remote unit", files{"live/terragrunt.stack.hcl": `unit "u" {;source = "git::https://example.com/u.git";path = "u";}`},
			"live/terragrunt.stack.hcl " + string(NotGenerated),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			maps.Copy(c.files, files{"m/v.tf": `variable "a" {}`})
			found := scan(t, c.files, "live")
			var got []string
			for _, call := range found.Calls {
				if call.Unchecked == nil {
					got = append(got, fmt.Sprint(call.Address(), " ", spell(call.Inputs)))
				}
			}
			for _, call := range found.Unchecked() {
				got = append(got, fmt.Sprint(call.Address(), " ", call.Unchecked.Reason))
			}
			assert.Equal(t, c.want, strings.Join(got, ", "))
		})
	}
}

func TestStackThatContainsItself(t *testing.T) {
	found := scan(t, files{"s/terragrunt.stack.hcl": `stack "s" {;source = find_in_parent_folders("s");path = "s";}`}, "s")
	require.Len(t, found.Broken, 1)
	assert.Equal(t, filepath.Join("s", stackFile), found.Broken[0].Subject.Filename)
}
