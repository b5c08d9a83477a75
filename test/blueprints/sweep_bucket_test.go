//go:build sweep

package blueprints_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
	"tfmodgen/test/tfcode"
)

func TestSweepBuckets(t *testing.T) {
	dir, schema := t.TempDir(), rig.Dump(t, "aws", "6.46.0")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/buckets")))
	rig.Tfmodgen(t, dir, "gen", "--schema", schema, "--provider-version", "6.46.0").OK(t)

	t.Run("bucket has every companion and argument", func(t *testing.T) {
		types := tfcode.ReadTypes(t, schema)
		blueprint, module := tfcode.Read(t, filepath.Join(dir, "blueprints", "bucket")), tfcode.Read(t, filepath.Join(dir, "modules", "bucket"))
		for _, typ := range types {
			if typ.Kind == dump.Resource && strings.HasPrefix(typ.Name, "aws_s3_bucket_") && !typ.Block.Deprecated {
				assert.True(t, slices.ContainsFunc(module.OfType("resource"), func(b *hclsyntax.Block) bool { return b.Labels[0] == typ.Name }), typ.Name)
			}
		}
		set, unset := module.Arguments(t, types)
		assert.Empty(t, unset)
		for _, variable := range module.OfType("variable") {
			typ, _, diags := typeexpr.TypeConstraintWithDefaults(variable.Body.Attributes["type"].Expr)
			require.Empty(t, diags)
			assert.False(t, typ.HasDynamicTypes(), variable.Labels[0])
		}
		assert.Less(t, blueprint.Lines, 200)
		t.Logf("%d lines give %d, with %d resources and %d arguments", blueprint.Lines, module.Lines, len(module.OfType("resource")), len(set))
	})

	t.Run("applied", func(t *testing.T) {
		moto := rig.StartMoto(t)
		rig.Write(t, dir, map[string]string{"provider.tf": moto.Provider()})
		opts := options(t, rig.Terraform, dir)
		opts.EnvVars, opts.PlanFilePath = moto.Env(t), ""
		terraform.InitAndApplyContext(t, t.Context(), opts)

		for path, parts := range map[string][]string{
			"data-logs?encryption": {"<SSEAlgorithm>aws:kms<", "<BucketKeyEnabled>true<"},
			"data-logs?publicAccessBlock": {
				"<BlockPublicAcls>true<", "<BlockPublicPolicy>true<", "<IgnorePublicAcls>true<", "<RestrictPublicBuckets>true<",
			},
			"data-logs?tagging":    {"<Key>Owner</Key><Value>data<", "<Key>Stage</Key><Value>prod<"},
			"data-logs?versioning": {"<Status>Enabled<"},
			"site?website":         {"<Suffix>index.html<"},
			"site?cors":            {"<AllowedOrigin>https://example.com<"},
			"site?policy":          {"arn:aws:s3:::site/*"},
			"site?lifecycle":       {"<ID>old<", "<NoncurrentDays>30<"},
		} {
			status, body := get(t, moto, path)
			require.Equal(t, http.StatusOK, status, path)
			for _, part := range parts {
				assert.Contains(t, strings.Join(strings.Fields(body), ""), part, path)
			}
		}
		assert.Zero(t, terraform.PlanExitCodeContext(t, t.Context(), opts), "the second plan is not empty")
		terraform.DestroyContext(t, t.Context(), opts)
		for _, bucket := range []string{"data-logs", "site"} {
			status, _ := get(t, moto, bucket)
			assert.Equal(t, http.StatusNotFound, status, bucket)
		}
	})
}

// get asks the mock's S3 directly, so that what is read back owes nothing to the provider.
func get(t *testing.T, moto rig.Moto, path string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprint(moto.URL, "/", path), nil)
	require.NoError(t, err)
	// The mock checks no signature, and reads the service from this header.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/s3/aws4_request")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}
