package walk

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// findVariableReads lists, for each variable that the code names, the places where it does.
func (b *blueprintBuilder) findVariableReads() {
	b.variableReads = map[string][]hcl.Range{}
	for _, block := range b.codeBlocks() {
		eachAttribute(block.Body, func(attribute *hclsyntax.Attribute) {
			for _, reference := range attribute.Expr.Variables() {
				if name := referencedVariable(reference); name != "" {
					b.variableReads[name] = append(b.variableReads[name], reference.SourceRange())
				}
			}
		})
	}
}

// checkMemberName refuses a member whose code reads the name that its author may expect, if its variable has another.
// All is well if some code reads the real name, or if the expected name is a variable that the blueprint declares.
func (b *blueprintBuilder) checkMemberName(p *part) {
	name := p.resource.Inputs.Name
	if b.variableReads[name] != nil {
		return
	}
	expected := []string{p.name}
	if p.name != p.resource.Label {
		expected = append(expected, p.resource.Label, nameByType(p, b.primary))
	}
	for _, wanted := range expected {
		owner := b.base.root(wanted)
		if wanted == name || owner != nil && owner.declaration != nil {
			continue
		}
		isArgument := owner != nil && slices.Contains(b.module.Primary.Fields, owner.field)
		if place, isRead := b.readInside(p, wanted); isRead && (owner == nil || owner.field.IsInput()) {
			b.fail(place, "Ambiguous name", "%s The variable of %s is var.%s. Read that, or give the block another label.",
				b.whoElseHas(wanted, isArgument), p.resource.Reference(), name)
			return
		}
		if isArgument && wanted == p.name && owner.field.IsInput() && !b.isNamedBySettings(name) {
			b.warn(p.resource.Written.DefRange, "%q is an argument of %s, so the input of %s is %q; if that is meant, "+
				"say so with expose = [%[4]q]", wanted, b.module.Primary.Reference(), p.resource.Reference(), name)
		}
	}
}

func (b *blueprintBuilder) whoElseHas(name string, isArgument bool) string {
	if isArgument {
		return "var." + name + " is the argument of " + b.module.Primary.Reference() + "."
	}
	return "var." + name + " could stand for more than one resource."
}

// readInside finds where a block reads a variable, itself or through locals.
func (b *blueprintBuilder) readInside(p *part, variable string) (place hcl.Range, isRead bool) {
	eachAttribute(p.resource.Written.Syntax.Body, func(attribute *hclsyntax.Attribute) {
		// `policy = var.policy` passes the primary's argument on.
		isPassedOn := attribute.Name == variable && model.Find(b.module.Primary.Fields, variable) != nil
		if !isRead && !isPassedOn && b.readsVariable(attribute.Expr, variable) {
			place, isRead = attribute.Expr.Range(), true
		}
	})
	return place, isRead
}

// isNamedBySettings reports whether a path in the blueprint's settings starts at a variable.
func (b *blueprintBuilder) isNamedBySettings(variable string) bool {
	rules := b.blueprint.Settings.Rules
	named := slices.Concat(rules.Rules, rules.Only, rules.Example)
	for _, input := range b.blueprint.Settings.Inputs {
		named = append(named, cmp.Or(input.From, input.Adds, &config.Rule{Path: input.Path}))
	}
	for _, rule := range named {
		if path, _ := b.base.resolve(rule.Path); len(path) > 0 && path[0] == b.base.root(variable).field {
			return true
		}
	}
	return false
}
