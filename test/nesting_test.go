package test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

func TestEveryCommandStatesTheNestingLimit(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000)
	dir, dump := t.TempDir(), rig.Path("schemas", "random-3.9.0.json.gz")
	rig.Write(t, dir, map[string]string{
		"native/main.tf":                   "locals { a = " + deep + " }",
		"json/main.tf.json":                `{"locals": {"a": ` + deep + "}}",
		"unit/terragrunt.hcl":              "inputs = " + deep,
		"library/m/main.tf":                "",
		"library/m/examples/basic/main.tf": "locals { a = " + deep + " }",
		"deep.hcl":                         "out = " + deep,
	})
	for _, args := range [][]string{
		{"adopt", "--schema", dump, "--dir", "native"}, {"adopt", "--schema", dump, "--dir", "json"},
		{"lint", "native"}, {"lint", "json"}, {"lint", "unit"}, {"diff", dump, dump, "--callers", "native"},
		{"init", "--dir", "native"}, {"gen", "--dir", "native"}, {"list", "--dir", "json"}, {"gen", "--config", "deep.hcl"},
	} {
		result := rig.Tfmodgen(t, dir, args...)
		assert.Equal(t, 1, result.Code, args)
		assert.Contains(t, result.Stdout+result.Stderr, "the limit is 1000 levels", args)
	}
	// An example that cannot be read fails by itself, as any other does, and the rest are still checked.
	result := rig.Tfmodgen(t, dir, "verify", "library")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stdout+result.Stderr, "the limit is 1000 levels")
}
