package publish_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const (
	pet      = "random/r/random_pet"
	petCalls = `
module "one" {
  source = %q
  prefix = "one"
}

module "many" {
  source = %q
  items  = { a = { prefix = "many" } }
}
`
)

func requirePets(t *testing.T, c *rig.Workdir) {
	t.Helper()
	changes := plannedChanges(c)
	assert.Equal(t, "one", plannedPrefix(t, changes, "module.one.random_pet.this"))
	assert.Equal(t, "many", plannedPrefix(t, changes, `module.many.module.this["a"].random_pet.this`))
}

func TestArchivesOverHTTP(t *testing.T) {
	archive := serve(t, pack(t, randomLibrary(t, "", nil))) + pet + ".zip"
	for _, tool := range []string{rig.Terraform, rig.OldestTerraform, rig.OpenTofu} {
		t.Run(tool, func(t *testing.T) {
			requirePets(t, newCaller(t, tool, map[string]string{"main.tf": fmt.Sprintf(petCalls, archive, archive+"//many")}))
		})
	}
	t.Run(rig.Terragrunt, func(t *testing.T) {
		const unit = "terraform {\n  source = %q\n}\ninputs = %s\n"
		one := newCaller(t, rig.Terragrunt, map[string]string{"terragrunt.hcl": fmt.Sprintf(unit, archive, `{ prefix = "one" }`)})
		assert.Equal(t, "one", plannedPrefix(t, plannedChanges(one), "random_pet.this"))
		many := newCaller(t, rig.Terragrunt, map[string]string{"terragrunt.hcl": fmt.Sprintf(unit, archive+"//many", `{ items = { a = { prefix = "many" } } }`)})
		assert.Equal(t, "many", plannedPrefix(t, plannedChanges(many), `module.this["a"].random_pet.this`))
	})
}

// The registry is a stand-in that serves one package as OpenTofu's manual describes it.
func TestArchiveAsOCIPackage(t *testing.T) {
	archive, err := os.ReadFile(filepath.Join(pack(t, randomLibrary(t, "", nil)), "1.2.0", pet+".zip"))
	require.NoError(t, err)
	digest := func(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	manifest := fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": %q, "artifactType": "application/vnd.opentofu.modulepkg",
		"config": {"mediaType": "application/vnd.oci.empty.v1+json", "digest": %q, "size": 2},
		"layers": [{"mediaType": "archive/zip", "digest": %q, "size": %d}]}`, manifestType, digest([]byte("{}")), digest(archive), len(archive))
	routes := http.NewServeMux()
	for route, content := range map[string][]byte{"manifests/1.2.0": manifest, "manifests/" + digest(manifest): manifest, "blobs/" + digest(archive): archive} {
		routes.HandleFunc("/v2/lib/"+pet+"/"+route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", manifestType)
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			w.Header().Set("Docker-Content-Digest", digest(content))
			_, _ = w.Write(content)
		})
	}
	routes.HandleFunc("/v2/{$}", func(http.ResponseWriter, *http.Request) {})
	registry := httptest.NewTLSServer(routes)
	defer registry.Close()

	repository := strings.Replace(registry.URL, "https", "oci", 1) + "/lib/" + pet
	c := newCaller(t, rig.OpenTofu, map[string]string{
		"main.tf": fmt.Sprintf(petCalls, repository+"?tag=1.2.0", repository+"//many?tag=1.2.0"),
	})
	trust(c, registry)
	requirePets(t, c)
}

func TestThirtyFiveCallsStaySmall(t *testing.T) {
	dist := pack(t, rig.Path())
	archives, err := fs.Glob(os.DirFS(filepath.Join(dist, "1.2.0")), "*/*/*.zip")
	require.NoError(t, err)
	require.Greater(t, len(archives), 20)
	var calls strings.Builder
	address := serve(t, dist)
	for i := range 35 {
		archive := archives[i%len(archives)]
		example, err := os.ReadFile(rig.Path("modules", strings.TrimSuffix(archive, ".zip"), "examples", "basic", "main.tf"))
		require.NoError(t, err)
		_, arguments, _ := strings.Cut(string(example), `"../.."`)
		arguments, _, _ = strings.Cut(arguments, "\noutput ")
		fmt.Fprintf(&calls, "module \"m%d\" {\n  source = %q%s", i, address+archive, arguments)
	}
	c := newCaller(t, rig.Terraform, map[string]string{"main.tf": calls.String()})
	c.Run("get").OK(t)
	var size int64
	modules := 0
	require.NoError(t, filepath.Walk(filepath.Join(c.Dir, ".terraform"), func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		if size += info.Size(); info.Name() == "main.tf" {
			modules++
		}
		return nil
	}))
	assert.Equal(t, 35, modules)
	assert.Less(t, size, int64(3_000_000))
	t.Logf(".terraform holds %d kB", size/1000)
}

func TestBlueprintArchive(t *testing.T) {
	library := randomLibrary(t, `blueprint "named" { many = true }`, map[string]string{
		"blueprints/named/main.tf": `
module "team" { source = "./team" }

resource "random_pet" "this" {
  prefix = templatefile("${path.module}/templates/prefix.tftpl", { team = module.team.name })
}
`,
		"blueprints/named/team/main.tf":           `output "name" { value = "data" }`,
		"blueprints/named/templates/prefix.tftpl": "acme-${team}",
	})
	archive := serve(t, pack(t, library)) + "named.zip"
	calls := fmt.Sprintf("module \"one\" { source = %q }\nmodule \"many\" {\n  source = %q\n  items  = { a = {} }\n}\n", archive, archive+"//many")
	changes := plannedChanges(newCaller(t, rig.Terraform, map[string]string{"main.tf": calls}))
	for _, call := range []string{"module.one", `module.many.module.this["a"]`} {
		assert.Equal(t, "acme-data", plannedPrefix(t, changes, call+".random_pet.this"))
	}
}
