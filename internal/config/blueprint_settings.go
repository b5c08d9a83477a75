package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/tfexpr"
)

// BlueprintFileName holds a blueprint's settings in its own folder.
const BlueprintFileName = "blueprint.hcl"

// What both a blueprint block and a blueprint.hcl take.
var (
	blueprintSettings = append([]string{"primary", "share", "open", "unchecked", "files"}, interfaceSettings...)
	blueprintBlocks   = []hcl.BlockHeaderSchema{validationBlock, {Type: "input", LabelNames: []string{"path"}}}
)

func (d *decoder) blueprintSettings(content *hcl.BodyContent) *Blueprint {
	attributes := content.Attributes
	blueprint := &Blueprint{
		Primary:   d.pathRule(attributes["primary"]),
		Rules:     d.rules(content),
		Share:     d.pathRules(Share, attributes["share"]),
		Open:      d.pathRules(Open, attributes["open"]),
		Unchecked: d.pathRules(Unchecked, attributes["unchecked"]),
	}
	if files := attributes["files"]; files != nil {
		blueprint.FileGlobs = append([]Glob{}, d.globs(files)...)
	}
	for _, block := range content.Blocks.OfType("input") {
		blueprint.Inputs = append(blueprint.Inputs, d.input(block, blueprint.Inputs))
	}
	return blueprint
}

func (d *decoder) pathRule(attribute *hcl.Attribute) *Rule {
	if attribute == nil {
		return nil
	}
	return &Rule{Path: d.text(attribute), Range: attribute.Expr.Range()}
}

// WithFile returns the blueprint with the settings of its blueprint.hcl, over which those of the block win.
func (b *Blueprint) WithFile(src []byte, path string) (*Blueprint, hcl.Diagnostics) {
	file, diags := tfexpr.ParseConfig(src, path)
	if diags.HasErrors() {
		return nil, diags
	}
	d := &decoder{src: src}
	content := d.content(file.Body, append([]string{"source", "providers"}, blueprintSettings...), blueprintBlocks...)
	for _, name := range []string{"source", "providers"} {
		if attribute := content.Attributes[name]; attribute != nil {
			d.fail(attribute.NameRange, "Setting of the library", "Move %s to the blueprint block in %s.", name, FileName)
		}
	}
	earlier := d.blueprintSettings(content)
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	joined := *b
	joined.Primary = cmp.Or(b.Primary, earlier.Primary)
	joined.Rules = joinRules(earlier.Rules, b.Rules)
	joined.Share = laterList(earlier.Share, b.Share)
	joined.Open = laterList(earlier.Open, b.Open)
	joined.Unchecked = laterList(earlier.Unchecked, b.Unchecked)
	joined.FileGlobs = laterList(earlier.FileGlobs, b.FileGlobs)
	joined.Inputs = joinInputs(earlier.Inputs, b.Inputs)
	return &joined, nil
}

func laterList[T any](earlier, later []T) []T {
	if later != nil {
		return later
	}
	return earlier
}

// joinRules lets a later rule for a path, or a later validation of a variable, take the place of the earlier ones.
func joinRules(earlier, later *Module) *Module {
	rules := slices.DeleteFunc(slices.Clone(earlier.Rules), func(rule *Rule) bool {
		return slices.ContainsFunc(later.Rules, func(other *Rule) bool {
			// An exposed input stays so when it gets a default, or is required.
			return other.Path == rule.Path && (rule.Action != Expose || other.Action == Hide)
		})
	})
	validations := slices.DeleteFunc(slices.Clone(earlier.Validations), func(validation *Validation) bool {
		return slices.ContainsFunc(later.Validations, func(other *Validation) bool {
			return other.Variable == validation.Variable
		})
	})
	return &Module{
		Kind:        later.Kind,
		Rules:       append(rules, later.Rules...),
		Validations: append(validations, later.Validations...),
		Example:     slices.Concat(earlier.Example, later.Example),
		Only:        laterList(earlier.Only, later.Only),
		Outputs:     cmp.Or(later.Outputs, earlier.Outputs),
		JSONSchema:  cmp.Or(later.JSONSchema, earlier.JSONSchema),
		Many:        cmp.Or(later.Many, earlier.Many),
		Tests:       cmp.Or(later.Tests, earlier.Tests),
	}
}
