package rig

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"path"
	"testing"
	"time"
)

// kubernetesObject is what the controllers read of any object.
type kubernetesObject struct {
	Metadata struct {
		Name, Namespace, DeletionTimestamp string
		Generation                         int
	}
	Spec struct {
		Type     string
		Replicas int
		Hard     json.RawMessage
	}
}

// statuses gives, for each collection, the status that the provider waits for.
var statuses = map[string]func(kubernetesObject) string{
	"/apis/apps/v1/deployments":      rolledOut,
	"/apis/apps/v1/daemonsets":       observed,
	"/apis/apps/v1/statefulsets":     rolledOut,
	"/api/v1/replicationcontrollers": rolledOut,
	"/api/v1/services":               balanced,
	"/api/v1/pods":                   func(kubernetesObject) string { return `{"phase": "Running"}` },
	"/api/v1/persistentvolumes":      func(kubernetesObject) string { return `{"phase": "Available"}` },
	"/api/v1/persistentvolumeclaims": func(kubernetesObject) string { return `{"phase": "Bound"}` },
	"/api/v1/resourcequotas":         func(o kubernetesObject) string { return fmt.Sprintf(`{"hard": %s}`, o.Spec.Hard) },

	"/apis/certificates.k8s.io/v1/certificatesigningrequests": signed,
}

func rolledOut(o kubernetesObject) string {
	return fmt.Sprintf(`{"observedGeneration": %d, "replicas": %[2]d, "updatedReplicas": %[2]d, "readyReplicas": %[2]d,
		"availableReplicas": %[2]d, "fullyLabeledReplicas": %[2]d}`, o.Metadata.Generation, o.Spec.Replicas)
}

func observed(o kubernetesObject) string {
	return fmt.Sprintf(`{"observedGeneration": %d}`, o.Metadata.Generation)
}

func balanced(o kubernetesObject) string {
	if o.Spec.Type != "LoadBalancer" {
		return "{}"
	}
	return `{"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}`
}

// signed gives a certificate that has nothing to do with the request. The server only parses it.
func signed(kubernetesObject) string {
	public, private, _ := ed25519.GenerateKey(nil) // it fails only with a reader of one's own
	template := &x509.Certificate{}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, public, private)
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return fmt.Sprintf(`{"certificate": %q}`, base64.StdEncoding.EncodeToString(text))
}

// RunControllers stands in for a cluster's controllers until the test ends, so that code written for a real cluster
// applies unchanged: it reports workloads as ready, signs requests, gives a load balancer an address and the default
// namespace its account, and lets a deleted namespace go. No pod is run.
func (k Kubernetes) RunControllers(t testing.TB) {
	go func() {
		for t.Context().Err() == nil {
			k.reconcile()
			time.Sleep(500 * time.Millisecond)
		}
	}()
}

// reconcile ignores errors, since the next round tries again.
func (k Kubernetes) reconcile() {
	for collection, status := range statuses {
		for _, object := range k.list(collection) {
			group, resource := path.Split(collection)
			if object.Metadata.Namespace != "" {
				group = path.Join(group, "namespaces", object.Metadata.Namespace)
			}
			address := path.Join(group, resource, object.Metadata.Name, "status")
			_, _, _ = k.send(http.MethodPatch, address, `{"status": `+status(object)+`}`)
		}
	}
	account := `{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}}`
	_, _, _ = k.send(http.MethodPost, "/api/v1/namespaces/default/serviceaccounts", account)
	for _, namespace := range k.list("/api/v1/namespaces") {
		if name := namespace.Metadata.Name; namespace.Metadata.DeletionTimestamp != "" {
			finalized := fmt.Sprintf(`{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": %q}}`, name)
			_, _, _ = k.send(http.MethodPut, "/api/v1/namespaces/"+name+"/finalize", finalized)
			_, _, _ = k.send(http.MethodDelete, "/api/v1/namespaces/"+name, "")
		}
	}
}

func (k Kubernetes) list(collection string) []kubernetesObject {
	var list struct{ Items []kubernetesObject }
	_, body, _ := k.send(http.MethodGet, collection, "")
	_ = json.Unmarshal([]byte(body), &list)
	return list.Items
}
