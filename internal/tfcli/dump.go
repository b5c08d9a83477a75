package tfcli

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/zclconf/go-cty/cty"
)

// Dump is the output of `providers schema -json`, with the versions that it does not hold itself.
type Dump struct {
	JSON             []byte
	ProviderVersions map[string]*version.Version // by full address, from the lock file
	CLIVersion       *version.Version
}

// DumpProvider installs one provider in a scratch directory and dumps its schema.
func (c CLI) DumpProvider(ctx context.Context, source, constraint string) (*Dump, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tfmodgen-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), requirement(source, constraint), 0o600); err != nil {
		return nil, err
	}
	// The installation must not land in the user's data directory.
	terraform, err := c.withUserEnv(dir, map[string]string{"TF_DATA_DIR": filepath.Join(dir, ".terraform")})
	if err != nil {
		return nil, err
	}
	options := []tfexec.InitOption{tfexec.Backend(false)}
	if c.PluginDir != "" {
		options = append(options, tfexec.PluginDir(c.PluginDir))
	}
	if err := terraform.Init(ctx, options...); err != nil {
		return nil, fmt.Errorf("cannot install %s; check its address and version, and --plugin-dir if you use one: %w", strings.TrimSpace(source+" "+constraint), err)
	}
	dump, err := dumpSchema(ctx, terraform)
	if err != nil {
		return nil, fmt.Errorf("cannot dump the schema of %s: %w", source, err)
	}
	return dump, nil
}

// DumpDir dumps the schemas of an initialised working directory.
func (c CLI) DumpDir(ctx context.Context, dir string) (*Dump, error) {
	c, err := c.resolve()
	if err != nil {
		return nil, err
	}
	terraform, err := c.withUserEnv(dir, nil)
	if err != nil {
		return nil, err
	}
	dump, err := dumpSchema(ctx, terraform)
	if err != nil {
		return nil, fmt.Errorf("cannot dump the provider schemas of %s; run `terraform init` there first: %w", dir, err)
	}
	return dump, nil
}

// withUserEnv keeps the user's registry tokens, proxies and mirrors, but not their extra arguments.
func (c CLI) withUserEnv(dir string, extra map[string]string) (*tfexec.Terraform, error) {
	terraform, err := tfexec.NewTerraform(dir, c.Path)
	if err != nil {
		return nil, err
	}
	// After Ctrl-C there is no state to save, so Terraform gets little time before it is killed. Windows refuses this, and kills at once.
	_ = terraform.SetWaitDelay(time.Second)
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	maps.Copy(env, extra)
	env["CHECKPOINT_DISABLE"] = "1"
	return terraform, terraform.SetEnv(tfexec.CleanEnv(env))
}

func dumpSchema(ctx context.Context, terraform *tfexec.Terraform) (*Dump, error) {
	cliVersion, providerVersions, err := terraform.Version(ctx, true)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	terraform.SetStdout(&text)
	if _, err := terraform.ProvidersSchema(ctx); err != nil {
		return nil, err
	}
	return &Dump{JSON: text.Bytes(), ProviderVersions: providerVersions, CLIVersion: cliVersion}, nil
}

func requirement(source, constraint string) []byte {
	fields := map[string]cty.Value{"source": cty.StringVal(source)}
	if constraint != "" {
		fields["version"] = cty.StringVal(constraint)
	}
	file := hclwrite.NewEmptyFile()
	file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body().
		SetAttributeValue("wrapped", cty.ObjectVal(fields))
	return file.Bytes()
}
