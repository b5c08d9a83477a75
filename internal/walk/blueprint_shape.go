package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/walk/fieldtree"
)

// An input block changes the variables, and leaves the resources' fields where they are.

// shapeInputs carries out the input blocks that make an input, in their order.
func (b *blueprintBuilder) shapeInputs() {
	for _, input := range b.blueprint.Settings.Inputs {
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
	rules := b.blueprint.Settings.Rules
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
	case len(b.module.Primary.Twins) > 0 && slices.Contains(b.module.Primary.Fields, above[0]):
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
		b.module.Primary.Twins[0].Reference(), b.module.Primary.Reference())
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
			b.fail(input.Range, "Clash of names", "The name %q is taken. Choose another, or move that input first.",
				field.Name)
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
		b.fail(input.Range, "Type not supported",
			"Use no any, and put objects only into an object, a list or a map of "+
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
