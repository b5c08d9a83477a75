package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/provider/schema"
)

// BlueprintsFolder holds the blueprints that name no source, beside the configuration.
const BlueprintsFolder = "blueprints"

// Blueprint is a `blueprint` block: a folder of Terraform to make a module of.
type Blueprint struct {
	Name   string
	Source string
	// Primary has the resource's address as its Path, and is nil to take the first resource.
	Primary *Rule
	// Providers chooses among provider blocks that have the same source.
	Providers []*Provider
	// Rules has paths that start at the module's variables.
	Rules *Module
	Range hcl.Range
}

func (d *decoder) blueprint(block *hcl.Block, config *Config) *Blueprint {
	content := d.content(block.Body, append([]string{"source", "primary", "providers"}, interfaceSettings...), validationBlock)
	attributes := content.Attributes
	blueprint := &Blueprint{Name: block.Labels[0], Source: d.path(attributes["source"]), Rules: d.rules(content), Range: block.DefRange}
	if blueprint.Source == "" {
		blueprint.Source = filepath.Join(d.dir, BlueprintsFolder, blueprint.Name)
	}
	if primary := attributes["primary"]; primary != nil {
		blueprint.Primary = &Rule{Path: d.text(primary), Range: primary.Expr.Range()}
	}
	for _, item := range d.list(attributes["providers"]) {
		label := decode[string](d, item)
		if i := slices.IndexFunc(config.Providers, func(p *Provider) bool { return p.Name == label }); i >= 0 {
			blueprint.Providers = append(blueprint.Providers, config.Providers[i])
		} else {
			d.fail(item.Range(), "Unknown provider", "No provider block has the label %q.", label)
		}
	}
	switch {
	case !schema.IsPlainName(blueprint.Name):
		d.fail(block.LabelRanges[0], "Invalid blueprint name", "%q is not a plain identifier. It names a folder: use letters, digits, _ and -, with no digit first.", blueprint.Name)
	case slices.ContainsFunc(config.Providers, func(p *Provider) bool { return strings.EqualFold(p.Name, blueprint.Name) }),
		slices.ContainsFunc(config.Blueprints, func(b *Blueprint) bool { return strings.EqualFold(b.Name, blueprint.Name) }):
		d.fail(block.LabelRanges[0], "Clash of names", "Another block already writes to the folder %q. Give the blueprint a name of its own.", blueprint.Name)
	}
	return blueprint
}
