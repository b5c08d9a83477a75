package walk

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// follower is a member's field that takes the value of one of the primary's inputs, unless the caller sets it.
type follower struct {
	member *part
	// target starts at the member's fields, and source at a variable.
	target, source model.Path
	// share is the entry of `share` that asks for it. It is nil for placement.
	share *config.Rule
}

// findFollowers pairs the members' fields with the inputs that they follow. It runs before the blueprint's own rules,
// since a field that follows is no longer required, and so can be hidden.
func (b *blueprintBuilder) findFollowers(own *houseRules) (followers []follower) {
	for _, rule := range b.blueprint.Settings.Share {
		source := b.sharedInput(rule)
		if source == nil {
			continue
		}
		before := len(followers)
		for _, p := range b.members() {
			followers = append(followers, b.followersOf(p, source, rule)...)
		}
		if len(followers) == before {
			b.fail(rule.Range, "Nothing to share with", "No member takes %q. Take it out of share.", rule.Path)
		}
	}
	isSettled := func(input *model.Field) bool {
		return own.byField[input] != nil ||
			slices.ContainsFunc(followers, func(f follower) bool { return f.target.AsInput().Last() == input })
	}
	isFollowing := map[*model.Field]bool{}
	followers = slices.DeleteFunc(append(followers, b.placementFollowers(isSettled)...), func(f follower) bool {
		isRepeated := isFollowing[f.target.Last()]
		isFollowing[f.target.Last()] = true
		return isRepeated
	})
	for _, f := range followers {
		f.relax(own)
	}
	return followers
}

// sharedInput resolves an entry of `share`. It is nil if that is refused.
func (b *blueprintBuilder) sharedInput(rule *config.Rule) model.Path {
	path, found := b.base.resolve(rule.Path)
	if !found {
		b.fail(rule.Range, "Unknown path", "%s", b.base.checkInput(rule.Path))
		return nil
	}
	path = path.AsInput()
	isCollection := func(field *model.Field) bool { return field.Shape != model.Object }
	switch {
	case slices.ContainsFunc(b.members(), func(p *part) bool { return p.resource.Inputs == path[0] }):
		b.fail(rule.Range, "Cannot be shared", "%q belongs to a member. Name an input of %s.", rule.Path,
			b.module.Primary.Reference())
	case !path.IsInput():
		b.fail(rule.Range, "Not an input", "A caller cannot set %q, so there is nothing to share. "+
			"Write the value in each member instead.", rule.Path)
	case slices.ContainsFunc(path[:len(path)-1], isCollection):
		b.fail(rule.Range, "Cannot be shared", "%q lies inside a list or a map, so it has no single value.", rule.Path)
	case len(path) > 1 && path.Last().WriteOnly:
		b.fail(rule.Range, "Cannot be shared", "%q is write-only. Read it in each member that needs it.", rule.Path)
	default:
		return path
	}
	return nil
}

// followersOf finds a shared input in one member. A block that the blueprint writes is shared field by field.
func (b *blueprintBuilder) followersOf(p *part, source model.Path, rule *config.Rule) (followers []follower) {
	// A moved input is the same argument as before, whatever else has its new name.
	target := p.resource.Lookup(b.pathBeforeMoves(source))
	if target == nil {
		target = p.resource.Lookup(source.String())
	}
	if target == nil || !source.IsInput() || slices.Equal(target.AsInput(), source) {
		return nil
	}
	from, to := source.Last(), target.Last()
	if from.Shape == model.Object && (from.IsOpened() || to.IsOpened()) {
		for _, inner := range from.Fields {
			if !inner.WriteOnly {
				followers = append(followers, b.followersOf(p, append(slices.Clip(source), inner).AsInput(), rule)...)
			}
		}
		return followers
	}
	if !b.canFollow(p, target) || b.isEphemeral(from) && !to.WriteOnly {
		return nil
	}
	return []follower{{member: p, target: target, source: source, share: rule}}
}

func (b *blueprintBuilder) isEphemeral(field *model.Field) bool {
	return field.WriteOnly || b.base.isDeclared(field) && b.base.rootOf(field).declaration.Ephemeral
}

// canFollow reports whether a member's field is free to take the primary's value. It is not if the blueprint or a
// house rule decides it.
func (b *blueprintBuilder) canFollow(p *part, target model.Path) bool {
	for _, outer := range target[:len(target)-1] {
		isGiven := outer.IsInput() || outer.Role == model.Derived
		if !outer.IsOpened() && (!isGiven || outer.Binding.Written != nil || outer.Binding.Expressions != nil) {
			return false
		}
	}
	field := target.Last()
	switch written, sets := field.Binding.Written, p.rules.sets[field]; {
	case field.Role == model.ReadOnly, field.Role == model.Fixed, field.Inexpressible:
		return false
	case len(sets) > 0 && !readsInput(sets[0]):
		return false
	case written == nil:
		return field.IsInput() || !isUnwanted(target)
	case written.Expr == nil || tfexpr.IsNull(written.Expr):
		return false
	default:
		// The keys of a written map win, so further ones take nothing away from the blueprint.
		return target.AsInput().Last().IsInput() || isPlainMap(field)
	}
}

func isPlainMap(field *model.Field) bool { return field.Shape == model.Plain && field.Type.IsMapType() }

// relax drops the member's own default, or its being required, where that would hide the primary's value.
func (f follower) relax(own *houseRules) {
	from, to := f.source.Last(), f.target.AsInput().Last()
	if to.HasDefault() && from.HasDefault() && to.Value.RawEquals(from.Value) {
		to.Value = cty.NilVal // one house rule gave both their default, and the primary's input carries it
	}
	if f.member.resource.Called != nil && !isPlainMap(to) && f.target.Last().Binding.Written == nil {
		to.Value = cty.NilVal // the called module gets its default back if both are null
	}
	isAlwaysGiven := func(field *model.Field) bool {
		rule := own.byField[field]
		return field.Role == model.Required || field.HasDefault() || field.IsOpened() ||
			rule != nil && (rule.Action == config.Require || rule.Action == config.Default)
	}
	if to.Role == model.Required && !slices.ContainsFunc(f.source, func(f *model.Field) bool {
		return !isAlwaysGiven(f)
	}) {
		to.Role, to.MinItems, to.NotNull = model.Optional, 0, false
	}
}

// bindFollower makes a field default to the primary's input, before any set rule sees the value.
func (b *blueprintBuilder) bindFollower(f follower) {
	from, to := f.source.Last(), f.target.Last()
	input := f.target.AsInput().Last()
	isMap := isPlainMap(to)
	switch {
	case f.share != nil && !f.source.IsInput() && from.Role != model.Fixed:
		b.fail(f.share.Range, "Not an input", "%q is hidden, so there is nothing to share. Take it out of share.",
			f.source)
		return
	case !f.source.IsInput() && !model.IsPresent(from.Value), !b.canFollow(f.member, f.target):
		return
	case !isMap && (input.HasDefault() || input.Role == model.Required):
		return
	case !takesValueOf(to, from):
		b.warn(f.member.resource.Written.DefRange, "%s does not share %q, which is of another type there",
			f.member.resource.Reference(), f.source)
		return
	}
	value := b.referenceTo(f.source)
	if written := to.Binding.Written; written != nil && readsWhole(written.Expr, value) {
		return // the blueprint has done it by hand
	}
	hasOwnValue := input.IsInput() || to.Binding.Written != nil || model.IsPresent(input.Value)
	sharedMap := ""
	switch {
	case !hasOwnValue:
	case isMap && from.Role == model.Optional && !from.HasDefault():
		// merge would turn two nulls into an empty map. A comparison would take a mark from a secret entry.
		sharedMap = value
		value = fmt.Sprintf("length(%s[*]) == 0 ? input : merge(%[1]s, input)", value)
	case isMap:
		value = "merge(" + value + ", input)"
	case to.Shape == model.Plain && to.Type.IsPrimitiveType():
		value = "input != null ? input : " + value
	case to.Syntax == model.Block || to.Shape == model.Object:
		value = "length(input[*]) > 0 ? input : " + value
	default:
		// Unlike no blocks, an empty list is a value of the member's own.
		// The comparison must not take a mark from a secret element.
		value = "nonsensitive(sensitive(input != null)) ? input : " + value
	}
	to.Binding.Expressions = slices.Insert(to.Binding.Expressions, 0, generatedExpression(value))
	if from.HoldsSensitive() {
		to.Binding.Sensitive = true
		f.member.passSecret(to)
	}
	to.Binding.Expressions[0].SharedMap = sharedMap
	switch {
	case !input.IsInput():
		to.Role = model.Derived
	case isMap:
		input.Description = model.Sentences(input.Text(),
			fmt.Sprintf("These entries are added to the module's `%s`.", f.source))
	default:
		input.Description = model.Sentences(input.Text(),
			fmt.Sprintf("Here it defaults to the module's `%s`.", f.source))
	}
	for _, outer := range f.target[:len(f.target)-1] {
		outer.Binding.HoldsExpression = true
	}
}

// readsWhole reports whether an expression has the reference, and not just a longer one that starts like it.
func readsWhole(expr hcl.Expression, reference string) bool {
	return slices.ContainsFunc(expr.Variables(),
		func(read hcl.Traversal) bool { return tfexpr.Spell(read) == reference })
}

func takesValueOf(to, from *model.Field) bool {
	if to.Shape != model.Plain {
		return to.ValueType().Equals(from.ValueType()) && !holdsWriteOnly(to) && !holdsWriteOnly(from)
	}
	_, err := convert.Convert(cty.UnknownVal(from.ValueType()), to.Type)
	return err == nil
}

// referenceTo spells how the module's code reads an input, or the value that a rule fixes in its place.
func (b *blueprintBuilder) referenceTo(path model.Path) string {
	if !path.IsInput() {
		return tfexpr.Literal(path.Last().Value)
	}
	reference, mayBeNull := "var."+b.base.rootOf(path[0]).name, false
	for i, field := range path[1:] {
		outer := path[i]
		if outer.Role == model.Optional && !outer.HasDefault() &&
			(!outer.IsOpened() || outer.Binding.Written.MayBeUnset) {
			mayBeNull = true
		}
		reference += "." + field.Name
	}
	if mayBeNull || path[0].ValueType().HasDynamicTypes() && len(path) > 1 {
		return "try(" + reference + ", null)"
	}
	return reference
}

// generatedExpression parses code that tfmodgen writes in the manner of a set rule. Its only slots are for `input`.
func generatedExpression(text string) *model.Expression {
	expr, _ := tfexpr.Parse(text)
	expression := &model.Expression{Code: tfexpr.Code{Expr: expr, File: []byte(text)}}
	for _, reference := range expr.Variables() {
		if reference.RootName() == "input" {
			expression.Slots = append(expression.Slots, model.Slot{Range: reference[0].SourceRange()})
		}
	}
	return expression
}

func (b *blueprintBuilder) warn(place hcl.Range, format string, args ...any) {
	b.module.Warnings = append(b.module.Warnings,
		fmt.Sprintf("%s:%d: %s", place.Filename, place.Start.Line, fmt.Sprintf(format, args...)))
}
