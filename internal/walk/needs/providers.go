package needs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// ProviderUse is a place where code needs a provider, by its local name.
type ProviderUse struct {
	Name  string
	Place hcl.Range
	// Resource is nil if the use is not a resource, data or ephemeral block.
	Resource *load.Resource
	// IsFunction marks a call of one of the provider's functions.
	IsFunction bool
}

// Providers lists the uses by resources, data sources, actions, functions, removed blocks and calls of modules.
func Providers(dir *load.Dir) (uses []ProviderUse) {
	for _, resource := range dir.Resources {
		uses = append(uses, ProviderUse{Name: resource.ProviderName(), Place: resource.DefRange, Resource: resource})
	}
	for _, file := range dir.Files {
		if file.IsJSON() {
			continue
		}
		for _, block := range file.Syntax.Blocks {
			for _, name := range providersOf(block) {
				uses = append(uses, ProviderUse{Name: name, Place: block.DefRange()})
			}
		}
		for _, call := range tfexpr.FunctionCalls(file.Syntax) {
			if parts := strings.Split(call.Name, "::"); len(parts) > 2 && parts[0] == "provider" {
				uses = append(uses, ProviderUse{Name: parts[1], Place: call.NameRange, IsFunction: true})
			}
		}
	}
	return uses
}

func providersOf(block *hclsyntax.Block) (names []string) {
	arguments := block.Body.Attributes
	roots := func(expr hcl.Expression) (names []string) {
		for _, reference := range expr.Variables() {
			names = append(names, reference.RootName())
		}
		return names
	}
	var types []string
	switch {
	case block.Type == "module" && arguments["providers"] != nil:
		pairs, _ := hcl.ExprMap(arguments["providers"].Expr)
		for _, pair := range pairs {
			names = append(names, roots(pair.Value)...)
		}
		return slices.DeleteFunc(names, func(name string) bool {
			return slices.Contains([]string{"each", "var", "local"}, name)
		})
	case block.Type == "provider":
		return block.Labels
	case block.Type == "action" && arguments["provider"] != nil:
		return roots(arguments["provider"].Expr)
	case block.Type == "action" && len(block.Labels) > 0:
		types = block.Labels[:1]
	case block.Type == "removed" && arguments["from"] != nil:
		types = slices.DeleteFunc(roots(arguments["from"].Expr), func(root string) bool {
			return root == "module" || root == "terraform_data"
		})
	}
	for _, typ := range types {
		name, _, _ := strings.Cut(typ, "_")
		names = append(names, name)
	}
	return names
}
