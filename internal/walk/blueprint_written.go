package walk

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/conform"
)

// overlayResource marks the fields that a block of the blueprint writes.
func (b *blueprintBuilder) overlayResource(p *part) {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: p.resource.Written.DefRange}
	for name, attribute := range p.resource.Written.Syntax.Body.Attributes {
		if addrs.ResourceMeta(name) == addrs.NotMeta {
			body.Attributes[name] = attribute
		}
	}
	for _, block := range p.resource.Written.Syntax.Body.Blocks {
		switch {
		case block.Type == "_":
			maps.Copy(body.Attributes, block.Body.Attributes)
			body.Blocks = append(body.Blocks, block.Body.Blocks...)
		case block.Type == "lifecycle":
			b.joinLifecycle(p, block.Body)
		case addrs.ResourceMeta(block.Type) == addrs.NotMeta:
			body.Blocks = append(body.Blocks, block)
		}
	}
	b.overlay(p, body, p.resource.Fields, nil, b.hasInputs(p))
}

// overlay marks the fields that a body sets. The others stay inputs only if isOpen is set.
func (b *blueprintBuilder) overlay(
	p *part, body *hclsyntax.Body, fields []*model.Field, above model.Path, isOpen bool,
) {
	find := func(name string, place hcl.Range) model.Path {
		if field := model.Find(fields, name); field != nil && field.Role != model.ReadOnly {
			return append(slices.Clip(above), field)
		}
		b.fail(place, "Unknown argument", "%s", p.plain.explainMissing(above, name))
		return nil
	}
	for _, attribute := range inFileOrder(body) {
		if path := find(attribute.Name, attribute.NameRange); path != nil {
			b.overlayArgument(p, path, attribute)
		}
	}
	var names []string
	byName := map[string][]*hclsyntax.Block{}
	for _, block := range body.Blocks {
		name := tfexpr.BlockName(block)
		byName[name] = append(byName[name], block)
		if len(byName[name]) == 1 {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if path := find(name, byName[name][0].DefRange()); path != nil {
			b.overlayBlocks(p, path, byName[name], isOpen)
		}
	}
	for _, field := range fields {
		path := append(slices.Clip(above), field)
		switch {
		case field.Binding.Written != nil || !field.IsInput():
		case isOpen:
			p.hideUnwanted(path)
		case field.Role == model.Required:
			b.fail(body.SrcRange, "Missing argument", "%s requires %q, and this block is not opened for callers to set it. "+
				"Write it here.", p.resource.Type, path)
		default:
			b.note(closeInput(field), body.SrcRange)
		}
	}
}

// hideUnwanted keeps deprecated arguments, id and tags_all closed, unless a rule names them.
func (p *part) hideUnwanted(path model.Path) {
	field := path.Last()
	if isUnwanted(path) && field.Role == model.Optional && !p.rules.reaches(field) {
		field.Role = model.Hidden
	}
	for _, inner := range field.Fields {
		if inner.IsInput() {
			p.hideUnwanted(append(path, inner))
		}
	}
}

// ruled gives the field by which the rules are keyed. A path into a closed block leads to a copy of that field.
func (p *part) ruled(path model.Path) *model.Field { return p.resource.Lookup(path.String()).Last() }

func (b *blueprintBuilder) overlayArgument(p *part, path model.Path, attribute *hclsyntax.Attribute) {
	field, place := path.Last(), attribute.Expr.Range()
	rule := p.rules.byField[p.ruled(path)]
	field.Binding.Written = &model.Written{Code: tfexpr.Code{Expr: attribute.Expr, File: p.resource.Written.File.Bytes},
		Range: attribute.Range(), IsRequired: field.Role == model.Required}
	b.rejectsNull[place] = field.Role == model.Required
	switch {
	case field.Syntax == model.Block:
		b.fail(attribute.NameRange, "Block written as an argument", "Write %s { … }, with no equals sign.", field.Name)
	case field.WriteOnly && field.Inexpressible:
		b.fail(attribute.NameRange, "Argument too new", "%q is write-only, which needs Terraform %s. Raise min_terraform, "+
			"or take it out.", path, withWriteOnly)
	case field.Role == model.Required && tfexpr.IsNull(attribute.Expr):
		b.fail(place, "Missing argument", "%q is required, so it cannot be null.", path)
	case rule != nil && rule.Action == config.Fix:
		value := newScope(b.locals, nil).Value(attribute.Expr)
		if !value.IsWhollyKnown() || !isSameValue(field, value, rule.Value) {
			b.fail(place, "Contradicts a house rule", "The rule at %s fixes %q. Take this argument out, or put the type into "+
				"that block's except.", rule.Range, path)
		}
	default:
		if inside := p.rules.valueRuleInside(p.ruled(path)); inside != nil {
			b.fail(place, "House rule cannot be applied", "The rule at %s is for %q, inside this value. Leave the argument "+
				"to the caller, or put the type into that block's except.", inside.Range, inside.Path)
		}
		if rule != nil || field.Binding.Expressions != nil {
			b.ruledValues = append(b.ruledValues, ruledValue{p, slices.Clone(path)})
		}
	}
}

func isSameValue(field *model.Field, a, b cty.Value) bool {
	a, errA := conform.Value(field, a, "", conform.AsFixed)
	b, errB := conform.Value(field, b, "", conform.AsFixed)
	return errA == nil && errB == nil && a.RawEquals(b)
}

func (b *blueprintBuilder) overlayBlocks(p *part, path model.Path, blocks []*hclsyntax.Block, isOpen bool) {
	field, first := path.Last(), blocks[0]
	rule, sets := p.rules.byField[p.ruled(path)], p.rules.sets[p.ruled(path)]
	if len(sets) > 0 {
		rule = sets[0]
	}
	isDynamic := func(block *hclsyntax.Block) bool { return block.Type == "dynamic" }
	isOnlyDynamic := !slices.ContainsFunc(blocks, func(block *hclsyntax.Block) bool { return !isDynamic(block) })
	field.Binding.Written = &model.Written{
		Range: first.DefRange(), IsRepeated: len(blocks) > 1 || isOnlyDynamic, MayBeNone: isOnlyDynamic,
	}
	if isOnlyDynamic && rule != nil && rule.Action == config.Require {
		b.checkNeverEmpty(p, path, blocks, rule)
	}
	switch {
	case field.Syntax == model.NestedAttribute || field.Shape == model.Plain && !field.AnyType:
		b.fail(first.DefRange(), "Argument written as a block", "Write %s = …, with an equals sign.", field.Name)
	case rule != nil && (rule.Action == config.Fix || rule.Action == config.Set):
		b.fail(first.DefRange(), "Contradicts a house rule", "The rule at %s gives %q as a whole. Take this block out, or "+
			"put the type into that block's except.", rule.Range, path)
	case field.NotNull && (rule == nil || rule.Action != config.Require) && isOnlyDynamic:
		b.fail(first.DefRange(), "House rule cannot be applied", "A rule always sets something inside %q, and a dynamic "+
			"block may make none. Write a plain block, or put the type into the rule's except.", path)
	case isOnlyDynamic && rule != nil && rule.Action == config.Default && field.HasDefault() &&
		(!b.readsOwnInput(first, field) || b.isInOpen(p.resource.Reference()+"."+path.String())):
		b.fail(first.DefRange(), "House rule cannot be applied", "The rule at %s gives %q a default, and a dynamic "+
			"block may make none. Write a plain block, or leave the block to the caller, %s", rule.Range, path, putIntoExcept)
	case field.Shape == model.Plain:
	default:
		b.overlayBodies(p, path, blocks, isOpen)
	}
}

// overlayBodies opens a block that is written once, and the first of those that `open` names. It closes the others.
func (b *blueprintBuilder) overlayBodies(p *part, path model.Path, blocks []*hclsyntax.Block, isOpen bool) {
	field, written := path.Last(), path.Last().Binding.Written
	var bodies []*hclsyntax.Body
	for _, block := range blocks {
		body := tfexpr.BlockContent(block)
		if body == nil {
			b.fail(block.DefRange(), "Missing content", "A dynamic block needs a content block.")
			return
		}
		bodies = append(bodies, body)
	}
	mayOpen := !written.IsRepeated || b.isInOpen(p.resource.Reference()+"."+path.String())
	opens := mayOpen && isOpen && field.IsInput() && field.Syntax == model.Block
	closed := bodies
	if opens {
		closed = bodies[1:]
	}
	for _, body := range closed {
		copied := *field
		if opens {
			copied.Fields = copyTree(field.Fields) // the first block is about to change them at every depth
		} else {
			copied.Fields = copyFields(field.Fields)
		}
		b.overlay(p, body, copied.Fields, append(slices.Clip(path[:len(path)-1]), &copied), false)
		written.Bodies = append(written.Bodies, copied.Fields)
	}
	if !opens {
		if isOpen {
			p.listUnset(path, written.Bodies)
		}
		return
	}
	if model.IsPresent(field.Example) && field.Shape == model.List {
		field.Example = append(field.Example.AsValueSlice(), cty.NilVal)[0]
	}
	written.Opened = true
	field.Role, field.Shape, field.MinItems, field.MaxItems = model.Optional, model.Object, 0, 0
	field.Value, field.NotNull = cty.NilVal, false
	b.overlay(p, bodies[0], field.Fields, path, true)
}

func copyFields(fields []*model.Field) []*model.Field {
	copies := make([]*model.Field, len(fields))
	for i, field := range fields {
		copies[i] = new(*field)
	}
	return copies
}

// listUnset notes what none of the bodies of a repeated or dynamic block sets.
func (p *part) listUnset(path model.Path, bodies [][]*model.Field) {
	for i, field := range path.Last().Fields {
		var inner [][]*model.Field
		isSet := false
		for _, body := range bodies {
			isSet = isSet || body[i].Role != model.Hidden || body[i].Binding.Written != nil
			if body[i].Binding.Written != nil {
				inner = append(inner, body[i].Binding.Written.Bodies...)
			}
		}
		if below := append(slices.Clip(path), field); inner != nil {
			p.listUnset(below, inner)
		} else if !isSet && field.IsInput() && !field.Deprecated {
			p.plain.module.Omissions = append(p.plain.module.Omissions,
				model.Omission{Path: below.String(), Cause: model.InClosedBlock,
					Reason: "the blueprint writes its block several times, or as dynamic"})
		}
	}
}

// joinLifecycle merges a written lifecycle block into the house rules' settings, and refuses a contradiction.
func (b *blueprintBuilder) joinLifecycle(p *part, written *hclsyntax.Body) {
	lifecycle := &p.resource.Lifecycle
	for name, isRuled := range map[string]bool{
		"prevent_destroy": lifecycle.PreventDestroy, "create_before_destroy": lifecycle.CreateBeforeDestroy,
	} {
		if attribute := written.Attributes[name]; isRuled && attribute != nil && hcl.ExprAsKeyword(attribute.Expr) != "true" {
			b.fail(attribute.Range(), "Contradicts a house rule", "A module block for %s sets %s. Take this out, or put the "+
				"type into that block's except.", p.resource.Type, name)
		}
	}
	ignored := written.Attributes["ignore_changes"]
	if ignored == nil {
		return
	}
	isRuled := len(lifecycle.IgnoreChanges) > 0
	if isRuled && hcl.ExprAsKeyword(ignored.Expr) == "all" {
		lifecycle.IgnoreAllChanges = true
	}
	items, _ := hcl.ExprList(ignored.Expr)
	for _, item := range items {
		path, diags := hcl.AbsTraversalForExpr(item)
		switch {
		case diags.HasErrors():
			b.fail(item.Range(), "Invalid ignore_changes", "Write a path without quotes around it.")
		case model.Find(p.resource.Fields, path.RootName()) == nil:
			b.fail(item.Range(), "Unknown argument", "%s", p.plain.explainMissing(nil, path.RootName()))
		case isRuled && !slices.ContainsFunc(lifecycle.IgnoreChanges, func(other hcl.Traversal) bool {
			return tfexpr.Spell(other) == tfexpr.Spell(path)
		}):
			lifecycle.IgnoreChanges = append(lifecycle.IgnoreChanges, path)
		}
	}
}

// addPreconditions carries the validations of house rules over to a resource, with example values that meet them.
func (b *blueprintBuilder) addPreconditions(p *part, blocks []*config.Module) {
	if len(p.rules.validations) == 0 {
		return
	}
	plain, err := BuildModule(p.resource.Target, blocks)
	if err != nil {
		b.note(err, p.resource.Written.DefRange)
		return
	}
	for _, r := range slices.Clone(p.plain.roots) {
		for _, validation := range p.rules.validations[r.field] {
			condition, err := p.plain.cutExpression(tfexpr.Code{Expr: validation.Condition, File: validation.File},
				p.rules.declarations, false)
			b.note(err, validation.Range)
			message, err := p.plain.cutExpression(tfexpr.Code{Expr: validation.ErrorMessage, File: validation.File},
				p.rules.declarations, false)
			b.note(err, validation.Range)
			precondition := model.Precondition{Condition: condition, Message: message}
			if r.field.Role != model.Required && !testsForNull(validation.Condition, r.name) {
				precondition.UnlessNull = r.field
			}
			p.resource.Preconditions = append(p.resource.Preconditions, precondition)
			r.field.Example = plain.Example[r.name]
		}
	}
}

// checkRuleReads refuses a rule that reads a written block, which has no value as a whole.
func (b *blueprintBuilder) checkRuleReads() {
	for _, p := range b.parts {
		expressions := expressionsOf(p.resource)
		for i := range p.resource.Preconditions {
			precondition := &p.resource.Preconditions[i]
			expressions = append(expressions, precondition.Condition, precondition.Message)
			if precondition.UnlessNull != nil && precondition.UnlessNull.IsOpened() {
				precondition.UnlessNull = nil
			}
		}
		for _, expression := range expressions {
			for _, slot := range expression.Slots {
				for _, field := range slot.Path {
					if written := field.Binding.Written; written != nil && written.Expr == nil &&
						(!written.Opened || written.IsRepeated || field == slot.Path.Last()) {
						b.fail(written.Range, "House rule cannot be applied", "The rule at %s reads %q, which is written here as a "+
							"block. Let the rule read an argument of a block that is written once, or put the type into its except.",
							slot.Range, slot.Path)
					}
				}
			}
		}
	}
}
