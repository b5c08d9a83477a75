package load

import (
	"slices"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
)

// Provider is one entry of required_providers.
type Provider struct {
	File *File
	// Name is the local name.
	Name string
	// Source is as written, or the "hashicorp/NAME" that Terraform assumes.
	Source string
	// Version is the constraint, or "".
	Version string
	// Aliases holds the names in configuration_aliases, without the provider's.
	Aliases []string
	Range   hcl.Range
}

var terraformBlock = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}}

func (d *Dir) requireProviders(file *File, body hcl.Body) hcl.Diagnostics {
	content, _, diags := body.PartialContent(terraformBlock)
	for _, block := range content.Blocks {
		for _, attribute := range InOrder(Attributes(block.Body)) {
			provider := &Provider{
				File: file, Name: attribute.Name, Source: impliedSource(attribute.Name), Range: attribute.Range,
			}
			// Before 0.13 an entry was only its constraint, and that form is still read.
			provider.Version, _ = literal(attribute.Expr)
			pairs, _ := hcl.ExprMap(attribute.Expr)
			for _, pair := range pairs {
				key, _ := literal(pair.Key)
				switch value, ok := literal(pair.Value); {
				case ok && key == "source":
					provider.Source = value
				case ok && key == "version":
					provider.Version = value
				case key == "configuration_aliases":
					for _, reference := range pair.Value.Variables() {
						provider.Aliases = append(provider.Aliases, tfexpr.Referenced(reference, attribute.Name))
					}
				}
			}
			d.Providers = append(d.Providers, provider)
		}
	}
	return diags
}

// ProviderName gives the local name of the resource's provider: from its provider argument, else from its type.
func (r *Resource) ProviderName() string {
	if attribute, ok := r.Attributes["provider"]; ok {
		if traversal, diags := hcl.AbsTraversalForExpr(attribute.Expr); !diags.HasErrors() {
			return traversal.RootName()
		}
		// The quoted form of 0.11.
		if text, ok := literal(attribute.Expr); ok {
			name, _, _ := strings.Cut(text, ".")
			return name
		}
		// OpenTofu's name.alias[key].
		if references := attribute.Expr.Variables(); len(references) > 0 {
			return references[0].RootName()
		}
	}
	name, _, _ := strings.Cut(r.Type, "_")
	return name
}

// ProviderSource gives the address, as written, that a local name stands for in this directory.
func (d *Dir) ProviderSource(name string) string {
	for _, provider := range slices.Backward(d.Providers) {
		if provider.Name == name {
			return provider.Source
		}
	}
	return impliedSource(name)
}

// BuiltInProvider is the source of terraform_data and terraform_remote_state.
const BuiltInProvider = "terraform.io/builtin/terraform"

func impliedSource(name string) string {
	if name == "terraform" {
		return BuiltInProvider
	}
	return "hashicorp/" + name
}
