//go:build sweep

package catalog_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/engine/catalog"
	"tfmodgen/test/rig"
)

func TestSweepGoogle(t *testing.T) { sweepMocked(t, "google", "google_") }

func TestSweepAzure(t *testing.T) { sweepMocked(t, "azurerm", "azure_") }

// sweepMocked is for a cloud that has no mock server. The real provider checks the values of all examples, and the
// test in testdata/PROVIDER reads back the defaults and the wiring.
func sweepMocked(t *testing.T, provider, prefix string) {
	names := slices.DeleteFunc(catalog.Names(), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	dir, _ := newLibrary(t, provider, names...)

	t.Run("verify", func(t *testing.T) { t.Log(rig.Tfmodgen(t, dir, "verify").OK(t).Stdout) })

	t.Run("read back", func(t *testing.T) {
		// The blueprints give no outputs for their wiring, so the test asks for all.
		settings, err := os.ReadFile(filepath.Join(dir, "tfmodgen.hcl"))
		require.NoError(t, err)
		withOutputs := regexp.MustCompile(`\{\s*\}`).ReplaceAllString(string(settings), `{ outputs = "read_only" }`)
		rig.Write(t, dir, map[string]string{"tfmodgen.hcl": withOutputs})
		rig.Tfmodgen(t, dir, "gen").OK(t)

		root := filepath.Join(dir, "calls")
		require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Join("testdata", provider))))
		for _, command := range []string{"init", "test"} {
			rig.Run(t, rig.Command(root, rig.Env(t), rig.Tool(t, rig.Terraform), command, "-no-color")).OK(t)
		}
	})
}
