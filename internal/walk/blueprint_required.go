package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/counts"
)

// An input that the blueprint's code reads is required if that code cannot do without it. To find out, the code is
// evaluated with the input left out and all else unknown.

// findReaders lists, for each variable, the blocks that read it, directly or through locals. Each local counts as a
// block of its own. Evaluating only these keeps the work in proportion to the blueprint's size.
func (b *blueprintBuilder) findReaders() {
	b.readers = map[string][]*hclsyntax.Body{}
	add := func(body *hclsyntax.Body) {
		eachAttribute(body, func(attribute *hclsyntax.Attribute) {
			for _, reference := range tfexpr.ReferencesThrough(b.locals, attribute.Expr) {
				name := referencedVariable(reference)
				if known := b.readers[name]; name != "" && (len(known) == 0 || known[len(known)-1] != body) {
					b.readers[name] = append(known, body)
				}
			}
		})
	}
	for _, block := range b.codeBlocks() {
		switch block.Type {
		case "variable":
		case "locals":
			for _, local := range inFileOrder(block.Body) {
				add(&hclsyntax.Body{Attributes: hclsyntax.Attributes{"local." + local.Name: local}})
			}
		default:
			add(block.Body)
		}
	}
}

// failsWithout reports whether some expression fails, or leaves a required argument null, because an input is left out.
func (b *blueprintBuilder) failsWithout(path model.Path) bool {
	failing := b.failuresWith(path, leftOut(path.Last()))
	if len(failing) == 0 {
		return false
	}
	anyway := b.failuresWith(path, cty.DynamicVal)
	return slices.ContainsFunc(failing, func(place hcl.Range) bool { return !slices.Contains(anyway, place) })
}

// failuresWith evaluates the blueprint's code with one input known, and lists the expressions that fail.
func (b *blueprintBuilder) failuresWith(path model.Path, value cty.Value) (places []hcl.Range) {
	for i := len(path) - 2; i >= 0; i-- {
		members := map[string]cty.Value{}
		for _, sibling := range path[i].Fields {
			members[sibling.Name] = cty.DynamicVal
		}
		members[path[i+1].Name] = value
		value = cty.ObjectVal(members)
		switch path[i].Shape {
		case model.List:
			value = cty.TupleVal([]cty.Value{value})
		case model.Map:
			value = cty.ObjectVal(map[string]cty.Value{"key": value})
		}
	}
	variable := b.base.rootOf(path[0]).name
	values := newScope(b.locals, map[string]cty.Value{variable: value})
	for _, body := range b.readers[variable] {
		places = append(places, b.failuresIn(body, values, map[string]cty.Value{}, true)...)
	}
	return places
}

// failuresIn passes over a block that is repeated no times, since Terraform does not evaluate it.
func (b *blueprintBuilder) failuresIn(
	body *hclsyntax.Body, values *tfexpr.Scope, names map[string]cty.Value, isTop bool,
) (places []hcl.Range) {
	if count := body.Attributes["count"]; count != nil && isTop {
		if number := values.Value(count.Expr); counts.IsAtMost(number, 0) {
			return nil
		}
	}
	for _, block := range body.Blocks {
		if enabled := block.Body.Attributes["enabled"]; block.Type == "lifecycle" && enabled != nil &&
			counts.MakesNone(values.Value(enabled.Expr)) {
			return nil
		}
	}
	if forEach := body.Attributes["for_each"]; forEach != nil {
		if elements, _ := values.Evaluate(forEach.Expr, names); elements.IsKnown() && !elements.IsNull() &&
			elements.CanIterateElements() {
			all := elements.AsValueSlice()
			if len(all) == 0 {
				return nil
			}
			if isTop {
				names["each"] = cty.ObjectVal(map[string]cty.Value{"key": cty.UnknownVal(cty.String), "value": all[0]})
			}
		}
	}
	for name, attribute := range body.Attributes {
		place := attribute.Expr.Range()
		if value, diags := values.Evaluate(attribute.Expr, names); diags.HasErrors() || value.IsNull() &&
			(b.rejectsNull[place] || name == "for_each" || name == "count" && isTop) {
			places = append(places, place)
		}
	}
	for _, block := range body.Blocks {
		places = append(places, b.failuresIn(block.Body, values, names, false)...)
	}
	return places
}
