//go:build sweep

package publish_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestSweepArchivesInS3(t *testing.T) {
	moto := rig.StartMoto(t)
	archive, err := os.ReadFile(filepath.Join(pack(t, randomLibrary(t, "", nil)), "1.2.0", pet+".zip"))
	require.NoError(t, err)
	object := moto.URL + "/library/1.2.0/" + pet + ".zip"
	for _, upload := range []struct {
		url  string
		body []byte
	}{{moto.URL + "/library", nil}, {object, archive}} {
		request, err := http.NewRequest(http.MethodPut, upload.url, bytes.NewReader(upload.body))
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
	}
	// OpenTofu speaks only HTTPS to S3.
	front := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = "http", strings.TrimPrefix(moto.URL, "http://")
	}})
	defer front.Close()
	object = strings.Replace(object, moto.URL, front.URL, 1)
	// Keys in the address make the downloader use this host, and look for no others.
	const keys = "?aws_access_key_id=dummy&aws_access_key_secret=dummy"
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		t.Run(tool, func(t *testing.T) {
			c := newCaller(t, tool, map[string]string{"main.tf": fmt.Sprintf(petCalls, "s3::"+object+keys, "s3::"+object+"//many"+keys)})
			c.Env = moto.Env(t)
			c.Env["AWS_ENDPOINT_URL"] = front.URL
			trust(c, front)
			requirePets(t, c)
		})
	}
}

const (
	stagedSettings = `
provider %[1]q {
  source  = "hashicorp/aws"
  version = %[2]q
  include = ["aws_iam_role", "aws_ssm_parameter"]
}

blueprint %[3]q {
  source    = "blueprints/network"
  providers = [%[1]q]
}
`
	stagedBlueprint = `
resource "aws_vpc" "this" {
  enable_dns_hostnames = true
}

resource "aws_subnet" "subnets" {
  for_each = var.subnets
  vpc_id   = aws_vpc.this.id
}
`
	stagedCalls = `
module "role" {
  source = "%[1]s/%[2]s/r/aws_iam_role"
  name   = "app"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

module "settings" {
  source   = "%[1]s/%[2]s/r/aws_ssm_parameter/many"
  defaults = { type = "String" }
  items    = { vpc = { name = "vpc", value = module.network.id } }
}

module "network" {
  source     = "%[1]s/%[3]s"
  cidr_block = "10.0.0.0/16"
  subnets    = { a = { cidr_block = "10.0.1.0/24" } }
}
`
)

// The steps are those of docs/workflow.md.
func TestSweepStagedUpgrade(t *testing.T) {
	moto := rig.StartMoto(t)
	library, env := t.TempDir(), rig.Env(t)
	tfmodgen := func(args ...string) rig.Result {
		return rig.Run(t, rig.Command(library, env, rig.Build(t, "./cmd/tfmodgen"), args...))
	}
	generate := func(blocks ...string) map[string]string {
		rig.Write(t, library, map[string]string{
			"blueprints/network/main.tf": stagedBlueprint, "tfmodgen.hcl": strings.Join(blocks, "") + `module "aws_ssm_parameter" { many = true }`,
		})
		tfmodgen("gen").OK(t)
		code := map[string]string{}
		for _, name := range []string{"aws/r/aws_iam_role/variables.tf", "aws/r/aws_iam_role/versions.tf", "network/main.tf", "network/versions.tf"} {
			text, _ := os.ReadFile(filepath.Join(library, "modules", name))
			code[name] = string(text)
		}
		return code
	}
	calls := func(provider, blueprint string) map[string]string {
		return map[string]string{"main.tf": moto.Provider() + fmt.Sprintf(stagedCalls, "../"+filepath.Base(library)+"/modules", provider, blueprint)}
	}
	live := newCaller(t, rig.Terraform, calls("aws", "network"))
	live.Env = moto.Env(t)
	requireEmptyPlan := func(version string) {
		changes := plannedChanges(live)
		require.Len(t, changes, 4)
		for address, change := range changes {
			assert.True(t, change.Actions.NoOp(), "%s: %v", address, change.Actions)
		}
		require.Contains(t, live.Run("version").OK(t).Stdout, "hashicorp/aws v"+version)
	}
	five, six := fmt.Sprintf(stagedSettings, "aws", "5.100.0", "network"), fmt.Sprintf(stagedSettings, "aws6", "6.46.0", "network6")

	before := generate(five)
	live.Run("init").OK(t)
	live.Run("apply", "-auto-approve").OK(t)
	assert.Contains(t, tfmodgen("diff", "hashicorp/aws@5.100.0", "hashicorp/aws@6.46.0").Stdout, "second provider block")

	assert.Equal(t, before, generate(five, six), "those who stay behind see a change")
	tfmodgen("gen", "--check").OK(t)

	rig.Write(t, live.Dir, calls("aws6", "network6"))
	requireEmptyPlan("6.46.0")

	generate(six)
	assert.NoDirExists(t, filepath.Join(library, "modules", "aws"))
	assert.NoDirExists(t, filepath.Join(library, "modules", "network"))
	live.Run("validate").OK(t)
}
