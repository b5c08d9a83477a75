package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/addrs"
)

// BlueprintsFolder holds the blueprints that name no source, beside the configuration.
const BlueprintsFolder = "blueprints"

// Blueprint is a `blueprint` block: a folder of Terraform to make a module of.
type Blueprint struct {
	Name   string
	Source string
	// Providers chooses among provider blocks that have the same source.
	Providers []*Provider
	Range     hcl.Range

	// The rest can also be set in the folder's blueprint.hcl. A nil list is not set.

	// Primary has the resource's address as its Path, and is nil if that is to be inferred.
	Primary *Rule
	// Rules has paths that start at the module's variables.
	Rules *Module
	// Share has the paths of the primary's inputs that members take too.
	Share []*Rule
	// Open has the addresses of the data sources that are members, and of repeated blocks that take inputs.
	Open []*Rule
	// Unchecked has the addresses of the calls of child modules in which house rules need not hold.
	Unchecked []*Rule
	// FileGlobs names further files to copy, by slash-separated paths inside the folder.
	FileGlobs []Glob
	Inputs    []*Input
}

func (d *decoder) blueprint(block *hcl.Block, config *Config) *Blueprint {
	content := d.content(block.Body, append([]string{"source", "providers"}, blueprintSettings...), blueprintBlocks...)
	attributes := content.Attributes
	blueprint := d.blueprintSettings(content)
	blueprint.Name, blueprint.Range = block.Labels[0], block.DefRange
	blueprint.Source = cmp.Or(d.path(attributes["source"]), filepath.Join(d.dir, BlueprintsFolder, blueprint.Name))
	for _, item := range d.list(attributes["providers"]) {
		label := decode[string](d, item)
		if i := slices.IndexFunc(config.Providers, func(p *Provider) bool { return p.Name == label }); i >= 0 {
			blueprint.Providers = append(blueprint.Providers, config.Providers[i])
		} else {
			d.fail(item.Range(), "Unknown provider", "No provider block has the label %q.", label)
		}
	}
	switch {
	case !addrs.IsPlainName(blueprint.Name):
		d.fail(block.LabelRanges[0], "Invalid blueprint name",
			"%q is not a plain identifier. It names a folder: use letters, digits, _ and -, with no digit first.",
			blueprint.Name)
	case slices.ContainsFunc(config.Providers, func(p *Provider) bool {
		return strings.EqualFold(p.Name, blueprint.Name)
	}),
		slices.ContainsFunc(config.Blueprints, func(b *Blueprint) bool { return strings.EqualFold(b.Name, blueprint.Name) }):
		d.fail(block.LabelRanges[0], "Clash of names",
			"Another block already writes to the folder %q. Give the blueprint a name of its own.", blueprint.Name)
	}
	return blueprint
}
