package adopt_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

type inlineReport struct {
	Inlined []struct {
		Call      string
		Resources []string
	}
	Left         []struct{ Call, Reason, Message string }
	DroppedRules []struct{ Rule string } `json:"dropped_rules"`
	Warnings     []string
}

func (w *workdir) inline(args ...string) (r inlineReport) {
	w.T.Helper()
	printed := w.run(rig.Build(w.T, "./cmd/tfmodgen"), append([]string{"inline", "--prove=false", "--json", "--terraform", w.Tool}, args...)...)
	require.NoError(w.T, json.Unmarshal([]byte(printed), &r))
	return r
}

func TestBlueprintsManyAndRulesOnlyMove(t *testing.T) {
	t.Parallel()
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.copyIn("blueprints")
	w.run(rig.Build(t, "./cmd/tfmodgen"), "gen")
	require.Equal(t, 36, w.inlineAll("--moved-file", "moved.tf"))
	require.NotContains(t, w.Read("main.tf"), `module "`)
}

// inlineAll applies the calls, inlines every one, and wants a plan of nothing but moves, and no comment lost.
func (w *workdir) inlineAll(args ...string) (moves int) {
	w.T.Helper()
	w.Apply()
	before := w.Read("main.tf")
	result := w.inline(append(args, "--write")...)
	after := w.Read("main.tf")
	require.Empty(w.T, result.Left)
	require.NotEmpty(w.T, result.Inlined)
	require.Equal(w.T, string(hclwrite.Format([]byte(after))), after)
	for i := 1; strings.Contains(before, fmt.Sprintf("remark%d;", i)); i++ {
		require.Contains(w.T, after, fmt.Sprintf("remark%d;", i))
	}
	return w.RequireOnlyMoves()
}
