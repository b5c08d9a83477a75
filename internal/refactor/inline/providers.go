package inline

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// providerOf gives the provider argument, if Terraform would not find the member's configuration from its type.
func (i *instance) providerOf(m *member) []edit.Entry {
	configuration := m.resource.ProviderName()
	if attribute := m.Attributes["provider"]; attribute != nil {
		configuration = providerText(m.File, attribute.Expr)
	}
	passed, isPassed := i.passedProvider(configuration)
	if !isPassed && strings.Contains(configuration, ".") {
		i.refuse(Provider, m.DefRange, "it does not pass the provider configuration %s", configuration)
	} else if !isPassed {
		passed = i.localName(m.resource.ProviderName())
	}
	if implied, _, _ := strings.Cut(m.resource.Type, "_"); passed == implied {
		return nil
	}
	given, _ := i.pass.scope(i.File, i.work).Arguments(i.Syntax)("providers")
	return []edit.Entry{partial.Argument("provider", passed, given)}
}

// providerText spells a reference to a configuration, without the quotes of Terraform 0.11.
func providerText(file *load.File, expr hcl.Expression) string {
	text := string(expr.Range().SliceBytes(file.Bytes))
	if strings.HasPrefix(text, `"`) {
		return strings.Trim(text, `"`)
	}
	return text
}

func (e *expansion) passedProvider(configuration string) (string, bool) {
	if providers := e.Attributes["providers"]; providers != nil {
		pairs, _ := hcl.ExprMap(providers.Expr)
		for _, pair := range pairs {
			if providerText(e.File, pair.Key) == configuration {
				return providerText(e.File, pair.Value), true
			}
		}
	}
	return "", false
}

func sameProvider(a, b string) bool {
	first, errFirst := schema.ParseAddress(a)
	second, errSecond := schema.ParseAddress(b)
	return a == b || errFirst == nil && errSecond == nil && first == second
}

// localName gives the caller's name for one of the module's providers, and has it declared if Terraform could not guess it.
func (i *instance) localName(name string) string {
	source := i.module.ProviderSource(name)
	for _, declared := range i.In.Providers {
		if sameProvider(declared.Source, source) {
			return declared.Name
		}
	}
	wanted := &load.Provider{Name: name, Source: source}
	if at := slices.IndexFunc(i.module.Providers, func(p *load.Provider) bool { return p.Name == name }); at >= 0 {
		wanted = i.module.Providers[at]
	}
	other, isTaken := i.pass.required[name]
	switch at := slices.IndexFunc(i.In.Providers, func(p *load.Provider) bool { return p.Name == name }); {
	case at >= 0:
		i.refuse(Provider, i.In.Providers[at].Range, "its module uses %s, and %q is another provider here; declare it under another name", source, name)
	case isTaken && !sameProvider(other.Source, source):
		i.refuse(Provider, hcl.Range{}, "its module uses %s, and another module's %q is %s; declare both in required_providers", source, name, other.Source)
	case sameProvider(i.In.ProviderSource(name), source):
		if wanted.Version != "" {
			i.rules = append(i.rules, Rule{wanted.Range, "the version constraint " + tfexpr.Quote(wanted.Version) + " of " + source})
		}
	case len(i.In.Providers) > 0 && i.In.Frozen[i.In.Providers[0].File] != "":
		i.refuse(Provider, i.In.Providers[0].Range, "%s has to be added to required_providers, which is in %s", source, i.In.Frozen[i.In.Providers[0].File])
	default:
		i.pass.required[name] = wanted
	}
	return name
}

// requireProviders adds entries to the directory's required_providers. If it has none, it gives a block to add.
func (p *pass) requireProviders() (block string) {
	if len(p.required) == 0 {
		return ""
	}
	var entries strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.required)) {
		entries.WriteString(name + " = {\nsource = " + tfexpr.Quote(p.required[name].Source) + "\n")
		if version := p.required[name].Version; version != "" {
			entries.WriteString("version = " + tfexpr.Quote(version) + "\n")
		}
		entries.WriteString("}\n")
	}
	for _, top := range p.dir.BlocksOf("terraform") {
		if top.Syntax == nil {
			continue
		}
		if at := slices.IndexFunc(top.Syntax.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "required_providers" }); at >= 0 {
			existing := top.Syntax.Body.Blocks[at]
			inside := string(top.File.Bytes[existing.OpenBraceRange.End.Byte:existing.CloseBraceRange.Start.Byte])
			if !strings.Contains(inside, "\n") {
				inside = "\n" + inside
			}
			text := "{" + strings.TrimRight(inside, " \t\r\n") + "\n" + entries.String() + "}"
			p.amend(top.Syntax, edit.Replace(hcl.RangeBetween(existing.OpenBraceRange, existing.CloseBraceRange), edit.WithLineEnd(text, edit.LineEnd(top.File, top.Syntax))))
			return ""
		}
	}
	return "terraform {\nrequired_providers {\n" + entries.String() + "}\n}"
}
