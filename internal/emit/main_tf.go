package emit

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func (r renderer) locals(file *body) {
	if len(r.Locals) == 0 {
		return
	}
	b := file.block("locals")
	for _, local := range r.Locals {
		b.setTokens(local.Name, parsed(local.String()))
	}
}

func (r renderer) main(file *body) {
	r.locals(file)
	if !slices.ContainsFunc(r.Fields, (*model.Field).IsBound) && !r.NeedsProviderArgument() && !r.Lifecycle.IsSet() {
		file.emptyBlock(string(r.Kind), r.Type, r.Label)
		return
	}
	b := file.block(string(r.Kind), r.Type, r.Label)
	if r.NeedsProviderArgument() {
		b.set("provider", r.Provider.LocalName())
		b.gap()
	}
	b.resourceFields(r.Fields, resourceOrigin(r.Resource))
	b.lifecycle(r.Lifecycle)
}

// resourceFields puts the names that Terraform would take for meta-arguments into a `_` block.
func (b *body) resourceFields(fields []*model.Field, from origin) {
	ordinary, escaped := splitEscaped(fields)
	b.fields(ordinary, from)
	if len(escaped) > 0 {
		b.block("_").fields(escaped, from)
	}
}

func splitEscaped(fields []*model.Field) (ordinary, escaped []*model.Field) {
	for _, field := range fields {
		if !field.Escaped {
			ordinary = append(ordinary, field)
		} else if field.IsBound() {
			escaped = append(escaped, field)
		}
	}
	return ordinary, escaped
}

// fields writes arguments, then blocks, with timeouts last.
func (b *body) fields(fields []*model.Field, from origin) {
	for _, field := range fields {
		switch {
		case field.Syntax == model.Block || !field.IsBound():
		case field.Binding.Literal != cty.NilVal:
			b.setValue(field.Name, field.Binding.Literal)
		case field.Binding.Expressions != nil || field.Binding.HoldsExpression:
			b.setTokens(field.Name, parsed(from.field(field).argument(field)))
		default:
			b.set(field.Name, from.field(field).argument(field))
		}
	}
	for _, isTimeouts := range []bool{false, true} {
		for _, field := range fields {
			switch {
			case field.Syntax != model.Block || !field.IsBound() || isTimeouts != (field.Name == "timeouts"):
			case field.Binding.Literal != cty.NilVal:
				b.literalBlocks(field)
			default:
				blocks := from.field(field)
				element := blocks.element(field, field.Iterator+".value", field.Iterator+".key")
				b.dynamic(field, blocks.elements(field)).filledBlock("content", field.Fields, element)
			}
		}
	}
}

func (b *body) dynamic(block *model.Field, elements string) *body {
	dynamic := b.block("dynamic", block.Name)
	if block.Binding.Expressions != nil {
		dynamic.setTokens("for_each", parsed(elements))
	} else {
		dynamic.set("for_each", elements)
	}
	if block.Iterator != block.Name {
		dynamic.set("iterator", block.Iterator)
	}
	return dynamic
}

func (b *body) filledBlock(keyword string, fields []*model.Field, from origin) {
	if slices.ContainsFunc(fields, (*model.Field).IsBound) {
		b.block(keyword).fields(fields, from)
	} else {
		b.emptyBlock(keyword)
	}
}

func (b *body) literalBlocks(block *model.Field) {
	for _, object := range block.Objects(block.Binding.Literal) {
		fields := boundTo(block.Fields, object.AsValueMap())
		if tfexpr.IsIdentifier(block.Name) {
			b.filledBlock(block.Name, fields, origin{})
		} else { // only a dynamic block can have such a name
			b.dynamic(block, "[1]").filledBlock("content", fields, origin{})
		}
	}
}

// boundTo copies the fields that have a value among members, each bound to that value.
func boundTo(fields []*model.Field, members map[string]cty.Value) (bound []*model.Field) {
	for _, field := range fields {
		if value := members[field.Name]; model.IsPresent(value) {
			literal := *field
			literal.Binding = model.Binding{Literal: value}
			bound = append(bound, &literal)
		}
	}
	return bound
}

func (b *body) lifecycle(lifecycle model.Lifecycle) {
	if lifecycle.IsSet() {
		b.block("lifecycle").lifecycleSettings(lifecycle)
	}
}

func (b *body) lifecycleSettings(lifecycle model.Lifecycle) {
	if lifecycle.CreateBeforeDestroy {
		b.set("create_before_destroy", "true")
	}
	if lifecycle.PreventDestroy {
		b.set("prevent_destroy", "true")
	}
	var ignored []string
	for _, path := range lifecycle.IgnoreChanges {
		ignored = append(ignored, tfexpr.Spell(path))
	}
	if lifecycle.IgnoreAllChanges {
		b.set("ignore_changes", "all")
	} else if len(ignored) > 0 {
		b.set("ignore_changes", "["+strings.Join(ignored, ", ")+"]")
	}
}
