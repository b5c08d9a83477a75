package counts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// mostTrials bounds the combinations that AreExclusive tries.
const mostTrials = 1 << 14

// AreExclusive reports whether two counts can each be 1, and never both. It takes them apart into conditions on
// subjects, such as var.mode or length(var.ids), and tries each combination of the values that matter for those.
func AreExclusive(locals map[string]hcl.Expression, textOf func(hcl.Expression) string, a, b hcl.Expression) bool {
	l := &logic{locals: locals, textOf: textOf, subjects: map[string]*subject{}, compiled: map[string]formula{}}
	first, second := l.compile(a), l.compile(b)
	trials := 1
	for _, s := range l.subjects {
		trials *= len(s.values)
		if trials > mostTrials {
			return false
		}
	}
	var hasFirst, hasSecond bool
	for l.trial = range trials {
		rest := l.trial
		for _, s := range l.order {
			s.value, rest = s.values[rest%len(s.values)], rest/len(s.values)
		}
		isFirst, isSecond := first(), second()
		if isFirst && isSecond {
			return false
		}
		hasFirst, hasSecond = hasFirst || isFirst, hasSecond || isSecond
	}
	return hasFirst && hasSecond
}

// formula tells whether a condition holds, or a count is above 0, for the subjects' present values.
type formula func() bool

// subject is an expression that the logic does not look into. The same text is the same subject.
type subject struct {
	values []cty.Value
	value  cty.Value
}

type logic struct {
	locals   map[string]hcl.Expression
	textOf   func(hcl.Expression) string
	subjects map[string]*subject
	order    []*subject
	compiled map[string]formula // of locals
	trial    int
}

func (l *logic) compile(expr hcl.Expression) formula {
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return func() bool { return !MakesNone(expr.Val) }
	case *hclsyntax.ConditionalExpr:
		condition, then, otherwise := l.compile(expr.Condition), l.compile(expr.TrueResult), l.compile(expr.FalseResult)
		return func() bool {
			if condition() {
				return then()
			}
			return otherwise()
		}
	case *hclsyntax.UnaryOpExpr:
		if expr.Op == hclsyntax.OpLogicalNot {
			return not(l.compile(expr.Val))
		}
	case *hclsyntax.BinaryOpExpr:
		return l.operation(expr)
	case *hclsyntax.ScopeTraversalExpr:
		if name := tfexpr.Referenced(expr.Traversal, "local"); l.locals[name] != nil && len(expr.Traversal) == 2 {
			return l.local(name)
		}
	}
	return l.isTrue(l.textOf(tfexpr.Unwrap(expr)))
}

func not(f formula) formula { return func() bool { return !f() } }

// local works a local out once in each trial, however often it is read.
func (l *logic) local(name string) formula {
	if l.compiled[name] == nil {
		l.compiled[name] = l.isTrue("local." + name) // ends a cycle
		whole, trial, result := l.compile(l.locals[name]), -1, false
		l.compiled[name] = func() bool {
			if trial != l.trial {
				trial, result = l.trial, whole()
			}
			return result
		}
	}
	return l.compiled[name]
}

func (l *logic) operation(op *hclsyntax.BinaryOpExpr) formula {
	if op.Op == hclsyntax.OpLogicalAnd || op.Op == hclsyntax.OpLogicalOr {
		left, right := l.compile(op.LHS), l.compile(op.RHS)
		if op.Op == hclsyntax.OpLogicalAnd {
			return func() bool { return left() && right() }
		}
		return func() bool { return left() || right() }
	}
	operands := []hcl.Expression{op.LHS, op.RHS}
	for i, operand := range operands {
		if constant, _ := tfexpr.Evaluate(operand, nil); constant.IsWhollyKnown() && op.Op.Type == cty.Bool {
			return l.comparison(op.Op, l.textOf(operands[1-i]), constant, i)
		}
	}
	sides := []string{l.textOf(op.LHS), l.textOf(op.RHS)}
	slices.Sort(sides)
	switch op.Op {
	case hclsyntax.OpEqual:
		return l.isTrue(strings.Join(sides, "=="))
	case hclsyntax.OpNotEqual:
		return not(l.isTrue(strings.Join(sides, "==")))
	default:
		return l.isTrue(l.textOf(op))
	}
}

// comparison compares a subject with a constant, which is the operand at that position.
func (l *logic) comparison(op *hclsyntax.Operation, text string, constant cty.Value, position int) formula {
	values := []cty.Value{constant, cty.EmptyObjectVal} // the second stands for any value that no condition names
	switch {
	case constant.IsNull():
	case constant.Type() == cty.Bool:
		values = []cty.Value{cty.True, cty.False}
	case constant.Type() == cty.Number:
		one := cty.NumberIntVal(1)
		values = []cty.Value{constant.Subtract(one), constant, constant.Add(one)}
	}
	s := l.subject(text, values...)
	return func() bool {
		operands := []cty.Value{s.value, s.value}
		operands[position] = constant
		result, err := op.Impl.Call(operands)
		return err == nil && result.RawEquals(cty.True)
	}
}

func (l *logic) isTrue(text string) formula {
	s := l.subject(text, cty.True, cty.False)
	return func() bool { return s.value.RawEquals(cty.True) }
}

func (l *logic) subject(text string, values ...cty.Value) *subject {
	s := l.subjects[text]
	if s == nil {
		s = &subject{}
		l.subjects[text], l.order = s, append(l.order, s)
	}
	for _, value := range values {
		if !slices.ContainsFunc(s.values, value.RawEquals) {
			s.values = append(s.values, value)
		}
	}
	return s
}
