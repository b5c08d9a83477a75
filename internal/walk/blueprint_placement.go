package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// placementPaths are the arguments by which providers say where a resource lives. A resource that leaves one out goes
// to the provider's default place. No flag in a schema tells them from a shared setting, such as a key's id.
var placementPaths = []string{
	"region", "zone", "location", "project", "project_id", "subscription_id", "metadata.namespace",
}

// placementFollowers lists the arguments that keep the other blocks where the primary is.
// A data source counts too: in the default place it would find a namesake of what it looks for.
// isSettled reports whether the blueprint's settings say something of an input.
func (b *blueprintBuilder) placementFollowers(isSettled func(*model.Field) bool) (followers []follower) {
	for _, dotted := range placementPaths {
		source := b.primary.resource.Lookup(dotted)
		if source == nil || !isString(source.Last()) || source.Last().Role == model.ReadOnly {
			continue
		}
		for _, p := range b.parts {
			if p == b.primary || p.isTwin || providerAlias(p.resource) != providerAlias(b.primary.resource) {
				continue
			}
			for _, target := range placementOf(p.resource, dotted, b.module.Primary.Provider) {
				switch to := target.Last(); {
				case to.Role == model.Required || !b.canFollow(p, target):
				case p.resource.Called != nil && to.HasDefault():
					if to.Binding.Written == nil && !isSettled(target.AsInput().Last()) {
						b.warnOfCalledDefault(p, source, target)
					}
				case b.isPassedAsGiven(source, p, to):
					followers = append(followers, follower{member: p, target: target, source: source.AsInput()})
				case to.Binding.Written == nil && to.Binding.Expressions == nil && to.IsInput() && !to.HasDefault():
					b.warnOfPlacement(p, source, target)
				}
			}
		}
	}
	return followers
}

// placementOf finds the fields that say where a block lives, if it is of the provider's family. Those of a call are
// the inputs that place the called module's own blocks, under whatever names.
func placementOf(block *model.Resource, dotted string, provider *model.Provider) (paths []model.Path) {
	add := func(input string) {
		path := block.Lookup(input)
		isKnown := func(other model.Path) bool { return slices.Equal(other, path) }
		if path != nil && isString(path.Last()) && !slices.ContainsFunc(paths, isKnown) {
			paths = append(paths, path)
		}
	}
	if familyOf(block.Provider) == familyOf(provider) {
		add(dotted)
	}
	if block.Called == nil {
		return paths
	}
	for _, inner := range block.Called.WithInputs() {
		if providerAlias(inner) != "" {
			continue
		}
		for _, path := range placementOf(inner, dotted, provider) {
			switch binding := path.Last().Binding; {
			case binding.Written != nil:
				if reference, _ := hcl.AbsTraversalForExpr(binding.Written.Expr); len(reference) == 2 {
					add(referencedVariable(reference))
				}
			case binding.Expressions == nil || inner == block.Called.Primary: // any other follows its own primary
				add(block.Called.InputPath(inner, path.String()))
			}
		}
	}
	return paths
}

func isString(field *model.Field) bool { return field.Shape == model.Plain && field.Type == cty.String }

// isPassedAsGiven reports whether the primary gets its input unchanged, or changed by the same rules as the member's
// field. Only then does following that input put the two in one place.
func (b *blueprintBuilder) isPassedAsGiven(source model.Path, p *part, to *model.Field) bool {
	from := source.Last()
	if sets := b.primary.rules.sets[from]; len(sets) > 0 && !slices.Equal(sets, p.rules.sets[to]) {
		return false
	}
	for _, outer := range source[:len(source)-1] {
		if !outer.IsOpened() && (outer.Binding.Written != nil || outer.Binding.Expressions != nil) {
			return false
		}
	}
	written, input := from.Binding.Written, source.AsInput()
	return written == nil || from.Role == model.Fixed || input.IsInput() && written.String() == b.referenceTo(input)
}

// warnOfPlacement only warns. Moving the member would change the plans of a finished module used as a blueprint.
func (b *blueprintBuilder) warnOfPlacement(p *part, source, target model.Path) {
	written := source.Last().Binding.Written
	if written != nil && tfexpr.IsNull(written.Expr) {
		return
	}
	value := b.primary.attributeAt(source)
	if written != nil && source.Last().Binding.Expressions == nil && len(written.Expr.Variables()) == 1 &&
		referencedVariable(written.Expr.Variables()[0]) != "" {
		value = written.String()
	}
	advice := fmt.Sprintf("add `%s = %s` to it, or `%[1]s = null` if that is meant", target.Last().Name, value)
	if p.resource.Called != nil && len(target) > 1 {
		advice = fmt.Sprintf("move %q to the top level of the blueprint %q, and write it here", target, p.resource.Type)
	}
	b.warn(p.resource.Written.DefRange, "%s does not follow the %s that is written for %s, and goes to the provider's "+
		"default; %s",
		p.resource.Reference(), source.Last().Name, b.primary.resource.Reference(), advice)
}

// warnOfCalledDefault does not move the call, since the called blueprint may need that one place.
func (b *blueprintBuilder) warnOfCalledDefault(p *part, source, target model.Path) {
	b.warn(p.resource.Written.DefRange, "%s does not follow the %s of %s, since %q has a default in the blueprint %q; "+
		"write that argument here, or give %q a default of your own",
		p.resource.Reference(), source.Last().Name, b.primary.resource.Reference(), target, p.resource.Type,
		b.module.InputPath(p.resource, target.String()))
}

// attributeAt spells, for a message, how other code reads a field of the block.
func (p *part) attributeAt(path model.Path) string {
	instance := p.resource.Reference()
	if p.resource.HasInstanceKeys() {
		instance += "[…]"
	}
	return instance + "." + strings.ReplaceAll(path.String(), ".", "[0].")
}

// familyOf counts google-beta as google.
func familyOf(provider *model.Provider) string {
	name, _, _ := strings.Cut(provider.Address.Name, "-")
	return name
}

// providerAlias is "" for a block that uses default configurations only. With another, the blueprint places it itself.
func providerAlias(block *model.Resource) string {
	var passed []hcl.Expression
	if provider := block.Written.Attributes["provider"]; provider != nil {
		passed = append(passed, provider.Expr)
	}
	if providers := block.Written.Attributes["providers"]; providers != nil {
		pairs, _ := hcl.ExprMap(providers.Expr)
		for _, pair := range pairs {
			passed = append(passed, pair.Value)
		}
	}
	for _, expr := range passed {
		if references := expr.Variables(); len(references) > 0 && len(references[0]) > 1 {
			alias, _ := tfexpr.StepName(references[0][1])
			return alias
		}
	}
	return ""
}
