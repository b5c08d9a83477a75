//go:build sweep

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tfmodgen/test/rig"
)

// bucketBlueprint has four resources. The raw form replaces "this" with the call's name.
const bucketBlueprint = `
resource "aws_s3_bucket" "this" {
  bucket = "acme-${var.bucket}"
}

resource "aws_s3_bucket_public_access_block" "this" {
  bucket              = aws_s3_bucket.this.id
  block_public_acls   = true
  block_public_policy = true
}

resource "aws_s3_bucket_server_side_encryption_configuration" "this" {
  bucket = aws_s3_bucket.this.id
  rule {
    apply_server_side_encryption_by_default { sse_algorithm = "aws:kms" }
  }
}

resource "aws_s3_bucket_versioning" "this" {
  bucket = aws_s3_bucket.this.id
  versioning_configuration { status = "Enabled" }
}
`

// compareBlueprint plans 100 calls of the blueprint, and the same 400 resources raw.
func (p planner) compareBlueprint(b *testing.B) {
	const calls, resources = 100, 400
	var raw, called strings.Builder
	for i := range calls {
		name := fmt.Sprint("c", i)
		raw.WriteString(strings.NewReplacer("this", name, "${var.bucket}", name).Replace(bucketBlueprint))
		fmt.Fprintf(&called, "module %q {\nsource = \"./modules/bucket\"\nbucket = %[1]q\n}\n", name)
	}
	var rawCost time.Duration
	b.Run("raw", func(b *testing.B) { rawCost = p.cost(b, "", "", resources, map[string]string{"main.tf": raw.String()}) })
	b.Run("default", func(b *testing.B) {
		cost := p.cost(b, rig.Build(b, "./cmd/tfmodgen"), `blueprint "bucket" {}`, resources,
			map[string]string{"main.tf": called.String(), "blueprints/bucket/main.tf": bucketBlueprint})
		if rawCost > 0 {
			b.ReportMetric(cost.Seconds()/rawCost.Seconds(), "of-raw")
		}
	})
}
