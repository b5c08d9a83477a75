package walk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadsAreCheckedWhereverTheyLead(t *testing.T) {
	start := `variable "nets" { type = list(object({ cidr = string, hosts = list(object({ ip = string })) })) }
variable "other" { type = list(object({ name = string })) }
variable "names" { type = set(string) }
variable "loose" {}
locals { kept = { for k, v in var.locks : k => v if v.days > 1 } }
` + closed + resource("bucket_lock.locks", "for_each = var.locks")
	// KEY stands for a key that is there, and then for one that is not.
	for code, key := range map[string]string{
		`[for v in var.locks : v.KEY]`:                                                   "days",
		`[for v in local.kept : [for r in v.rule : r.KEY]]`:                              "mode",
		`local.kept["a"].KEY`:                                                            "days",
		`var.locks[lower("A")].KEY`:                                                      "days",
		`values(var.locks)[*].KEY`:                                                       "days",
		`[for v in values(var.locks) : lookup(v, "KEY", 1)]`:                             "days",
		`[for v in var.locks : merge(v, { extra = 1 }).KEY]`:                             "extra",
		`[for v in concat(var.nets, var.other) : v.KEY]`:                                 "name",
		`[for v in flatten([for n in var.nets : n.hosts]) : v.KEY]`:                      "ip",
		`[for v in [for n in var.nets : { net = n }] : v.net.KEY]`:                       "cidr",
		`"%{for n in var.loose ? var.nets : []}${n.KEY}%{endfor}"`:                       "cidr",
		`[for n in var.nets : [try(n.gone, 1), var.loose.gone, n.hosts[0].KEY]]`:         "ip",
		`[for n in var.nets : [merge(n, var.loose).gone, [for n in var.other : n.KEY]]]`: "name",
	} {
		t.Run(code, func(t *testing.T) {
			output := "output \"o\" { value = " + code + " }"
			_, err := build(t, "", "", start+strings.ReplaceAll(output, "KEY", key))
			require.NoError(t, err)
			_, err = build(t, "", "", start+strings.ReplaceAll(output, "KEY", "wrong"))
			assertError(t, err, "main.tf:14: Unknown input", `"wrong"`)
		})
	}
	for code, place := range map[string]int{
		resource("group.g", "for_each = var.locks", "version = each.value.wrong"):                                                     16,
		resource("group.g", "for_each = var.names", "version = each.value.wrong"):                                                     16,
		resource("bucket_lock.l", `dynamic "rule" {`, "for_each = var.nets", "iterator = n", "content { mode = n.value.wrong }", "}"): 18,
	} {
		_, err := build(t, "", "", start+code)
		assertError(t, err, fmt.Sprintf("main.tf:%d: Unknown input", place), `"wrong"`)
	}
}

func TestLocalsThatEachReadTheLastTwice(t *testing.T) {
	code := "locals {\nl0 = var.locks\n"
	for i := range 60 {
		code += fmt.Sprintf("l%d = merge(local.l%d, local.l%[2]d)\n", i+1, i)
	}
	_, err := build(t, "", "", code+"}\n"+closed+resource("bucket_lock.locks", "for_each = var.locks"))
	require.NoError(t, err)
}
