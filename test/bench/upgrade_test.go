package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const callWithLists = `
module "app%[1]d" {
  source = "../modules/kubernetes/r/kubernetes_deployment_v1"

  metadata = [{ name = "app%[1]d" }] # a comment
  spec = [{
    template = [{
      metadata = [{ labels = { after = module.app%[2]d.id } }]
      spec     = [{ container = [{ name = "app", image = "app:%[1]d" }] }]
    }]
  }]
}
`

// BenchmarkUpgrade times the whole command, with no plans. Every call has five lists that become objects.
func BenchmarkUpgrade(b *testing.B) {
	w := rig.NewWorkdir(b, rig.Terraform, rig.Env(b))
	gen := []string{"gen", "--schema", rig.Path("schemas", "kubernetes-3.1.0.json.gz"), "kubernetes_deployment_v1"}
	w.Tfmodgen(append(gen, "--single-blocks", "list")...).OK(b)
	w.Commit("v1")
	w.Tfmodgen(gen...).OK(b)
	for _, calls := range []int{100, 1000} {
		var config strings.Builder
		for i := range calls {
			fmt.Fprintf(&config, callWithLists, i, i/2)
		}
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			for b.Loop() {
				w.Write("live/main.tf", config.String())
				result := w.Tfmodgen("upgrade", "--dir", "live", "--since", "v1", "--write", "--prove=false").OK(b)
				require.Contains(b, result.Stderr, fmt.Sprintf("Upgraded %d of %[1]d calls: wrote 1 file", calls))
			}
		})
	}
}
