package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/walk/fieldtree"
)

// An input block changes the variables, and leaves the resources' fields where they are. A moved input is a copy of its
// field, at the new place. The field itself becomes Derived, and its Binding.From leads to the copy.

// shapeInputs carries out the input blocks that make an input, in their order.
func (b *blueprintBuilder) shapeInputs() {
	for _, input := range b.blueprint.Inputs {
		if b.isLeftOut(input) {
			continue
		}
		b.inputBlocks = append(b.inputBlocks, input)
		if !input.IsNew() {
			continue
		}
		above, name, found := b.placeOf(input)
		if !found {
			continue
		}
		switch {
		case input.From != nil:
			b.moveInput(input, above, name)
		case input.Adds != nil:
			b.addBlocks(input, above, name)
		default:
			b.addKey(input, above, name)
		}
	}
	// An object on the way to an input may have been moved later.
	for _, field := range b.moved {
		field.Binding.From = field.Binding.From.AsInput()
	}
	rules := b.blueprint.Rules
	for _, rule := range slices.Concat(rules.Rules, rules.Only, rules.Example) {
		if path, found := b.base.resolve(rule.Path); found && !slices.Equal(path, path.AsInput()) {
			b.fail(rule.Range, "Input was moved", "Name it by its new path, %q.", path.AsInput())
		}
	}
}

// isLeftOut reports whether an input block is for a field that the module cannot have, as under min_terraform.
func (b *blueprintBuilder) isLeftOut(input *config.Input) bool {
	first, rest, _ := strings.Cut(cmp.Or(input.From, input.Adds, &config.Rule{Path: input.Path}).Path, ".")
	top := b.base.root(first)
	if top == nil {
		return false
	}
	path, _ := model.Resolve(top.field.Fields, rest)
	path = append(path, top.field)
	return slices.ContainsFunc(path, func(field *model.Field) bool { return field.Inexpressible })
}

// inputPath follows a dotted path, and goes on at the new place of whatever has been moved.
func (b *blueprintBuilder) inputPath(rule *config.Rule) (path model.Path, found bool) {
	if problem := b.base.checkInput(rule.Path); problem != nil {
		b.fail(rule.Range, "Unknown path", "%s", problem)
		return nil, false
	}
	path, _ = b.base.resolve(rule.Path)
	if b.base.isDeclared(path[0]) {
		b.fail(rule.Range, "Rule for a written variable", "Change the variable block of %q instead.", path[0].Name)
		return nil, false
	}
	return path, true
}

// placeOf finds the object that gets a new input. Its path is nil for the top level.
func (b *blueprintBuilder) placeOf(input *config.Input) (above model.Path, name string, found bool) {
	dot := strings.LastIndexByte(input.Path, '.')
	name = input.Path[dot+1:]
	if dot < 0 {
		return nil, name, true
	}
	above, found = b.inputPath(&config.Rule{Path: input.Path[:dot], Range: input.Range})
	if !found {
		return nil, "", false
	}
	above = above.AsInput()
	switch {
	case len(b.module.Twins) > 0 && slices.Contains(b.module.Fields, above[0]):
		b.refuseForTwins(input.Range)
	case above.Last().Shape == model.Plain:
		b.fail(input.Range, "Unknown path", "%s", b.base.explainMissing(above, name))
	case !above.IsInput() || slices.ContainsFunc(above, isClosed):
		b.fail(input.Range, "Not an input", "A caller cannot set %q, so it cannot hold a new input.", above)
	default:
		return above, name, true
	}
	return nil, "", false
}

func (b *blueprintBuilder) refuseForTwins(place hcl.Range) {
	b.fail(place, "Input of twins", "%s takes the inputs of %s, so those keep their places. Declare a variable, and "+
		"write it in both.",
		b.module.Twins[0].Reference(), b.module.Reference())
}

// isClosed reports whether the blueprint writes a field as a whole.
func isClosed(field *model.Field) bool { return field.Binding.Written != nil && !field.IsOpened() }

// insert puts a new input into an object, or among the variables. There, and in a member, it may take the name of a
// field that is no input.
func (b *blueprintBuilder) insert(input *config.Input, above model.Path, field *model.Field) (isInserted bool) {
	isReplaceable := func(other *model.Field) bool { return !other.IsInput() || isClosed(other) }
	if above == nil {
		other := b.base.root(field.Name)
		if addrs.CallMeta(field.Name) != addrs.NotMeta || other != nil &&
			(other.declaration != nil || !isReplaceable(other.field)) {
			b.fail(input.Range, "Clash of names", "The name %q is taken. Choose another, or move that input first.", field.Name)
			return false
		}
		b.base.roots = slices.DeleteFunc(b.base.roots, func(r *root) bool { return r == other })
		b.base.roots, b.base.names.taken[field.Name] = append(b.base.roots, &root{name: field.Name, field: field}), true
		return true
	}
	object := above.Last()
	other := model.Find(object.Fields, field.Name)
	if other != nil && (!isReplaceable(other) || len(above) > 1 || b.memberAt(object) == nil) {
		b.fail(input.Range, "Clash of names", "%q already has a field %q. Choose another name.", above, field.Name)
		return false
	}
	field.IsExtra = true
	others := slices.DeleteFunc(slices.Clone(object.Fields), func(inner *model.Field) bool { return inner == other })
	object.Fields = fieldtree.SortedByName(append(others, field))
	return true
}

func (b *blueprintBuilder) memberAt(inputs *model.Field) *part {
	if i := slices.IndexFunc(b.parts, func(p *part) bool { return p.resource.Inputs == inputs }); i >= 0 {
		return b.parts[i]
	}
	return nil
}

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
		b.fail(rule.Range, "Not an argument", "%q is a member or a new input. Name an argument or a block of a resource.",
			rule.Path)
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
	case owner == b.primary && len(b.module.Twins) > 0:
		b.refuseForTwins(rule.Range)
	case slices.Contains(above, field):
		b.fail(rule.Range, "Input inside itself", "%q cannot be moved into itself.", rule.Path)
	case len(outer) > 0 && !outer.IsInput() || slices.ContainsFunc(outer, isClosed) || slices.ContainsFunc(outer, isRuled):
		b.fail(rule.Range, "Not an input", "%q is inside a value that the blueprint or a house rule gives as a whole.",
			rule.Path)
	case slices.ContainsFunc(crossed, isRepeated):
		b.fail(rule.Range, "Input crosses a list", "%q is a list or a map, so an input cannot be moved into it or out of it.",
			crossed[slices.IndexFunc(crossed, isRepeated)].Name)
	case slices.ContainsFunc(outer[common:], mayBeAbsent):
		b.fail(rule.Range, "Input in an optional block",
			"%q is there only if a caller sets it, so the moved input could be lost. Write that block in the blueprint, give "+
				"it the default {}, or move it whole.",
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
		if object.IsOpened() || slices.ContainsFunc(others, func(f *model.Field) bool { return f.Role == model.Required }) {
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

func (b *blueprintBuilder) addBlocks(input *config.Input, above model.Path, name string) {
	owner, path := b.sourceOf(input.Adds, above)
	if owner == nil {
		return
	}
	written := path.Last().Binding.Written
	if written == nil || written.Expr != nil {
		b.fail(input.Adds.Range, "No block to add to", "The blueprint writes no %q block. Use from, to move that input.",
			path.Last().Name)
		return
	}
	original, _ := model.Resolve(owner.unwritten, path.String())
	further := copyTree(original[len(original)-1:])[0]
	switch {
	case further.IsSingle() && !written.MayBeNone:
		b.fail(input.Adds.Range, "No room for more blocks", "%s takes only one %q block.", owner.resource.Type, further.Name)
		return
	case written.Further != nil:
		b.fail(input.Adds.Range, "Clash of inputs", "%q already adds to these blocks. Keep one input.",
			written.Further.Binding.From)
		return
	case !further.IsInput():
		b.fail(input.Adds.Range, "Not an input", "A caller cannot set %q: %s.", input.Adds.Path, whyNoInput(further))
		return
	}
	hideDeprecated(further, path.Last(), owner.rules)
	further.Value, further.Example, further.NotNull = cty.NilVal, cty.NilVal, false
	written.Further = further
	owner.plain.module.Omissions = slices.DeleteFunc(owner.plain.module.Omissions, func(omission model.Omission) bool {
		return omission.Cause == model.InClosedBlock && strings.HasPrefix(omission.Path, path.String()+".")
	})
	added := *further
	added.Name, added.Binding, added.Role, added.MinItems = name, model.Binding{}, model.Optional, 0
	if !further.IsSingle() {
		added.MaxItems = 0
		added.Description = fmt.Sprintf("More `%s` blocks of `%s`, after the module's own.", further.Name,
			owner.resource.Reference())
	}
	place, _ := b.base.resolve(input.Path)
	if len(place) == 0 || place.Last() != path.Last() || written.Opened {
		b.bindTo(further, &added, input, above)
		return
	}
	// The input has the path of the written blocks, so their field, which would else be no input, stands for it.
	added.Name, added.Binding = further.Name, path.Last().Binding
	*path.Last() = added
	further.Role, further.Binding.From = model.Derived, place
	b.moved = append(b.moved, further)
	for i, field := range place {
		b.reads[field] = place[:i+1]
	}
}

// hideDeprecated hides the deprecated fields in a copy of a block, unless a rule names them in the original.
func hideDeprecated(copied, ruled *model.Field, rules *houseRules) {
	for _, inner := range copied.Fields {
		original := model.Find(ruled.Fields, inner.Name)
		if inner.Deprecated && inner.Role == model.Optional && !rules.reaches(original) {
			inner.Role = model.Hidden
		}
		hideDeprecated(inner, original, rules)
	}
}

// keepUnwritten copies a part's fields before the written ones are marked. The blocks that `adds` allows have them all.
func (b *blueprintBuilder) keepUnwritten(p *part) {
	if slices.ContainsFunc(b.blueprint.Inputs, func(input *config.Input) bool { return input.Adds != nil }) {
		p.unwritten = copyTree(p.resource.Fields)
	}
}

func copyTree(fields []*model.Field) []*model.Field {
	copies := copyFields(fields)
	for _, field := range copies {
		field.Fields = copyTree(field.Fields)
	}
	return copies
}

func (b *blueprintBuilder) addKey(input *config.Input, above model.Path, name string) {
	if above == nil {
		b.fail(input.Range, "Type of a top-level input", "Write a variable block for %q in the blueprint's code.", name)
		return
	}
	key := &model.Field{Name: name, Role: model.Required}
	if input.Default != nil {
		key.Role = model.Optional
	}
	fieldtree.SetType(key, input.Type)
	setDeclaredRoles(key, input.Type, input.TypeDefaults)
	if !isStatedWhole(key) {
		b.fail(input.Range, "Type not supported", "Use no any, and put objects only into an object, a list or a map of "+
			"objects.")
		return
	}
	b.insert(input, above, key)
}

// isStatedWhole reports whether an input block's type can be written out again from its fields with no loss.
func isStatedWhole(field *model.Field) bool {
	ty := field.Type
	for field.Shape == model.Plain && ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	if field.Shape == model.Plain {
		return ty.IsPrimitiveType()
	}
	return field.Nesting != model.Set && !slices.ContainsFunc(field.Fields, func(f *model.Field) bool {
		return !isStatedWhole(f)
	})
}

// describeInputs gives inputs the descriptions and defaults of their input blocks. A rule for the same path wins.
func (b *blueprintBuilder) describeInputs(own *houseRules) {
	for _, input := range b.inputBlocks {
		path, found := b.inputPath(&config.Rule{Path: input.Path, Range: input.Range})
		if !found {
			continue
		}
		if !path.IsInput() {
			closed := path[slices.IndexFunc(path, func(f *model.Field) bool { return !f.IsInput() })]
			b.fail(input.Range, "Not an input", "A caller cannot set %q: %s.", input.Path, whyNoInput(closed))
			continue
		}
		field := path.Last()
		field.Description = cmp.Or(input.Description, field.Description)
		if rule := own.byField[field]; input.Default != nil && (rule == nil || rule.Action == config.Expose) {
			own.byField[field] = input.Default
		}
		if own.only != nil {
			own.only = append(slices.Clip(own.only), &config.Rule{Path: input.Path})
		}
	}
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
