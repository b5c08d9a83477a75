package bench

import (
	"fmt"
	"os/exec"
	"testing"

	"tfmodgen/test/rig"
)

// bucketWithCompanions is a bucket with nine companions: required, optional and repeated ones.
func bucketWithCompanions() string {
	code := `variable "team" { type = string }
resource "aws_s3_bucket" "this" {
  bucket = "${var.team}-${var.bucket}"
  tags   = merge(var.tags, { Team = var.team })
}
`
	for i, companion := range []string{
		"public_access_block", "policy", "metric", "server_side_encryption_configuration", "lifecycle_configuration", "inventory",
		"versioning", "replication_configuration", "analytics_configuration",
	} {
		repetition := []string{"", "count = var.%s == null ? 0 : 1", "for_each = var.%s"}[i%3]
		if repetition != "" {
			repetition = fmt.Sprintf(repetition, companion)
		}
		code += fmt.Sprintf("resource \"aws_s3_bucket_%s\" %[1]q {\n%s\nbucket = aws_s3_bucket.this.id\n}\n", companion,
			repetition)
	}
	return code
}

// The first blueprints of a library are the callers. Each calls two of the others, which they share if those are few.
func BenchmarkBlueprints(b *testing.B) {
	provider := fmt.Sprintf("provider \"aws\" {\nschema = %q\nversion = \"6.46.0\"\ninclude = [\"aws_vpc\"]\n}\n",
		rig.Dump(b, "aws", "6.46.0"))
	const calls = `module "logs" { source = "../b%d" }
module "copies" {
  source   = "../b%d"
  for_each = var.copies
}
`
	for _, library := range []struct{ callers, plain int }{{0, 0}, {0, 100}, {0, 300}, {100, 2}, {100, 200}} {
		dir, files := b.TempDir(), map[string]string{"tfmodgen.hcl": provider}
		for i := range library.callers + library.plain {
			code := bucketWithCompanions()
			if i < library.callers {
				code += fmt.Sprintf(calls, library.callers+2*i%library.plain, library.callers+(2*i+1)%library.plain)
			}
			files["tfmodgen.hcl"] += fmt.Sprintf("blueprint \"b%d\" {}\n", i)
			files[fmt.Sprintf("blueprints/b%d/main.tf", i)] = code
		}
		rig.Write(b, dir, files)
		b.Run(fmt.Sprintf("%d-callers-%d-plain", library.callers, library.plain), func(b *testing.B) {
			measure(b, func() *exec.Cmd {
				return rig.Command(dir, nil, rig.Build(b, "./cmd/tfmodgen"), "gen", "--out", b.TempDir())
			})
		})
	}
}
