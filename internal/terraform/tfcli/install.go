package tfcli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/zclconf/go-cty/cty"
)

// Requirement is one entry of required_providers.
type Requirement struct{ Name, Source, Constraint string }

// InstallError says that the program runs, and could not get the providers.
type InstallError struct {
	Requirements []Requirement
	Cause        error
}

func (e *InstallError) Error() string {
	return fmt.Sprintf("cannot install %s; check the address and version, and --plugin-dir if you use one: %v",
		listRequirements(e.Requirements), e.Cause)
}

func listRequirements(requirements []Requirement) string {
	var names []string
	for _, requirement := range requirements {
		names = append(names, strings.TrimSpace(requirement.Source+" "+requirement.Constraint))
	}
	return strings.Join(names, " and ")
}

// install initialises a scratch folder with providers, and points env at it.
func (c CLI) install(ctx context.Context, dir string, env environment, requirements []Requirement) error {
	if err := writeFiles(dir, map[string][]byte{providersFile: requiredProviders(requirements)}); err != nil {
		return err
	}
	// The installation must not land in the user's data directory.
	env["TF_DATA_DIR"] = filepath.Join(dir, ".terraform")
	if err := env.anchorMirrors(dir); err != nil {
		return err
	}
	terraform, err := c.command(dir, env)
	if err != nil {
		return err
	}
	options := []tfexec.InitOption{tfexec.Backend(false)}
	if c.PluginDir != "" {
		options = append(options, tfexec.PluginDir(c.PluginDir))
	}
	if err := terraform.Init(ctx, options...); err != nil {
		return errors.Join(ctx.Err(), &InstallError{requirements, err})
	}
	return nil
}

func requiredProviders(requirements []Requirement) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	for _, requirement := range requirements {
		fields := map[string]cty.Value{"source": cty.StringVal(requirement.Source)}
		if requirement.Constraint != "" {
			fields["version"] = cty.StringVal(requirement.Constraint)
		}
		body.SetAttributeValue(requirement.Name, cty.ObjectVal(fields))
	}
	return file.Bytes()
}
