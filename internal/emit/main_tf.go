package emit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfexpr"
)

func (r renderer) main(file *body) {
	if !slices.ContainsFunc(r.Fields, (*model.Field).IsBound) && !r.NeedsProviderArgument() && !r.Lifecycle.IsSet() {
		file.emptyBlock(string(r.Kind), r.Type, r.Label)
		return
	}
	b := file.block(string(r.Kind), r.Type, r.Label)
	if r.NeedsProviderArgument() {
		b.set("provider", r.Provider.LocalName())
		b.gap()
	}
	b.resourceFields(r.Fields, func(field *model.Field) origin { return variableOrigin(field.Binding.Input) })
	b.lifecycle(r.Lifecycle)
}

// resourceFields puts the names that Terraform would take for meta-arguments into a `_` block.
func (b *body) resourceFields(fields []*model.Field, originOf func(*model.Field) origin) {
	var ordinary, escaped []*model.Field
	for _, field := range fields {
		if !field.Escaped {
			ordinary = append(ordinary, field)
		} else if field.IsBound() {
			escaped = append(escaped, field)
		}
	}
	b.fields(ordinary, originOf)
	if len(escaped) > 0 {
		b.block("_").fields(escaped, originOf)
	}
}

// fields writes arguments, then blocks, with timeouts last.
func (b *body) fields(fields []*model.Field, originOf func(*model.Field) origin) {
	for _, field := range fields {
		switch {
		case field.Syntax == model.Block || !field.IsBound():
		case field.Binding.Literal != cty.NilVal:
			b.setValue(field.Name, field.Binding.Literal)
		default:
			b.set(field.Name, originOf(field).attributeValue(field, 1))
		}
	}
	for _, isTimeouts := range []bool{false, true} {
		for _, field := range fields {
			switch {
			case field.Syntax != model.Block || !field.IsBound() || isTimeouts != (field.Name == "timeouts"):
			case field.Binding.Literal != cty.NilVal:
				b.literalBlocks(field)
			default:
				from := originOf(field)
				element := from.element(field, field.Iterator+".value", field.Iterator+".key")
				b.dynamic(field, from.elements(field)).filledBlock("content", field.Fields, element.field)
			}
		}
	}
}

func (b *body) dynamic(block *model.Field, elements string) *body {
	dynamic := b.block("dynamic", block.Name)
	dynamic.set("for_each", elements)
	if block.Iterator != block.Name {
		dynamic.set("iterator", block.Iterator)
	}
	return dynamic
}

func (b *body) filledBlock(keyword string, fields []*model.Field, originOf func(*model.Field) origin) {
	if slices.ContainsFunc(fields, (*model.Field).IsBound) {
		b.block(keyword).fields(fields, originOf)
	} else {
		b.emptyBlock(keyword)
	}
}

func (b *body) literalBlocks(block *model.Field) {
	for _, object := range block.Objects(block.Binding.Literal) {
		fields := boundTo(block.Fields, object.AsValueMap())
		if tfexpr.IsIdentifier(block.Name) {
			b.filledBlock(block.Name, fields, nil)
		} else { // only a dynamic block can have such a name
			b.dynamic(block, "[1]").filledBlock("content", fields, nil)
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
		ignored = append(ignored, string(hclwrite.TokensForTraversal(path).Bytes()))
	}
	if lifecycle.IgnoreAllChanges {
		b.set("ignore_changes", "all")
	} else if len(ignored) > 0 {
		b.set("ignore_changes", "["+strings.Join(ignored, ", ")+"]")
	}
}
