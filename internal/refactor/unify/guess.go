package unify

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Guess is a value for an unknown. With no Value, the caller leaves the input out.
type Guess struct {
	Unknown string
	Value   Snippet
}

// Guess proposes values for the pattern's unknowns that would make it equal to the target. It proposes none for an
// unknown that could have several.
func (m Matcher) Guess(pattern, target hcl.Expression) []Guess {
	pattern = tfexpr.Unwrap(pattern)
	if len(Unknowns(pattern)) == 0 {
		return nil
	}
	if name := unknownIn(pattern); name != "" {
		return []Guess{{name, whole(target)}}
	}
	if parts, isMerge := m.mergeParts(pattern); isMerge {
		return m.guessMerge(parts, target)
	}
	switch pattern := pattern.(type) {
	case *hclsyntax.TemplateExpr:
		return m.guessTemplate(pattern, target)
	case *hclsyntax.ConditionalExpr:
		return m.guessConditional(pattern, target)
	case *hclsyntax.FunctionCallExpr:
		if call, ok := m.behind(target).(*hclsyntax.FunctionCallExpr); ok && call.Name == pattern.Name {
			return m.pairwise(pattern.Args, call.Args)
		} else if (pattern.Name == "coalesce" || pattern.Name == "try") && len(pattern.Args) == 2 {
			return m.guessFallback(pattern.Args[0], pattern.Args[1], target)
		} else if len(pattern.Args) == 1 {
			// Such functions as toset and lower often leave a value as it is.
			return m.Guess(pattern.Args[0], target)
		}
	case *hclsyntax.RelativeTraversalExpr:
		if steps, ok := m.behind(target).(*hclsyntax.RelativeTraversalExpr); ok {
			return m.Guess(pattern.Source, steps.Source)
		}
	case *hclsyntax.IndexExpr:
		if index, ok := m.behind(target).(*hclsyntax.IndexExpr); ok {
			return append(m.Guess(pattern.Collection, index.Collection), m.Guess(pattern.Key, index.Key)...)
		}
	case *hclsyntax.TupleConsExpr:
		if tuple, ok := m.behind(target).(*hclsyntax.TupleConsExpr); ok {
			return m.pairwise(pattern.Exprs, tuple.Exprs)
		}
	case *hclsyntax.BinaryOpExpr:
		if operation, ok := m.behind(target).(*hclsyntax.BinaryOpExpr); ok && operation.Op == pattern.Op {
			return append(m.Guess(pattern.LHS, operation.LHS), m.Guess(pattern.RHS, operation.RHS)...)
		}
	}
	if value := m.Directory.Value(target); value.Type() == cty.Bool && value.IsKnown() && !value.IsNull() {
		return assume(pattern, value.True())
	}
	return nil
}

func whole(target hcl.Expression) Snippet {
	literal, isLiteral := target.(*hclsyntax.LiteralValueExpr)
	switch {
	case tfexpr.IsNull(target):
		return nil
	case isLiteral && literal.SrcRange.Empty():
		return text(tfexpr.Literal(literal.Val))
	}
	return copied(target)
}

func (m Matcher) pairwise(patterns, targets []hclsyntax.Expression) (guesses []Guess) {
	for i := 0; len(patterns) == len(targets) && i < len(patterns); i++ {
		guesses = append(guesses, m.Guess(patterns[i], targets[i])...)
	}
	return guesses
}

// guessFallback is for coalesce(INPUT, FALLBACK). It leaves the input out if the fallback gives the target, or can be
// made to by the choice of an instance key.
func (m Matcher) guessFallback(first, fallback, target hcl.Expression) []Guess {
	value := m.Directory.Value(target)
	unknowns := Unknowns(fallback)
	isKey := len(unknowns) == 1 && strings.HasPrefix(unknowns[0], KeyPrefix) &&
		value.IsKnown() && value.Type() == cty.String && m.Guess(fallback, target) != nil
	if name := unknownIn(first); name != "" && (isKey || m.Same(fallback, target)) {
		return append(m.Guess(fallback, target), Guess{Unknown: name})
	}
	return m.Guess(first, target)
}

func (m Matcher) guessConditional(pattern *hclsyntax.ConditionalExpr, target hcl.Expression) []Guess {
	if other, ok := m.behind(target).(*hclsyntax.ConditionalExpr); ok {
		guesses := m.pairwise([]hclsyntax.Expression{pattern.Condition, pattern.TrueResult, pattern.FalseResult},
			[]hclsyntax.Expression{other.Condition, other.TrueResult, other.FalseResult})
		if guesses != nil {
			return guesses
		}
		// X == null ? null : f(X) gives TEST ? f(A) : null if X is TEST ? A : null.
		inner := m.Guess(pattern, other.TrueResult)
		passesNull := tfexpr.IsNull(pattern.TrueResult) && tfexpr.IsNull(other.FalseResult)
		if passesNull && len(inner) == 1 && inner[0].Value != nil {
			value := slices.Concat(copied(other.Condition), text(" ? "), inner[0].Value, text(" : null"))
			return []Guess{{inner[0].Unknown, value}}
		}
	}
	isYes, isNo := m.Same(pattern.TrueResult, target), m.Same(pattern.FalseResult, target)
	if isYes || isNo {
		if isYes && isNo {
			return nil
		}
		return assume(pattern.Condition, isYes)
	}
	yes, no := m.Guess(pattern.TrueResult, target), m.Guess(pattern.FalseResult, target)
	switch {
	case no == nil && yes != nil:
		return append(yes, assume(pattern.Condition, true)...)
	case yes == nil && no != nil:
		return append(no, assume(pattern.Condition, false)...)
	}
	return nil
}

// assume gives the values that follow from the outcome of a test.
func assume(test hcl.Expression, outcome bool) []Guess {
	test = tfexpr.Unwrap(test)
	if name := unknownIn(test); name != "" {
		return []Guess{{name, text(tfexpr.Literal(cty.BoolVal(outcome)))}}
	}
	switch test := test.(type) {
	case *hclsyntax.UnaryOpExpr:
		return assume(test.Val, !outcome)
	case *hclsyntax.BinaryOpExpr:
		literal, _ := tfexpr.Evaluate(test.RHS, nil)
		isEqual := test.Op == hclsyntax.OpEqual && outcome || test.Op == hclsyntax.OpNotEqual && !outcome
		switch name := unknownIn(test.LHS); {
		case test.Op == hclsyntax.OpLogicalAnd && outcome, test.Op == hclsyntax.OpLogicalOr && !outcome:
			return append(assume(test.LHS, outcome), assume(test.RHS, outcome)...)
		case test.Op == hclsyntax.OpLogicalAnd || test.Op == hclsyntax.OpLogicalOr:
			// Only one side has to give the outcome, so there is a guess only if the other cannot.
			if left, _ := tfexpr.Evaluate(test.LHS, nil); left.RawEquals(cty.BoolVal(!outcome)) {
				return assume(test.RHS, outcome)
			} else if literal.RawEquals(cty.BoolVal(!outcome)) {
				return assume(test.LHS, outcome)
			}
		case name != "" && literal.IsWhollyKnown() && isEqual:
			return []Guess{{name, whole(&hclsyntax.LiteralValueExpr{Val: literal})}}
		}
	}
	return nil
}
