package emit

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/terraform/tfexpr"
)

// fillVersions joins the module's provider versions to a written terraform block, and reports whether that lists
// providers. A module can have only one such list.
func (r renderer) fillVersions(terraform *hclwrite.Block) (hasProviders bool) {
	list := terraform.Body().FirstMatchingBlock("required_providers", nil)
	if list == nil {
		return false
	}
	b := writtenBody(list)
	b.gapWanted = false
	for _, requirement := range r.Requirements() {
		switch entry := list.Body().GetAttribute(requirement.Name); {
		case entry == nil:
			b.requirement(requirement, false)
		case requirement.Provider != nil && requirement.Constraint != "":
			list.Body().SetAttributeRaw(requirement.Name, withVersion(entry.Expr().BuildTokens(nil), requirement.Constraint))
		}
	}
	return true
}

// withVersion sets the version in an entry of required_providers, and keeps its comments.
func withVersion(entry hclwrite.Tokens, constraint string) hclwrite.Tokens {
	quoted := hclwrite.Tokens(tokens{}.text(tfexpr.Quote(constraint)))
	last := len(entry) - 1
	if entry[last].Type != hclsyntax.TokenCBrace { // the old form, which is only a constraint
		return quoted
	}
	for i := range len(entry) - 2 {
		if string(entry[i].Bytes) == "version" && entry[i+2].Type == hclsyntax.TokenOQuote {
			length := slices.IndexFunc(entry[i+2:], func(t *hclwrite.Token) bool { return t.Type == hclsyntax.TokenCQuote })
			return slices.Replace(entry, i+2, i+3+length, quoted...)
		}
	}
	added := append(tokens{}.key("version"), quoted...)
	switch entry[last-1].Type {
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		added = added.marks("\n")
	case hclsyntax.TokenComma, hclsyntax.TokenOBrace:
	default:
		added = append(tokens{}.marks(","), added...)
	}
	return slices.Insert(entry, last, added...)
}

// missingVersions writes what the blueprint's own terraform blocks do not say. It is nil if they say all.
func (r renderer) missingVersions(hasProviders bool) func(*body) {
	switch {
	case !hasProviders:
		return func(file *body) { r.requirements(file, "", false) }
	case r.Blueprint.RaisesVersion:
		return func(file *body) {
			file.block("terraform").set("required_version", tfexpr.Quote(">= "+r.RequiredVersion))
		}
	default:
		return nil
	}
}
