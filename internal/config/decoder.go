package config

import (
	"path/filepath"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// decoder gathers every mistake in a file. Its readers take a nil attribute as not set.
type decoder struct {
	src   []byte
	dir   string
	diags hcl.Diagnostics
	// hasBlueprints allows a provider that is there only for them.
	hasBlueprints bool
}

func (d *decoder) fail(place hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, tfexpr.ErrorAt(place, summary, detail, args...)...)
}

func (d *decoder) content(body hcl.Body, attributes []string, blocks ...hcl.BlockHeaderSchema) *hcl.BodyContent {
	bodySchema := &hcl.BodySchema{Blocks: blocks}
	for _, name := range attributes {
		bodySchema.Attributes = append(bodySchema.Attributes, hcl.AttributeSchema{Name: name})
	}
	content, diags := body.Content(bodySchema)
	d.diags = append(d.diags, diags...)
	return content
}

func decode[T string | bool | int](d *decoder, expr hcl.Expression) (value T) {
	d.diags = append(d.diags, gohcl.DecodeExpression(expr, nil, &value)...)
	return value
}

func optional[T string | bool | int](d *decoder, attribute *hcl.Attribute) *T {
	if attribute == nil {
		return nil
	}
	return new(decode[T](d, attribute.Expr))
}

func (d *decoder) text(attribute *hcl.Attribute) string {
	if attribute == nil {
		return ""
	}
	return decode[string](d, attribute.Expr)
}

func (d *decoder) path(attribute *hcl.Attribute) string {
	path := filepath.FromSlash(d.text(attribute))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(d.dir, path)
}

func (d *decoder) list(attribute *hcl.Attribute) []hcl.Expression {
	if attribute == nil {
		return nil
	}
	items, diags := hcl.ExprList(attribute.Expr)
	d.diags = append(d.diags, diags...)
	return items
}
