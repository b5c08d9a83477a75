package needed

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// templatesOf gives a body with an argument for each string of a JSON file, since each may be a template.
func templatesOf(file *load.File) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	decoder := jsontext.NewDecoder(bytes.NewReader(bytes.TrimPrefix(file.Bytes, []byte("\ufeff"))),
		jsontext.AllowDuplicateNames(true))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() != '"' {
			continue
		}
		expr, diags := hclsyntax.ParseTemplate([]byte(token.String()), file.Path, hcl.InitialPos)
		if !diags.HasErrors() && decoder.StackPointer().LastToken() != "source" {
			body.Attributes[strconv.Itoa(len(body.Attributes))] = &hclsyntax.Attribute{Expr: expr}
		}
	}
	return body
}

// literalsOf lists the constant strings in a body.
func literalsOf(body *hclsyntax.Body) (texts []string) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if template, isTemplate := node.(*hclsyntax.TemplateExpr); isTemplate && template.IsStringLiteral() {
			texts = append(texts, tfexpr.String(template))
		}
		return nil
	})
	return texts
}
