package test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func init() {
	checks["app"] = checkApp
	checks["kubernetes_tenant"] = checkTenant
}

func checkApp(t *testing.T, example string, _ *terraform.Options) {
	name := map[string]string{"basic": "web", "complete": "shop"}[example]
	deployment := get(t, "/apis/apps/v1/namespaces/default/deployments/"+name)
	write(t, os.Getenv("READ_BACK"), "app-"+example+".json", deployment)

	// The server itself says whether the pod meets the restricted standard.
	strict := "strict-" + example
	post(t, "/api/v1/namespaces", `{"metadata": {"name": %q, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}`, strict)
	pod := at(t, deployment, "spec.template.spec")
	assert.Contains(t, post(t, "/api/v1/namespaces/"+strict+"/pods?dryRun=All", `{"metadata": {"name": "p"}, "spec": %s}`, pod), `"kind":"Pod"`)
	assert.Equal(t, "true", at(t, pod, "containers.0.securityContext.readOnlyRootFilesystem"))
	assert.Equal(t, `"/tmp"`, at(t, pod, "containers.0.volumeMounts.0.mountPath"))

	service := get(t, "/api/v1/namespaces/default/services/"+name)
	assert.Equal(t, `"ClusterIP"`, at(t, service, "spec.type"))
	assert.JSONEq(t, at(t, deployment, "spec.selector.matchLabels"), at(t, service, "spec.selector"))
	assert.Equal(t, at(t, pod, "containers.0.ports.0.name"), at(t, service, "spec.ports.0.targetPort"))
	if example == "basic" {
		assert.Equal(t, "false", at(t, pod, "automountServiceAccountToken"))
		return
	}
	assert.Equal(t, `"shop"`, at(t, pod, "serviceAccountName"))
	assert.Equal(t, "true", at(t, pod, "containers.1.securityContext.readOnlyRootFilesystem"))
	assert.Equal(t, `"LOG_LEVEL"`, at(t, pod, "containers.0.env.0.name"))
	assert.Equal(t, `"POD_NAME"`, at(t, pod, "containers.0.env.1.name"))
	assert.Equal(t, `"shop-features"`, at(t, pod, "containers.0.envFrom.0.configMapRef.name"))
	assert.Equal(t, "8081", at(t, pod, "containers.0.ports.1.containerPort"))
	assert.Equal(t, at(t, pod, "containers.0.ports.1.name"), at(t, service, "spec.ports.1.targetPort"))

	ingress := get(t, "/apis/networking.k8s.io/v1/namespaces/default/ingresses/shop")
	assert.JSONEq(t, `[{"hosts": ["shop.example.com", "www.shop.example.com"], "secretName": "shop-tls"}]`, at(t, ingress, "spec.tls"))
	assert.Equal(t, `"www.shop.example.com"`, at(t, ingress, "spec.rules.1.host"))
	assert.JSONEq(t, `{"name": "shop", "port": {"number": 80}}`, at(t, ingress, "spec.rules.1.http.paths.0.backend.service"))
	autoscaler := get(t, "/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers/shop")
	assert.Equal(t, `"shop"`, at(t, autoscaler, "spec.scaleTargetRef.name"))
}

func checkTenant(t *testing.T, example string, _ *terraform.Options) {
	name := map[string]string{"basic": "shop", "complete": "store"}[example]
	core, networking := "/api/v1/namespaces/"+name, "/apis/networking.k8s.io/v1/namespaces/"+name
	const plainPod = `{"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}]}}`
	assert.Contains(t, post(t, core+"/pods?dryRun=All", plainPod), "violates PodSecurity")

	quota, limits := get(t, core+"/resourcequotas/tenant"), get(t, core+"/limitranges/tenant")
	isolation := get(t, networking+"/networkpolicies/isolation")
	for kind, object := range map[string]string{"namespace": get(t, core), "quota": quota, "limits": limits, "isolation": isolation} {
		write(t, os.Getenv("READ_BACK"), "tenant-"+example+"-"+kind+".json", object)
	}
	assert.JSONEq(t, `{"cpu": "100m", "memory": "128Mi"}`, at(t, limits, "spec.limits.0.defaultRequest"))
	assert.Equal(t, `["Ingress","Egress"]`, at(t, isolation, "spec.policyTypes"))
	assert.Equal(t, "{}", at(t, isolation, "spec.podSelector"))
	const only = `[{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": %q}}}]`
	assert.JSONEq(t, fmt.Sprintf(only, "kube-system"), at(t, isolation, "spec.egress.1.to"))
	assert.Equal(t, "53", at(t, isolation, "spec.egress.1.ports.0.port"))
	if example == "basic" {
		assert.JSONEq(t, `{"services.loadbalancers": "0", "services.nodeports": "0"}`, at(t, quota, "spec.hard"))
		assert.JSONEq(t, `[{"from": `+fmt.Sprintf(only, name)+`}]`, at(t, isolation, "spec.ingress"))
		return
	}
	assert.Equal(t, `"50"`, at(t, quota, "spec.hard.pods"))
	assert.Equal(t, `"sales"`, at(t, quota, "metadata.labels.team"))
	assert.JSONEq(t, fmt.Sprintf(only, "ingress-nginx"), at(t, isolation, "spec.ingress.1.from"))
	assert.Equal(t, `"10.20.0.0/16"`, at(t, isolation, "spec.egress.3.to.0.ipBlock.cidr"))

	binding := get(t, "/apis/rbac.authorization.k8s.io/v1/namespaces/store/rolebindings/edit")
	assert.Equal(t, `"ClusterRole"`, at(t, binding, "roleRef.kind"))
	assert.Equal(t, `"sales-developers"`, at(t, binding, "subjects.0.name"))
	for namespace, want := range map[string]string{"store": "true", "default": "false"} {
		review := post(t, "/apis/authorization.k8s.io/v1/subjectaccessreviews", `{"spec": {"user": "system:serviceaccount:ci:runner",
			"resourceAttributes": {"namespace": %q, "group": "apps", "resource": "deployments", "verb": "patch"}}}`, namespace)
		assert.Equal(t, want, at(t, review, "status.allowed"), namespace)
	}
}

// at gives the JSON at a dotted path of keys and indexes.
func at(t *testing.T, text, dotted string) string {
	for step := range strings.SplitSeq(dotted, ".") {
		var elements []json.RawMessage
		members := map[string]json.RawMessage{}
		if json.Unmarshal([]byte(text), &elements) != nil {
			require.NoError(t, json.Unmarshal([]byte(text), &members))
		}
		for i, element := range elements {
			members[fmt.Sprint(i)] = element
		}
		require.Contains(t, members, step, "%s in %s", dotted, text)
		text = string(members[step])
	}
	return text
}

func get(t *testing.T, path string) string { return send(t, http.MethodGet, path, "") }

func post(t *testing.T, path, format string, args ...any) string {
	return send(t, http.MethodPost, path, fmt.Sprintf(format, args...))
}

func send(t *testing.T, method, path, content string) string {
	request, err := http.NewRequest(method, os.Getenv("KUBE_HOST")+path, strings.NewReader(content))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+os.Getenv("KUBE_TOKEN"))
	// The test's server signs its own certificate.
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}
