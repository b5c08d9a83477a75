//go:build sweep

package adopt_test

import (
	"flag"
	"testing"

	"tfmodgen/test/rig"
)

var expressionSeed = flag.Uint64("expression-seed", 21, "the first seed of the sweep of random expressions")

func TestSweepExpressions(t *testing.T) {
	// Terraform plans several small roots faster than one large one.
	for round := range uint64(4) {
		t.Run(rig.Terraform, func(t *testing.T) { compareInlined(t, rig.Terraform, 50, *expressionSeed+round) })
	}
	t.Run(rig.OpenTofu, func(t *testing.T) { compareInlined(t, rig.OpenTofu, 50, *expressionSeed) })
}
