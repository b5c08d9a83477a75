package tfcli

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

var (
	// programEnv is what a program needs to start, through a version manager's shim if need be.
	programEnv = []string{
		"PATH", "HOME", "TMPDIR", "TMP", "TEMP", "LANG", "LC_*", "XDG_*_HOME",
		"SYSTEMROOT", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
		"*ENV_ROOT", "*ENV_CONFIG_DIR", "TFENV_DIR", "TFENV_*_VERSION", "TOFUENV_*_VERSION", "ASDF_*DIR",
		"ASDF_*_VERSION", "ASDF_*_FILENAME",
		"MISE_*DIR", "MISE_*_VERSION", "MISE_ENV", "MISE_TRUSTED_CONFIG_PATHS", "AQUA_*DIR", "AQUA_*CONFIG",
		"TERRAFORM_CLI_PATH", "TOFU_CLI_PATH", "GITHUB_OUTPUT", "CHECKPOINT_DISABLE",
	}
	// installerEnv is what init needs to reach the user's registries and mirrors. It starts no provider.
	installerEnv = []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_*", "TF_REGISTRY_*", "TF_TOKEN_*", "*_PROXY",
		"SSL_CERT_*", "NETRC"}
	// pathEnv holds paths, which may be relative to the folder that tfmodgen runs in.
	pathEnv = []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR", "SSL_CERT_FILE", "NETRC", "TMPDIR"}
)

// environment holds variables by name.
type environment map[string]string

// userEnv is the user's environment, made fit for another folder and for output that a program reads.
func userEnv() environment {
	env := environment{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "TF_CLI_ARGS") {
			env[name] = value
		}
	}
	for _, name := range pathEnv {
		// A path that leads nowhere from here may be meant from the folder that --dir names.
		if _, err := os.Stat(env[name]); err == nil && !filepath.IsAbs(env[name]) {
			env[name] = fspath.Real(env[name])
		}
	}
	env["CHECKPOINT_DISABLE"] = "1"
	// The wrappers of setup-terraform and setup-opentofu copy all output to this file, and
	// to standard output if there is none. A state or a schema must not become a step's output.
	env["GITHUB_OUTPUT"] = os.DevNull
	return env
}

// bareEnv passes on only what is listed, so that no cloud credential can reach a provider.
func bareEnv(alsoPass []string) environment {
	env, patterns := userEnv(), slices.Concat(programEnv, alsoPass)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, strings.ToUpper(name))
			return matches
		})
	})
	// Terraform and its providers spend much of a short run collecting the garbage of their schemas.
	env["GOGC"] = "300"
	return env
}

func (env environment) list() (entries []string) {
	for name, value := range env {
		entries = append(entries, name+"="+value)
	}
	return entries
}

// anchorMirrors lets an init in the scratch folder find the mirrors that the CLI configuration
// names by relative paths, through a copy of that file. One that HCL 2 cannot parse is used as it is.
func (env environment) anchorMirrors(scratch string) error {
	text, _ := os.ReadFile(env["TF_CLI_CONFIG_FILE"])
	if _, diags := tfexpr.ParseConfig(text, env["TF_CLI_CONFIG_FILE"]); slices.ContainsFunc(diags, tfexpr.IsTooDeep) {
		return diags
	}
	file, diags := hclwrite.ParseConfig(text, "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	isChanged := false
	for _, installation := range file.Body().Blocks() {
		for _, method := range installation.Body().Blocks() {
			if mirror := stringArgument(method, "path"); mirror != "" && !filepath.IsAbs(mirror) {
				method.Body().SetAttributeValue("path", cty.StringVal(fspath.Real(mirror)))
				isChanged = true
			}
		}
	}
	if !isChanged {
		return nil
	}
	env["TF_CLI_CONFIG_FILE"] = filepath.Join(scratch, "cli.tfrc")
	return os.WriteFile(env["TF_CLI_CONFIG_FILE"], file.Bytes(), 0o600)
}

// stringArgument returns "" unless the argument is a quoted string.
func stringArgument(block *hclwrite.Block, name string) string {
	attribute := block.Body().GetAttribute(name)
	if attribute == nil {
		return ""
	}
	text, _ := strconv.Unquote(strings.TrimSpace(string(attribute.Expr().BuildTokens(nil).Bytes())))
	return text
}
