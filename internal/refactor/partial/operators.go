package partial

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var levels = map[*hclsyntax.Operation]level{
	hclsyntax.OpMultiply: product, hclsyntax.OpDivide: product, hclsyntax.OpModulo: product,
	hclsyntax.OpAdd: sum, hclsyntax.OpSubtract: sum,
	hclsyntax.OpGreaterThan: comparison, hclsyntax.OpGreaterThanOrEqual: comparison,
	hclsyntax.OpLessThan: comparison, hclsyntax.OpLessThanOrEqual: comparison,
	hclsyntax.OpEqual: equality, hclsyntax.OpNotEqual: equality,
	hclsyntax.OpLogicalAnd: conjunction, hclsyntax.OpLogicalOr: disjunction,
}

func (s Scope) conditional(expr *hclsyntax.ConditionalExpr) Term {
	c := choice{test: s.Eval(expr.Condition), unified: true}
	if value, ok := staticBool(c.test); ok && s.folds() {
		taken := expr.FalseResult
		if value {
			taken = expr.TrueResult
		}
		return s.Eval(taken).madeFrom(c.test)
	}
	if c.yes, c.no = s.Eval(expr.TrueResult), s.Eval(expr.FalseResult); s.folds() {
		return c.fold()
	}
	return s.built(expr, c, conditional, []hole{
		{expr.Condition, c.test, conditional - 1}, {expr.TrueResult, c.yes, conditional}, {expr.FalseResult, c.no, conditional},
	})
}

func (s Scope) binary(expr *hclsyntax.BinaryOpExpr) Term {
	left, right, level := s.Eval(expr.LHS), s.Eval(expr.RHS), levels[expr.Op]
	if s.folds() {
		if t, ok := foldBinary(expr.Op, left, right); ok {
			return t.madeFrom(left, right)
		}
	}
	precision := Loose
	if level == equality {
		precision = Types
	}
	t := s.opaque(expr, level, hole{expr.LHS, left, level}, hole{expr.RHS, right, level - 1}).withPrinter(func(p Printer) Printer { return p.at(precision) })
	t.fallible = level != equality || left.fallible || right.fallible
	return t.Like(cty.UnknownVal(expr.Op.Type).RefineNotNull())
}

func foldBinary(op *hclsyntax.Operation, left, right Term) (Term, bool) {
	if op == hclsyntax.OpLogicalAnd || op == hclsyntax.OpLogicalOr {
		for _, sides := range [][2]Term{{left, right}, {right, left}} {
			if value, ok := staticBool(sides[0]); ok && value == (op == hclsyntax.OpLogicalOr) {
				return Constant(cty.BoolVal(value)), true
			} else if ok && hasType(sides[1], cty.Bool.Equals) {
				return sides[1], true
			}
		}
	}
	if is[failure](left) {
		return left, true
	} else if is[failure](right) {
		// A newer Terraform does not evaluate the right side of && and || if the left one decides.
		return right, levels[op] < conjunction
	}
	if levels[op] == equality && (isNullConstant(left) || isNullConstant(right)) {
		test := isNull(left)
		if isNullConstant(left) {
			test = isNull(right)
		}
		if op == hclsyntax.OpNotEqual {
			test = not(test)
		}
		return test, true
	}
	values, ok := allStatic([]Term{left, right})
	if !ok {
		return Term{}, false
	}
	return computed(&hclsyntax.BinaryOpExpr{LHS: &hclsyntax.LiteralValueExpr{Val: values[0]}, Op: op, RHS: &hclsyntax.LiteralValueExpr{Val: values[1]}})
}

// computed evaluates an operation on constants. What has no literal, such as infinity, is left to Terraform.
func computed(expr hclsyntax.Expression) (Term, bool) {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || !value.IsKnown() || value.Type() == cty.Number && value.AsBigFloat().IsInf() {
		return Term{}, false
	}
	return Constant(value), true
}

func (s Scope) unary(expr *hclsyntax.UnaryOpExpr) Term {
	operand := s.Eval(expr.Val)
	if s.folds() && expr.Op == hclsyntax.OpLogicalNot {
		return not(operand)
	}
	t := s.opaque(expr, unary, hole{expr.Val, operand, unary})
	if value, ok := Static(operand); ok {
		if result, ok := computed(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: &hclsyntax.LiteralValueExpr{Val: value}}); ok {
			t.shape, t.fallible = result.shape, false
		}
	}
	return t
}
