package blueprints_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// planCase is a blueprint for the provider in testdata/sky.json, and one call of its module.
// In its texts, a semicolon stands for a line break.
type planCase struct {
	name, settings, code, call string
	// want has an entry for each planned instance, by its address in the module: JSON of the values that are not empty.
	// Its keys can also be "output.NAME".
	want map[string]string
}

var allTools = []string{rig.Terraform, rig.OldestTerraform, rig.OpenTofu}

func lines(text string) string { return strings.ReplaceAll(text, ";", "\n") + "\n" }

// skyLibrary writes a library with a blueprint for each case, and a root module that calls them all.
func skyLibrary(t *testing.T, rules string, cases []planCase) (dir string) {
	t.Helper()
	files := map[string]string{"tfmodgen.hcl": lines(rules) + fmt.Sprintf(
		"provider \"sky\" {\nschema = %q\nversion = %q\ninclude = []\n}\n", skySchema, replay.Version)}
	files["main.tf"] = lines(`terraform {;required_providers {;sky = { source = "hashicorp/sky" };};};provider "sky" {}`)
	for _, c := range cases {
		files["tfmodgen.hcl"] += lines("blueprint \"" + c.name + "\" {;" + c.settings + ";}")
		files["blueprints/"+c.name+"/main.tf"] = lines(c.code)
		files["main.tf"] += lines(fmt.Sprintf(`module %q {;source = "./modules/%[1]s";%s;}`, c.name, c.call))
		for key := range c.want {
			if name, isOutput := strings.CutPrefix(key, "output."); isOutput {
				label := c.name + "-" + strings.NewReplacer(".", "-", `["`, "-", `"]`, "").Replace(name)
				files["main.tf"] += fmt.Sprintf("output %q { value = [%q, module.%s.%s] }\n", label, key, c.name, name)
			}
		}
	}
	dir = t.TempDir()
	rig.Write(t, dir, files)
	return dir
}

var skySchema = rig.Path("test", "blueprints", "testdata", "sky.json")

// skyRunner runs a program in dir, after init.
func skyRunner(t *testing.T, tool, dir string) func(args ...string) rig.Result {
	t.Helper()
	schemas, err := dump.Read(skySchema)
	require.NoError(t, err)
	env := replay.Env(t, replay.Install(t, schemas))
	run := func(args ...string) rig.Result { return rig.Run(t, rig.Command(dir, env, rig.Tool(t, tool), args...)) }
	run("init").OK(t)
	return run
}

// planCases generates the cases under common house rules, and plans them all in one run of each program.
func planCases(t *testing.T, tools []string, rules string, cases ...planCase) {
	t.Helper()
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := skyLibrary(t, rules, cases)
			rig.Tfmodgen(t, dir, "gen").OK(t)
			run, file := skyRunner(t, tool, dir), filepath.Join(dir, "plan")
			run("plan", "-no-color", "-out", file).OK(t)
			var plan tfjson.Plan
			require.NoError(t, json.Unmarshal([]byte(run("show", "-json", file).OK(t).Stdout), &plan))
			for _, c := range cases {
				assert.Equal(t, c.want, plannedBy(t, &plan, c.name), c.name)
			}
		})
	}
}

func plannedBy(t *testing.T, plan *tfjson.Plan, call string) map[string]string {
	t.Helper()
	planned := map[string]string{}
	for _, change := range plan.ResourceChanges {
		if address, isInCall := strings.CutPrefix(change.Address, "module."+call+"."); isInCall {
			planned[address] = compact(t, change.Change.After)
		}
	}
	for name, change := range plan.OutputChanges {
		if pair, _ := change.After.([]any); strings.HasPrefix(name, call+"-") {
			planned[pair[0].(string)] = compact(t, pair[1])
		}
	}
	return planned
}

// compact spells a value as JSON with no quotes, and leaves out the keys of nulls and empty lists.
func compact(t *testing.T, value any) string {
	t.Helper()
	var prune func(value any)
	prune = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, element := range value {
				prune(element)
			}
		case map[string]any:
			for key, element := range value {
				if list, isList := element.([]any); element == nil || isList && len(list) == 0 {
					delete(value, key)
				}
				prune(element)
			}
		}
	}
	prune(value)
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), `"`, "")
}
