package adopt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkMembers times one group. Its members are the entries of one map, or have a role each.
func BenchmarkMembers(b *testing.B) {
	for _, shape := range []string{"entries", "roles"} {
		for _, size := range []int{40, 400} {
			var blueprint, code strings.Builder
			for i := range size {
				fmt.Fprintf(&code, `resource "shop_box_label" "l%d" {;box = shop_box.it.id;name = "n%[1]d";};`, i)
				fmt.Fprintf(&blueprint, `resource "shop_box_label" "l%d" {;box = shop_box.this.id;name = "n%[1]d";};`, i)
			}
			b.Run(fmt.Sprint(shape, "/", size), func(b *testing.B) {
				f := intoFixture(b, "", "", sealed+code.String())
				if shape == "roles" {
					f = intoFixture(b, `resource "shop_box" "this" {};`+blueprint.String(), "", box+code.String())
				}
				for b.Loop() {
					require.Len(b, f.plan(b).Modules, 1)
				}
			})
		}
	}
}
