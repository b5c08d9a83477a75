//go:build sweep

package catalog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
	"tfmodgen/test/tfcode"
)

const (
	inAzure = "name = \"NAME\"\nlocation = \"westeurope\"\nresource_group_name = \"shop\"\n"
	anID    = `"00000000-0000-4000-8000-000000000001"`
	vault   = inAzure + "tenant_id = " + anID + "\n"
)

func TestSweepTableAzure(t *testing.T) {
	_, mirrors := otherLibraries(t)
	compare(t, cloud{provider: "azurerm", env: rig.Env(t, mirrors...)}, []comparison{{
		blueprint: "azure_vault", siblings: []string{"azure_extras"}, module: "terraform-azurerm-avm-res-keyvault-vault",
		ours: calls{bare: vault, everyday: vault + `lock = "CanNotDelete"
role_assignments = { app = { role_definition_name = "Key Vault Secrets User", principal_id = ` + anID + ` } }`},
		theirs: calls{bare: vault, everyday: vault + `public_network_access_enabled = false
lock = { kind = "CanNotDelete" }
role_assignments = { app = { role_definition_id_or_name = "Key Vault Secrets User", principal_id = ` + anID + ` } }`},
	}})
}

// The other two modules are written for the azapi provider, which the tests do not have. Only their lines compare.
func TestSweepTableAzureWithoutPlans(t *testing.T) {
	others, _ := otherLibraries(t)
	library, schema := newLibrary(t, "azurerm", "azure_storage", "azure_network")
	types := tfcode.ReadTypes(t, schema)
	for blueprint, module := range map[string]string{
		"azure_storage": "terraform-azurerm-avm-res-storage-storageaccount",
		"azure_network": "terraform-azurerm-avm-res-network-virtualnetwork",
	} {
		children, err := filepath.Glob(filepath.Join(others, module, "modules", "*"))
		require.NoError(t, err)
		theirLines := 0
		for _, dir := range append(children, filepath.Join(others, module)) {
			theirLines += tfcode.Read(t, dir).Lines
		}
		scanned, generated := t.TempDir(), filepath.Join(library, "modules", blueprint)
		copyModule(t, generated, filepath.Join(scanned, "basic"))
		example := filepath.Join("examples", "basic")
		require.NoError(t, os.CopyFS(filepath.Join(scanned, "basic", example), os.DirFS(filepath.Join(generated, example))))
		findings, serious := countFindings(t, rig.Trivy(t, scanned), "basic")
		assert.Zero(t, serious, "high or critical findings in the basic example of %s", blueprint)
		ours := measureOurs(t, library, comparison{blueprint: blueprint}, types)
		t.Logf("| `%s` | %d / %d | %d | | %d (%d) | | |", blueprint, ours.lines, theirLines, len(ours.arguments), findings, serious)
	}
}
