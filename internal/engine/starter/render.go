package starter

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/provider/schema"
)

const houseRules = `House rules hold through every regeneration. The label is a glob of types.
module "*" {
  lifecycle {
    prevent_destroy = true
  }
}`

// Render gives the text of the configuration. A library that is not new keeps all its outputs, since callers may read
// them.
func Render(providers []*Provider, isNewLibrary bool) []byte {
	file := newConfig()
	body := file.Body()
	hasTypes := slices.ContainsFunc(providers, func(p *Provider) bool { return len(p.Types) > 0 })
	for _, provider := range providers {
		body.AppendNewline()
		switch block := provider.block(); {
		case len(provider.Types) > 0:
			body.AppendBlock(block)
		case hasTypes:
			// Left active, it would bring every type of the provider: thousands of modules for some.
			comment(body, "No type of this provider is used yet. Without include, all of them get a module.")
			comment(body, string(hclwrite.Format(block.BuildTokens(nil).Bytes())))
		default:
			comment(body, `Every type gets a module. Choose some with include = ["GLOB"].`)
			body.AppendBlock(block)
		}
	}
	body.AppendNewline()
	if isNewLibrary {
		comment(body, "Fewer outputs make a plan several times cheaper. The output `this` still holds everything.")
		for _, kind := range schema.Kinds {
			if isUsed := slices.ContainsFunc(providers,
				func(p *Provider) bool { return slices.Contains(p.Kinds, kind) }); isUsed || !hasTypes && kind == schema.Resource {
				rules := body.AppendNewBlock("module", []string{"*"}).Body()
				if kind != schema.Resource {
					rules.SetAttributeValue("kind", cty.StringVal(string(kind)))
				}
				rules.SetAttributeValue("outputs", cty.StringVal("read_only"))
				body.AppendNewline()
			}
		}
	}
	comment(body, houseRules)
	return file.Bytes()
}

func newConfig() *hclwrite.File {
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	comment(body, `Run "tfmodgen gen" to write the modules, and "tfmodgen gen --check" in CI.`)
	body.AppendNewline()
	body.SetAttributeValue("out", cty.StringVal("modules"))
	body.AppendNewline()
	comment(body, "Leaves out what older versions of Terraform cannot run, such as write-only inputs.\n"+`min_terraform = "1.5"`)
	return file
}

func (p *Provider) block() *hclwrite.Block {
	block := hclwrite.NewBlock("provider", []string{p.Name})
	body := block.Body()
	body.SetAttributeValue("source", cty.StringVal(p.Source))
	if p.Schema != "" {
		body.SetAttributeValue("schema", cty.StringVal(p.Schema))
	}
	if _, err := config.ParseExactVersion(strings.TrimLeft(p.Version, "= ")); err != nil {
		comment(body, "Give an exact version, so that gen writes the same modules until you change it.")
	}
	if p.Version != "" {
		body.SetAttributeValue("version", cty.StringVal(p.Version))
	}
	// Many resources have a data source of the same name, which a bare name would include too.
	include := p.used
	if len(p.Kinds) == 1 {
		body.SetAttributeValue("kinds", cty.ListVal([]cty.Value{cty.StringVal(string(p.Kinds[0]))}))
		include = p.Types
	}
	if len(include) > 0 {
		body.AppendNewline()
		body.SetAttributeRaw("include", lines(include))
	}
	return block
}

// lines is a list of strings with one on each line.
func lines(items []string) hclwrite.Tokens {
	list := tokens("[\n")
	for _, item := range items {
		list = slices.Concat(list, hclwrite.TokensForValue(cty.StringVal(item)), tokens(",\n"))
	}
	return append(list, tokens("]")...)
}

// tokens is for operators and punctuation, which hclwrite has no builder for.
func tokens(text string) (result hclwrite.Tokens) {
	lexed, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	for _, token := range lexed[:len(lexed)-1] {
		result = append(result, &hclwrite.Token{Type: token.Type, Bytes: token.Bytes})
	}
	return result
}

func comment(body *hclwrite.Body, text string) {
	for line := range strings.Lines(text) {
		body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte(strings.TrimSpace("# "+line) + "\n")}})
	}
}
