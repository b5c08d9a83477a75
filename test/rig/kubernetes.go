package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const kubernetesToken = "dummy"

// selfSigned reaches a server that signs its own certificate.
var selfSigned = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}

// Kubernetes is a real API server on loopback. It has no controllers, so a workload is accepted but never ready
// (set wait_for_rollout = false), and the deletion of a namespace never ends, unless you call RunControllers.
type Kubernetes struct {
	// URL is its address, such as https://127.0.0.1:6443.
	URL string
}

// StartKubernetes runs an empty API server until the test ends. A start costs seconds, so share it among subtests.
func StartKubernetes(t testing.TB) Kubernetes {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, map[string]string{
		"tokens.csv": kubernetesToken + ",admin,1,system:masters\n",
		"sa.key":     signingKey(t),
	})
	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	startServer(t, dir, func() bool { return true }, "etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)

	cluster := Kubernetes{URL: "https://127.0.0.1:" + ports[2]}
	ready := func() bool {
		// The default namespace appears a moment after the server calls itself ready.
		return cluster.serves("/readyz") && cluster.serves("/api/v1/namespaces/default")
	}
	startServer(t, dir, ready, "kube-apiserver", "--etcd-servers="+etcd,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--cert-dir="+filepath.Join(dir, "certs"),
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key",
		"--service-account-issuer=https://127.0.0.1", "--service-cluster-ip-range=10.96.0.0/24",
		// Each of these waits for a controller: to make an account, or to lift a finalizer.
		"--enable-garbage-collector=false",
		"--disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection")
	return cluster
}

func signingKey(t testing.TB) string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}))
}

// Provider returns a kubernetes provider block that reaches only this server.
func (k Kubernetes) Provider() string {
	return fmt.Sprintf(`
provider "kubernetes" {
  host     = %q
  token    = %q
  insecure = true
}
`, k.URL, kubernetesToken)
}

// Env is rig.Env, with the variables that point an unconfigured kubernetes provider at this server.
func (k Kubernetes) Env(t testing.TB) map[string]string {
	t.Helper()
	env := Env(t)
	env["KUBE_HOST"], env["KUBE_TOKEN"], env["KUBE_INSECURE"] = k.URL, kubernetesToken, "true"
	return env
}

// Get returns the status code and the body of a path such as /api/v1/namespaces/default/configmaps/web.
func (k Kubernetes) Get(t testing.TB, path string) (int, string) {
	t.Helper()
	status, body, err := k.send(http.MethodGet, path, "")
	require.NoError(t, err)
	return status, body
}

// Create makes an object, given as JSON, in a collection such as /api/v1/namespaces.
func (k Kubernetes) Create(t testing.TB, collection, object string) {
	t.Helper()
	status, body, err := k.send(http.MethodPost, collection, object)
	require.NoError(t, err)
	require.Equal(t, http.StatusCreated, status, body)
}

func (k Kubernetes) serves(path string) bool {
	status, _, err := k.send(http.MethodGet, path, "")
	return err == nil && status == http.StatusOK
}

func (k Kubernetes) send(method, path, content string) (int, string, error) {
	request, err := http.NewRequest(method, k.URL+path, strings.NewReader(content))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Authorization", "Bearer "+kubernetesToken)
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := selfSigned.RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, string(body), err
}
