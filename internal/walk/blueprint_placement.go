package walk

import (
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
func (b *blueprintBuilder) placementFollowers() (followers []follower) {
	for _, dotted := range placementPaths {
		source := b.primary.Lookup(dotted)
		if source == nil || !isString(source.Last()) || source.Last().Role == model.ReadOnly {
			continue
		}
		for _, p := range b.parts {
			target := p.Lookup(dotted)
			if p == b.primary || p.isTwin || target == nil || !isString(target.Last()) || !hasSameProvider(p, b.primary) {
				continue
			}
			to := target.Last()
			switch {
			case to.Role == model.Required || !b.canFollow(p, target):
			case b.isPassedAsGiven(source, p, to):
				followers = append(followers, follower{member: p, target: target, source: source.AsInput()})
			case to.Binding.Written == nil && to.Binding.Expressions == nil && to.IsInput() && !to.HasDefault():
				b.warnOfPlacement(p, source)
			}
		}
	}
	return followers
}

func isString(field *model.Field) bool { return field.Shape == model.Plain && field.Type == cty.String }

// isPassedAsGiven reports whether a member's field ends up as the primary's does, if it starts from the same input.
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

// warnOfPlacement does not move the member: a module that was written whole must plan as it did.
func (b *blueprintBuilder) warnOfPlacement(p *part, source model.Path) {
	written := source.Last().Binding.Written
	if written != nil && tfexpr.IsNull(written.Expr) {
		return
	}
	value := b.primary.attributeAt(source)
	if written != nil && source.Last().Binding.Expressions == nil && len(written.Expr.Variables()) == 1 &&
		referencedVariable(written.Expr.Variables()[0]) != "" {
		value = written.String()
	}
	name := source.Last().Name
	b.warn(p.Written.DefRange, "%s does not follow the %s that is written for %s, and goes to the provider's default; "+
		"add `%s = %s` to it, or `%[4]s = null` if that is meant", p.Reference(), name, b.primary.Reference(), name, value)
}

// attributeAt spells, for a message, how other code reads a field of the block.
func (p *part) attributeAt(path model.Path) string {
	instance := p.Reference()
	if p.HasInstanceKeys() {
		instance += "[…]"
	}
	return instance + "." + strings.ReplaceAll(path.String(), ".", "[0].")
}

// hasSameProvider is false for a block that the blueprint places itself, with another configuration of the provider.
// google-beta counts as google.
func hasSameProvider(p, primary *part) bool {
	family := func(p *part) string {
		name, _, _ := strings.Cut(p.Provider.Address.Name, "-")
		return name
	}
	return family(p) == family(primary) && providerAlias(p) == providerAlias(primary)
}

// providerAlias is "" for a block that uses default configurations only.
func providerAlias(p *part) string {
	var passed []hcl.Expression
	if provider := p.Written.Attributes["provider"]; provider != nil {
		passed = append(passed, provider.Expr)
	}
	if providers := p.Written.Attributes["providers"]; providers != nil {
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
