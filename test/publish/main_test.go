// Package publish_test calls a central library the way other repositories do, from servers on loopback.
package publish_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const terragrunt = "terragrunt"

// pack packs a library as version 1.2.0, and returns the folder that holds that version.
func pack(t *testing.T, library string) string {
	t.Helper()
	dist := t.TempDir()
	rig.Tfmodgen(t, library, "pack", "--library-version", "1.2.0", "--to", dist).OK(t)
	rig.Run(t, rig.Command(filepath.Join(dist, "1.2.0"), nil, "sha256sum", "--check", "SHA256SUMS")).OK(t)
	return dist
}

// serve returns the address of version 1.2.0.
func serve(t *testing.T, dist string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(dist)))
	t.Cleanup(server.Close)
	return server.URL + "/1.2.0/"
}

// caller is a directory that one program runs in.
type caller struct {
	*testing.T
	dir, tool string
	env       map[string]string
}

func newCaller(t *testing.T, tool string, files map[string]string) caller {
	c := caller{t, t.TempDir(), tool, rig.Env(t)}
	c.env["TG_TF_PATH"], c.env["TG_NON_INTERACTIVE"] = rig.Tool(t, rig.Terraform), "true"
	rig.Write(t, c.dir, files)
	return c
}

func (c caller) run(args ...string) rig.Result {
	return rig.Run(c.T, rig.Command(c.dir, c.env, rig.Tool(c.T, c.tool), args...))
}

// trust makes the server's certificate the only one that the program accepts.
func (c caller) trust(server *httptest.Server) {
	rig.Write(c.T, c.dir, map[string]string{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))})
	c.env["SSL_CERT_FILE"], c.env["AWS_CA_BUNDLE"] = filepath.Join(c.dir, "ca.pem"), filepath.Join(c.dir, "ca.pem")
}

// plan returns the planned changes by address.
func (c caller) plan() map[string]*tfjson.Change {
	c.Helper()
	file := filepath.Join(c.dir, "plan")
	c.run("init", "-upgrade").OK(c.T)
	c.run("plan", "-out="+file).OK(c.T)
	var plan tfjson.Plan
	require.NoError(c.T, json.Unmarshal([]byte(c.run("show", "-json", file).OK(c.T).Stdout), &plan))
	changes := map[string]*tfjson.Change{}
	for _, resource := range plan.ResourceChanges {
		changes[resource.Address] = resource.Change
	}
	return changes
}

// plannedPrefix returns the prefix of a planned random_pet.
func plannedPrefix(t *testing.T, changes map[string]*tfjson.Change, address string) any {
	t.Helper()
	require.Contains(t, changes, address)
	return changes[address].After.(map[string]any)["prefix"]
}

// randomLibrary generates a small library from the given module and blueprint blocks.
func randomLibrary(t *testing.T, settings string, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	rig.Write(t, dir, files)
	rig.Write(t, dir, map[string]string{"tfmodgen.hcl": settings + `
provider "random" {
  schema  = "` + rig.Path("schemas", "random-3.9.0.json.gz") + `"
  version = "3.9.0"
  include = ["random_pet"]
}

module "random_pet" { many = true }
`})
	rig.Tfmodgen(t, dir, "gen").OK(t)
	return dir
}
