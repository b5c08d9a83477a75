package bench

import (
	"fmt"
	"os/exec"
	"testing"

	"tfmodgen/test/rig"
)

// Each blueprint is a bucket with nine companions: required, optional and repeated ones.
func BenchmarkHundredBlueprints(b *testing.B) {
	code := "variable \"team\" { type = string }\nresource \"aws_s3_bucket\" \"this\" {\nbucket = \"${var.team}-${var.bucket}\"\ntags = merge(var.tags, { Team = var.team })\n}\n"
	for i, companion := range []string{
		"public_access_block", "policy", "metric", "server_side_encryption_configuration", "lifecycle_configuration", "inventory",
		"versioning", "replication_configuration", "analytics_configuration",
	} {
		repetition := []string{"", "count = var.%s == null ? 0 : 1", "for_each = var.%s"}[i%3]
		if repetition != "" {
			repetition = fmt.Sprintf(repetition, companion)
		}
		code += fmt.Sprintf("resource \"aws_s3_bucket_%s\" %[1]q {\n%s\nbucket = aws_s3_bucket.this.id\n}\n", companion, repetition)
	}
	provider := fmt.Sprintf("provider \"aws\" {\nschema = %q\nversion = \"6.46.0\"\ninclude = [\"aws_vpc\"]\n}\n", rig.Dump(b, "aws", "6.46.0"))
	for _, count := range []int{0, 100} {
		dir, files := b.TempDir(), map[string]string{"tfmodgen.hcl": provider}
		for i := range count {
			files["tfmodgen.hcl"] += fmt.Sprintf("blueprint \"b%d\" {}\n", i)
			files[fmt.Sprintf("blueprints/b%d/main.tf", i)] = code
		}
		rig.Write(b, dir, files)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			measure(b, func() *exec.Cmd {
				return rig.Command(dir, nil, rig.Build(b, "./cmd/tfmodgen"), "gen", "--out", b.TempDir())
			})
		})
	}
}
