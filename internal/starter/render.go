package starter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/config"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfexpr"
)

const head = `# Run "tfmodgen gen" to write the modules, and "tfmodgen gen --check" in CI.

out = "modules"

# Leaves out what older versions of Terraform cannot run, such as write-only inputs.
# min_terraform = "1.5"
`

const houseRules = `
# House rules hold through every regeneration. The label is a glob of types.
# module "*" {
#   lifecycle {
#     prevent_destroy = true
#   }
# }
`

// Render gives the text of the configuration.
func Render(providers []*Provider) []byte {
	hasTypes := slices.ContainsFunc(providers, func(p *Provider) bool { return len(p.Types) > 0 })
	text := head
	for _, provider := range providers {
		switch block := provider.block(); {
		case len(provider.Types) > 0:
			text += "\n" + block
		case hasTypes:
			// Left active, it would bring every type of the provider: thousands of modules for some.
			text += "\n# No type of this provider is used yet. Without include, all of them get a module.\n"
			for line := range strings.Lines(block) {
				text += strings.TrimSpace("# "+line) + "\n"
			}
		default:
			text += "\n# Every type gets a module. Choose some with include = [\"GLOB\"].\n" + block
		}
	}
	return []byte(text + houseRules)
}

func (p *Provider) block() string {
	text := fmt.Sprintf("provider %s {\nsource = %s\n", tfexpr.Quote(p.Name), tfexpr.Quote(p.Source))
	if _, err := config.ParseExactVersion(strings.TrimLeft(p.Version, "= ")); err != nil {
		text += "# Give an exact version, so that gen writes the same modules until you change it.\n"
	}
	if p.Version != "" {
		text += "version = " + tfexpr.Quote(p.Version) + "\n"
	}
	if len(p.Kinds) > 0 && len(p.Kinds) < len(schema.Kinds) {
		var kinds []string
		for _, kind := range p.Kinds {
			kinds = append(kinds, tfexpr.Quote(string(kind)))
		}
		text += "kinds = [" + strings.Join(kinds, ", ") + "]\n"
	}
	if len(p.Types) > 0 {
		text += "\ninclude = [\n"
		for _, name := range p.Types {
			text += tfexpr.Quote(name) + ",\n"
		}
		text += "]\n"
	}
	return string(hclwrite.Format([]byte(text + "}\n")))
}
