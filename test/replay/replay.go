// Package replay installs a provider that serves any schema dump and accepts whatever configuration it is given, so
// that any type can be planned and applied with no service behind it.
//
// Computed values are unknown in a plan. After apply they depend only on the type and the attribute's path, so a
// second plan is empty wherever the resource has moved.
//
//	schemas, err := dump.Read(rig.Path("schemas", "kubernetes-3.1.0.json.gz"))
//	env := replay.Env(t, replay.Install(t, schemas))
//
// The package's TestMain must call rig.Main.
package replay

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

// Version is the version of every replayed provider. It is above any real one, so that Terraform picks the replay
// provider even from a mirror list that also has the real provider.
const Version = "99.0.0"

// Install makes a provider mirror that has every provider of schemas, under the address that it is keyed by. A
// provider of Terraform's or OpenTofu's public registry is installed under both.
func Install(t testing.TB, schemas *tfjson.ProviderSchemas) (mirror string) {
	t.Helper()
	binary := rig.Build(t, "./test/replay/terraform-provider-replay")
	mirror = t.TempDir()
	for address, provider := range schemas.Schemas {
		host, source, _ := strings.Cut(address, "/")
		hosts := []string{host}
		if host == "registry.terraform.io" || host == "registry.opentofu.org" {
			hosts = []string{"registry.terraform.io", "registry.opentofu.org"}
		}
		text, err := json.Marshal(provider)
		require.NoError(t, err)
		for _, host := range hosts {
			dir := filepath.Join(mirror, host, source, Version, runtime.GOOS+"_"+runtime.GOARCH)
			rig.Write(t, dir, map[string]string{
				"schema.json": string(text),
				// A launcher keeps the package small: Terraform hashes all of it on every command.
				"terraform-provider-" + filepath.Base(source): fmt.Sprintf("#!/bin/sh\nexec %q %q\n", binary, filepath.Join(dir, "schema.json")),
			})
			require.NoError(t, os.Chmod(filepath.Join(dir, "terraform-provider-"+filepath.Base(source)), 0o755))
		}
	}
	return mirror
}

// Env is rig.Env with mirror as the only source of providers, so that no real provider can start. To mix replayed
// and real providers, use rig.Env(t, mirror).
func Env(t testing.TB, mirror string) map[string]string {
	t.Helper()
	env := rig.Env(t)
	config := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror)
	require.NoError(t, os.WriteFile(env["TF_CLI_CONFIG_FILE"], []byte(config), 0o644))
	return env
}

// RequiredProviders is the terraform block of a root module that uses the given types.
func RequiredProviders(types ...dump.Type) string {
	var text strings.Builder
	seen := map[string]bool{}
	for _, t := range types {
		if !seen[t.Provider] {
			seen[t.Provider] = true
			source := strings.TrimPrefix(strings.TrimPrefix(t.Provider, "registry.terraform.io/"), "registry.opentofu.org/")
			fmt.Fprintf(&text, "    %s = { source = %q }\n", t.LocalName(), source)
		}
	}
	return "terraform {\n  required_providers {\n" + text.String() + "  }\n}\n"
}
