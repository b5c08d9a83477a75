package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Variable is a `variable` block that a person wrote, in a module block or in a blueprint.
type Variable struct {
	Name, Description string
	Type              cty.Type
	// Defaults holds those of optional attributes, and is nil if there are none.
	Defaults *typeexpr.Defaults
	// Default is cty.NilVal if the variable is required.
	Default                        cty.Value
	Nullable, Sensitive, Ephemeral bool
	Validations                    []*Validation
	// Text is the whole block.
	Text  string
	Range hcl.Range
}

// Local is a local value of a module block.
type Local struct {
	Name string
	tfexpr.Code
}

// ReadVariable reads a block of the file src. It passes over arguments that only Terraform needs.
func ReadVariable(block *hclsyntax.Block, src []byte) (*Variable, hcl.Diagnostics) {
	d := &decoder{src: src}
	return d.variable(block), d.diags
}

func (d *decoder) variable(block *hclsyntax.Block) *Variable {
	attributes, _ := block.Body.JustAttributes() // complete in spite of its complaint about validation blocks
	for _, attribute := range attributes {
		attribute.Expr = d.withUnixLines(attribute.Expr)
	}
	isTrue := func(name string, otherwise bool) bool {
		if attributes[name] == nil {
			return otherwise
		}
		return decode[bool](d, attributes[name].Expr)
	}
	variable := &Variable{
		Name: block.Labels[0], Description: d.text(attributes["description"]), Type: cty.DynamicPseudoType,
		Nullable: isTrue("nullable", true), Sensitive: isTrue("sensitive", false), Ephemeral: isTrue("ephemeral", false),
		Text: tfexpr.Text(d.src, block.Range()), Range: block.LabelRanges[0],
	}
	if !tfexpr.IsIdentifier(variable.Name) {
		d.fail(variable.Range, "Invalid variable name", "Use letters, digits, _ and -, with no digit first.")
	}
	var diags hcl.Diagnostics
	if constraint := attributes["type"]; constraint != nil {
		switch hcl.ExprAsKeyword(constraint.Expr) {
		case "list", "map": // Terraform still takes these for list(any) and map(any)
		default:
			variable.Type, variable.Defaults, diags = typeexpr.TypeConstraintWithDefaults(constraint.Expr)
			d.diags = append(d.diags, diags...)
		}
	}
	if given := attributes["default"]; given != nil {
		variable.Default, diags = given.Expr.Value(nil)
		d.diags = append(d.diags, diags...)
	}
	for _, nested := range block.Body.Blocks {
		if nested.Type == "validation" {
			variable.Validations = append(variable.Validations, d.validation(nested.AsHCLBlock(), variable.Name, nested.TypeRange))
		}
	}
	return variable
}

// withUnixLines gives a heredoc the value that it has in the module, which is written with LF however Git checked the source out.
func (d *decoder) withUnixLines(expr hcl.Expression) hcl.Expression {
	place := expr.Range()
	text := tfexpr.Text(d.src, place)
	if len(text) == place.End.Byte-place.Start.Byte || !strings.Contains(text, "<<") {
		return expr
	}
	// The same text has been parsed with CRLF, so this does not fail.
	unix, _ := hclsyntax.ParseExpression([]byte(text+"\n"), place.Filename, place.Start)
	return unix
}

// declarations reads the variable and locals blocks of a module block.
func (d *decoder) declarations(body *hclsyntax.Body, module *Module) {
	for _, block := range body.Blocks {
		switch {
		case block.Type == "variable" && len(block.Labels) == 1:
			d.content(block.Body, []string{"type", "default", "description", "nullable", "sensitive", "ephemeral"}, hcl.BlockHeaderSchema{Type: "validation"})
			module.Variables = append(module.Variables, d.variable(block))
		case block.Type == "locals":
			attributes, diags := block.Body.JustAttributes()
			d.diags = append(d.diags, diags...)
			for name, attribute := range attributes {
				module.Locals = append(module.Locals, &Local{name, d.code(attribute.Expr)})
			}
		}
	}
}

func (d *decoder) code(expr hcl.Expression) tfexpr.Code {
	return tfexpr.Code{Expr: expr.(hclsyntax.Expression), File: d.src}
}
