package callers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestCallsByPath(t *testing.T) {
	t.Parallel()
	w := repository(t, rig.Terraform)
	w.Write("live/team/main.tf", "module \"inner\" {\n  source = \"../../modules/box\"\n  label  = \"c\"\n}\n")
	w.Write("live/main.tf", `# The first.
module "a" {
  source   = "../modules/box"
  for_each = toset(["x", "y"])

  label = each.key # kept
} # after

module "b" {
  source = "../modules/box"
  label  = module.a["x"].box_id
  extra  = "set"
}

module "team" { source = "./team" }
`)
	live := w.In("live")
	live.Apply()
	w.Write("modules/box/main.tf", secondVersion)
	before := w.Snapshot()
	shown := upgrade(w, 2, "--since", "v1")
	assert.Equal(t, before, w.Snapshot())

	result := upgrade(w, 2, "--since", "v1", "--write")
	assert.Equal(t, map[string]string{"module.b": "changes"}, result.reasons())
	assert.Equal(t, shown.Diff, result.Diff)
	assert.Contains(t, result.Stderr, "only in moves. Not planned: module.b with the new library.\n")
	for _, kept := range []string{"# The first.\n", "name = each.key # kept\n", "} # after\n\nmoved {", `module.a["x"].id`} {
		assert.Contains(t, live.Read("main.tf"), kept)
	}

	// The user gives up the input, and runs the same command again.
	live.Write("main.tf", strings.Replace(live.Read("main.tf"), "  extra  = \"set\"\n", "", 1))
	assert.Equal(t, map[string]string{"module.b": "plan"}, upgrade(w, 2, "--since", "v1", "--write").reasons())
	result = upgrade(w, 0, "--since", "v1", "--write", "--allow-changes")
	assert.Equal(t, 2, result.Current)
	for _, change := range live.Plan().ResourceChanges {
		assert.Equal(t, change.Address == "module.b.terraform_data.more", change.Change.Actions.Update(), change.Address)
		assert.False(t, change.Change.Actions.Replace() || change.Change.Actions.Delete(), change.Address)
	}
}

func TestASecondRunSwapsNothingBack(t *testing.T) {
	t.Parallel()
	const module = "variable \"a\" {}\nvariable \"b\" {}\n" +
		"resource \"terraform_data\" \"x\" {\n  input = var.%s\n  triggers_replace = var.%s\n}\n"
	w := rig.NewWorkdir(t, rig.OpenTofu, rig.Env(t))
	w.Write("modules/pair/main.tf", fmt.Sprintf(module, "a", "b"))
	w.Write("live/main.tf", "module \"m\" {\n  source = \"../modules/pair\"\n  a = 1\n  b = 2\n}\n")
	w.Commit("v1")
	live := w.In("live")
	live.Apply()
	w.Write("modules/pair/main.tf", fmt.Sprintf(module, "b", "a"))
	args := []string{"--since", "v1", "--write", "--allow-changes", "--terraform", w.Tool}
	assert.NotEmpty(t, upgrade(w, 0, args...).Diff)
	assert.Contains(t, upgrade(w, 2, args...).Left[0].Message, "written for the new one already")
	live.RequireOnlyMoves()
}

func TestPinnedCalls(t *testing.T) {
	t.Parallel()
	w := repository(t, rig.Terraform)
	call := func(name, arguments string) string {
		return fmt.Sprintf("module %q {\r\n  source = %q\r\n  label = \"l\"\r\n%s}\r\n", name, pinned(w, "box", "v1"), arguments)
	}
	stays := call("b", "  extra = 1\r\n")
	w.Write("live/prod/main.tf", call("a", "")+stays)
	prod := w.In("live/prod")
	prod.Apply()
	w.Write("modules/box/main.tf", secondVersion)
	w.Write("tfmodgen.hcl", fmt.Sprintf("library_source = %q\n", pinned(w, "{path}", "v2")))
	assert.Equal(t, "no_module", upgrade(w, 2, "--write").reasons()["module.a"], "before it is published")

	w.Commit("v2")
	result := upgrade(w, 2, "--write", "--moved-file", "moved.tf")
	assert.Equal(t, map[string]string{"module.b": "changes"}, result.reasons())
	text := prod.Read("main.tf")
	assert.Contains(t, text, pinned(w, "box", "v2"))
	assert.Contains(t, text, stays)
	assert.Equal(t, strings.Count(text, "\n"), strings.Count(text, "\r\n"))
	require.Equal(t, 1, prod.RequireOnlyMoves())
}

func TestOldModulesThatNoLongerPlan(t *testing.T) {
	t.Parallel()
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	const module = "variable %q {}\nresource \"terraform_data\" \"x\" {\n  input = var.%[1]s\n  %s\n}\n"
	w.Write("modules/one/main.tf", fmt.Sprintf(module, "old", ""))
	w.Write("live/main.tf", "module \"m\" {\n  source = \"../modules/one\"\n  old = 1\n}\n")
	live := w.In("live")
	live.Apply()
	// As after a major upgrade of the provider, which has dropped an argument.
	w.Write("modules/one/main.tf", fmt.Sprintf(module, "old", "dropped = null"))
	w.Commit("v1")
	w.Write("modules/one/main.tf", fmt.Sprintf(module, "new", "triggers_replace = 1"))
	before := w.Snapshot()
	assert.Contains(t, upgrade(w, 1, "--since", "v1", "--write", "--allow-changes").Stderr, "would replace")
	assert.Equal(t, before, w.Snapshot())

	w.Write("modules/one/main.tf", fmt.Sprintf(module, "new", ""))
	assert.Contains(t, upgrade(w, 0, "--since", "v1", "--write").Stderr, "Proved")
	live.RequireOnlyMoves()
}
