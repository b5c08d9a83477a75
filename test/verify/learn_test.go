package verify

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func kubernetes(args ...string) []string {
	return append([]string{"gen", "--schema", rig.Path("schemas", "kubernetes-3.1.0.json.gz"), "--provider-version", "3.1.0"}, args...)
}

// offline runs tfmodgen in a network namespace of its own, which has no route to anywhere.
func (p *project) offline(args ...string) rig.Result {
	p.T.Helper()
	out, err := exec.Command("unshare", "--map-root-user", "--net", "true").CombinedOutput()
	require.NoError(p.T, err, "this test needs `unshare --map-root-user --net`: Linux with user namespaces allowed. %s", out)
	return rig.Run(p.T, rig.Command(p.Dir, p.Env, "unshare", append([]string{"--map-root-user", "--net"}, p.Command(args...).Args...)...))
}

// The workloads that are left out repeat the pod's schema, and would take most of the time. `make learn-rates` has them.
func TestKubernetesWithNoNetwork(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	kubernetes := func(args ...string) []string {
		return kubernetes(append(args, "--exclude", "*daemon*,*deployment*,*job*,*replication*,*stateful*,kubernetes_pod")...)
	}
	p.Tfmodgen(kubernetes()...).OK(t)
	plain := p.offline("verify", "modules/kubernetes/r/kubernetes_role_binding_v1")
	assert.Equal(t, 2, plain.Code)
	assert.Contains(t, plain.Stdout, `role_ref.kind: expected role_ref.0.kind to be one of ["Role" "ClusterRole"], got Deployment`)

	assert.Contains(t, p.offline(kubernetes("--learn")...).OK(t).Stderr, "Probed 96 of 96 modules; examples that pass: 96,")
	learned := p.SnapshotAll()
	verdicts := readReport(t, p.offline("verify", "--json"))
	assert.Equal(t, []int{94, 2, 0}, []int{verdicts.Planned, verdicts.Validated, verdicts.Failed})
	assert.Equal(t, "validated", verdicts.of(t, "kubernetes/e/kubernetes_token_request_v1").Status)

	assert.Contains(t, p.Read("modules/kubernetes/r/kubernetes_env/variables.tf"), "Set exactly one of `container`, `init_container`.")
	assert.Contains(t, p.Read("modules/kubernetes/r/kubernetes_env/README.md"), "Allowed values: `CronJob`, `DaemonSet`,")
	// This deep, the SDK's diagnostics carry the paths of other inputs.
	for line := range strings.Lines(p.Read("modules/kubernetes/r/kubernetes_pod_v1/variables.tf")) {
		assert.Equal(t, strings.Contains(line, " mount_propagation "), strings.Contains(line, "Allowed values: `Bidirectional`"), line)
	}
	assert.NotContains(t, p.Read("modules/kubernetes/r/kubernetes_env/variables.tf"), `"CronJob"`, "allowed values are not to become a validation")

	// From here on there is no Terraform to run.
	p.Env["PATH"] = ""
	p.Tfmodgen(kubernetes("--check")...).OK(t)
	assert.Contains(t, p.Tfmodgen(kubernetes("--learn")...).OK(t).Stderr, "Probed 0 of 96")
	assert.Equal(t, learned, p.SnapshotAll())
}

func TestOtherProvidersOnOpenTofu(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Tfmodgen("gen", "--learn", "--terraform", rig.OpenTofu, "--single-blocks", "list",
		"--provider", "hashicorp/tls", "--provider", "hashicorp/random", "--provider", "hashicorp/local", "--provider", "hashicorp/helm").OK(t)
	verdicts := p.verify("--terraform", rig.OpenTofu)
	assert.Zero(t, verdicts.Failed, "%+v", verdicts)
	assert.Greater(t, verdicts.Planned, 20)
}

func TestHouseRulesWinOverHints(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	gen := func(args ...string) string {
		return p.Tfmodgen(kubernetes(append(args, "kubernetes_env", "kubernetes_annotations", "kubernetes_role_binding_v1")...)...).OK(t).Stderr
	}
	example := func(name string) string { return p.Read("modules/kubernetes/r/" + name + "/examples/basic/main.tf") }
	gen("--learn")
	require.Regexp(t, `\bcontainer += "example"`, example("kubernetes_env"))

	// The same hints serve the other style, and give way to the user's choice in a group.
	p.WriteAll(map[string]string{"tfmodgen.hcl": `
module "kubernetes_env" {
  example = { init_container = "setup", kind = "Pod" }
}
module "kubernetes_role_binding_v1" {
  fixed    = { "role_ref.api_group" = "rbac.authorization.k8s.io" }
  defaults = { "role_ref.kind" = "Role" }
}`})
	gen("--single-blocks", "list")
	assert.Contains(t, example("kubernetes_env"), `"Pod"`)
	assert.NotContains(t, example("kubernetes_role_binding_v1"), "ClusterRole")
	assert.Equal(t, 3, p.verify().Planned)

	p.WriteAll(map[string]string{"tfmodgen.hcl": `module "kubernetes_env" { hide = ["container"] }`})
	assert.Contains(t, gen("--learn"), "Probed 1 of 3 modules; examples that pass: 3,")
	assert.Contains(t, example("kubernetes_env"), "init_container")
}

func fussy(args ...string) []string {
	return append([]string{"gen", "--provider", "tfmodgen/fussy@1.0.0"}, args...)
}

func TestWhatCannotBeRepairedIsSaid(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	file := func(path string) string { return p.Read("modules/fussy/" + path) }
	summary := p.Tfmodgen(fussy("--learn")...).OK(t).Stderr
	assert.Contains(t, summary, "examples that pass: 9, that fail: 3.")
	assert.Contains(t, summary, "fussy_secretive does not plan: code: that is not it")
	assert.Contains(t, file("r/fussy_secretive/examples/basic/main.tf"), "# This example does not plan yet: code: that is not it")
	assert.Regexp(t, `code += "example"`, file("r/fussy_secretive/examples/basic/main.tf"))
	assert.Contains(t, file("r/fussy_fragile/examples/basic/main.tf"), "does not plan yet")

	for name, takesID := range map[string]bool{"vpc": true, "image": true, "region": false, "zone": false, "lookup": false} {
		assert.Equal(t, takesID, strings.Contains(file("d/fussy_"+name+"/variables.tf"), `variable "id"`), name)
	}
	assert.NotContains(t, file("r/fussy_subnet/variables.tf"), `variable "map_ip"`)
	assert.NotContains(t, file("r/fussy_subnet/variables.tf"), `variable "ip_pool"`)
	assert.Contains(t, file("r/fussy_subnet/README.md"), "only with outpost")
	assert.Contains(t, file("r/fussy_subnet/README.md"), "only with map_ip")
	assert.Contains(t, file("r/fussy_hasty/README.md"), "while variables are still unknown")
	assert.NotContains(t, file("r/fussy_secretive/README.md"), "while variables are still unknown")

	hints := file("tfmodgen-hints.json")
	assert.Contains(t, p.Tfmodgen(fussy("--learn", "--exclude", "fussy_fragile")...).OK(t).Stderr, "Probed 2 of 11")
	assert.Equal(t, hints, file("tfmodgen-hints.json"))

	p.WriteAll(map[string]string{"tfmodgen.hcl": `
module "fussy_secretive" { example = { code = "open sesame" } }
module "fussy_fragile" { example = { name = "safe" } }
module "fussy_hasty" { hide = ["by_arn"] }`})
	assert.NotContains(t, p.Tfmodgen(fussy()...).OK(t).Stderr, "does not plan")
	assert.NotContains(t, file("r/fussy_hasty/README.md"), "while variables are still unknown")
	assert.Equal(t, 12, p.verify().Planned)
}

func TestAnInterruptedRunKeepsWhatItHas(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	p.Env["TMPDIR"] = t.TempDir()
	pipe := filepath.Join(p.Env["HOME"], "hang")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	holder, err := os.OpenFile(pipe, os.O_RDWR, 0)
	require.NoError(t, err)
	defer holder.Close()

	cmd := p.Command(fussy("--learn", "fussy_sleepy")...)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { _, err := os.Stat(pipe + "ing"); return err == nil }, 2*time.Minute, 20*time.Millisecond)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	require.NoError(t, os.Remove(pipe))

	assert.NoDirExists(t, filepath.Join(p.Dir, "modules/fussy/r"))
	left, err := os.ReadDir(p.Env["TMPDIR"])
	require.NoError(t, err)
	assert.False(t, slices.ContainsFunc(left, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "tfmodgen-") }), "%v", left)
	p.Tfmodgen(fussy("fussy_sleepy")...).OK(t)
	assert.Contains(t, p.Read("modules/fussy/r/fussy_sleepy/examples/basic/main.tf"), `"zzz"`)
	assert.Contains(t, p.Tfmodgen(fussy("--learn", "fussy_sleepy")...).OK(t).Stderr, "Probed 1 of 1 module; examples that pass: 1,")
}

func TestLearnDropsAPagesExampleThatItCannotRepair(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	p.Write("docs/resources/secretive.md", "```hcl\nresource \"fussy_secretive\" \"a\" { code = \"from the page\" }\n```\n")
	const example = "modules/fussy/r/fussy_secretive/examples/basic/main.tf"
	p.Tfmodgen(fussy("fussy_secretive", "--docs", ".")...).OK(t)
	assert.Contains(t, p.Read(example), "from the page")
	p.Tfmodgen(fussy("fussy_secretive", "--learn")...).OK(t)
	assert.NotContains(t, p.Read(example), "from the page")
	assert.Contains(t, p.Read("modules/fussy/tfmodgen-hints.json"), `"page_refused": true`)
}
