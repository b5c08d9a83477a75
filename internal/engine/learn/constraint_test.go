package learn

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/internal/provider/hints"
)

func TestReadConstraint(t *testing.T) {
	paths := func(list ...string) []string { return list }
	for c, want := range map[struct{ place, message string }]*constraint{
		{"a", "Invalid combination of arguments: \"a\": one of `a,b.0.c` must be specified"}:                   {need: needOne, paths: paths("a", "b.c"), rule: hints.ExactlyOne},
		{"a", "Missing required argument: \"a\": one of `a,b` must be specified"}:                              {need: needOne, paths: paths("a", "b"), rule: hints.AtLeastOne},
		{"a", "Invalid combination of arguments: \"a\": only one of `a,b,c` can be specified, but `a,b` were"}: {need: needFewer, paths: paths("a", "b", "c"), rule: hints.ExactlyOne},
		{"a", "Missing required argument: \"a\": all of `a,b` must be specified"}:                              {need: needAll, paths: paths("a", "b")},
		{"b", `Conflicting configuration arguments: "b": conflicts with a.0.x`}:                                {need: needFewer, paths: paths("a.x", "b")},
		{"r", `Not enough list items: Attribute r.0.s requires 2 item minimum, but config has only 1`}:         {need: needAtLeast, paths: paths("r.s"), count: 2},

		{"url", `Invalid Attribute Combination: No attribute specified when one (and only one) of [content] is required`}:  {need: needOne, paths: paths("content", "url"), rule: hints.ExactlyOne},
		{"a", `Invalid Attribute Combination: No attribute specified when one (and only one) of [a[0].b.<.c] is required`}: {need: needOne, paths: paths("a.b", "a.c"), rule: hints.ExactlyOne},
		{"", `Invalid Attribute Combination: At least one attribute out of [a[0].b.<.<.<.c] must be specified`}:            {need: needOne, paths: paths("a.b", "c"), rule: hints.AtLeastOne},
		{"", `Missing Attribute Configuration: Exactly one of these attributes must be configured: [a[*].b,c]`}:            {need: needOne, paths: paths("a.b", "c"), rule: hints.ExactlyOne},
		{"", `Invalid Block: Block s[Value({"k":["x.y"],"l":null})].t must have a configuration value as the provider`}:    {need: needAll, paths: paths("s.t")},
		{"l", `Invalid Attribute Value: Attribute l list must contain at least 1 elements, got: 0`}:                        {need: needAtLeast, paths: paths("l"), count: 1},

		{"a", `expected a to be one of ["x" "y"], got example`}: nil,
	} {
		assert.Equal(t, want, readConstraint(diagnostic{place: c.place, message: c.message}), c.message)
	}
}
