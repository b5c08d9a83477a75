package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// claim is a path that a module block names. At least one of the types that the block matches must have it.
type claim struct {
	place hcl.Range
	// problem says why a type lacks the path, or returns nil if the type has it.
	problem func(*builder) *pathProblem
}

// pathProblem is why a path leads nowhere, and a sentence that offers a near one if there is any.
type pathProblem struct{ cause, suggestion string }

func (p *pathProblem) String() string { return p.cause + p.suggestion }

// checkRules checks each module block against all the types that it matches, whether this run builds them or not.
func (r Request) checkRules() error {
	if r.Lenient || len(r.Rules) == 0 {
		return nil
	}
	var all []model.Target
	for _, provider := range r.Providers {
		all = append(all, provider.Targets()...)
	}
	var diags hcl.Diagnostics
	for _, block := range r.Rules {
		matched := slices.DeleteFunc(slices.Clone(all), func(t model.Target) bool { return !matches(block, t) })
		mayBeForOthers := r.OtherProviders || len(matched) == 0 && !r.AllProviders
		if mayBeForOthers && !r.isMeantFor(block) {
			continue
		}
		if len(matched) == 0 {
			return noMatch(block.Glob, all)
		}
		if err := r.checkGlobs(block.Except, all, anyKind); err != nil && !r.OtherProviders && r.AllProviders {
			return err
		}
		diags = append(diags, checkClaims(block, matched)...)
	}
	if diags.HasErrors() {
		return diags
	}
	return nil
}

func (r Request) isMeantFor(block *config.Module) bool {
	return slices.ContainsFunc(r.Providers, func(p *model.Provider) bool {
		return strings.HasPrefix(block.Glob.Pattern, p.LocalName()+"_")
	})
}

func checkClaims(block *config.Module, matched []model.Target) (diags hcl.Diagnostics) {
	claims := claimsOf(block)
	problems := make([]*pathProblem, len(claims))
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
			held[i] = held[i] || problem == nil
			// Of the types that lack a path, one with a near name helps most.
			if problem != nil && (problems[i] == nil || problems[i].suggestion == "" && problem.suggestion != "") {
				problems[i] = problem
			}
		}
	}
	for i, claim := range claims {
		switch {
		case held[i] || problems[i] == nil:
		case len(matched) == 1:
			diags = append(diags, tfexpr.ErrorAt(claim.place, "Unknown path", "%s", problems[i])...)
		default:
			diags = append(diags, tfexpr.ErrorAt(claim.place, "Unknown path",
				"None of the %d types that match %q has this path. %s", len(matched), block.Glob.Pattern, problems[i])...)
		}
	}
	return diags
}

func claimsOf(block *config.Module) []claim {
	var claims []claim
	for _, rule := range slices.Concat(block.Rules, block.Sets, block.Only, block.Example) {
		if rule.Action == config.Example && slices.ContainsFunc(block.Variables, func(v *config.Variable) bool {
			return v.Name == rule.Path
		}) {
			continue
		}
		claims = append(claims, claim{rule.Range, func(m *builder) *pathProblem {
			if m.exposedResult(rule) != nil {
				return nil
			}
			return m.checkInput(rule.Path)
		}})
	}
	for _, validation := range block.Validations {
		claims = append(claims, claim{validation.Range, func(m *builder) *pathProblem {
			return m.checkInput(validation.Variable)
		}})
	}
	if block.Outputs != nil && block.Glob.Pattern != "" { // a blueprint's are checked once it has them
		for _, rule := range block.Outputs.Names {
			claims = append(claims, claim{rule.Range, func(m *builder) *pathProblem { return m.checkOutput(rule.Path) }})
		}
	}
	if ignore := block.Lifecycle.IgnoreChanges; ignore != nil {
		for _, path := range ignore.Paths {
			claims = append(claims, claim{path.SourceRange(), func(m *builder) *pathProblem { return m.checkIgnored(path) }})
		}
	}
	return claims
}

func (m *builder) checkInput(dotted string) *pathProblem {
	path, found := m.resolve(dotted)
	if found {
		return nil
	}
	return m.explainMissing(path, strings.Split(dotted, ".")[len(path)])
}

func (m *builder) explainMissing(path model.Path, name string) *pathProblem {
	where, fields, names := m.module.Name(), m.module.Primary.Fields, m.inputNames()
	if len(path) > 0 {
		where, fields, names = where+"."+path.String(), path.Last().Fields, model.InputNames(path.Last().Fields)
	}
	switch {
	case len(path) > 0 && path.Last().Shape == model.Plain:
		return &pathProblem{cause: where + " is one value, and a path cannot go into it."}
	case model.Find(fields, name) != nil:
		return &pathProblem{cause: fmt.Sprintf("%q of %s cannot be set.", name, where)}
	default:
		return &pathProblem{fmt.Sprintf("%s has no input %q.", where, name), suggest.Sentence(name, names)}
	}
}

// checkIgnored follows a path of ignore_changes, which is written as for the raw resource: with an index after each
// list.
func (m *builder) checkIgnored(traversal hcl.Traversal) *pathProblem {
	var path model.Path
	fields, wantsIndex := m.module.Primary.Fields, false
	for _, step := range traversal {
		name, isName := tfexpr.StepName(step)
		if !isName {
			name = "[index]"
		}
		switch {
		case len(path) > 0 && path.Last().Shape == model.Plain:
			if path.Last().Type.IsPrimitiveType() {
				return m.explainMissing(path, name)
			}
			return nil
		case wantsIndex && path.Last().Nesting == model.Set:
			return &pathProblem{cause: fmt.Sprintf("%s.%s is a set, which can only be ignored whole.", m.module.Primary.Type, path)}
		case wantsIndex && path.Last().Nesting == model.List && isName:
			return &pathProblem{fmt.Sprintf("%s.%s is a list.", m.module.Primary.Type, path),
				fmt.Sprintf(" Did you mean %s[0].%s?", path.Last().Name, name)}
		case wantsIndex:
			wantsIndex = false
		default:
			field := model.Find(fields, name)
			if field == nil {
				return m.explainMissing(path, name)
			}
			path, fields, wantsIndex = append(path, field), field.Fields, field.Nesting != model.Object
		}
	}
	return nil
}
