//go:build sweep

// Package catalog_test proves the catalog's cloud blueprints, and measures them against other libraries.
package catalog_test

import (
	"fmt"
	"testing"

	"tfmodgen/blueprints"
	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// newLibrary adds and generates blueprints of one provider, as a user would. It also returns the provider's dump.
func newLibrary(t *testing.T, name string, added ...string) (dir, schema string) {
	t.Helper()
	provider := blueprints.Providers[name]
	dir, schema = t.TempDir(), rig.Dump(t, name, provider.Tested)
	rig.Write(t, dir, map[string]string{"tfmodgen.hcl": fmt.Sprintf(
		"provider %q {\nsource = %q\nversion = %q\nschema = %q\ninclude = []\n}\n", name, provider.Source, provider.Tested, schema)})
	rig.Tfmodgen(t, dir, append([]string{"add"}, added...)...).OK(t)
	rig.Tfmodgen(t, dir, "gen").OK(t)
	return dir, schema
}
