package tfcli

import (
	"os"
	"path"
	"slices"
	"strings"
)

var (
	// programEnv is what a program needs to start, through a version manager's shim if need be.
	programEnv = []string{
		"PATH", "HOME", "TMPDIR", "TMP", "TEMP", "LANG", "LC_*", "XDG_*_HOME",
		"SYSTEMROOT", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
		"*ENV_ROOT", "*ENV_CONFIG_DIR", "TFENV_*_VERSION", "TOFUENV_*_VERSION", "ASDF_*DIR", "ASDF_*_VERSION", "MISE_*DIR", "MISE_*_VERSION",
		"TERRAFORM_CLI_PATH", "TOFU_CLI_PATH",
	}
	// installerEnv is what init needs to reach the user's registries and mirrors. It starts no provider.
	installerEnv = []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_*", "TF_REGISTRY_*", "TF_TOKEN_*", "*_PROXY", "SSL_CERT_*", "NETRC"}
)

// bareEnv passes on only what is listed, so that no cloud credential can reach a provider.
func bareEnv(alsoPass []string) map[string]string {
	// Terraform and its providers spend much of a short run collecting the garbage of their schemas.
	env := map[string]string{"CHECKPOINT_DISABLE": "1", "GOGC": "300"}
	patterns := slices.Concat(programEnv, alsoPass)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, strings.ToUpper(name))
			return matches
		}) {
			env[name] = value
		}
	}
	return env
}
