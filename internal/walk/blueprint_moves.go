package walk

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// A moved input is a copy of its field, at the new place. The field itself becomes Derived, and its Binding.From leads
// to the copy.

// ownerOf finds the block that has a field, and the field's path in it.
func (b *blueprintBuilder) ownerOf(field *model.Field) (owner *part, path model.Path) {
	for _, p := range b.parts {
		model.Visit(p.resource.Fields, func(other *model.Field, at model.Path) bool {
			if other == field && !field.IsExtra {
				owner, path = p, slices.Clone(at)
			}
			return owner == nil
		})
	}
	return owner, path
}

// sourceOf checks that the field which a block's from or adds names can get its value from the new input.
func (b *blueprintBuilder) sourceOf(rule *config.Rule, above model.Path) (owner *part, inOwner model.Path) {
	source, found := b.inputPath(rule)
	if !found {
		return nil, nil
	}
	field := source.Last()
	owner, inOwner = b.ownerOf(field)
	if owner == nil {
		b.fail(rule.Range, "Not an argument",
			"%q is a member or a new input. Name an argument or a block of a resource.", rule.Path)
		return nil, nil
	}
	outer := source[:len(source)-1].AsInput()
	common := 0
	for common < min(len(outer), len(above)) && outer[common] == above[common] {
		common++
	}
	isRepeated := func(f *model.Field) bool { return f.Shape != model.Object }
	mayBeAbsent := func(f *model.Field) bool { return f.Role == model.Optional && !f.IsOpened() && !f.HasDefault() }
	hasOuterDefault := func(f *model.Field) bool { return f.HasDefault() && f.Value.LengthInt() > 0 }
	isRuled := func(f *model.Field) bool { return f.Binding.Expressions != nil }
	crossed := slices.Concat(outer[common:], above[common:])
	switch {
	case owner == b.primary && len(b.module.Primary.Twins) > 0:
		b.refuseForTwins(rule.Range)
	case slices.Contains(above, field):
		b.fail(rule.Range, "Input inside itself", "%q cannot be moved into itself.", rule.Path)
	case len(outer) > 0 && !outer.IsInput(), slices.ContainsFunc(outer, isClosed),
		slices.ContainsFunc(outer, isRuled):
		b.fail(rule.Range, "Not an input", "%q is inside a value that the blueprint or a house rule gives as a whole.",
			rule.Path)
	case slices.ContainsFunc(crossed, isRepeated):
		b.fail(rule.Range, "Input crosses a list",
			"%q is a list or a map, so an input cannot be moved into it or out of it.",
			crossed[slices.IndexFunc(crossed, isRepeated)].Name)
	case slices.ContainsFunc(outer[common:], mayBeAbsent):
		b.fail(rule.Range, "Input in an optional block",
			"%q is there only if a caller sets it, so the moved input could be lost. "+
				"Write that block in the blueprint, give it the default {}, or move it whole.",
			outer[common+slices.IndexFunc(outer[common:], mayBeAbsent)].Name)
	case slices.ContainsFunc(outer, hasOuterDefault):
		b.fail(rule.Range, "Input inside a default", "%q has a default as a whole. Move it whole.",
			outer[slices.IndexFunc(outer, hasOuterDefault)].Name)
	case owner.resource.Called != nil && len(inOwner) > 1 && holdsWriteOnly(field):
		b.fail(rule.Range, "Write-only input inside a call", "Move %q whole, or move this input in the blueprint %q.",
			inOwner[0].Name, owner.resource.Type)
	default:
		relax(outer[common:], field)
		return owner, inOwner
	}
	return nil, nil
}

// relax stops asking a caller for the objects around a field that leaves, if nothing else in them is required.
func relax(outer model.Path, leaving *model.Field) {
	for _, object := range slices.Backward(outer) {
		others := slices.DeleteFunc(slices.Clone(object.Fields), func(f *model.Field) bool {
			return f == leaving || !f.IsInput()
		})
		if object.IsOpened() ||
			slices.ContainsFunc(others, func(f *model.Field) bool { return f.Role == model.Required }) {
			return
		}
		object.Role, object.Value, object.MinItems = model.Optional, cty.EmptyObjectVal, 0
		if len(others) == 0 {
			object.Role = model.Derived
		}
	}
}

func (b *blueprintBuilder) moveInput(input *config.Input, above model.Path, name string) {
	owner, path := b.sourceOf(input.From, above)
	if owner == nil {
		return
	}
	field := path.Last()
	if field.Role == model.Hidden {
		exposes := func(rule *config.Rule) bool { return rule.Action == config.Expose && rule.Path == input.Path }
		if !slices.ContainsFunc(b.blueprint.Settings.Rules.Rules, exposes) {
			b.fail(input.From.Range, "Not an input", "%q is deprecated, or hidden by a rule. To open it, add %q to expose.",
				input.From.Path, input.Path)
		}
		field.Role = model.Optional
	}
	if !field.IsInput() {
		b.fail(input.From.Range, "Not an input", "A caller cannot set %q: %s.", input.From.Path, whyNoInput(field))
		return
	}
	moved := *field
	moved.Name, moved.Binding, moved.Escaped = name, model.Binding{}, false
	moved.Sensitive = slices.ContainsFunc(path, func(f *model.Field) bool { return f.Sensitive })
	moved.WriteOnly = slices.ContainsFunc(path, func(f *model.Field) bool { return f.WriteOnly })
	if moved.Text() == "" && moved.Shape == model.Plain {
		moved.PageText = fmt.Sprintf("The `%s` of `%s`.", path, owner.resource.Reference())
	}
	isNullByDefault := input.Default != nil && input.Default.Value.IsNull()
	switch rule := owner.rules.byField[field]; {
	case field.IsOpened():
		moved.Binding.Written = field.Binding.Written
	case rule != nil && rule.Action == config.Require:
	case isClosed(field), isNullByDefault && owner.resource.Instances != model.One:
		// The blueprint's code decides what happens without it.
		moved.Role, moved.MinItems = model.Optional, 0
	}
	b.bindTo(field, &moved, input, above)
}

// bindTo inserts an input, from which a resource's field then takes its value.
func (b *blueprintBuilder) bindTo(field, input *model.Field, block *config.Input, above model.Path) {
	field.Role, field.Binding.From = model.Derived, append(slices.Clip(above), input)
	field.Value, field.Example = cty.NilVal, cty.NilVal
	if b.insert(block, above, input) {
		b.moved = append(b.moved, field)
	}
}

// pathBeforeMoves spells the path that one of the primary's inputs has in the resource. It is "" for any other input.
func (b *blueprintBuilder) pathBeforeMoves(input model.Path) (dotted string) {
	if len(b.moved) == 0 {
		return ""
	}
	model.Visit(b.primary.resource.Fields, func(_ *model.Field, path model.Path) bool {
		if slices.Equal(path.AsInput(), input) {
			dotted = path.String()
		}
		return dotted == ""
	})
	return dotted
}

// checkMovedReads refuses a moved input that would have no effect.
func (b *blueprintBuilder) checkMovedReads() {
	for _, input := range b.inputBlocks {
		for _, field := range b.moved {
			moved := field.Binding.From
			if moved.String() == input.Path && isClosed(field) && b.reads[moved.Last()] == nil {
				b.fail(input.From.Range, "Not an input", "The blueprint writes %q at %s, and does not read var.%s.",
					input.From.Path, field.Binding.Written.Range, input.Path)
			}
		}
	}
}
