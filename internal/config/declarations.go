package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Variable is a `variable` block that a person wrote, in a module block or in a blueprint.
type Variable struct {
	load.Variable
	Validations []*Validation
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
	attributes := load.Attributes(block.Body)
	for _, attribute := range attributes {
		attribute.Expr = d.withUnixLines(attribute.Expr)
	}
	decoded, diags := load.DecodeVariable(block.Labels[0], attributes)
	d.diags = append(d.diags, diags...)
	variable := &Variable{Variable: *decoded, Text: tfexpr.Text(d.src, block.Range()), Range: block.LabelRanges[0]}
	if !tfexpr.IsIdentifier(variable.Name) {
		d.fail(variable.Range, "Invalid variable name", "Use letters, digits, _ and -, with no digit first.")
	}
	for _, nested := range block.Body.Blocks {
		if nested.Type == "validation" {
			variable.Validations = append(variable.Validations,
				d.validation(nested.AsHCLBlock(), variable.Name, nested.TypeRange))
		}
	}
	return variable
}

// withUnixLines gives a heredoc the value that it has in the module, which is written with LF however Git checked the
// source out.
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
			d.content(block.Body, []string{"type", "default", "description", "nullable", "sensitive", "ephemeral"},
				hcl.BlockHeaderSchema{Type: "validation"})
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
