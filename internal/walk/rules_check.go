package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/suggest"
	"tfmodgen/internal/tfexpr"
)

// claim is a path in a module block. One of the types that the block matches must have it.
type claim struct {
	place hcl.Range
	// problem says why a type lacks the path, or returns "" if the type has it.
	problem func(*Module) string
}

// checkRules holds each module block against all the types that it matches, whether this run builds them or not.
func (r Request) checkRules() error {
	if r.Lenient || len(r.Rules) == 0 {
		return nil
	}
	var all []Target
	for _, provider := range r.Providers {
		all = append(all, provider.targets()...)
	}
	var diags hcl.Diagnostics
	for _, block := range r.Rules {
		matched := slices.DeleteFunc(slices.Clone(all), func(t Target) bool { return !matches(block, t) })
		mayBeForOthers := r.OtherProviders || len(matched) == 0 && !r.AllProviders
		if mayBeForOthers && !r.isMeantFor(block) {
			continue
		}
		if len(matched) == 0 {
			return noMatch(block.Glob, all)
		}
		diags = append(diags, checkClaims(block, matched)...)
	}
	if diags.HasErrors() {
		return diags
	}
	return nil
}

func (r Request) isMeantFor(block *config.Module) bool {
	return slices.ContainsFunc(r.Providers, func(p *Provider) bool { return strings.HasPrefix(block.Glob.Pattern, p.LocalName()+"_") })
}

func checkClaims(block *config.Module, matched []Target) (diags hcl.Diagnostics) {
	claims := claimsOf(block)
	problems := make([]string, len(claims))
	held := make([]bool, len(claims))
	for _, target := range matched {
		if !slices.Contains(held, false) {
			break
		}
		module, err := readModule(target)
		if err != nil {
			continue // reported if the type is built
		}
		for i, claim := range claims {
			problem := claim.problem(module)
			held[i] = held[i] || problem == ""
			// Of the types that lack a path, one with a near name helps most.
			if problems[i] == "" || isSuggestion(problem) && !isSuggestion(problems[i]) {
				problems[i] = problem
			}
		}
	}
	for i, claim := range claims {
		switch {
		case held[i]:
		case len(matched) == 1:
			diags = append(diags, mistake(claim.place, "Unknown path", "%s", problems[i])...)
		default:
			diags = append(diags, mistake(claim.place, "Unknown path", "None of the %d types that match %q has this path. %s", len(matched), block.Glob.Pattern, problems[i])...)
		}
	}
	return diags
}

func isSuggestion(problem string) bool { return strings.HasSuffix(problem, "?") }

func claimsOf(block *config.Module) []claim {
	var claims []claim
	for _, rule := range slices.Concat(block.Rules, block.Example) {
		claims = append(claims, claim{rule.Range, func(m *Module) string { return m.checkInput(rule.Path) }})
	}
	for _, validation := range block.Validations {
		claims = append(claims, claim{validation.Range, func(m *Module) string { return m.checkInput(validation.Variable) }})
	}
	if ignore := block.Lifecycle.IgnoreChanges; ignore != nil {
		for _, path := range ignore.Paths {
			claims = append(claims, claim{path.SourceRange(), func(m *Module) string { return m.checkIgnored(path) }})
		}
	}
	return claims
}

func (m *Module) checkInput(dotted string) string {
	path, found := m.resolve(dotted)
	if found {
		return ""
	}
	return m.explainMissing(path, strings.Split(dotted, ".")[len(path)])
}

func (m *Module) explainMissing(path []*Field, name string) string {
	where, fields := m.Type, m.Fields
	if len(path) > 0 {
		where, fields = where+"."+DottedPath(path), last(path).Fields
	}
	switch {
	case len(path) > 0 && last(path).Shape == Plain:
		return fmt.Sprintf("%s is one value, and a path cannot go into it.", where)
	case Find(fields, name) != nil:
		return fmt.Sprintf("%q of %s cannot be set.", name, where)
	default:
		return fmt.Sprintf("%s has no input %q.%s", where, name, suggest.Sentence(name, inputNames(fields)))
	}
}

// checkIgnored follows a path of ignore_changes, which is written as for the raw resource: with an index after each list.
func (m *Module) checkIgnored(traversal hcl.Traversal) string {
	var path []*Field
	fields, wantsIndex := m.Fields, false
	for _, step := range traversal {
		name, isName := tfexpr.StepName(step)
		if !isName {
			name = "[index]"
		}
		switch {
		case len(path) > 0 && last(path).Shape == Plain:
			if last(path).Type.IsPrimitiveType() {
				return m.explainMissing(path, name)
			}
			return ""
		case wantsIndex && last(path).Nesting == Set:
			return fmt.Sprintf("%s.%s is a set, which can only be ignored whole.", m.Type, DottedPath(path))
		case wantsIndex && last(path).Nesting == List && isName:
			return fmt.Sprintf("%s.%s is a list. Did you mean %s[0].%s?", m.Type, DottedPath(path), last(path).Name, name)
		case wantsIndex:
			wantsIndex = false
		default:
			field := Find(fields, name)
			if field == nil {
				return m.explainMissing(path, name)
			}
			path, fields, wantsIndex = append(path, field), field.Fields, field.Nesting != Object
		}
	}
	return ""
}
