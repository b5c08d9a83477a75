package emit

import (
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func (r renderer) versions(file *body) { r.requirements(file, "", false) }

func (r renderer) requirements(file *body, providerComment string, withAliases bool) {
	terraform := file.block("terraform")
	terraform.set("required_version", tfexpr.Quote(">= "+r.RequiredVersion))
	providers := terraform.block("required_providers")
	for _, requirement := range r.Requirements() {
		if providerComment != "" {
			providers.comment(providerComment)
		}
		providers.requirement(requirement, withAliases)
	}
}

func (b *body) requirement(requirement model.Requirement, withAliases bool) {
	entry := tokens{}.marks("{\n").key("source").text(tfexpr.Quote(requirement.Source)).marks("\n")
	if requirement.Constraint != "" {
		entry = entry.key("version").text(tfexpr.Quote(requirement.Constraint)).marks("\n")
	}
	if prefix := requirement.Name + "."; withAliases && len(requirement.Aliases) > 0 {
		entry = entry.key("configuration_aliases").text("[" + prefix + strings.Join(requirement.Aliases, ", "+prefix) +
			"]").marks("\n")
	}
	b.setTokens(requirement.Name, entry.marks("}"))
}

// passProviders writes a call's providers argument, if the module needs one. A caller with no aliases passes its one
// configuration for each.
func (r renderer) passProviders(call *body, hasAliases bool) {
	passed, isNeeded := tokens{}.marks("{\n"), false
	for _, requirement := range r.Requirements() {
		passed = passed.key(requirement.Name).text(requirement.Name).marks("\n")
		for _, alias := range requirement.Aliases {
			inside, outside := requirement.Name+"."+alias, requirement.Name
			if isNeeded = true; hasAliases {
				outside = inside
			}
			passed = passed.key(inside).text(outside).marks("\n")
		}
	}
	if isNeeded {
		call.setTokens("providers", passed.marks("}"))
	}
}
