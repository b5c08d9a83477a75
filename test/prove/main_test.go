// Package prove_test runs rewrites with their default flags where a careless one would destroy something.
package prove_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const randomLibrary = `
provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  include = ["random_pet", "random_password"]
}
`

// rewritten is how a rewrite ended.
type rewritten struct {
	rig.Result
	// left holds the reason of each block that stays.
	left map[string]string
}

// rewrite runs a command with --write.
func rewrite(w *rig.Workdir, args ...string) rewritten {
	w.T.Helper()
	r := rewritten{w.Tfmodgen(append(args, "--write", "--json", "--terraform", w.Tool)...), map[string]string{}}
	var report struct {
		Left []struct{ Address, Call, Reason string }
	}
	if r.Stdout != "" {
		require.NoError(w.T, json.Unmarshal([]byte(r.Stdout), &report))
	}
	for _, left := range report.Left {
		r.left[left.Address+left.Call] = left.Reason
	}
	return r
}

// requireAll runs a rewrite that must leave nothing, and gives its messages.
func requireAll(w *rig.Workdir, args ...string) string {
	w.T.Helper()
	result := rewrite(w, args...)
	result.OK(w.T)
	require.Empty(w.T, result.left, result.Stdout)
	return result.Stderr
}

const proved = "Proved: the plans before and after differ only in moves."
