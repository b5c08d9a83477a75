package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// targetOf finds a block's type in the schema of the provider that the block uses. Its Provider is nil if that has no schema.
func (p *planner) targetOf(resource *load.Resource) (target model.Target, found bool) {
	target = model.Target{Kind: schema.Kind(resource.Kind), Type: resource.Type}
	address, err := addrs.ParseProvider(p.ProviderSource(resource.ProviderName()))
	for _, provider := range p.Request.Providers {
		if err == nil && provider.Address == address {
			target.Provider = provider
			return target, provider.Schema.Has(target.Kind, target.Type)
		}
	}
	return target, false
}

func (p *planner) findModule(c *candidate) *Refusal {
	target, found := p.targetOf(c.Resource)
	source := p.ProviderSource(c.ProviderName())
	switch c.module = p.modules[target]; {
	case target.Provider == nil:
		return refuse(NoSchema, c.DefRange, "there is no schema of its provider %s; use --dir, or add it with --provider", source)
	case !found:
		return refuse(NoSchema, c.DefRange, "the schema of %s has no resource %s; read it from the version that this directory uses", source, c.Type)
	case c.module == nil:
		return refuse(Version, c.DefRange, "its module needs a Terraform above min_terraform")
	}
	if learned := c.module.Hints(); learned.RefusesUnknown && learned.Planned == c.module.ExampleFingerprint() {
		return refuse(Invalid, c.DefRange, "its provider refuses the module whatever a call passes, as gen --learn found: %s", learned.Problem)
	}
	return p.checkOwnFiles(c)
}

func (p *planner) checkOwnFiles(c *candidate) *Refusal {
	dir, generated := filepath.Join(p.Out, c.module.Dir()), []string{"main.tf", "variables.tf", "outputs.tf", "versions.tf"}
	if blueprint := c.module.Blueprint; blueprint != nil {
		generated = slices.AppendSeq(append(generated, "locals.tf"), maps.Keys(blueprint.Files))
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if load.IsConfig(entry.Name()) && !slices.Contains(generated, entry.Name()) {
			return refuse(HouseRules, c.DefRange, "its module has a file of yours, %s, which may change the plan", filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// checkHost refuses a module whose provider is another one to the program in use, which no provider block here configures.
func (p *planner) checkHost(c *candidate) *Refusal {
	source, provider := p.ProviderSource(c.ProviderName()), c.module.Provider
	own := addrs.PublicHost(source)
	if own == provider.PublicHost {
		return nil
	}
	if usual, err := p.DefaultRegistry(); err == nil && cmp.Or(own, usual) == cmp.Or(provider.PublicHost, usual) {
		return nil
	}
	return refuse(OtherProvider, c.DefRange, "its provider is %s, and the module's is %s, which may be another one; spell them alike, or choose another --out", source, provider.Source())
}

// relativeSource gives what a call's source starts with: Terraform takes only ./ and ../ for a local path.
func relativeSource(dir, out string) (string, error) {
	relative, err := filepath.Rel(fspath.Real(dir), fspath.Real(out))
	if err != nil {
		return "", fmt.Errorf("a call in %s cannot reach %s by a relative path; choose another --out: %w", dir, out, err)
	}
	if relative = filepath.ToSlash(relative) + "/"; !strings.HasPrefix(relative, "../") && relative != "./" {
		relative = "./" + relative
	}
	return relative, nil
}
