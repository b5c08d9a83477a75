package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/needs"
)

// A child module is one that a blueprint calls and that is no blueprint. Nothing is added to its code, so that code
// must meet the house rules by itself.

func (b *blueprintBuilder) checkChildren(providers []*model.Provider, blocks []*config.Module) {
	b.checkUncheckedCalls()
	for _, dir := range b.code() {
		for _, call := range dir.Calls {
			b.checkReadable(dir, call, blocks)
		}
	}
	for _, child := range b.blueprint.Children {
		folder := *b.blueprint.Folder
		folder.Code = child
		for _, use := range needs.Providers(child) {
			fitting := candidates(&folder, use.Name, providers)
			if b.requireForChild(child, use, fitting) && use.Resource != nil && len(fitting) > 0 {
				b.checkChildResource(child, use.Resource, fitting[0], blocks)
			}
		}
	}
	b.sortRequirements()
}

func (b *blueprintBuilder) checkUncheckedCalls() {
	var addresses []string
	for _, call := range b.blueprint.Code.Calls {
		if b.blueprint.Called[call] == nil {
			addresses = append(addresses, addrs.CallBlock(call.Name))
		}
	}
	for _, entry := range b.blueprint.Settings.Unchecked {
		if !slices.Contains(addresses, entry.Path) {
			b.fail(entry.Range, "Unknown child module", `%q is no call of a child module. Write it as "module.NAME".%s`,
				entry.Path, suggest.Sentence(entry.Path, addresses))
		}
	}
}

// topCall gives the address of the blueprint's own call that leads to a call in dir, and whether it is to be checked.
func (b *blueprintBuilder) topCall(dir *load.Dir, call *load.Block) (address string, isChecked bool) {
	for ; dir.Caller != nil; dir = dir.Caller {
		call = dir.Call
	}
	address = addrs.CallBlock(call.Name)
	isNamed := func(entry *config.Rule) bool { return entry.Path == address }
	return address, !slices.ContainsFunc(b.blueprint.Settings.Unchecked, isNamed)
}

// checkReadable refuses a call whose code is not at hand, if there is any rule that it could break.
func (b *blueprintBuilder) checkReadable(dir *load.Dir, call *load.Block, blocks []*config.Module) {
	source := dir.Source(call)
	address, isChecked := b.topCall(dir, call)
	ruling := slices.IndexFunc(blocks, decidesValues)
	if ruling < 0 || !isChecked || source.Dir != "" && !source.ReadsVariable {
		return
	}
	b.fail(source.Range, "House rules in a child module", "The rules for %q cannot be checked in this module, whose "+
		"source is remote or variable. Put its code into the blueprint's folder, or accept that with unchecked = [%q].",
		blocks[ruling].Glob.Pattern, address)
}

// decidesValues is false for a module block that only shapes the interface of modules.
func decidesValues(block *config.Module) bool {
	return len(block.Sets)+len(block.Validations) > 0 || block.Lifecycle != config.Lifecycle{} ||
		slices.ContainsFunc(block.Rules, isAboutValue)
}

func isAboutValue(rule *config.Rule) bool {
	return rule.Action != config.Hide && rule.Action != config.Expose
}

// requireForChild names a child's provider in the module too, since a test can mock only those that the module names.
func (b *blueprintBuilder) requireForChild(
	child *load.Dir, use needs.ProviderUse, fitting []*model.Provider,
) (isKnown bool) {
	source := child.ProviderSource(use.Name)
	address, _ := addrs.ParseProvider(source)
	if len(fitting) > 0 && fitting[0].Address != address {
		b.fail(use.Place, "Provider of a child module", "Terraform takes this for %s, since a child module does not "+
			"inherit sources. Add %s = { source = %q } to its required_providers.", source, use.Name, fitting[0].Source())
		return false
	}
	isNamed := slices.ContainsFunc(b.blueprint.Requirements, func(own model.Requirement) bool {
		ownAddress, _ := addrs.ParseProvider(own.Source)
		return own.Name == use.Name || ownAddress == address
	})
	if !isNamed && source != load.BuiltInProvider {
		requirement := model.Requirement{Name: use.Name, Source: source, Constraint: writtenConstraint(child, use.Name)}
		if requirement.Constraint == "" && len(fitting) == 1 {
			requirement.Constraint = fitting[0].VersionConstraint()
		}
		b.blueprint.Requirements = append(b.blueprint.Requirements, requirement)
	}
	return true
}

func (b *blueprintBuilder) checkChildResource(
	child *load.Dir, written *load.Resource, provider *model.Provider, blocks []*config.Module,
) {
	target := model.Target{Provider: provider, Kind: schema.Kind(written.Kind), Type: written.Type}
	if !provider.Schema.Has(target.Kind, target.Type) {
		return
	}
	resource, err := readModule(target)
	if err != nil {
		b.note(err, written.DefRange)
		return
	}
	resource.module.Primary.Written = written
	b.childResources = append(b.childResources, resource.module.Primary)
	address, isChecked := b.topCall(child.Caller, child.Call)
	if !isChecked {
		return
	}
	if rule := unmetRule(resource.module.Primary, child.LocalExprs(), rulesFor(resource, blocks)); rule != "" {
		b.fail(written.DefRange, "House rule in a child module", "%s, and a child module is copied as it is. Move the "+
			"block to the top of the blueprint, make the child a blueprint, or accept that with unchecked = [%q].",
			rule, address)
	}
	if provider == b.primary.resource.Provider {
		b.checkChildPlacement(resource.module.Primary, address)
	}
}

// checkChildPlacement warns of a block that stays in the provider's default place when a caller moves the primary.
func (b *blueprintBuilder) checkChildPlacement(resource *model.Resource, call string) {
	for _, dotted := range placementPaths {
		own, primary := resource.Lookup(dotted), b.primary.resource.Lookup(dotted)
		if own == nil || primary == nil || !isString(own.Last()) || own.Last().Role != model.Optional ||
			primary.Last().Role == model.ReadOnly || resource.Written.Attributes["provider"] != nil {
			continue
		}
		if slices.Contains(argumentsAt(resource.Written, own), nil) {
			b.warn(resource.Written.DefRange, "%s is in a child module, and does not follow the %s of %s; pass that "+
				"in, or accept it with unchecked = [%q]", resource.Written.Address(), dotted, b.primary.resource.Reference(), call)
		}
	}
}

// argumentsAt lists what the blocks around a field write for it. It has a nil for each way in which the field can be
// left out: by a block, for lack of a block, or by a dynamic block that makes none.
func argumentsAt(written *load.Resource, path model.Path) []hcl.Expression {
	if written.Syntax != nil {
		return argumentsIn(written.Syntax.Body, path)
	}
	if attribute := written.Attributes[path[0].Name]; attribute != nil && len(path) == 1 {
		return []hcl.Expression{attribute.Expr}
	}
	return []hcl.Expression{nil}
}

// argumentsIn gives an empty object for a field that is a block.
func argumentsIn(body *hclsyntax.Body, path model.Path) (arguments []hcl.Expression) {
	if attribute := body.Attributes[path[0].Name]; attribute != nil && len(path) == 1 {
		return []hcl.Expression{attribute.Expr}
	}
	hasPlainBlock := false
	for _, block := range body.Blocks {
		content := tfexpr.BlockContent(block)
		switch {
		case content == nil || tfexpr.BlockName(block) != path[0].Name:
			continue
		case len(path) == 1:
			arguments = append(arguments, &hclsyntax.ObjectConsExpr{})
		default:
			arguments = append(arguments, argumentsIn(content, path[1:])...)
		}
		hasPlainBlock = hasPlainBlock || block.Type != "dynamic"
	}
	if !hasPlainBlock {
		arguments = append(arguments, nil)
	}
	return arguments
}

// unmetRule describes a rule that a block is not sure to meet as it is written. It is "" if there is none.
func unmetRule(resource *model.Resource, locals map[string]hcl.Expression, rules *houseRules) (unmet string) {
	values := newScope(locals, nil)
	model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
		var place *hcl.Range
		switch rule := rules.byField[field]; {
		case rules.sets[field] != nil:
			place = &rules.sets[field][0].Range
		case rules.validations[field] != nil:
			place = &rules.validations[field][0].Range
		case rule != nil && isAboutValue(rule) && !meets(resource.Written, path, rule, values):
			place = &rule.Range
		}
		if place != nil && unmet == "" {
			unmet = "The rule at " + place.String() + " is for " + path.String()
		}
		return rules.reaches(field)
	})
	if unmet == "" && rules.lifecycle.IsSet() {
		return "A module block for " + resource.Type + " has lifecycle settings"
	}
	return unmet
}

func meets(written *load.Resource, path model.Path, rule *config.Rule, values *tfexpr.Scope) bool {
	return !slices.ContainsFunc(argumentsAt(written, path), func(argument hcl.Expression) bool {
		if argument == nil {
			return rule.Action == config.Require || !rule.Value.IsNull()
		}
		value := values.Value(argument)
		if rule.Action != config.Fix {
			return !isNeverNull(argument, value)
		}
		field := path.Last()
		return field.Syntax == model.Block || !value.IsWhollyKnown() || !isSameValue(field, value, rule.Value)
	})
}
