package group

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Terraform converts an input to its variable's type: "00" becomes 0, and a list loses its order in a set. So the
// user's code enters a pattern inside a marker call wherever its type is not sure to be the variable's. The marker
// comes off again where the blueprint's code makes the same conversion anyway. One that is left matches no target.
const markerPrefix = "tfmodgen_convert_"

// conversion is a type, with the defaults of its optional attributes.
type conversion struct {
	to       cty.Type
	defaults *typeexpr.Defaults
}

// conversionTo gives the type of a generated input.
func conversionTo(field *model.Field) conversion {
	switch {
	case field.AnyType:
		return conversion{to: cty.DynamicPseudoType}
	case field.Shape == model.Plain:
		return conversion{to: field.Type}
	}
	types, optional := map[string]cty.Type{}, []string{}
	defaults := &typeexpr.Defaults{DefaultValues: map[string]cty.Value{}, Children: map[string]*typeexpr.Defaults{}}
	for _, inner := range field.Fields {
		if !inner.IsInput() {
			continue
		}
		c := conversionTo(inner)
		types[inner.Name] = c.to
		if c.defaults != nil {
			defaults.Children[inner.Name] = c.defaults
		}
		if inner.HasDefault() {
			defaults.DefaultValues[inner.Name] = inner.Value
		}
		// A list of blocks that is left out stays so, as its default of [] says the same.
		if inner.HasDefault() || inner.Default().IsNull() {
			optional = append(optional, inner.Name)
		}
	}
	c := conversion{to: cty.ObjectWithOptionalAttrs(types, optional)}
	if len(defaults.DefaultValues)+len(defaults.Children) > 0 {
		c.defaults = defaults
	}
	if field.Shape == model.Object {
		return c
	}
	if c.defaults != nil {
		c.defaults = &typeexpr.Defaults{Children: map[string]*typeexpr.Defaults{"": defaults}}
	}
	if field.Shape == model.Map {
		return conversion{cty.Map(c.to), c.defaults}
	}
	return conversion{cty.List(c.to), c.defaults}
}

// part gives the conversion of an attribute or an element. Its type is cty.NilType if there is no such part.
func (c conversion) part(name string) (inner conversion, fallback cty.Value) {
	switch {
	case c.to == cty.NilType:
	case c.to.IsCollectionType():
		name, inner.to = "", c.to.ElementType()
	case c.to.IsObjectType() && c.to.HasAttribute(name):
		inner.to = c.to.AttributeType(name)
	}
	if c.defaults != nil {
		inner.defaults, fallback = c.defaults.Children[name], c.defaults.DefaultValues[name]
	}
	return inner, fallback
}

// converted gives the user's code as a variable holds it.
func (s *solver) converted(code tfexpr.Code, c conversion) partial.Term {
	var marked strings.Builder
	at := code.Expr.Range().Start.Byte
	for _, insertion := range s.markers(code.Expr, c, 0) {
		marked.WriteString(string(code.File[at:insertion.at]) + insertion.text)
		at = insertion.at
	}
	t := s.ownTerm(marked.String() + string(code.File[at:code.Expr.Range().End.Byte]))
	if !s.dir.MayBeNull(code.Expr) {
		return t.NotNull()
	}
	return t
}

type insertion struct {
	at   int
	text string
}

// markers gives, in order, the text that puts a marker around each part of a value that a conversion may change, and
// fills in optional attributes. It is nil if the value stays as it is. depth counts the locals that were followed.
func (s *solver) markers(expr hcl.Expression, c conversion, depth int) (edits []insertion) {
	const mostLocals = 4
	if c.to == cty.DynamicPseudoType || tfexpr.IsNull(expr) {
		return nil
	}
	// Elements of type `any` are converted to one type together, and those of a set are sorted.
	element, _ := c.part("")
	byElement := c.to.IsObjectType() || (c.to.IsListType() || c.to.IsMapType()) && !element.to.HasDynamicTypes()
	switch inner := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		if tfexpr.IsNull(inner.TrueResult) || tfexpr.IsNull(inner.FalseResult) {
			return append(s.markers(inner.TrueResult, c, depth), s.markers(inner.FalseResult, c, depth)...)
		}
	case *hclsyntax.ForExpr:
		if byElement && !inner.Group && c.to.IsCollectionType() {
			return s.markers(inner.ValExpr, element, depth)
		}
	case *hclsyntax.TupleConsExpr:
		if byElement && c.to.IsListType() {
			for _, item := range inner.Exprs {
				edits = append(edits, s.markers(item, element, depth)...)
			}
			return edits
		}
	case *hclsyntax.ObjectConsExpr:
		if byElement && !c.to.IsListType() {
			if edits, ok := s.objectMarkers(inner, c, depth); ok {
				return edits
			}
		}
	}
	local := s.dir.BehindLocals(expr)
	if local != expr && depth < mostLocals && s.markers(local, c, depth+1) == nil ||
		c.defaults == nil && s.options.typeOf(expr).Equals(c.to.WithoutOptionalAttributesDeep()) {
		return nil
	}
	return s.marker(expr, c)
}

func (s *solver) marker(expr hcl.Expression, c conversion) []insertion {
	s.conversions = append(s.conversions, c)
	opening := fmt.Sprint(markerPrefix, len(s.conversions)-1, "(")
	return []insertion{{expr.Range().Start.Byte, opening}, {expr.Range().End.Byte, ")"}}
}

// objectMarkers reports false if the keys are not known, or the conversion would drop one.
func (s *solver) objectMarkers(object *hclsyntax.ObjectConsExpr, c conversion, depth int) (edits []insertion, ok bool) {
	isGiven := map[string]bool{}
	for _, item := range object.Items {
		name, _ := tfexpr.KeyName(item)
		inner, fallback := c.part(name)
		if inner.to == cty.NilType {
			return nil, false
		}
		isGiven[name] = true
		if fallback != cty.NilVal && s.dir.MayBeNull(item.ValueExpr) {
			edits = append(edits, s.marker(item.ValueExpr, conversion{inner.to, c.defaults})...)
		} else {
			edits = append(edits, s.markers(item.ValueExpr, inner, depth)...)
		}
	}
	if !c.to.IsObjectType() {
		return edits, true
	}
	for _, name := range slices.Sorted(maps.Keys(c.to.OptionalAttributes())) {
		value := "null"
		if _, fallback := c.part(name); fallback != cty.NilVal {
			value = tfexpr.Literal(fallback)
		}
		if !isGiven[name] {
			edits = slices.Insert(edits, 0, insertion{object.OpenRange.End.Byte, call.ObjectKey(name) + " = " + value + ","})
		}
	}
	return edits, true
}

// typeOf gives the type of the user's code, or cty.DynamicPseudoType if the files and schemas do not tell it.
func (o *Options) typeOf(expr hcl.Expression) cty.Type {
	reference, isReference := tfexpr.Unwrap(expr).(*hclsyntax.ScopeTraversalExpr)
	if !isReference {
		return o.Dir.Value(expr).Type()
	}
	address, steps := refs.AddressOf(reference.Traversal)
	rest := reference.Traversal[steps:]
	name, isVariable := strings.CutPrefix(address, "var.")
	switch resource, whole := o.Dir.ResourceAt[address], tfexpr.Spell(reference.Traversal); {
	case whole == "each.key":
		return cty.String
	case whole == "count.index":
		return cty.Number
	case isVariable:
		if v, _ := o.Dir.Variable(name); v != nil {
			value, _ := rest.TraverseRel(cty.UnknownVal(v.Type.WithoutOptionalAttributesDeep()))
			return value.Type()
		}
	case resource != nil && len(rest) > 0:
		if refs.Repetition(&resource.Block) != nil {
			rest = rest[1:]
		}
		fields, _ := o.Secrets.Fields(o.Dir.ProviderSource(resource.ProviderName()), resource)
		last, _ := tfexpr.StepName(reference.Traversal[len(reference.Traversal)-1])
		path := call.FieldsAlong(fields, rest)
		if path != nil && path.Last().Name == last && path.Last().Shape == model.Plain {
			return path.Last().Type
		}
	}
	return o.Dir.Value(expr).Type()
}

// eachValue gives each.value for a member that has the role's own for_each.
func (s *solver) eachValue(m *Member) partial.Term {
	if s.passesForEach(m) {
		declared := m.role.collection.Declaration
		whole := conversion{declared.Type, declared.Defaults}
		if element, _ := whole.part(""); s.markers(m.repetition.Expr, whole, 0) != nil {
			return s.converted(parsedCode("each.value"), element)
		}
	}
	return partial.Code("each.value")
}

// passesForEach reports whether the member's for_each becomes a declared map as it is. The map's conversion then keeps
// the keys, and matters only where each.value is read.
func (s *solver) passesForEach(m *Member) bool {
	v := m.role.collection
	if m.form != repeated || v == nil || m.role.isOverSet() || wholeAddress(m.role.repetition.Expr) != "var."+v.Name {
		return false
	}
	own := s.dir.BehindLocals(m.repetition.Expr)
	given := parsedCode(s.solved[slot{field: v.Field}].Write(s.options.verbatim)).Expr
	isSet := isCallOf(own, "toset") || s.options.typeOf(own).IsSetType()
	return !isSet && given != nil && s.matcher(m).Same(given, own)
}

func isCallOf(expr hcl.Expression, function string) bool {
	call, isCall := tfexpr.Unwrap(expr).(*hclsyntax.FunctionCallExpr)
	return isCall && call.Name == function
}
