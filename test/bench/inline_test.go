package bench

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"tfmodgen/test/rig"
)

// manyItems is one call of a many/ module, with an output that reads each item.
func manyItems(count int) map[string]string {
	var items, reads strings.Builder
	for i := range count {
		fmt.Fprintf(&items, "item%d = { length = %d, keepers = { name = var.name } }\n", i, 8+i%8)
		fmt.Fprintf(&reads, "module.all.id[\"item%d\"],\n", i)
	}
	return map[string]string{"main.tf": fmt.Sprintf(`variable "name" { type = string }
module "all" {
source = "./modules/random/r/random_password/many"
items = {
%s}
}
output "ids" {
value = [
%s]
}
`, &items, &reads)}
}

// doublingLocals is a call of a module whose locals each read the one before twice.
func doublingLocals(count int) map[string]string {
	var locals strings.Builder
	for i := range count {
		fmt.Fprintf(&locals, "l%d = \"${local.l%d}-${local.l%[2]d}\"\n", i+1, i)
	}
	return map[string]string{
		"main.tf": "variable \"name\" {}\nmodule \"all\" {\nsource = \"./doubling\"\nname = var.name\n}\n",
		"doubling/main.tf": fmt.Sprintf(`variable "name" { type = string }
locals {
l0 = var.name
%s}
resource "random_pet" "this" { prefix = local.l%d }
`, &locals, count),
	}
}

func BenchmarkInlineGrowth(b *testing.B) {
	settings := fmt.Sprintf(`provider "random" {
schema = %q
version = "3.9.0"
include = ["random_password"]
}
module "random_password" { many = true }
`, rig.Path("schemas", "random-3.9.0.json.gz"))
	inline := func(b *testing.B, files map[string]string) time.Duration {
		dir := b.TempDir()
		files["tfmodgen.hcl"] = settings
		rig.Write(b, dir, files)
		rig.Tfmodgen(b, dir, "gen").OK(b)
		return measure(b, func() *exec.Cmd { return rig.Command(dir, nil, rig.Build(b, "./cmd/tfmodgen"), "inline", "all") })
	}
	compare := func(name string, size int, files func(int) map[string]string) {
		var once time.Duration
		b.Run(fmt.Sprint(size, " ", name), func(b *testing.B) { once = inline(b, files(size)) })
		b.Run(fmt.Sprint(10*size, " ", name), func(b *testing.B) {
			b.ReportMetric(inline(b, files(10*size)).Seconds()/once.Seconds(), "times")
		})
	}
	compare("items", 80, manyItems)
	compare("locals", 20, doublingLocals)
}
