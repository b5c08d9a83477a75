package adopt_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// adoptCalls runs adopt with a proof.
func adoptCalls(w *rig.Workdir, args ...string) (r report) {
	result := w.Tfmodgen(append([]string{"adopt", "--json", "--write", "--terraform", w.Tool}, args...)...).OK(w.T)
	require.NoError(w.T, json.Unmarshal([]byte(result.Stdout), &r))
	return r
}

func TestCallsOfAnyModuleGoIntoABlueprint(t *testing.T) {
	t.Parallel()
	w := handwritten(t, rig.Terraform, "migrate")
	// Terraform installs a module that has an absolute path, as it does one from a registry.
	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "INSTALLED", filepath.Join(w.Dir, "community"), 1))
	w.Apply()

	r := adoptCalls(w, "module.*", "--into", "server")
	assert.Equal(t, map[string]string{"module.odd": "differs", "module.off": "no_resource"}, r.reasons())
	moves := map[string]string{}
	for _, adopted := range r.Adopted {
		for _, move := range adopted.Moves {
			moves[move.From] = move.To
		}
	}
	assert.Equal(t, map[string]string{
		`module.web.random_pet.this[0]`:          `module.web.random_pet.this`,
		`module.web.random_integer.this[0]`:      `module.web.random_integer.port[0]`,
		`module.web.random_id.this["data"]`:      `module.web.random_id.disks["data"]`,
		`module.web.random_shuffle.this[0]`:      `module.shuffle_web.random_shuffle.this`,
		`module.workers["x"].random_pet.this[0]`: `module.workers["x"].random_pet.this`,
		`module.workers["y"].random_pet.this[0]`: `module.workers["y"].random_pet.this`,
	}, moves)
	require.Len(t, r.NotGrouped, 1)
	assert.Equal(t, "module.web.random_shuffle.this", r.NotGrouped[0].Address)

	code := w.Read("main.tf")
	assert.Equal(t, len(moves), strings.Count(code, "moved {"))
	assert.Contains(t, code, "# The main server.\nmodule \"web\" {")
	assert.Contains(t, code, "upper(var.team) # shouted")
	assert.Contains(t, code, "depends_on = [module.web]")
	require.Equal(t, len(moves), w.RequireOnlyMoves())

	// The blueprint's separator would replace this one, which no flag allows.
	r = adoptCalls(w, "module.odd", "--into", "server", "--allow-changes")
	assert.Equal(t, map[string]string{"module.odd": "plan"}, r.reasons())
	assert.Equal(t, code, w.Read("main.tf"))
}

func TestAllowChangesCoversWhatOnlyAPlanShows(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	w.WriteAll(map[string]string{
		"old/main.tf": `
resource "random_pet" "this" {}
data "local_file" "unread" { filename = "main.tf" }
`,
		"main.tf": `module "pet" { source = "./old" }`,
	})
	w.Apply()
	// The old call now puts off a read, which the new one does not have.
	w.Write("main.tf", `
resource "random_id" "pending" { byte_length = 1 }
module "pet" {
  source     = "./old"
  depends_on = [random_id.pending]
}
`)
	assert.Equal(t, map[string]string{"module.pet": "plan"}, adoptCalls(w, "module.pet").reasons())

	r := adoptCalls(w, "module.pet", "--allow-changes")
	assert.Empty(t, r.Left)
	assert.Equal(t, []string{"the plan would no longer defer the reading of module.pet.data.local_file.unread"},
		r.Proof.Allowed)
}
