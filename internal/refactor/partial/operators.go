package partial

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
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
	test, yes, no := s.Eval(expr.Condition), s.Eval(expr.TrueResult), s.Eval(expr.FalseResult)
	exact := s.opaque(expr, conditional,
		hole{expr.Condition, test.at(Loose), conditional - 1}, hole{expr.TrueResult, yes, conditional},
		hole{expr.FalseResult, no, conditional},
	).withPrinter(func(p Printer) Printer { return p.unifying(yes, no) })
	exact.literal, exact.fallible = !s.folds(), s.folds()

	c := choice{IgnoringMarks(test), yes, no, mayBeMarked(yes) || mayBeMarked(no), true}
	c.test.marked = test.marked
	folded := c.fold()
	if !s.folds() {
		folded = Term{shape: c, write: exact.write, literal: true}
	}
	// A branch that is not taken still gives the result its type, unless it has none.
	isUntyped := func(branch Term, code hcl.Expression) bool {
		switch tfexpr.Unwrap(code).(type) {
		case *hclsyntax.TemplateExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ConditionalExpr:
			return false
		}
		// A null that is taken gets the type of the other branch, if that has one.
		getsType := isNullConstant(folded) && (!isBareNull(yes) || !isBareNull(no))
		return is[failure](branch) || isBareNull(branch) && !getsType
	}
	areAlike := typeOf(yes).IsPrimitiveType() && typeOf(yes).Equals(typeOf(no))
	if !areAlike && !isUntyped(yes, expr.TrueResult) && !isUntyped(no, expr.FalseResult) {
		exact = s.computed(exact, []Term{test, yes, no}, func(operands []hclsyntax.Expression) hclsyntax.Expression {
			return &hclsyntax.ConditionalExpr{Condition: operands[0], TrueResult: operands[1], FalseResult: operands[2]}
		})
		if keepsElements(yes, no) || keepsElements(no, yes) {
			folded = approximately(folded, exact, Values)
		} else {
			folded = unified(folded, exact, yes, no)
		}
	}
	// The result has the marks of both branches. In a choice, only a conditional with null is printed as one.
	isPrintedAlike := is[choice](folded) && (isBareNull(yes) || isBareNull(no))
	isTaken := func(branch Term, outcome bool) bool {
		value, ok := StaticBool(c.test)
		return ok && value == outcome && !is[failure](branch)
	}
	losesMark := c.sharesMarks && !isPrintedAlike &&
		(!isTaken(yes, true) && mayBeMarked(yes) || !isTaken(no, false) && mayBeMarked(no))
	return keepingMarks(folded, exact, losesMark || is[maybeMarked](test))
}

func isBareNull(t Term) bool {
	c, ok := t.shape.(constant)
	return ok && isUntypedNull(c.value)
}

// keepsElements reports whether giving two terms one type leaves the elements of the first as they are.
func keepsElements(t, other Term) bool {
	if ty := typeOf(other); !isBareNull(other) && !ty.Equals(cty.EmptyTuple) && !ty.Equals(cty.EmptyObject) {
		return false
	}
	pairs, isListed := Pairs(t)
	return isBareNull(other) || typeOf(t).IsCollectionType() || isListed && len(pairs) <= 1
}

// computed has hcl evaluate an operation if all its operands are static. Otherwise it gives the unfolded term, as it
// does for a result that has no literal, such as infinity.
func (s Scope) computed(unfolded Term, operands []Term, build func([]hclsyntax.Expression) hclsyntax.Expression) Term {
	if !s.folds() {
		return unfolded
	}
	literals := make([]hclsyntax.Expression, len(operands))
	for i, operand := range operands {
		value, ok := Static(operand)
		if !ok {
			return unfolded
		}
		literals[i] = &hclsyntax.LiteralValueExpr{Val: value}
	}
	operation := build(literals)
	value, diags := tfexpr.Evaluate(operation, nil)
	if _, isCall := operation.(*hclsyntax.FunctionCallExpr); isCall && diags.HasErrors() {
		return failed(unfolded)
	}
	if !value.IsWhollyKnown() || value.Type() == cty.Number && !value.IsNull() && value.AsBigFloat().IsInf() {
		return unfolded
	}
	return Constant(value).notedAs(operands...)
}

func (s Scope) binary(expr *hclsyntax.BinaryOpExpr) Term {
	left, right, level := s.Eval(expr.LHS), s.Eval(expr.RHS), levels[expr.Op]
	precision := Loose
	if level == equality && !isBareNull(left) && !isBareNull(right) {
		precision = Types
	}
	exact := s.opaque(expr, level,
		hole{expr.LHS, left.at(precision), level}, hole{expr.RHS, right.at(precision), level - 1})
	exact.fallible = level != equality || left.fallible || right.fallible
	exact = exact.like(cty.UnknownVal(expr.Op.Type).RefineNotNull())
	if !s.folds() {
		return exact
	}
	operands := []Term{IgnoringMarks(left), IgnoringMarks(right)}
	folded, ok := foldBinary(expr.Op, operands[0], operands[1])
	if !ok {
		folded = s.computed(exact, operands, func(operands []hclsyntax.Expression) hclsyntax.Expression {
			return &hclsyntax.BinaryOpExpr{LHS: operands[0], Op: expr.Op, RHS: operands[1]}
		})
	}
	switch {
	case is[failure](folded):
		return failed(exact)
	case !ok && folded.IsOpaque():
		return exact
	}
	// The result has every mark from inside the operands, and a test for null that stays has them by itself.
	_, isNegated := negated(folded)
	lostMark := is[maybeMarked](left) || is[maybeMarked](right)
	staysTest := level == equality && (is[nullTest](folded) || isNegated) && !lostMark
	return keepingMarks(folded.madeFrom(left, right), exact, !staysTest && mayHoldMark(exact))
}

// foldBinary works out what one side decides, or what the structure of a side says about null.
func foldBinary(op *hclsyntax.Operation, left, right Term) (Term, bool) {
	if op == hclsyntax.OpLogicalAnd || op == hclsyntax.OpLogicalOr {
		for _, sides := range [][2]Term{{left, right}, {right, left}} {
			if value, ok := StaticBool(sides[0]); ok && value == (op == hclsyntax.OpLogicalOr) {
				return Constant(cty.BoolVal(value)), true
			} else if ok && hasType(sides[1], cty.Bool.Equals) && !isNullConstant(sides[1]) {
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
	if isNullConstant(left) {
		left, right = right, left
	}
	if levels[op] != equality || !isNullConstant(right) {
		return Term{}, false
	} else if op == hclsyntax.OpNotEqual {
		return not(isNull(left)), true
	}
	return isNull(left), true
}

func (s Scope) unary(expr *hclsyntax.UnaryOpExpr) Term {
	operand := s.Eval(expr.Val)
	t := s.opaque(expr, unary, hole{expr.Val, operand.at(Loose), unary})
	t = t.like(cty.UnknownVal(expr.Op.Type).RefineNotNull())
	if s.folds() && expr.Op == hclsyntax.OpLogicalNot {
		return keepingMarks(not(IgnoringMarks(operand)).madeFrom(operand), t, is[maybeMarked](operand))
	}
	// The caller's -1 is a constant too.
	result := Scope{}.computed(t, []Term{operand}, func(operands []hclsyntax.Expression) hclsyntax.Expression {
		return &hclsyntax.UnaryOpExpr{Op: expr.Op, Val: operands[0]}
	})
	t.shape, t.fallible = result.shape, result.fallible
	return t
}
