package prove_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/test/rig"
)

// hcp plays HCP Terraform on loopback, with one workspace that runs remotely. It serves only reads.
type hcp struct {
	server *httptest.Server
	mu     sync.Mutex
	writes []string
}

func startHCP(t *testing.T, state string) *hcp {
	h := &hcp{}
	const workspace = `{"id": "ws-1", "type": "workspaces", "attributes": {"name": "app", "execution-mode": "remote",
		"operations": true, "terraform-version": "latest", "permissions": {"can-queue-run": true}}}`
	h.server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answers := map[string]string{
			"/.well-known/terraform.json": `{"state.v2": "/api/v2/", "tfe.v2": "/api/v2/", "tfe.v2.1": "/api/v2/"}`,
			"/api/v2/ping":                "",
			"/api/v2/organizations/acme/entitlement-set": `{"data": {"id": "acme", "type": "entitlement-sets",
				"attributes": {"operations": true, "state-storage": true}}}`,
			"/api/v2/organizations/acme/workspaces":     `{"data": [` + workspace + `]}`,
			"/api/v2/organizations/acme/workspaces/app": `{"data": ` + workspace + `}`,
			"/api/v2/workspaces/ws-1/all-vars":          `{"data": []}`,
			"/api/v2/workspaces/ws-1/current-state-version": `{"data": {"id": "sv-1", "type": "state-versions",
				"attributes": {"hosted-state-download-url": "https://` + r.Host + `/state"}}}`,
			"/state": state,
		}
		if r.Method != http.MethodGet {
			h.mu.Lock()
			h.writes = append(h.writes, r.Method+" "+r.URL.Path)
			h.mu.Unlock()
		}
		answer, isKnown := answers[r.URL.Path]
		if !isKnown || r.Method != http.MethodGet {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Tfp-Api-Version", "2.6")
		_, _ = w.Write([]byte(answer))
	}))
	t.Cleanup(h.server.Close)
	return h
}

func (h *hcp) written() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writes
}

func TestProofLeavesNoRunOnHCPTerraform(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{`cloud`, `backend "remote"`} {
		const code = `resource "terraform_data" "a" { for_each = toset([sha1("key")]) }`
		applied := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
		applied.Write("main.tf", code)
		applied.Apply()
		h := startHCP(t, applied.Read("terraform.tfstate"))
		host := strings.TrimPrefix(h.server.URL, "https://")

		w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
		w.WriteAll(map[string]string{
			"main.tf": code,
			"ca.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: h.server.Certificate().Raw})),
			"backend.tf": fmt.Sprintf(`
terraform {
  %s {
    hostname     = %q
    organization = "acme"
    token        = "dummy"
    workspaces { name = "app" }
  }
}`, backend, host),
		})
		w.Env["SSL_CERT_FILE"] = filepath.Join(w.Dir, "ca.pem")
		w.Run("init").OK(t)
		assert.Contains(t, requireAll(w, "adopt"), proved+"\n", backend)
		assert.Contains(t, w.Read("main.tf"), `from = terraform_data.a["`)
		assert.Empty(t, h.written(), backend)

		// The control: by itself, Terraform would start a run here.
		w.Run("plan")
		assert.NotEmpty(t, h.written(), backend)
	}
}
