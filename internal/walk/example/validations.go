package example

import (
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// meetValidations changes the example where it breaks a house rule's validation. It tries
// values made from the condition's own literals: "acme-" gives "acme-example".
func meetValidations(m *model.Module) {
	for _, variable := range m.Variables {
		broken := brokenValidation(m, variable, m.Example[variable.Name])
		if broken == nil {
			continue
		}
		var candidates []cty.Value
		if variable.Field.Example == cty.NilVal {
			candidates = variations(variable.Field, m.Example[variable.Name], literalsOf(variable.Validations))
		}
		if i := slices.IndexFunc(candidates, func(v cty.Value) bool { return brokenValidation(m, variable, v) == nil }); i >= 0 {
			m.Example[variable.Name] = candidates[i]
		} else if m.ExampleProblem == "" {
			m.ExampleProblem = variable.Name + " must meet " + broken.ConditionText + "; set it with example = { … } in a module block"
		}
	}
}

// brokenValidation returns the first validation that a value is known to fail. cty.NilVal stands for leaving the variable out.
func brokenValidation(m *model.Module, variable *model.Variable, value cty.Value) *model.Validation {
	if len(variable.Validations) == 0 {
		return nil
	}
	values := map[string]cty.Value{}
	for _, other := range m.Variables {
		values[other.Name] = other.Field.WithDefaults(m.Example[other.Name])
	}
	values[variable.Name] = variable.Field.WithDefaults(value)
	scope := map[string]cty.Value{"var": cty.ObjectVal(values)}
	for i, validation := range variable.Validations {
		if validation.SkipNull && values[variable.Name].IsNull() {
			continue
		}
		if result, diags := tfexpr.Evaluate(validation.Condition, scope); diags.HasErrors() || result.RawEquals(cty.False) {
			return &variable.Validations[i]
		}
	}
	return nil
}

// literals are what a variable's conditions mention.
type literals struct {
	values []cty.Value
	names  []string // of the keys that they read
}

func literalsOf(validations []model.Validation) literals {
	var found literals
	addSteps := func(steps hcl.Traversal) {
		for _, step := range steps {
			if name, isName := tfexpr.StepName(step); isName {
				found.names = append(found.names, name)
			}
		}
	}
	for _, validation := range validations {
		_ = hclsyntax.VisitAll(validation.Condition, func(node hclsyntax.Node) hcl.Diagnostics {
			switch node := node.(type) {
			case *hclsyntax.LiteralValueExpr:
				found.values = append(found.values, node.Val)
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

// variations lists values that differ from the present one, which may be cty.NilVal, in one place.
func variations(field *model.Field, present cty.Value, found literals) (candidates []cty.Value) {
	if field.Shape == model.Plain {
		return plainVariations(field.Type, found)
	}
	if present == cty.NilVal {
		required := *field
		required.Role = model.Required
		present = exampleValue(&required, cty.NilVal)
		candidates = append(candidates, present)
	}
	for _, inner := range field.Fields {
		if !inner.IsInput() || inner.NestedWriteOnly || inner.Example != cty.NilVal || !slices.Contains(found.names, inner.Name) {
			continue
		}
		var innerPresent cty.Value
		field.MapObjects(present, func(object cty.Value) cty.Value {
			innerPresent = object.AsValueMap()[inner.Name]
			return object
		})
		for _, value := range variations(inner, innerPresent, found) {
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

func plainVariations(ty cty.Type, found literals) (candidates []cty.Value) {
	switch {
	case ty == cty.Bool:
		return []cty.Value{cty.True, cty.False}
	case ty.IsListType() || ty.IsSetType():
		for _, element := range plainVariations(ty.ElementType(), found) {
			candidates = append(candidates, cty.TupleVal([]cty.Value{element}))
		}
	case ty.IsMapType():
		for _, element := range plainVariations(ty.ElementType(), found) {
			candidates = append(candidates, cty.ObjectVal(keyedBy(found, element)))
		}
	case ty.IsPrimitiveType():
		candidates = append(candidates, sampleValue("", ty))
		for _, literal := range found.values {
			if literal.Type() == ty {
				candidates = append(candidates, near(literal)...)
			}
		}
	}
	return candidates
}

// keyedBy makes a map with every key that the conditions could be asking for.
func keyedBy(found literals, element cty.Value) map[string]cty.Value {
	entries := map[string]cty.Value{}
	for _, literal := range found.values {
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
