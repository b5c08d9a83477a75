package group

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// withoutHarmlessConversions parses a pattern, less the markers that make no difference to the equation.
func (s *solver) withoutHarmlessConversions(pattern string, e equation) hcl.Expression {
	code := parsedCode(pattern)
	if code.Expr == nil || !strings.Contains(pattern, markerPrefix) {
		return code.Expr
	}
	wanted := wantedTypes{}
	switch {
	case e.field != nil:
		wanted[code.Expr] = conversionTo(e.field).to
	case e.path == "count":
		wanted[code.Expr] = cty.Number
	case e.path == "for_each":
		wanted[code.Expr] = cty.Set(cty.String)
	}
	var edits []edit.Edit
	// readAs holds, for a marker around a collection or an object, the conversion of the part that is read.
	readAs := map[hcl.Expression]conversion{}
	_ = hclsyntax.VisitAll(code.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		expr, _ := node.(hclsyntax.Expression)
		wanted.passDown(expr)
		if steps, isTraversal := expr.(*hclsyntax.RelativeTraversalExpr); isTraversal {
			if c, isMarker := s.conversionIn(steps.Source); isMarker {
				readAs[steps.Source], wanted[steps.Source] = c.along(steps.Traversal), wanted[expr]
			}
		}
		if c, isMarker := s.conversionIn(expr); isMarker {
			if part, isRead := readAs[expr]; isRead {
				c = part
			}
			if wanted[expr] == onlyNullness || c.defaults == nil && isHarmless(c.to, wanted[expr]) {
				edits = append(edits, edit.Replace(expr.(*hclsyntax.FunctionCallExpr).NameRange, ""))
			}
		}
		return nil
	})
	return parsedCode(edit.Apply(code.File, 0, len(pattern), edits)).Expr
}

func (s *solver) conversionIn(expr hcl.Expression) (c conversion, isMarker bool) {
	if call, isCall := expr.(*hclsyntax.FunctionCallExpr); isCall {
		if i, err := strconv.Atoi(strings.TrimPrefix(call.Name, markerPrefix)); err == nil && i < len(s.conversions) {
			return s.conversions[i], true
		}
	}
	return c, false
}

// along gives the conversion of the part that the steps lead to. It has no type if a default may replace that part.
func (c conversion) along(steps hcl.Traversal) conversion {
	for _, step := range steps {
		name, _ := tfexpr.StepName(step)
		inner, fallback := c.part(name)
		if fallback != cty.NilVal || c.to != cty.NilType && c.to.IsSetType() {
			return conversion{}
		}
		c = inner
	}
	return c
}

// isHarmless reports whether a value that is converted to first, and then to second, comes out as if it had been
// converted to second alone.
func isHarmless(first, second cty.Type) bool {
	switch {
	case first == cty.NilType || second == cty.NilType:
		return false
	case first.IsPrimitiveType() || first == cty.DynamicPseudoType:
		// `any` can at most make a string of an element.
		return second.IsPrimitiveType() && (first == second || first != cty.Number && first != cty.Bool)
	case first.IsListType() && (second.IsListType() || second.IsSetType()),
		first.IsSetType() && second.IsSetType(), first.IsMapType() && second.IsMapType():
		return isHarmless(first.ElementType(), second.ElementType())
	}
	return first.Equals(second)
}

// wantedTypes holds the type to which the place of an expression converts it, where that is known.
type wantedTypes map[hcl.Expression]cty.Type

// onlyNullness is wanted of a value that is compared with null.
var onlyNullness = cty.Capsule("nullness", reflect.TypeFor[bool]())

func (w wantedTypes) set(ty cty.Type, exprs ...hclsyntax.Expression) {
	for _, expr := range exprs {
		w[expr] = ty
	}
}

// passDown notes what an expression wants of its operands.
func (w wantedTypes) passDown(expr hclsyntax.Expression) {
	own := conversion{to: w[expr]}
	element, _ := own.part("")
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		w.set(own.to, expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		w.set(own.to, expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		w.set(cty.String, expr.Parts...)
	case *hclsyntax.ConditionalExpr:
		w.set(cty.Bool, expr.Condition)
		w.set(own.to, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.IndexExpr:
		w.set(cty.String, expr.Key)
	case *hclsyntax.TupleConsExpr:
		w.set(element.to, expr.Exprs...)
	case *hclsyntax.ForExpr:
		w.set(element.to, expr.ValExpr)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			name, _ := tfexpr.KeyName(item)
			inner, _ := own.part(name)
			w.set(inner.to, item.ValueExpr)
		}
	case *hclsyntax.UnaryOpExpr:
		w.set(expr.Op.Type, expr.Val)
	case *hclsyntax.BinaryOpExpr:
		w.set(operandType(expr, expr.RHS), expr.LHS)
		w.set(operandType(expr, expr.LHS), expr.RHS)
	case *hclsyntax.FunctionCallExpr:
		for i, argument := range expr.Args {
			w.set(parameterType(expr, i, own.to), argument)
		}
	}
}

func operandType(operation *hclsyntax.BinaryOpExpr, other hcl.Expression) cty.Type {
	text := cty.StringVal(tfexpr.String(other))
	_, asNumber := convert.Convert(text, cty.Number)
	_, asBool := convert.Convert(text, cty.Bool)
	switch ty := operation.Op.Impl.Params()[0].Type; {
	case ty != cty.DynamicPseudoType:
		return ty
	case tfexpr.IsNull(other):
		return onlyNullness
	case text.AsString() != "" && asNumber != nil && asBool != nil:
		// No number or bool equals this text, before it becomes a string or after.
		return cty.String
	}
	return cty.NilType
}

// parameterType takes the type that is wanted of the call's result.
func parameterType(call *hclsyntax.FunctionCallExpr, i int, result cty.Type) cty.Type {
	function, isKnown := tfexpr.Functions[call.Name]
	switch {
	case call.ExpandFinal:
	case call.Name == "toset":
		if result != cty.NilType && result.IsSetType() {
			return result
		}
	case slices.Contains([]string{"merge", "concat", "coalesce", "sensitive"}, call.Name):
		return result
	case call.Name == "format":
		// %v shows the type of a value.
		layout := tfexpr.String(call.Args[0])
		if layout != "" && !strings.Contains(layout, "%v") && !strings.Contains(layout, "#v") {
			return cty.String
		}
	case isKnown && i < len(function.Params()):
		return function.Params()[i].Type
	case isKnown && function.VarParam() != nil:
		return function.VarParam().Type
	}
	return cty.NilType
}
