package verify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// shim puts a script on PATH as terraform.
func (p *project) shim(script string) {
	dir := p.T.TempDir()
	require.NoError(p.T, os.WriteFile(filepath.Join(dir, "terraform"), []byte("#!/bin/sh\n"+script), 0o755))
	p.Env["PATH"] = dir + string(os.PathListSeparator) + p.Env["PATH"]
}

// learnsAndVerifies installs a provider, probes it, and sees one example pass and one fail.
func (p *project) learnsAndVerifies() {
	p.T.Helper()
	assert.Contains(p.T, p.Tfmodgen(fussy("--learn", "fussy_sleepy", "fussy_secretive")...).OK(p.T).Stderr, "examples that pass: 1, that fail: 1.")
	verdicts := p.verify()
	assert.Equal(p.T, "planned", verdicts.of(p.T, "fussy/r/fussy_sleepy").Status)
	assert.Equal(p.T, "that is not it", verdicts.of(p.T, "fussy/r/fussy_secretive").Problems[0].Message)
}

// actionWrapper behaves as the wrapper that hashicorp/setup-terraform installs by default.
const actionWrapper = `out=$("$TERRAFORM_CLI_PATH/terraform-bin" "$@"); code=$?
printf '%s\n' "$out"
if [ -z "$GITHUB_OUTPUT" ]; then
  printf '\n::set-output name=%s\n' "stdout::$(printf %s "$out" | tr '\n' ' ')" stderr:: "exitcode::$code"
elif [ -e "$GITHUB_OUTPUT" ]; then
  printf 'stdout<<END\n%s\nEND\n' "$out" >>"$GITHUB_OUTPUT"
else
  echo "Missing file at path: $GITHUB_OUTPUT" >&2; exit 1
fi
case $code in 0 | 2) exit 0 ;; esac
echo "::error::Terraform exited with code $code."; exit 1
`

func TestUnderTheWrapperOfSetupTerraform(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	p.shim(actionWrapper)
	p.WriteAll(map[string]string{"step-outputs": ""})
	p.Env["TERRAFORM_CLI_PATH"], p.Env["GITHUB_OUTPUT"] = t.TempDir(), filepath.Join(p.Dir, "step-outputs")
	require.NoError(t, os.Symlink(rig.Tool(t, rig.Terraform), filepath.Join(p.Env["TERRAFORM_CLI_PATH"], "terraform-bin")))
	p.learnsAndVerifies()
	assert.Empty(t, p.Read("step-outputs"))
}

func TestAProjectsOwnPinAndRelativeConfiguration(t *testing.T) {
	t.Parallel()
	p := fussyProject(t)
	// As a version manager does, it looks upwards for a pin. Its default cannot mock a provider.
	p.shim(`dir=$(pwd -P)
while [ -n "$dir" ] && [ ! -f "$dir/.terraform-version" ]; do dir=${dir%/*}; done
[ -n "$dir" ] && exec '` + rig.Tool(t, rig.Terraform) + `' "$@"
exec '` + rig.Tool(t, rig.OldestTerraform) + `' "$@"`)
	require.NoError(t, os.Symlink(fussyMirror(t), filepath.Join(p.Dir, "mirror")))
	p.WriteAll(map[string]string{".terraform-version": "1.15.5\n", "ci.tfrc": "provider_installation {\n  filesystem_mirror { path = \"./mirror\" }\n}\n"})
	p.Env["TF_CLI_CONFIG_FILE"] = "ci.tfrc"
	p.learnsAndVerifies()
	left, err := filepath.Glob(filepath.Join(p.Dir, ".tfmodgen-*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func (p *project) tool(name string, args ...string) rig.Result {
	p.T.Helper()
	return rig.Run(p.T, rig.Command(p.Dir, p.Env, rig.Tool(p.T, name), args...))
}

func TestADirectoryWithoutItsBackend(t *testing.T) {
	t.Parallel()
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.Env["TF_DATA_DIR"] = "data"
			p.WriteAll(map[string]string{"live/main.tf": `
terraform {
  backend "local" { path = "elsewhere.tfstate" }
}
resource "random_pet" "x" {}
resource "terraform_data" "x" {}`})
			p.tool(tool, "-chdir=live", "init", "-backend=false").OK(t)
			require.NotZero(t, p.tool(tool, "-chdir=live", "providers", "schema", "-json").Code)

			// Only the directory's own providers are left to install from.
			p.WriteAll(map[string]string{"none.tfrc": "provider_installation {\n  filesystem_mirror { path = \"none\" }\n}\n"})
			p.Env["TF_CLI_CONFIG_FILE"] = filepath.Join(p.Dir, "none.tfrc")
			gen := []string{"gen", "--terraform", tool, "--dir", "live", "random_pet", "terraform_data"}
			assert.Contains(t, p.Tfmodgen(append(gen, "--learn")...).OK(t).Stderr, "examples that pass: 2,")
			assert.Contains(t, p.Read("modules/random/r/random_pet/versions.tf"), ">= 3.9.0")

			p.WriteAll(map[string]string{"live/more.tf": `resource "local_file" "x" {}`})
			stale := p.Tfmodgen(gen...)
			assert.Equal(t, 1, stale.Code)
			assert.Contains(t, stale.Stderr, "run `terraform init` there first")
		})
	}
}

func TestADirectoryThatNeedsVariablesToLoad(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.WriteAll(map[string]string{"main.tf": `
variable "passphrase" { type = string }
terraform {
  encryption {
    key_provider "pbkdf2" "key" { passphrase = var.passphrase }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }
}
resource "terraform_data" "x" {}`})
	// With no provider to lock, nothing but the directory itself can give the schema.
	require.Equal(t, 1, p.Tfmodgen("list", "--terraform", rig.OpenTofu).Code)
	p.Env["TF_VAR_passphrase"] = "sixteen letters or more"
	assert.Contains(t, p.Tfmodgen("list", "--terraform", rig.OpenTofu).OK(t).Stdout, "terraform_data")
}
