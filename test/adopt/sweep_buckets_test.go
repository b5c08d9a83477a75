//go:build sweep

package adopt_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// TestSweepBucketsGoIntoABlueprint runs the real aws provider against moto.
func TestSweepBucketsGoIntoABlueprint(t *testing.T) {
	moto := rig.StartMoto(t)
	w := newWorkdir(t, rig.Terraform, moto.Env(t))
	w.copyIn("buckets")
	require.NoError(t, os.CopyFS(filepath.Join(w.Dir, "blueprints"), os.DirFS(rig.Path("test", "blueprints", "testdata", "buckets", "blueprints"))))
	rig.Write(t, w.Dir, map[string]string{"provider.tf": moto.Provider(), "tfmodgen.hcl": `blueprint "secure_bucket" {}`})
	w.Apply()
	// The mock fills in some attributes only when it is read again.
	w.run(w.Tool, "apply", "-auto-approve", "-refresh-only")

	preview := w.adopt("--into", "secure_bucket")
	require.Len(t, preview.NotGrouped, 2)
	assert.Equal(t, "aws_s3_bucket.old", preview.NotGrouped[0].Address)
	assert.Contains(t, preview.NotGrouped[0].Message, `it does not set "block_public_policy"`)
	assert.Contains(t, preview.NotGrouped[0].Message, "it has no aws_s3_bucket_server_side_encryption_configuration")

	result := w.adopt("--write", "--into", "secure_bucket", "*.logs", "*.team")
	require.Empty(t, result.Left)
	require.Empty(t, result.NotGrouped)
	require.Equal(t, 11, w.RequireOnlyMoves())
	assert.Len(t, blueprintCalls.FindAllString(w.Read("main.tf"), -1), 2)
	w.Apply()

	result = w.adopt("--write", "--prove", "--allow-changes", "--into", "secure_bucket")
	require.Equal(t, map[string]string{"aws_s3_bucket.misnamed": "plan"}, result.reasons(), "it would be replaced")
	assert.Len(t, result.Changes, 5)
	planned := map[string]string{}
	for _, change := range w.Plan().ResourceChanges {
		if actions := change.Change.Actions; !actions.NoOp() {
			planned[change.Address] = string(actions[0])
		}
	}
	assert.Equal(t, map[string]string{
		"module.old.aws_s3_bucket.this":                                            "update",
		"module.old.aws_s3_bucket_public_access_block.private":                     "update",
		"module.old.aws_s3_bucket_server_side_encryption_configuration.encryption": "create",
	}, planned)
}
