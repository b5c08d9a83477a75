package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

func (r *run) buildModules(ctx context.Context, selected []Selected) (err error) {
	var targets []model.Target
	r.modules = map[model.Target]*model.Module{}
	for _, selection := range selected {
		for _, resource := range selection.Resources {
			target, found := r.targetOf(selection.Module, resource)
			if _, isListed := r.modules[target]; found && !isListed {
				targets = append(targets, target)
				r.modules[target] = nil
			}
		}
	}
	r.library, err = r.options.Request.BuildTargets(ctx, targets, r.options.Into...)
	if err != nil {
		return err
	}
	for _, module := range r.library.Modules {
		if module.Blueprint != nil {
			r.blueprints = append(r.blueprints, group.NewBlueprint(module))
		} else {
			r.modules[module.Primary.Target] = module
		}
	}
	return nil
}

// targetOf finds a block's type in the schema of its provider. The target has no Provider if that schema is missing.
func (r *run) targetOf(dir *refs.Module, resource *load.Resource) (target model.Target, found bool) {
	target = model.Target{Kind: schema.Kind(resource.Kind), Type: resource.Type}
	address, err := addrs.ParseProvider(dir.ProviderSource(resource.ProviderName()))
	for _, provider := range r.options.Request.Providers {
		if err == nil && provider.Address == address {
			target.Provider = provider
			return target, provider.Schema.Has(target.Kind, target.Type)
		}
	}
	return target, false
}

func (c *candidate) findModule() *refactor.Refusal {
	target, found := c.run.targetOf(c.dir, c.resource)
	source := c.dir.ProviderSource(c.resource.ProviderName())
	c.module = c.run.modules[target]
	switch {
	case target.Provider == nil:
		return c.refuse(call.NoSchema, "there is no schema of its provider %s; use --dir, or add it with --provider", source)
	case !found:
		return c.refuse(call.NoSchema, "the schema of %s has no resource %s; "+call.ReadOwnSchema, source, c.resource.Type)
	case c.module == nil:
		return c.refuse(call.Version, "its module needs a Terraform above min_terraform")
	}
	if learned := c.module.Primary.Hints(); learned.RefusesUnknown && learned.Planned == c.module.ExampleFingerprint() {
		return c.refuse(call.Invalid,
			"its provider refuses the module whatever a call passes, as gen --learn found: %s", learned.Problem)
	}
	return nil
}

func (c *candidate) checkOwnFiles() *refactor.Refusal {
	dir := filepath.Join(c.run.options.Out, c.module.Dir())
	generated := []string{"main.tf", "variables.tf", "outputs.tf", "versions.tf"}
	if blueprint := c.module.Blueprint; blueprint != nil {
		generated = slices.AppendSeq(append(generated, "locals.tf"), maps.Keys(blueprint.Files))
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if load.IsConfig(entry.Name()) && !slices.Contains(generated, entry.Name()) {
			return c.refuse(call.HouseRules,
				"its module has a file of yours, %s, which may change the plan", filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// checkProvider passes a block of a blueprint that has no provider's schema, such as a terraform_data.
func (c *candidate) checkProvider() *refactor.Refusal {
	if c.module.Primary.Provider == nil {
		return nil
	}
	return firstRefusal(c.checkHost, c.checkVersions)
}

// checkHost refuses a module that takes its provider from another registry. Terraform would see two providers, and the
// directory's provider blocks would not configure the module's.
func (c *candidate) checkHost() *refactor.Refusal {
	source, provider := c.dir.ProviderSource(c.resource.ProviderName()), c.module.Primary.Provider
	own := addrs.PublicHost(source)
	if own == provider.PublicHost {
		return nil
	}
	usual, err := c.run.options.DefaultRegistry()
	if err == nil && cmp.Or(own, usual) == cmp.Or(provider.PublicHost, usual) {
		return nil
	}
	return c.refuse(call.OtherProvider, "its provider is %s, and the module's is %s, which may be another one; "+
		"spell them alike, or choose another --out", source, provider.Source())
}

// relativeSource gives what a call's source starts with: Terraform takes only ./ and ../ for a local path.
func relativeSource(dir, out string) (string, error) {
	relative, err := filepath.Rel(fspath.Real(dir), fspath.Real(out))
	if err != nil {
		return "", fmt.Errorf("a call in %s cannot reach %s by a relative path; choose another --out: %w", dir, out, err)
	}
	relative = filepath.ToSlash(relative) + "/"
	if !strings.HasPrefix(relative, "../") && relative != "./" {
		relative = "./" + relative
	}
	return relative, nil
}
