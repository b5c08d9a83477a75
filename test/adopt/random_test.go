package adopt_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

func TestRandomConfigurationsOnlyMove(t *testing.T) {
	for seed, run := range []struct{ tool, style string }{{rig.Terraform, "object"}, {rig.OpenTofu, "list"}} {
		t.Run("contract/"+run.tool+"/"+run.style, func(t *testing.T) {
			t.Parallel()
			adoptRandom(t, run.tool, run.style, contractTypes(t), uint64(seed))
		})
	}
	t.Run("contract/rules", func(t *testing.T) {
		t.Parallel()
		adoptRandomUnderRules(t, rig.Terraform, "object", contractTypes(t), 2)
	})
	t.Run("kubernetes", func(t *testing.T) {
		t.Parallel()
		adoptRandom(t, rig.Terraform, "object", sample(readTypes(t, rig.Path("schemas", "kubernetes-3.1.0.json.gz")), 12, 1), 1)
	})
}

func sample(types []dump.Type, size int, seed uint64) (chosen []dump.Type) {
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(types))[:min(size, len(types))] {
		chosen = append(chosen, types[i])
	}
	return chosen
}

func adoptRandom(t *testing.T, tool, style string, types []dump.Type, seed uint64) {
	result := newScrambler(seed).adopt(t, replayed(t, tool, types), style, types)
	require.LessOrEqual(t, 10*len(result.Left), len(types), "more than a tenth is left")
}

func adoptRandomUnderRules(t *testing.T, tool, style string, types []dump.Type, seed uint64) {
	s, w := newScrambler(seed), replayed(t, tool, types)
	w.Write("tfmodgen.hcl", s.chooseRules(types))
	result := s.adopt(t, w, style, types)
	require.NotEmpty(t, result.Left, "no resource breaks a rule")
	require.LessOrEqual(t, 2*len(result.Left), len(types), "more than half are left")
}

func newScrambler(seed uint64) *scrambler { return &scrambler{Rand: rand.New(rand.NewPCG(seed, 1))} }

// adopt applies one random resource of each type, adopts them and plans.
func (s *scrambler) adopt(t *testing.T, w *workdir, style string, types []dump.Type) report {
	for _, typ := range types {
		s.resource(t, typ, pick(s, "main", "main", "other"))
	}
	w.Write("main.tf", string(hclwrite.Format([]byte(scramblePrelude+s.out.String()))))
	w.Apply()

	result := w.adopt("--write", "--single-blocks", style)
	moves := w.RequireOnlyMoves()
	t.Logf("adopted %d, moved %d instances, left %d: %v", len(result.Adopted), moves, len(result.Left), result.Left)
	require.GreaterOrEqual(t, moves, len(result.Adopted))

	after := w.Read("main.tf")
	require.Equal(t, string(hclwrite.Format([]byte(after))), after)
	for i := range s.comments {
		require.Positive(t, strings.Count(after, fmt.Sprintf("remark%d;", i+1)), "comment %d is lost", i+1)
	}
	require.Equal(t, moves, w.inlineAll())
	return result
}
