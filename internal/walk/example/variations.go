package example

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// clues are what some expressions mention, and so what a value that satisfies them may be made of.
type clues struct {
	literals []cty.Value
	names    []string // of the keys that they read
}

func cluesIn(exprs []hcl.Expression) clues {
	var found clues
	addSteps := func(steps hcl.Traversal) {
		for _, step := range steps {
			if name, isName := tfexpr.StepName(step); isName {
				found.names = append(found.names, name)
			}
		}
	}
	for _, expr := range exprs {
		native, isNative := expr.(hclsyntax.Expression)
		if !isNative {
			continue
		}
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.LiteralValueExpr:
				found.literals = append(found.literals, node.Val)
			case *hclsyntax.ScopeTraversalExpr:
				addSteps(node.Traversal)
			case *hclsyntax.RelativeTraversalExpr:
				addSteps(node.Traversal)
			}
			return nil
		})
	}
	return found
}

// variator proposes other values for an input.
type variator struct {
	maker maker
	clues clues
	// overrulesUser lets it change what the user has set for the basic example.
	overrulesUser bool
}

// variations lists values that differ from the present one, which may be cty.NilVal, in one place.
func (v variator) variations(field *model.Field, present cty.Value) (candidates []cty.Value) {
	if field.Example != cty.NilVal && !v.overrulesUser {
		return nil
	}
	if field.Shape == model.Plain {
		// Without a type, the default tells best what the code expects.
		if field.Type == cty.DynamicPseudoType && field.HasDefault() && field.Value.Type().IsPrimitiveType() {
			return v.plainVariations(field.Value.Type())
		}
		if field.Type == cty.DynamicPseudoType && field.HasDefault() && field.Value.Type().IsTupleType() {
			return v.plainVariations(cty.List(cty.String))
		}
		return append([]cty.Value{v.maker.value(field, madeUp, cty.NilVal)}, v.plainVariations(field.Type)...)
	}
	if !hasObjects(field, present) {
		present = v.maker.value(field, madeUp, cty.NilVal)
		candidates = append(candidates, present)
	}
	for _, inner := range field.Fields {
		if !inner.IsInput() || inner.NestedWriteOnly || !slices.Contains(v.clues.names, inner.Name) {
			continue
		}
		for _, value := range v.variations(inner, memberOf(field.Objects(present)[0], inner.Name)) {
			candidates = append(candidates, field.MapObjects(present, func(object cty.Value) cty.Value {
				members := map[string]cty.Value{}
				maps.Copy(members, object.AsValueMap())
				members[inner.Name] = value
				return cty.ObjectVal(members)
			}))
		}
	}
	return candidates
}

func (v variator) plainVariations(ty cty.Type) (candidates []cty.Value) {
	switch {
	case ty == cty.Bool:
		return []cty.Value{cty.True, cty.False}
	case ty == cty.DynamicPseudoType:
		for _, guess := range []cty.Type{cty.Bool, cty.String, cty.Number} {
			candidates = append(candidates, v.plainVariations(guess)...)
		}
		return append(candidates, sampleValue("", cty.Map(cty.String)), sampleValue("", cty.List(cty.String)))
	case ty.IsListType() || ty.IsSetType():
		for _, element := range v.plainVariations(ty.ElementType()) {
			candidates = append(candidates, cty.TupleVal([]cty.Value{element}))
		}
	case ty.IsMapType():
		for _, element := range v.plainVariations(ty.ElementType()) {
			candidates = append(candidates, cty.ObjectVal(keyedBy(v.clues, element)))
		}
	case ty.IsPrimitiveType():
		candidates = append(candidates, sampleValue("", ty))
		for _, literal := range v.clues.literals {
			if literal.Type() == ty {
				candidates = append(candidates, near(literal)...)
			}
		}
	}
	return candidates
}

// keyedBy makes a map with every key that the conditions could be asking for.
func keyedBy(found clues, element cty.Value) map[string]cty.Value {
	entries := map[string]cty.Value{}
	for _, literal := range found.literals {
		if literal.Type() == cty.String && literal.AsString() != "" && !literal.RawEquals(element) {
			entries[literal.AsString()] = element
		}
	}
	if len(entries) == 0 && len(found.names) > 0 {
		entries[found.names[len(found.names)-1]] = element
	}
	return entries
}

func near(literal cty.Value) []cty.Value {
	if literal.Type() == cty.Number {
		return []cty.Value{literal, literal.Add(cty.NumberIntVal(1)), literal.Subtract(cty.NumberIntVal(1))}
	}
	// Of a regular expression, the plain text that it starts with is worth a try.
	text := strings.Trim(literal.AsString(), "^$")
	if end := strings.IndexAny(text, `[(\`); end >= 0 {
		text = text[:end]
	}
	text = strings.TrimSuffix(strings.TrimSuffix(text, ".*"), ".+")
	return []cty.Value{cty.StringVal(text + "example"), cty.StringVal("example" + text), cty.StringVal(text), literal}
}
