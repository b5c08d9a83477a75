package adopt_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestRealResourcesOnlyMove(t *testing.T) {
	for tool, left := range map[string]map[string]string{
		rig.Terraform: {"random_pet.protected": "lifecycle"},
		// These have a sensitive input, whose mark 1.3 would take for a change.
		rig.OldestTerraform: {
			"random_pet.protected": "lifecycle", "tls_self_signed_cert.ca": "version", "tls_cert_request.leaf": "version",
			"local_file.inventory": "version", "local_file.note": "version", "local_sensitive_file.password": "version",
		},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			w := newWorkdir(t, tool, rig.Env(t))
			w.copyIn("real")
			options := &terraform.Options{TerraformBinary: w.Tool, TerraformDir: w.Dir, EnvVars: w.Env, NoColor: true, Logger: logger.Discard}
			terraform.InitAndApplyContext(t, t.Context(), options)
			outputs, state := terraform.OutputAllContext(t, t.Context(), options), w.Read("terraform.tfstate")

			result := w.adopt("--write")
			require.Equal(t, left, result.reasons())
			require.Equal(t, state, w.Read("terraform.tfstate"))
			require.Empty(t, w.adopt("--write").Diff, "a second run")
			w.run(w.Tool, "fmt", "-check")
			require.Equal(t, 19-len(left), w.RequireOnlyMoves())
			terraform.ApplyContext(t, t.Context(), options)
			require.Equal(t, outputs, terraform.OutputAllContext(t, t.Context(), options))

			require.Equal(t, 19-len(left), w.inlineAll())

			// From nothing, the data source must still wait for the file that it reads.
			require.NoError(t, os.Remove(filepath.Join(w.Dir, "terraform.tfstate")))
			require.NoError(t, os.Remove(filepath.Join(w.Dir, "note.txt")))
			terraform.PlanContext(t, t.Context(), options)
		})
	}
}
