package emit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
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
	if !slices.ContainsFunc(r.Primary.Fields, (*model.Field).IsBound) && !r.Primary.NeedsProviderArgument() &&
		!r.Primary.Lifecycle.IsSet() {
		file.emptyBlock(string(r.Primary.Kind), r.Primary.Type, r.Primary.Label)
		return
	}
	b := file.block(string(r.Primary.Kind), r.Primary.Type, r.Primary.Label)
	if r.Primary.NeedsProviderArgument() {
		b.set("provider", r.Primary.Provider.LocalName())
		b.gap()
	}
	b.resourceFields(r.Primary.Fields, resourceOrigin(r.Primary))
	b.lifecycle(r.Primary.Lifecycle)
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

// fields writes arguments, then blocks.
func (b *body) fields(fields []*model.Field, from origin) {
	for _, field := range fields {
		if isArgument(field) {
			b.setTokens(field.Name, tokens{}.argument(field, from))
		}
	}
	if blocks := (tokens{}).blocks(fields, from); len(blocks) > 0 {
		b.gap()
		b.startItem()
		b.AppendUnstructuredTokens(hclwrite.Tokens(blocks[1:])) // less the blank line, which the body decides on
	}
}

func isArgument(field *model.Field) bool { return field.Syntax != model.Block && field.IsBound() }

func (t tokens) argument(field *model.Field, from origin) tokens {
	switch {
	case field.Binding.Literal != cty.NilVal:
		return t.value(field.Binding.Literal)
	case field.Binding.Expressions != nil || field.Binding.HoldsExpression:
		return append(t, parsed(from.field(field).argument(field))...)
	default:
		return t.text(from.field(field).argument(field))
	}
}

// blocks adds the nested blocks among fields, each after a blank line, with timeouts last.
// They are plain tokens, since a type may have tens of thousands, and an hclwrite.Block costs several times as much.
func (t tokens) blocks(fields []*model.Field, from origin) tokens {
	for _, isTimeouts := range []bool{false, true} {
		for _, field := range fields {
			switch {
			case field.Syntax != model.Block || !field.IsBound() || isTimeouts != (field.Name == "timeouts"):
			case field.Binding.Literal != cty.NilVal:
				t = t.literalBlocks(field)
			default:
				blocks := from.field(field)
				element := blocks.element(field, field.Iterator+".value", field.Iterator+".key")
				t = t.dynamic(field, blocks.elements(field), field.Fields, element)
			}
		}
	}
	return t
}

func (t tokens) dynamic(block *model.Field, elements string, fields []*model.Field, from origin) tokens {
	t = t.marks("\n").text("dynamic " + tfexpr.Quote(block.Name)).marks("{\n").key("for_each")
	if block.Binding.Expressions != nil {
		t = append(t, parsed(elements)...)
	} else {
		t = t.text(elements)
	}
	if block.Iterator != block.Name {
		t = t.marks("\n").key("iterator").text(block.Iterator)
	}
	return t.marks("\n").filledBlock("content", fields, from).marks("}\n")
}

func (t tokens) filledBlock(keyword string, fields []*model.Field, from origin) tokens {
	t = t.marks("\n").text(keyword).marks("{")
	// Without arguments, the line end before the first block ends this line.
	if slices.ContainsFunc(fields, isArgument) {
		t = t.marks("\n")
	}
	for _, field := range fields {
		if isArgument(field) {
			t = t.key(field.Name).argument(field, from).marks("\n")
		}
	}
	return t.blocks(fields, from).marks("}\n")
}

func (t tokens) literalBlocks(block *model.Field) tokens {
	for _, object := range block.Objects(block.Binding.Literal) {
		fields := boundTo(block.Fields, object.AsValueMap())
		if tfexpr.IsIdentifier(block.Name) {
			t = t.filledBlock(block.Name, fields, origin{})
		} else { // only a dynamic block can have such a name
			t = t.dynamic(block, "[1]", fields, origin{})
		}
	}
	return t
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
