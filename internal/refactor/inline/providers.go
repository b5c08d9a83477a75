package inline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// providerOf gives the provider argument, if Terraform would not find the member's configuration from its type.
func (i *instance) providerOf(m *member) []edit.Entry {
	e, configuration := i.expansion, m.resource.ProviderName()
	if attribute := m.block.Attributes["provider"]; attribute != nil {
		configuration = providerText(m.block.File, attribute.Expr)
	}
	passed, isPassed := e.passedProvider(configuration)
	if !isPassed && strings.Contains(configuration, ".") {
		e.refuse(Provider, m.block.DefRange, "it does not pass the provider configuration %s", configuration)
	} else if !isPassed {
		passed = e.localName(i.module, configuration, false)
	}
	if implied, _, _ := strings.Cut(m.resource.Type, "_"); passed == implied {
		return nil
	}
	return []edit.Entry{partial.Argument("provider", passed, e.argument("providers"))}
}

// requireFunctionProviders declares the providers whose functions a module calls, as Terraform never guesses those.
func (e *expansion) requireFunctionProviders(m *module) {
	for _, call := range m.providerFunctions {
		name := strings.Split(call.Name, "::")[1]
		if here := e.localName(m, name, true); here != name {
			e.refuse(Provider, call.NameRange,
				"its module calls %s, and that provider is named %q here; give it one name in both", call.Name, here)
		}
	}
	for _, nested := range m.members {
		if nested.child != nil {
			e.requireFunctionProviders(nested.child)
		}
	}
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
	if providers := e.call.Block.Attributes["providers"]; providers != nil {
		pairs, _ := hcl.ExprMap(providers.Expr)
		for _, pair := range pairs {
			if providerText(e.call.Block.File, pair.Key) == configuration {
				return providerText(e.call.Block.File, pair.Value), true
			}
		}
	}
	return "", false
}

func sameProvider(a, b string) bool {
	first, errFirst := addrs.ParseProvider(a)
	second, errSecond := addrs.ParseProvider(b)
	return a == b || errFirst == nil && errSecond == nil && first == second
}

func providerNamed(dir *load.Dir, name string) *load.Provider {
	if at := slices.IndexFunc(dir.Providers, func(p *load.Provider) bool { return p.Name == name }); at >= 0 {
		return dir.Providers[at]
	}
	return nil
}

// localName gives the caller's name for one of a module's providers. It has the provider declared if Terraform could
// not guess it, or if that is asked for.
func (e *expansion) localName(m *module, name string, mustDeclare bool) string {
	dir, source := e.call.In, m.dir.ProviderSource(name)
	for _, declared := range dir.Providers {
		if sameProvider(declared.Source, source) {
			return declared.Name
		}
	}
	wanted := cmp.Or(providerNamed(m.dir, name), &load.Provider{Name: name, Source: source})
	switch declared, other := providerNamed(dir.Dir, name), e.pass.required[name]; {
	case declared != nil:
		e.refuse(Provider, declared.Range,
			"its module uses %s, and %q is another provider here; declare it under another name", source, name)
	case other != nil && !sameProvider(other.Source, source):
		e.refuse(Provider, hcl.Range{},
			"its module uses %s, and another module's %q is %s; declare both in required_providers",
			source, name, other.Source)
	case !mustDeclare && sameProvider(dir.ProviderSource(name), source):
		rule := Rule{wanted.Range, "the version constraint " + tfexpr.Quote(wanted.Version) + " of " + source}
		if wanted.Version != "" && !e.pass.options.IsInterim && !slices.Contains(e.rules, rule) {
			e.rules = append(e.rules, rule)
		}
	case len(dir.Providers) > 0 && dir.Frozen[dir.Providers[0].File] != "":
		e.refuse(Provider, dir.Providers[0].Range,
			"%s has to be added to required_providers, which is in %s", source, dir.Frozen[dir.Providers[0].File])
	default:
		e.pass.required[name] = wanted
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
		for _, existing := range top.Syntax.Body.Blocks {
			if existing.Type != "required_providers" {
				continue
			}
			inside := string(top.File.Bytes[existing.OpenBraceRange.End.Byte:existing.CloseBraceRange.Start.Byte])
			if !strings.Contains(inside, "\n") {
				inside = "\n" + inside
			}
			text := "{" + strings.TrimRight(inside, " \t\r\n") + "\n" + entries.String() + "}"
			braces := hcl.RangeBetween(existing.OpenBraceRange, existing.CloseBraceRange)
			p.amend(top.Syntax, edit.Replace(braces, edit.WithLineEnd(text, edit.LineEnd(top.File, top.Syntax))))
			return ""
		}
	}
	return "terraform {\nrequired_providers {\n" + entries.String() + "}\n}"
}
