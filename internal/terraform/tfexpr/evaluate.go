package tfexpr

import (
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Loops in loops, and locals that each double the last, grow without bound. Past these limits a value is unknown.
// A step is about the work of visiting one element of a collection.
const (
	stepsPerExpression = 500_000
	stepsPerEvaluator  = 10_000_000
)

// Evaluator works out values without running Terraform, within one budget for them all.
type Evaluator struct {
	ctx  context.Context
	left int
}

// NewEvaluator gives an evaluator for which everything is unknown once the context has ended.
func NewEvaluator(ctx context.Context) *Evaluator { return &Evaluator{ctx, stepsPerEvaluator} }

// Evaluate is Value with a budget of its own.
func Evaluate(expr hcl.Expression, roots map[string]cty.Value) (cty.Value, hcl.Diagnostics) {
	return NewEvaluator(context.Background()).Value(expr, roots)
}

// Value evaluates an expression. Names that are not in roots, functions that are not Computed, and
// whatever exceeds the budget are unknown. So is an expression that fails, which alone has diagnostics.
func (e *Evaluator) Value(expr hcl.Expression, roots map[string]cty.Value) (cty.Value, hcl.Diagnostics) {
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		if native = jsonSyntax(expr); native == nil {
			return cty.DynamicVal, nil
		}
	}
	if e.ctx.Err() != nil {
		return cty.DynamicVal, nil //nolint:nilerr // The caller asks the context; the expression has no fault.
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: Functions}
	for _, reference := range expr.Variables() {
		value, isGiven := roots[reference.RootName()]
		if !isGiven {
			value = cty.DynamicVal
		}
		scope.Variables[reference.RootName()] = value
	}
	granted := max(min(stepsPerExpression, e.left), 0)
	b := &budget{left: granted}
	value, diags := b.meter(native).Value(scope)
	e.left -= granted - max(b.left, 0)
	switch {
	case b.left < 0 || b.isUnsure:
		return cty.DynamicVal, nil
	case diags.HasErrors():
		return cty.DynamicVal, diags
	}
	return value, nil
}

// jsonSyntax gives a JSON string, number or bool in native syntax, since hcl would evaluate it with no budget.
// It gives nil for a collection, and for a template that does not parse.
func jsonSyntax(expr hcl.Expression) hclsyntax.Expression {
	value, _ := expr.Value(nil) // With no context, a string is not taken for a template.
	if !value.Type().IsPrimitiveType() {
		return nil
	}
	if text := textOf(value); strings.Contains(text, "${") || strings.Contains(text, "%{") {
		template, diags := hclsyntax.ParseTemplate([]byte(text), expr.Range().Filename, expr.Range().Start)
		if diags.HasErrors() {
			return nil
		}
		return template
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: expr.Range()}
}

// Call calls a Computed function. The result is unknown if there is no such function, or it fails or exceeds the
// budget.
func Call(name string, args []cty.Value) cty.Value {
	call := &hclsyntax.FunctionCallExpr{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, &hclsyntax.LiteralValueExpr{Val: arg})
	}
	value, _ := Evaluate(call, nil)
	return value
}
