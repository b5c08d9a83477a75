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

// Value evaluates an expression. Names that are not in roots, functions that are not in Functions, and
// whatever exceeds the budget are unknown. So is an expression that fails, which alone has diagnostics.
func (e *Evaluator) Value(expr hcl.Expression, roots map[string]cty.Value) (cty.Value, hcl.Diagnostics) {
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative {
		return jsonValue(expr), nil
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
	b := &budget{granted}
	value, diags := b.meter(native).Value(scope)
	e.left -= granted - max(b.left, 0)
	switch {
	case b.left < 0:
		return cty.DynamicVal, nil
	case diags.HasErrors():
		return cty.DynamicVal, diags
	}
	return value, nil
}

// jsonValue leaves collections and templates unknown, as hcl would evaluate them with no budget.
func jsonValue(expr hcl.Expression) cty.Value {
	if value, _ := expr.Value(nil); value.Type().IsPrimitiveType() && !strings.Contains(textOf(value), "${") && !strings.Contains(textOf(value), "%{") {
		return value
	}
	return cty.DynamicVal
}

// Call calls one of Functions. The result is unknown if there is no such function, or it fails or exceeds the budget.
func Call(name string, args []cty.Value) cty.Value {
	call := &hclsyntax.FunctionCallExpr{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, &hclsyntax.LiteralValueExpr{Val: arg})
	}
	value, _ := Evaluate(call, nil)
	return value
}
