package adopt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const benchGroup = `
resource "kubernetes_config_map_v1" "app%[1]d" {
  for_each = toset(["a", "b"])
  metadata {
    name = "app%[1]d-${each.key}" # one for each key
  }
  data = { key = each.value }
}

resource "kubernetes_deployment_v1" "app%[1]d" {
  metadata {
    name = "app%[1]d"
  }
  spec {
    template {
      metadata {}
      spec {
        container {
          name  = "app"
          image = "app:%[1]d"
          dynamic "env" {
            for_each = kubernetes_config_map_v1.app%[1]d
            content {
              name  = env.key
              value = env.value.metadata[0].name
            }
          }
        }
      }
    }
  }
}

output "app%[1]d" {
  value = kubernetes_deployment_v1.app%[1]d.metadata[0].uid
}
`

// BenchmarkThousandResources times the whole command, with reading the schema and writing the modules.
func BenchmarkThousandResources(b *testing.B) {
	var config strings.Builder
	for i := range 500 {
		fmt.Fprintf(&config, benchGroup, i)
	}
	rig.Build(b, "./cmd/tfmodgen")
	dir := b.TempDir()
	for b.Loop() {
		require.NoError(b, os.RemoveAll(filepath.Join(dir, "modules")))
		rig.Write(b, dir, map[string]string{"main.tf": config.String()})
		result := rig.Tfmodgen(b, dir, "adopt", "--write", "--prove=false", "--schema", rig.Path("schemas", "kubernetes-3.1.0.json.gz")).OK(b)
		require.Contains(b, result.Stderr, "Adopted 1000 of 1000 resources")
	}
}
