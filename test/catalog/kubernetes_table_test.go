//go:build sweep

package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"tfmodgen/test/rig"
	"tfmodgen/test/tfcode"
)

// release stands for the chart that `helm create helm-starter` writes. A caller passes it values.
const release = `
variable "name" {}
variable "values" { default = {} }
resource "helm_release" "this" {
  name   = var.name
  chart  = %q
  values = [yamlencode(var.values)]
  wait   = false
}`

var (
	appCalls = calls{bare: `name = "NAME"
image = "nginxinc/nginx-unprivileged:1.27"`, everyday: `name = "NAME"
image = "shop:1"
health_path = "/"
ingress = { hosts = ["NAME.example.com"] }`}
	chartCalls = calls{bare: `name = "NAME"`, everyday: `name = "NAME"
values = {
  image   = { repository = "shop", tag = "1" }
  service = { port = 8080 }
  ingress = {
    enabled = true
    hosts   = [{ host = "NAME.example.com", paths = [{ path = "/", pathType = "Prefix" }] }]
    tls     = [{ hosts = ["NAME.example.com"], secretName = "NAME-tls" }]
  }
}`}
	tenantCalls = calls{everyday: `name = "NAME"
quota = { pods = 50 }
role_bindings = { edit = { groups = ["NAME"] } }`}
)

// A chart's arguments are the leaves of its values.yaml. trivy scans each side's deployment as the server holds it.
// The starter has nothing like a tenant, so that row has only our side.
func TestSweepTableKubernetes(t *testing.T) {
	others, _ := otherLibraries(t)
	chart, wrapper := filepath.Join(others, "helm-starter"), t.TempDir()
	rig.Write(t, wrapper, map[string]string{"main.tf": fmt.Sprintf(release, chart)})
	library, schema := newLibrary(t, "kubernetes", "app", "kubernetes_tenant")
	types, app := tfcode.ReadTypes(t, schema), filepath.Join(library, "modules", "app")
	cluster := rig.StartKubernetes(t)
	cluster.RunControllers(t)
	server := cloud{provider: "kubernetes", env: cluster.Env(t), settings: cluster.Provider()}

	scanned := t.TempDir()
	for deployment, side := range map[string]struct{ name, module, arguments string }{
		"ours": {"ours", app, appCalls.bare}, "theirs-helm-starter": {"theirs", wrapper, chartCalls.bare},
	} {
		root := rig.NewWorkdir(t, rig.Terraform, server.env)
		writeRoot(t, root.Dir, side.module, call(side.arguments, side.name))
		root.Apply()
		_, object := cluster.Get(t, "/apis/apps/v1/namespaces/default/deployments/"+deployment)
		require.Contains(t, object, `"kind":"Deployment"`)
		rig.Write(t, scanned, map[string]string{side.name + "/deployment.json": object})
	}
	findings := rig.Trivy(t, scanned)

	ours, theirs := measureOurs(t, library, comparison{blueprint: "app"}, types), measureChart(t, chart)
	ours.callLines, theirs.callLines = appCalls.lines(), chartCalls.lines()
	ours.findings, ours.seriousFindings = countFindings(t, findings, "ours")
	theirs.findings, theirs.seriousFindings = countFindings(t, findings, "theirs")
	ours.plan, theirs.plan = server.timePlan(t, app, appCalls), server.timePlan(t, wrapper, chartCalls)
	t.Log(tableRow("`app`", ours, theirs))

	tenant := measureOurs(t, library, comparison{blueprint: "kubernetes_tenant"}, types)
	tenant.plan = server.timePlan(t, filepath.Join(library, "modules", "kubernetes_tenant"), tenantCalls)
	t.Logf("| `kubernetes_tenant` | %d | %d | %d | | %.1f | |",
		tenant.lines, len(tenant.arguments), tenantCalls.lines(), tenant.plan.Seconds())
}

func measureChart(t *testing.T, chart string) measures {
	m := measures{arguments: map[string]bool{}}
	for _, pattern := range []string{"*.yaml", "templates/*.yaml", "templates/*.tpl"} {
		names, err := filepath.Glob(filepath.Join(chart, pattern))
		require.NoError(t, err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			require.NoError(t, err)
			m.lines += strings.Count(string(text), "\n")
		}
	}
	text, err := os.ReadFile(filepath.Join(chart, "values.yaml"))
	require.NoError(t, err)
	var values yaml.Node
	require.NoError(t, yaml.Unmarshal(text, &values))
	m.addLeaves("", &values)
	return m
}

func (m *measures) addLeaves(path string, node *yaml.Node) {
	if len(node.Content) == 0 {
		m.arguments[path] = true
	}
	for i, inner := range node.Content {
		if node.Kind != yaml.MappingNode {
			m.addLeaves(path, inner)
		} else if i%2 == 1 {
			m.addLeaves(path+"."+node.Content[i-1].Value, inner)
		}
	}
}
