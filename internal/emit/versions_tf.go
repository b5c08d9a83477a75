package emit

import "tfmodgen/internal/tfexpr"

func (r renderer) versions(file *body) { r.requirements(file, "") }

func (r renderer) requirements(file *body, providerComment string) {
	terraform := file.block("terraform")
	terraform.set("required_version", tfexpr.Quote(">= "+r.RequiredVersion))
	providers := terraform.block("required_providers")
	if providerComment != "" {
		providers.comment(providerComment)
	}
	entry := tokens{}.marks("{\n").key("source").text(tfexpr.Quote(r.Provider.Address.String())).marks("\n")
	if constraint := r.Provider.VersionConstraint(); constraint != "" {
		entry = entry.key("version").text(tfexpr.Quote(constraint)).marks("\n")
	}
	providers.setTokens(r.Provider.LocalName(), entry.marks("}"))
}
