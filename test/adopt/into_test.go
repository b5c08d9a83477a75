package adopt_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

var (
	blueprintNames = regexp.MustCompile(`blueprint "(\w+)"`)
	blueprintCalls = regexp.MustCompile(`"\./modules/\w+"`)
)

func TestRandomBlueprintCallsComeBack(t *testing.T) {
	t.Parallel()
	calls, back := inlineAndAdoptBack(t, rig.Terraform, "object", contractTypes(t), 16, 1)
	require.Equal(t, calls, back)
}

// inlineAndAdoptBack wants nothing but moves after each step. It counts the calls of blueprints, and those that adopt makes again.
func inlineAndAdoptBack(t *testing.T, tool, style string, types []dump.Type, count int, seed uint64) (calls, back int) {
	w, instances := randomCalls(t, tool, style, types, count, seed)
	calls = len(blueprintCalls.FindAllString(w.read("main.tf"), -1))
	// A blueprint may also have a resource of its own for unknown values.
	require.GreaterOrEqual(t, w.inlineAll(), instances)
	require.NotContains(t, w.read("main.tf"), `module "`)
	w.apply()

	args := []string{"--write"}
	for _, name := range blueprintNames.FindAllStringSubmatch(w.read("tfmodgen.hcl"), -1) {
		args = append(args, "--into", name[1])
	}
	result := w.adopt(args...)
	after := w.read("main.tf")
	require.Equal(t, string(hclwrite.Format([]byte(after))), after)
	require.Empty(t, result.Changes)
	w.run(w.tool, "get")
	w.requireOnlyMoves()
	for _, r := range result.NotGrouped {
		if strings.HasSuffix(r.Address, "."+r.Blueprint) {
			t.Logf("%s does not go back into %s: %s", r.Address, r.Blueprint, r.Message)
		}
	}
	return calls, len(blueprintCalls.FindAllString(after, -1))
}
