package adopt_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// finding is a failed check. It has no line, since the copy's lines differ.
type finding struct{ file, resource, check string }

// trivy gives the findings in Terraform code. The copy has no Kubernetes manifest or Dockerfile that no code names.
func trivy(t *testing.T, dir string) (found []finding) {
	for _, m := range rig.Trivy(t, dir) {
		if filepath.Ext(m.File) == ".tf" {
			found = append(found, finding{m.File, m.Resource, m.Check})
		}
	}
	return found
}

func TestTrivyFindsInTheCopyWhatItFoundRaw(t *testing.T) {
	t.Parallel()
	all, schema := t.TempDir(), rig.Path("test", "adopt", "testdata", "scanned-schema.json")
	raw, adopted := newWorkdir(t, rig.Terraform, rig.Env(t)), newWorkdir(t, rig.Terraform, rig.Env(t))
	raw.Dir, adopted.Dir = filepath.Join(all, "raw"), filepath.Join(all, "adopted")
	raw.copyIn("scanned")
	adopted.copyIn("scanned")
	require.Empty(t, adopted.adopt("--write", "--schema", schema).Left)
	adopted.inline("--schema", schema, "--to", "../copy")

	found := map[string][]finding{}
	for _, f := range trivy(t, all) {
		folder, _, _ := strings.Cut(f.file, "/")
		found[folder] = append(found[folder], finding{"", f.resource, f.check})
	}
	const openIngress, openEgress = "AWS-0107", "AWS-0104"
	require.Contains(t, found["raw"], finding{"", "aws_security_group.bastion", openIngress})
	require.Contains(t, found["raw"], finding{"", "aws_security_group.batch", openEgress})
	require.NotContains(t, found["raw"], finding{"", "aws_security_group.bastion", openEgress}, "it has an ignore comment")
	require.ElementsMatch(t, found["raw"], found["copy"])
	require.False(t, slices.ContainsFunc(found["adopted"], func(f finding) bool { return f.check == openIngress }), "trivy now reads wrappers, so the docs are out of date")
}
