//go:build sweep

package imports_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestSweepAWS(t *testing.T) {
	moto := rig.StartMoto(t)
	w := rig.NewWorkdir(t, rig.Terraform, moto.Env(t))
	server, err := filepath.EvalSymlinks(rig.Tool(t, "moto_server"))
	require.NoError(t, err)
	imports := w.Exec(filepath.Join(filepath.Dir(server), "python"), rig.Path("test", "imports", "testdata", "aws.py")).OK(t)
	w.Write("provider.tf", "terraform {\nrequired_providers {\naws = {}\n}\n}\n"+moto.Provider())
	const into = "aws_bucket,aws_key,aws_queue,aws_role,aws_topic"
	for name := range strings.SplitSeq(into, ",") {
		require.NoError(t, os.CopyFS(filepath.Join(w.Dir, "blueprints", name), os.DirFS(rig.Path("blueprints", name))))
	}
	w.Write("tfmodgen.hcl", `blueprint "`+strings.ReplaceAll(into, ",", "\" {}\nblueprint \"")+`" {}`)
	result := sweep(w, imports.Stdout, map[string]string{"password_value": "hunter2-parameter"}, "--into", into)
	assert.Empty(t, result.NotGrouped)
	inCall := map[string]int{}
	for _, resource := range result.Adopted {
		inCall[resource.Call]++
	}
	for call, resources := range map[string]int{"logs": 4, "worker": 2, "data": 2, "events": 2} {
		assert.Equal(t, resources, inCall["module."+call], call)
	}
}

func TestSweepKubernetes(t *testing.T) {
	cluster := rig.StartKubernetes(t)
	text, err := os.ReadFile(filepath.Join("testdata", "kubernetes.json"))
	require.NoError(t, err)
	var objects []struct {
		To, ID, Path string
		Object       json.RawMessage
	}
	require.NoError(t, json.Unmarshal(text, &objects))
	var imports strings.Builder
	for _, o := range objects {
		cluster.Create(t, o.Path, string(o.Object))
		fmt.Fprintf(&imports, "import {\n  to = %s\n  id = %q\n}\n\n", o.To, o.ID)
	}
	sweep(kubernetesDir(t, cluster, rig.Terraform), imports.String(), map[string]string{"db_data": `{ password = "hunter2-secret" }`})
}

var (
	calls           = regexp.MustCompile(`(?ms)^(module|variable) .*?^}\n`)
	danglingImports = regexp.MustCompile(`(?m)^import {\n  to += (aws|kubernetes)_[^}]*}\n`)
)

// sweep wants 90% of the objects to import with no change, and logs the rest and the sizes.
func sweep(w *rig.Workdir, imports string, secrets map[string]string, args ...string) report {
	w.Write("imports.tf", imports)
	w.Run("init").OK(w.T)
	result := adopt(w, append(args, "--write")...)
	require.NotContains(w.T, w.Snapshot(), "terraform.tfstate")
	for _, left := range result.Left {
		w.T.Logf("%s stays: %s", left.Address, left.Message)
	}
	text := danglingImports.ReplaceAllString(w.Read("imports.tf"), "")
	w.Write("imports.tf", text)
	for name, value := range secrets {
		w.Env["TF_VAR_"+name] = value
	}
	total, imported, generated := strings.Count(imports, "import {"), requireOnlyImports(w), 0
	for _, object := range result.Imported {
		generated += object.GeneratedLines
	}
	lines := strings.Count(strings.ReplaceAll(strings.Join(calls.FindAllString(text, -1), ""), "\n\n", "\n"), "\n")
	w.T.Logf("%d of %d import with no change; %d lines of calls and variables against %d generated", imported, total, lines, generated)
	assert.GreaterOrEqual(w.T, 10*imported, 9*total)
	return result
}
