package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Input is an `input` block, which shapes a blueprint's interface. At most one of From, Adds and Type is set.
type Input struct {
	// Path is dotted, and starts at a variable of the module.
	Path        string
	Description string
	// Default is nil if there is none.
	Default *Rule
	// From has the path of the generated input that is moved to Path.
	From *Rule
	// Adds has the path of the blocks that the input adds to.
	Adds *Rule
	// Type is that of a new key, or cty.NilType. TypeDefaults holds those of its optional attributes.
	Type         cty.Type
	TypeDefaults *typeexpr.Defaults
	Range        hcl.Range
}

// IsNew reports whether the block makes the input at its path. Otherwise it only describes one, or gives it a default.
func (i *Input) IsNew() bool { return i.From != nil || i.Adds != nil || i.Type != cty.NilType }

func (d *decoder) input(block *hcl.Block, earlier []*Input) *Input {
	attributes := d.content(block.Body, []string{"description", "default", "from", "adds", "type"}).Attributes
	for _, attribute := range attributes {
		attribute.Expr = d.withUnixLines(attribute.Expr)
	}
	input := &Input{
		Path:        block.Labels[0],
		Description: strings.TrimSpace(d.text(attributes["description"])),
		From:        d.pathRule(attributes["from"]),
		Adds:        d.pathRule(attributes["adds"]),
		Range:       block.LabelRanges[0],
	}
	var diags hcl.Diagnostics
	if given := attributes["default"]; given != nil {
		input.Default = &Rule{Action: Default, Path: input.Path, Range: given.NameRange, ValueRange: given.Expr.Range()}
		input.Default.Value, diags = given.Expr.Value(nil)
		d.diags = append(d.diags, diags...)
	}
	if constraint := attributes["type"]; constraint != nil {
		input.Type, input.TypeDefaults, diags = typeexpr.TypeConstraintWithDefaults(constraint.Expr)
		d.diags = append(d.diags, diags...)
	}
	origins := slices.DeleteFunc([]string{"from", "adds", "type"}, func(name string) bool {
		return attributes[name] == nil
	})
	isInvalid := func(name string) bool { return !tfexpr.IsIdentifier(name) }
	same := slices.IndexFunc(earlier, func(other *Input) bool { return other.Path == input.Path })
	switch {
	case len(origins) > 1:
		d.fail(attributes[origins[1]].NameRange, "Contradicting arguments",
			"An input block takes only one of from, adds and type. Take out %s or %s.", origins[0], origins[1])
	case slices.ContainsFunc(strings.Split(input.Path, "."), isInvalid):
		d.fail(input.Range, "Invalid input path", `Give names with dots between them, such as "logs.days".`)
	case same >= 0:
		d.fail(input.Range, "Duplicate input block", "%q already has one at %s. Join them.", input.Path, earlier[same].Range)
	}
	return input
}

// joinInputs lets a later block for a path change what it sets of the earlier one.
func joinInputs(earlier, later []*Input) []*Input {
	joined := slices.Clone(earlier)
	for _, input := range later {
		i := slices.IndexFunc(joined, func(other *Input) bool { return other.Path == input.Path })
		if i < 0 {
			joined = append(joined, input)
			continue
		}
		both := *joined[i]
		if input.IsNew() {
			both = *input
		}
		both.Description = cmp.Or(input.Description, joined[i].Description)
		both.Default = cmp.Or(input.Default, joined[i].Default)
		joined[i] = &both
	}
	return joined
}
