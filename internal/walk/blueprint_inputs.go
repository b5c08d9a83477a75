package walk

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/conform"
)

// ownRules checks the paths in the blueprint's settings. It applies `expose` at once, since the code may read those.
func (b *blueprintBuilder) ownRules() *houseRules {
	block := b.blueprint.Settings.Rules
	for _, claim := range claimsOf(block) {
		if problem := claim.problem(b.base); problem != nil {
			b.fail(claim.place, "Unknown path", "%s", problem)
		}
	}
	own := newHouseRules(b.module.Primary.Provider)
	own.outputs = &config.Outputs{ReadOnly: true}
	own.add(b.base, block)
	b.base.applySettings(own)
	for _, rule := range block.Rules {
		path, found := b.base.resolve(rule.Path)
		switch {
		case !found:
		case b.base.isDeclared(path[0]):
			b.fail(rule.Range, "Rule for a written variable", "Change the variable block of %q instead.", path[0].Name)
		case rule.Action == config.Expose && path.Last().Role != model.Hidden && !path.Last().IsInput():
			b.fail(rule.Range, "Contradicts a house rule", "A house rule gives the value of %q. Put the type into that "+
				"block's except.", rule.Path)
		case rule.Action == config.Expose:
			for _, field := range path {
				if field.Role == model.Hidden {
					field.Role = model.Optional
				}
			}
		}
	}
	for field, validations := range own.validations {
		if b.base.isDeclared(field) {
			b.fail(validations[0].Range, "Rule for a written variable", "Put this validation into the variable block of %q.",
				field.Name)
		}
	}
	return own
}

// settleInputs decides which fields are inputs, and which of those are required.
func (b *blueprintBuilder) settleInputs(own *houseRules) {
	for _, p := range append(b.members(), b.primary) {
		b.settleWritten(p, own)
	}
	followers := b.findFollowers(own)
	for _, r := range b.base.roots {
		if r.declaration == nil {
			b.applyOwnRules(model.Path{r.field}, own)
		}
	}
	reads := slices.SortedFunc(maps.Values(b.reads), func(x, y model.Path) int {
		return cmp.Compare(x.String(), y.String())
	})
	if own.only != nil {
		needed := slices.DeleteFunc(slices.Clone(reads), func(path model.Path) bool { return path.Last().IsOpened() })
		for _, f := range followers {
			if f.share != nil {
				needed = append(needed, f.source)
			}
		}
		b.note(b.base.keepOnly(own.only, append(needed, b.base.neededByRules(own)...)), b.blueprint.Settings.Range)
	}
	isOptional := b.findOptional()
	b.checkNullTests(isOptional)
	for _, path := range reads {
		if field := path.Last(); field.Role == model.Optional && !field.HasDefault() &&
			(isOptional[field] || !field.IsOpened()) && b.failsWithout(path) {
			field.Role = model.Required
			for _, outer := range slices.Backward(path[:len(path)-1]) {
				if outer.HasDefault() && !outer.IsOpened() && !givesRequired(outer) {
					outer.Role, outer.Value = model.Required, cty.NilVal
				}
			}
		}
	}
	for _, f := range followers {
		b.bindFollower(f)
	}
	for _, r := range b.base.roots {
		if r.field.IsOpened() {
			b.settleOpened(r.field, isOptional)
		}
	}
}

// settleWritten takes away the input of a written field, unless the blueprint reads it.
func (b *blueprintBuilder) settleWritten(p *part, own *houseRules) {
	model.Visit(p.resource.Fields, func(field *model.Field, _ model.Path) bool {
		if field.Binding.Written == nil || field.IsOpened() {
			return field.IsOpened()
		}
		switch rule := p.rules.byField[field]; {
		case b.reads[field] == nil:
			if rule := own.byField[field]; rule != nil && rule.Action != config.Hide {
				b.fail(rule.Range, "Not an input", "The blueprint writes %q at %s, and does not read that input.", rule.Path,
					field.Binding.Written.Range)
			}
			field.Role = model.Derived
		case rule == nil || rule.Action != config.Require:
			field.Role, field.MinItems = model.Optional, 0
		}
		return false
	})
}

// applyOwnRules goes innermost first, so that a default for an object is checked against what is left in it.
func (b *blueprintBuilder) applyOwnRules(path model.Path, own *houseRules) {
	field := path.Last()
	if !own.reaches(field) || field.Binding.From != nil {
		return
	}
	for _, inner := range field.Fields {
		b.applyOwnRules(append(slices.Clip(path), inner), own)
	}
	switch rule := own.byField[field]; {
	case rule == nil || rule.Action == config.Expose:
	case rule.Action == config.Hide:
		b.hideInput(path, rule)
	case !path.IsInput():
		b.fail(rule.Range, "Not an input", "The module does not take %q. Name it in expose too, if it is deprecated or "+
			"hidden.", rule.Path)
	default:
		b.note(b.base.applyRule(rule, path), rule.Range)
	}
}

func (b *blueprintBuilder) hideInput(path model.Path, rule *config.Rule) {
	switch field := path.Last(); {
	case !field.IsInput():
	case b.reads[field] != nil:
		b.fail(rule.Range, "Hidden input is read", "The blueprint's code reads %q. Take it out of there, or out of hide.",
			path)
	case field.IsOpened():
		for _, inner := range field.Fields {
			b.hideInput(append(slices.Clip(path), inner), rule)
		}
	case field.Role == model.Required:
		b.fail(rule.Range, "Required input hidden", "%q is required. Write it in the blueprint, or take it out of hide.",
			path)
	default:
		b.note(b.base.takeAway(path, "the blueprint hides it"), rule.Range)
	}
}

// settleOpened makes the object of a member or an opened block required, optional or no input, by the inputs in it.
func (b *blueprintBuilder) settleOpened(field *model.Field, isOptional map[*model.Field]bool) {
	if field.Binding.From != nil {
		return // it is settled at its new place
	}
	for _, inner := range field.Fields {
		if inner.IsOpened() {
			b.settleOpened(inner, isOptional)
		}
	}
	switch {
	case !slices.ContainsFunc(field.Fields, (*model.Field).IsInput) && b.reads[field] == nil:
		field.Role, field.Value = model.Derived, cty.NilVal
	case field.Role == model.Required, isOptional[field] && !field.HasDefault():
	default:
		if !field.HasDefault() {
			field.Value = cty.EmptyObjectVal
			if field.Shape == model.List {
				field.Value = cty.EmptyTupleVal
			}
		}
		if !givesRequired(field) {
			field.Role, field.Value = model.Required, cty.NilVal
		}
	}
}

// givesRequired reports whether a field's default has all that is required inside it.
func givesRequired(field *model.Field) bool {
	_, err := conform.Value(field, field.Value, "", conform.AsDefault)
	return err == nil
}
