package emit

import (
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func (r renderer) main(w *hclWriter) {
	header := string(r.Kind) + " " + quote(r.Type) + " " + quote(model.Label) + " {"
	if !slices.ContainsFunc(r.Fields, isSet) && !r.NeedsProviderArgument() && !r.Lifecycle.IsSet() {
		w.line(header, "}")
		return
	}
	w.open(header)
	if r.NeedsProviderArgument() {
		w.key("provider").line(r.Provider.LocalName())
		w.gap()
	}
	var ordinary, escaped []*model.Field
	for _, field := range r.Fields {
		if !field.Escaped {
			ordinary = append(ordinary, field)
		} else if isSet(field) {
			escaped = append(escaped, field)
		}
	}
	fromVariable := func(field *model.Field) origin { return variableOrigin(field.Binding.Input) }
	w.body(ordinary, fromVariable)
	if len(escaped) > 0 {
		w.gap()
		w.open("_ {")
		w.body(escaped, fromVariable)
		w.close("}")
	}
	w.lifecycle(r.Lifecycle)
	w.close("}")
}

func isSet(field *model.Field) bool {
	return field.IsInput() || field.Role == model.Fixed && !field.Value.IsNull()
}

// body writes arguments, then blocks, with timeouts last.
func (w *hclWriter) body(fields []*model.Field, originOf func(*model.Field) origin) {
	for _, field := range fields {
		switch {
		case field.Syntax == model.Block || !isSet(field):
		case field.Role == model.Fixed:
			w.key(field.Name).value(field.Value)
		default:
			w.key(field.Name).line(originOf(field).attributeValue(field, 1))
		}
	}
	for _, isTimeouts := range []bool{false, true} {
		for _, field := range fields {
			switch {
			case field.Syntax != model.Block || !isSet(field) || isTimeouts != (field.Name == "timeouts"):
			case field.Role == model.Fixed:
				w.fixedBlocks(field, field.Value)
			default:
				w.dynamicBlock(field, originOf(field))
			}
		}
	}
}

func (w *hclWriter) dynamicBlock(block *model.Field, from origin) {
	w.openDynamic(block, from.elements(block))
	if slices.ContainsFunc(block.Fields, isSet) {
		element := from.element(block, block.Iterator+".value", block.Iterator+".key")
		w.open("content {")
		w.body(block.Fields, element.field)
		w.close("}")
	} else {
		w.line("content {}")
	}
	w.close("}")
}

func (w *hclWriter) openDynamic(block *model.Field, elements string) {
	w.gap()
	w.open("dynamic ", quote(block.Name), " {")
	w.key("for_each").line(elements)
	if block.Iterator != block.Name {
		w.key("iterator").line(block.Iterator)
	}
	w.gap()
}

func (w *hclWriter) fixedBlocks(block *model.Field, value cty.Value) {
	elements := []cty.Value{value}
	if block.Shape == model.List {
		elements = value.AsValueSlice()
	}
	for _, element := range elements {
		if tfexpr.IsIdentifier(block.Name) {
			w.gap()
			w.fixedBlock(block.Name, block, element)
			continue
		}
		// Only a dynamic block can have such a name.
		w.openDynamic(block, "[1]")
		w.fixedBlock("content", block, element)
		w.close("}")
	}
}

func (w *hclWriter) fixedBlock(keyword string, block *model.Field, value cty.Value) {
	var members []*model.Field
	for _, field := range block.Fields {
		if value.Type().HasAttribute(field.Name) {
			fixed := *field
			fixed.Role, fixed.Value = model.Fixed, value.GetAttr(field.Name)
			members = append(members, &fixed)
		}
	}
	if !slices.ContainsFunc(members, isSet) {
		w.line(keyword, " {}")
		return
	}
	w.open(keyword, " {")
	w.body(members, nil)
	w.close("}")
}

func (w *hclWriter) lifecycle(lifecycle model.Lifecycle) {
	if !lifecycle.IsSet() {
		return
	}
	w.gap()
	w.open("lifecycle {")
	if lifecycle.CreateBeforeDestroy {
		w.key("create_before_destroy").line("true")
	}
	if lifecycle.PreventDestroy {
		w.key("prevent_destroy").line("true")
	}
	var ignored []string
	for _, path := range lifecycle.IgnoreChanges {
		ignored = append(ignored, string(hclwrite.TokensForTraversal(path).Bytes()))
	}
	if lifecycle.IgnoreAllChanges {
		w.key("ignore_changes").line("all")
	} else if len(ignored) > 0 {
		w.key("ignore_changes").line("[", strings.Join(ignored, ", "), "]")
	}
	w.close("}")
}
