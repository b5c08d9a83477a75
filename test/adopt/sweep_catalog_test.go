//go:build sweep

package adopt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// TestSweepResourcesGoIntoTheCatalog runs the real aws provider against moto.
func TestSweepResourcesGoIntoTheCatalog(t *testing.T) {
	moto := rig.StartMoto(t)
	w := newWorkdir(t, rig.Terraform, moto.Env(t))
	w.copyIn("catalog")
	w.Write("provider.tf", moto.Provider())
	w.Apply()
	// The mock fills in some attributes only when it is read again.
	w.run(w.Tool, "apply", "-auto-approve", "-refresh-only")
	names := []string{"aws_bucket", "aws_key", "aws_queue", "aws_role", "aws_topic"}
	w.Tfmodgen(append([]string{"add"}, names...)...).OK(t)

	result := w.adopt("--write", "--prove", "--into", strings.Join(names, ","))
	assert.Empty(t, result.Left)
	assert.Empty(t, result.NotGrouped)
	assert.Equal(t, 1, strings.Count(w.Read("main.tf"), "/r/"), "only the IAM policy has no blueprint:\n%s", w.Read("main.tf"))
	require.Equal(t, 29, w.RequireOnlyMoves())
}
