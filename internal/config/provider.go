package config

import (
	"fmt"
	"strings"

	"github.com/apparentlymart/go-versions/versions/constraints"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// BlockStyle says how a module takes a block that can occur only once.
type BlockStyle string

// The block styles. The zero value means not set, and acts as ObjectStyle.
const (
	ObjectStyle BlockStyle = "object"
	ListStyle   BlockStyle = "list"
)

// ParseBlockStyle reads the value of --single-blocks or single_blocks.
func ParseBlockStyle(text string) (BlockStyle, error) {
	if style := BlockStyle(text); style == ObjectStyle || style == ListStyle {
		return style, nil
	}
	return "", fmt.Errorf("%q is not a style for single blocks; use object or list", text)
}

// Provider is a `provider` block.
type Provider struct {
	Name   string          // the label, which names the provider's folder
	Source *addrs.Provider // nil if it is to be found in Schema
	// PublicHost is the public registry that the source spells out, or "".
	PublicHost string
	// Version is the version of the dump if there is a Schema, and else the constraint to install.
	Version      string
	Schema       string
	Constraint   string // written into versions.tf instead of the derived one
	Include      []Glob
	Exclude      []Glob
	Kinds        []schema.Kind
	SingleBlocks BlockStyle
	MinTerraform *version.Version
	Tests        *bool
	Range        hcl.Range
}

func (d *decoder) provider(block *hcl.Block, earlier []*Provider) *Provider {
	attributes := d.content(block.Body, []string{
		"source", "version", "schema", "constraint", "include", "exclude", "kinds", "single_blocks", "min_terraform", "tests",
	}).Attributes
	provider := &Provider{
		Name:         block.Labels[0],
		Schema:       d.path(attributes["schema"]),
		Constraint:   d.constraint(attributes["constraint"]),
		Include:      d.typeGlobs(attributes["include"]),
		Exclude:      d.typeGlobs(attributes["exclude"]),
		MinTerraform: d.minTerraform(attributes["min_terraform"]),
		Tests:        optional[bool](d, attributes["tests"]),
		Range:        block.DefRange,
	}
	if !addrs.IsPlainName(provider.Name) {
		d.fail(block.LabelRanges[0], "Invalid provider name",
			"%q is not a plain identifier. It names a folder: use letters, digits, _ and -, with no digit first.", provider.Name)
	}
	for _, other := range earlier {
		if strings.EqualFold(other.Name, provider.Name) {
			d.fail(block.LabelRanges[0], "Duplicate provider name",
				"The block at %s already writes to the folder %q. Give each provider its own name.", other.Range, other.Name)
		}
	}
	if source := attributes["source"]; source != nil {
		provider.Source = new(parsed(d, source.Expr, "Invalid provider source", addrs.ParseProvider))
		provider.PublicHost = addrs.PublicHost(tfexpr.String(source.Expr))
	} else if provider.Schema == "" {
		d.fail(block.DefRange, "Missing provider source",
			`Set source = "NAMESPACE/NAME" to install the provider, or schema = "FILE" to read a dump.`)
	}
	if given := attributes["version"]; given != nil && provider.Schema != "" {
		provider.Version = parsed(d, given.Expr, "Invalid version of the dump", ParseExactVersion)
	} else {
		provider.Version = d.constraint(given)
	}
	for _, item := range d.list(attributes["kinds"]) {
		provider.Kinds = append(provider.Kinds, parsed(d, item, "Invalid kind", schema.ParseKind))
	}
	if style := attributes["single_blocks"]; style != nil {
		provider.SingleBlocks = parsed(d, style.Expr, "Invalid single_blocks", ParseBlockStyle)
	}
	for _, name := range []string{"include", "kinds"} {
		if list := attributes[name]; list != nil && len(d.list(list)) == 0 && name == "include" && d.hasBlueprints {
			provider.Include = []Glob{}
		} else if list != nil && len(d.list(list)) == 0 {
			d.fail(list.Range, "Empty "+name, "List at least one, or leave %s out to get all.", name)
		}
	}
	return provider
}

// ParseExactVersion checks one provider version, and spells it as Terraform does.
func ParseExactVersion(text string) (string, error) {
	exact, err := version.NewSemver(text)
	if err != nil || len(exact.Segments()) > 3 {
		return "", fmt.Errorf("%q is not one exact version, such as 3.1.0", text)
	}
	return exact.String(), nil
}

// ParseConstraint checks a provider version constraint.
func ParseConstraint(text string) (string, error) {
	if _, err := version.NewConstraint(text); err != nil {
		return "", fmt.Errorf("%q is not a version constraint, such as 3.1.0 or ~> 3.1", text)
	}
	// Terraform reads it a second time, with this stricter parser.
	if _, err := constraints.ParseRubyStyleMulti(text); err != nil {
		return "", fmt.Errorf("%q is not a version constraint that Terraform takes: %w", text, err)
	}
	return strings.TrimSpace(text), nil
}

func (d *decoder) constraint(attribute *hcl.Attribute) string {
	if attribute == nil {
		return ""
	}
	return parsed(d, attribute.Expr, "Invalid version constraint", ParseConstraint)
}

func parsed[T any](d *decoder, expr hcl.Expression, summary string, parse func(string) (T, error)) T {
	before := len(d.diags)
	value, err := parse(decode[string](d, expr))
	if err != nil && len(d.diags) == before {
		d.fail(expr.Range(), summary, "%s.", err)
	}
	return value
}
