// Package publish_test calls a central library the way other repositories do, from servers on loopback.
package publish_test

import (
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

func newCaller(t *testing.T, tool string, files map[string]string) *rig.Workdir {
	w := rig.NewWorkdir(t, tool, rig.Env(t))
	w.WriteAll(files)
	return w
}

// trust makes the server's certificate the only one that the program accepts.
func trust(c *rig.Workdir, server *httptest.Server) {
	rig.Write(c.T, c.Dir, map[string]string{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))})
	c.Env["SSL_CERT_FILE"], c.Env["AWS_CA_BUNDLE"] = filepath.Join(c.Dir, "ca.pem"), filepath.Join(c.Dir, "ca.pem")
}

// plannedChanges installs the modules anew, and returns the planned changes by address.
func plannedChanges(c *rig.Workdir) map[string]*tfjson.Change {
	c.T.Helper()
	c.Run("init", "-upgrade").OK(c.T)
	changes := map[string]*tfjson.Change{}
	for _, resource := range c.Plan().ResourceChanges {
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
