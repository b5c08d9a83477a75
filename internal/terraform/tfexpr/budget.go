package tfexpr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// budget holds the steps that one expression may still take. It is exceeded below zero.
type budget struct {
	left int
	// isUnsure is set once a call has been met that works in some releases only. try must not answer for those.
	isUnsure bool
}

// hooked is an expression with another Value method. hcl has no other way to stop an evaluation.
type hooked struct {
	hclsyntax.Expression
	value func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics)
}

func (h hooked) Value(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return h.value(scope) }

// meter copies an expression so that each part of it pays for the size of its result.
func (b *budget) meter(expr hclsyntax.Expression) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	inner := b.meterParts(expr)
	return hooked{expr, func(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		if b.left < 0 {
			return cty.DynamicVal, nil
		}
		value, diags := inner.Value(scope)
		if b.pay(value); b.left < 0 {
			return cty.DynamicVal, nil
		}
		return value, diags
	}}
}

func (b *budget) meterAll(exprs []hclsyntax.Expression) []hclsyntax.Expression {
	metered := make([]hclsyntax.Expression, len(exprs))
	for i, expr := range exprs {
		metered[i] = b.meter(expr)
	}
	return metered
}

// meterParts does not pay for the result itself, so that picking from a large collection stays cheap.
func (b *budget) meterParts(expr hclsyntax.Expression) hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		return b.meterParts(Unwrap(expr).(hclsyntax.Expression))
	case *hclsyntax.TemplateExpr:
		return &hclsyntax.TemplateExpr{Parts: b.meterAll(expr.Parts), SrcRange: expr.SrcRange}
	case *hclsyntax.TemplateJoinExpr:
		return &hclsyntax.TemplateJoinExpr{Tuple: b.meter(expr.Tuple)}
	case *hclsyntax.TupleConsExpr:
		return &hclsyntax.TupleConsExpr{Exprs: b.meterAll(expr.Exprs), SrcRange: expr.SrcRange}
	case *hclsyntax.ObjectConsExpr:
		object := &hclsyntax.ObjectConsExpr{SrcRange: expr.SrcRange}
		for _, item := range expr.Items {
			object.Items = append(object.Items,
				hclsyntax.ObjectConsItem{KeyExpr: b.meter(item.KeyExpr), ValueExpr: b.meter(item.ValueExpr)})
		}
		return object
	case *hclsyntax.ObjectConsKeyExpr:
		if expr.ForceNonLiteral || hcl.ExprAsKeyword(expr.Wrapped) == "" {
			return b.meterParts(expr.Wrapped)
		}
	case *hclsyntax.UnaryOpExpr:
		return &hclsyntax.UnaryOpExpr{Op: expr.Op, Val: b.meter(expr.Val), SrcRange: expr.SrcRange}
	case *hclsyntax.BinaryOpExpr:
		return &hclsyntax.BinaryOpExpr{LHS: b.meter(expr.LHS), Op: expr.Op, RHS: b.meter(expr.RHS), SrcRange: expr.SrcRange}
	case *hclsyntax.ConditionalExpr:
		return &hclsyntax.ConditionalExpr{
			Condition: b.meter(expr.Condition), TrueResult: b.meter(expr.TrueResult), FalseResult: b.meter(expr.FalseResult),
			SrcRange: expr.SrcRange,
		}
	case *hclsyntax.IndexExpr:
		return &hclsyntax.IndexExpr{
			Collection: b.meterParts(expr.Collection), Key: b.meter(expr.Key), SrcRange: expr.SrcRange,
			BracketRange: expr.BracketRange,
		}
	case *hclsyntax.RelativeTraversalExpr:
		return &hclsyntax.RelativeTraversalExpr{
			Source: b.meterParts(expr.Source), Traversal: expr.Traversal, SrcRange: expr.SrcRange,
		}
	case *hclsyntax.SplatExpr:
		return &hclsyntax.SplatExpr{
			Source: b.meter(expr.Source), Each: b.meter(expr.Each), Item: expr.Item, SrcRange: expr.SrcRange,
		}
	case *hclsyntax.ForExpr:
		loop := *expr
		loop.CollExpr, loop.KeyExpr, loop.ValExpr, loop.CondExpr = b.meter(expr.CollExpr), b.meter(expr.KeyExpr), b.meter(expr.ValExpr), b.meter(expr.CondExpr)
		return &loop
	case *hclsyntax.FunctionCallExpr:
		return hooked{expr, b.meterCall(expr)}
	}
	return expr
}

func (b *budget) meterCall(expr *hclsyntax.FunctionCallExpr) func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	name, args := FunctionName(expr), b.meterAll(expr.Args)
	if (name == "try" || name == "can") && !expr.ExpandFinal {
		return catching(name, expr.Args, args)
	}
	return func(scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		call, values := *expr, make([]cty.Value, len(args))
		call.Name, call.Args = name, make([]hclsyntax.Expression, len(args))
		for i, arg := range args {
			var diags hcl.Diagnostics
			if values[i], diags = arg.Value(scope); diags.HasErrors() {
				return cty.DynamicVal, diags
			}
			if values[i].IsNull() && !FunctionIs(name, TakesNull) && !strings.Contains(name, "::") {
				return cty.DynamicVal, ErrorAt(arg.Range(), "Invalid function argument", "The function %s takes no null.", name)
			}
			call.Args[i] = &hclsyntax.LiteralValueExpr{Val: values[i], SrcRange: arg.Range()}
		}
		if !FunctionIs(name, Computed) || name == "try" || name == "can" {
			return cty.DynamicVal, nil
		}
		if last := len(values) - 1; expr.ExpandFinal && lengthOf(values[last]) > 0 {
			values = slices.Concat(values[:last], values[last].AsValueSlice())
		}
		b.isUnsure = b.isUnsure || dependsOnRelease(name, values)
		b.left -= costOfCall(name, values)
		if b.left < 0 {
			return cty.DynamicVal, nil
		}
		return call.Value(scope)
	}
}

const bytesPerStep = 16

// pay stops once the budget is exceeded: values share their parts, and so can be far larger than the memory they take.
func (b *budget) pay(value cty.Value) {
	b.left--
	switch n := lengthOf(value); {
	case n > 0:
		// To convert a tuple, cty compares the types of all pairs of its elements.
		b.left -= n * n / 1024
		for elements := value.ElementIterator(); b.left >= 0 && elements.Next(); {
			key, element := elements.Element()
			b.left -= len(textOf(key)) / bytesPerStep
			b.pay(element)
		}
	case value.Type() == cty.Number && value.IsKnown() && !value.IsNull():
		// As text, 1e999999999 has that many digits.
		exponent := value.AsBigFloat().MantExp(nil)
		b.left -= max(exponent, -exponent) / bytesPerStep
	default:
		b.left -= len(textOf(value)) / bytesPerStep
	}
}

var wideVerb = regexp.MustCompile(`%[-+# 0]*[0-9.]{4}`)

// costOfCall is for the functions whose work can be far greater than their arguments.
func costOfCall(name string, args []cty.Value) int {
	if len(args) == 0 {
		return 0
	}
	first, elements, bytes, product := textOf(args[0]), 1, 0, 1
	for _, arg := range args {
		elements, bytes = elements+lengthOf(arg), bytes+len(textOf(arg))
		product = min(product*max(lengthOf(arg), 1), stepsPerExpression+1)
	}
	switch name {
	case "distinct":
		return elements * elements / 2
	case "setproduct":
		return product * len(args)
	case "join":
		return elements * len(first) / bytesPerStep
	case "replace":
		return len(first) * (1 + bytes - len(first)) / bytesPerStep
	case "split", "regex", "regexall":
		return bytes * (1 + len(first)/bytesPerStep)
	case "format", "formatlist":
		if wideVerb.MatchString(first) {
			return stepsPerExpression + 1
		}
		return elements * strings.Count(first, "%") * (1 + bytes/bytesPerStep)
	}
	return 0
}

func lengthOf(value cty.Value) int {
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return 0
	}
	return value.LengthInt()
}

func textOf(value cty.Value) string {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}
