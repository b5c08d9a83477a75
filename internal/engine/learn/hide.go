package learn

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk"
)

// OpenConflicts names the inputs that no caller can use, because the provider does not take them together with
// a value that the module always sets. It returns "" if there are none.
func OpenConflicts(module *model.Module) string {
	var inputs, conflicts []string
	for _, resource := range module.Resources {
		for _, group := range resource.Hints().Groups {
			for _, dotted := range group.Of {
				path, input := resource.Lookup(dotted), module.InputPath(resource, dotted)
				if group.Rule == hints.AtLeastOne || !path.IsInput() || !canHide(path.Last()) || slices.Contains(inputs, input) {
					continue
				}
				if i := slices.IndexFunc(group.Of,
					func(other string) bool { return isSetBeside(module, resource.Lookup(other), path) }); i >= 0 {
					inputs, conflicts = append(inputs, input), append(conflicts,
						fmt.Sprintf("%s conflicts with %s.%s", input, resource.Reference(), group.Of[i]))
				}
			}
		}
	}
	if len(inputs) == 0 {
		return ""
	}
	return fmt.Sprintf("%s: a call that sets one of these fails, since the other is always set: %s; %s", module.Dir(),
		strings.Join(conflicts, ", "), module.HideAdvice(inputs))
}

func canHide(field *model.Field) bool {
	return field.Role == model.Optional && field.Binding.Written == nil && field.Binding.Expressions == nil
}

// isSetBeside reports whether the module sets the field at path whenever a caller sets the one at input.
func isSetBeside(module *model.Module, path, input model.Path) bool {
	if path == nil || slices.Equal(path, input) {
		return false
	}
	for _, outer := range path[:len(path)-1] {
		if !slices.Contains(input, outer) && !outer.NotNull && outer.Role != model.Required &&
			!walk.IsAlwaysSet(module, outer) {
			return false
		}
	}
	return walk.IsAlwaysSet(module, path.Last())
}

const (
	// variantsPerRound trades the runs of Terraform against the modules in each.
	variantsPerRound = 8
	mostHidden       = 12
)

// findHides finds the inputs whose opening makes the provider refuse a blueprint while variables are unknown.
// It opens ever more of the candidates, in order, and hides each at which the refusal starts. It
// returns nil if the provider refuses the blueprint with all of them hidden too.
func (c *composer) findHides(
	ctx context.Context, module *model.Module, problems []verify.Problem,
) (hidden []string, err error) {
	candidates := c.hideCandidates(module, problems)
	// With the first `accepted` candidates open the blueprint is valid, and with the first `refused` it is not.
	accepted, refused := -1, len(candidates)
	for len(candidates) > 0 && len(hidden) <= mostHidden {
		var counts []int
		var variants []*model.Module
		for n := accepted + 1; n <= min(refused, len(candidates)); n += (refused-accepted)/variantsPerRound + 1 {
			variant, err := c.buildHiding(module, slices.Concat(hidden, candidates[n:]))
			if err != nil {
				return nil, err
			}
			counts, variants = append(counts, n), append(variants, variant)
		}
		c.Status("Looking for the inputs that the provider refuses in " + module.Name())
		results, err := c.plans.results(ctx, variants)
		if err != nil {
			return nil, err
		}
		for i, result := range results {
			// Any error before the plan may have kept the provider from being asked.
			if result.BeforePlan {
				refused = counts[i]
				break
			}
			accepted = counts[i]
		}
		switch {
		case refused == 0:
			return nil, nil
		case accepted == len(candidates):
			return hidden, nil
		case refused == accepted+1:
			hidden, accepted, refused = append(hidden, candidates[accepted]), refused, len(candidates)+1
			if accepted == len(candidates) {
				return hidden, nil
			}
		}
	}
	return nil, nil
}

// isRefusal reports whether a resource failed before any value was known.
func isRefusal(result *verify.Result) bool {
	return result.BeforePlan && slices.ContainsFunc(result.Problems, func(p verify.Problem) bool {
		return p.Resource != ""
	})
}

// hideCandidates lists the inputs that the provider sees as unknown in the resources at fault, and that a rule may
// hide.
func (c *composer) hideCandidates(module *model.Module, problems []verify.Problem) (candidates []string) {
	for _, resource := range module.Resources {
		if !slices.ContainsFunc(problems, func(p verify.Problem) bool { return p.Resource == resource.Reference() }) {
			continue
		}
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			if input := module.InputPath(resource, path.String()); canHide(field) {
				// The build fails if the blueprint's code reads the input.
				if _, err := c.buildHiding(module, []string{input}); err == nil {
					candidates = append(candidates, input)
				}
			}
			return field.IsOpened()
		})
	}
	return candidates
}

func (c *composer) buildHiding(module *model.Module, inputs []string) (*model.Module, error) {
	folder, settings, rules := *module.Blueprint.Folder, *module.Blueprint.Settings, *module.Blueprint.Settings.Rules
	folder.Settings, settings.Rules, rules.Rules = &settings, &rules, slices.Clone(rules.Rules)
	for _, input := range inputs {
		rules.Rules = append(rules.Rules, &config.Rule{Action: config.Hide, Path: input})
	}
	return walk.BuildBlueprint(&folder, c.providers, c.Request.Rules)
}
