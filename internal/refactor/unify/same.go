package unify

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Same reports whether two expressions are sure to have one value, whatever their layout, locals and nested merges.
func (m Matcher) Same(a, b hcl.Expression) bool { return m.same(a, b, false) }

// SameObjects is Same for objects of a fixed type, in which a null is as good as no attribute.
func (m Matcher) SameObjects(a, b hcl.Expression) bool { return m.same(a, b, true) }

// Normal gives a text that two expressions share only if they are the same. It is "" if the expression is too large.
func (m Matcher) Normal(expr hcl.Expression) string {
	s := &normalizer{matcher: m}
	if form := s.normal(expr); !s.gaveUp {
		return form
	}
	return ""
}

func (m Matcher) same(a, b hcl.Expression, dropsNulls bool) bool {
	s := &normalizer{matcher: m, dropsNulls: dropsNulls}
	return s.normal(a) == s.normal(b) && !s.gaveUp
}

// Locals can refer to each other in a circle, or double an expression at every step.
const mostNodes, mostDepth = 20_000, 200

// normalizer writes an expression in a normal form: two that have the same form have the same value.
type normalizer struct {
	matcher      Matcher
	dropsNulls   bool
	nodes, depth int
	gaveUp       bool
}

func (s *normalizer) normal(expr hcl.Expression) string {
	s.nodes, s.depth = s.nodes+1, s.depth+1
	defer func() { s.depth-- }()
	s.gaveUp = s.gaveUp || s.nodes > mostNodes || s.depth > mostDepth
	if expr == nil || s.gaveUp {
		return ""
	}
	expr = s.matcher.behind(expr)
	if alias := s.matcher.aliasOf(expr); alias != nil {
		return s.normal(alias)
	}
	if parts, isMerge := s.matcher.mergeParts(expr); isMerge {
		return s.merge(parts)
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return "[" + s.all(expr.Exprs...) + "]"
	case *hclsyntax.TemplateExpr:
		return s.template(expr)
	case *hclsyntax.AnonSymbolExpr:
		return "@"
	}
	if value := s.matcher.Directory.Value(expr); value.IsWhollyKnown() {
		return s.constant(value)
	}
	return s.operation(expr)
}

// behind takes off parentheses and the names of locals. A local with a call such as uuid() keeps its name, since the
// same code in another place would give another value.
func (m Matcher) behind(expr hcl.Expression) hcl.Expression {
	inner := m.Directory.BehindLocals(expr)
	if node, isNative := inner.(hclsyntax.Node); isNative && inner != expr && tfexpr.CallsFunction(node, tfexpr.Impure) {
		inner = expr
	}
	return tfexpr.Unwrap(inner)
}

func (m Matcher) aliasOf(expr hcl.Expression) hcl.Expression {
	if m.Alias == nil {
		return nil
	}
	return m.Alias(expr)
}

func (s *normalizer) operation(expr hcl.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if s.matcher.EachValue != nil && tfexpr.Referenced(expr.Traversal, "each") == "value" {
			// As one reference, so that it has the same alias as when it is written out.
			return s.normal(&hclsyntax.RelativeTraversalExpr{Source: s.matcher.EachValue, Traversal: expr.Traversal[2:]})
		}
		return expr.Traversal.RootName() + s.steps(expr.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return s.normal(expr.Source) + s.steps(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return s.normal(expr.Collection) + "[" + s.normal(expr.Key) + "]"
	case *hclsyntax.SplatExpr:
		return "splat<" + s.all(expr.Source, expr.Each) + ">"
	case *hclsyntax.FunctionCallExpr:
		return fmt.Sprintf("%s(%s %t)", expr.Name, s.all(expr.Args...), expr.ExpandFinal)
	case *hclsyntax.ConditionalExpr:
		if taken := s.branchOf(expr); taken != nil {
			return s.normal(taken)
		}
		return "if<" + s.all(expr.Condition, expr.TrueResult, expr.FalseResult) + ">"
	case *hclsyntax.BinaryOpExpr:
		return fmt.Sprintf("%p<%s>", expr.Op, s.all(expr.LHS, expr.RHS))
	case *hclsyntax.UnaryOpExpr:
		return fmt.Sprintf("%p<%s>", expr.Op, s.normal(expr.Val))
	case *hclsyntax.ForExpr:
		parts := s.all(expr.CollExpr, expr.KeyExpr, expr.ValExpr, expr.CondExpr)
		return fmt.Sprintf("for<%s %s %t %s>", expr.KeyVar, expr.ValVar, expr.Group, parts)
	case *hclsyntax.TemplateJoinExpr:
		return "join<" + s.normal(expr.Tuple) + ">"
	case *hclsyntax.ObjectConsKeyExpr:
		return s.normal(expr.Wrapped)
	case *hclsyntax.ObjectConsExpr:
		var items []hclsyntax.Expression
		for _, item := range expr.Items {
			items = append(items, item.KeyExpr, item.ValueExpr)
		}
		return "object<" + s.all(items...) + ">"
	}
	s.gaveUp = true
	return ""
}

// branchOf decides a choice between a value and null, if it tests for null a reference that stands for a string.
func (s *normalizer) branchOf(choice *hclsyntax.ConditionalExpr) hcl.Expression {
	test, isTest := tfexpr.Unwrap(choice.Condition).(*hclsyntax.BinaryOpExpr)
	if !isTest || !tfexpr.IsNull(test.RHS) || !tfexpr.IsNull(choice.TrueResult) && !tfexpr.IsNull(choice.FalseResult) ||
		!strings.HasPrefix(s.normal(test.LHS), `"`) {
		return nil
	}
	return map[*hclsyntax.Operation]hcl.Expression{
		hclsyntax.OpNotEqual: choice.TrueResult, hclsyntax.OpEqual: choice.FalseResult,
	}[test.Op]
}

func (s *normalizer) all(exprs ...hclsyntax.Expression) string {
	forms := make([]string, len(exprs))
	for i, expr := range exprs {
		forms[i] = s.normal(expr)
	}
	return strings.Join(forms, ",")
}

func (s *normalizer) steps(steps hcl.Traversal) (forms string) {
	for _, step := range steps {
		if name, isName := tfexpr.StepName(step); isName {
			forms += "[" + strconv.Quote(name) + "]"
		} else if index, ok := step.(hcl.TraverseIndex); ok {
			forms += "[" + s.constant(index.Key) + "]"
		}
	}
	return forms
}

func (s *normalizer) constant(value cty.Value) string {
	switch {
	case value.IsNull():
		return "null"
	case value.Type() == cty.String:
		return strconv.Quote(value.AsString())
	case tfexpr.IsMapping(value):
		entries := map[string]string{}
		for key, element := range value.AsValueMap() {
			entries[key] = s.constant(element)
		}
		return s.object(entries)
	case !value.CanIterateElements():
		return tfexpr.Literal(value)
	}
	var elements []string
	for _, element := range value.AsValueSlice() {
		elements = append(elements, s.constant(element))
	}
	if value.Type().IsSetType() {
		return "set[" + strings.Join(elements, ",") + "]"
	}
	return "[" + strings.Join(elements, ",") + "]"
}

func (s *normalizer) object(entries map[string]string) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !s.dropsNulls || entries[key] != "null" {
			items = append(items, strconv.Quote(key)+"="+entries[key])
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

// merge drops the entries that a later argument replaces, and joins neighbouring objects.
func (s *normalizer) merge(parts []mergePart) string {
	var forms []string
	isSet, run := map[string]bool{}, map[string]string{}
	endRun := func() {
		if len(run) > 0 {
			forms, run = append(forms, s.object(run)), map[string]string{}
		}
	}
	for _, part := range slices.Backward(parts) {
		if !part.isListed {
			if code := s.normal(part.expr); !slices.Contains(forms, code) {
				endRun()
				forms = append(forms, code)
			}
		}
		for _, entry := range slices.Backward(part.entries) {
			if !isSet[entry.key] {
				isSet[entry.key], run[entry.key] = true, s.normal(entry.value)
			}
		}
	}
	if len(forms) == 0 {
		return s.object(run)
	}
	endRun()
	return "merge<" + strings.Join(forms, ",") + ">"
}

func (s *normalizer) template(expr *hclsyntax.TemplateExpr) string {
	var forms []string
	var run strings.Builder
	for _, a := range s.matcher.aliasedAtoms(expr, 0) {
		if a.expr == nil {
			run.WriteRune(a.char)
			continue
		}
		forms = append(forms, strconv.Quote(run.String()), s.normal(a.expr))
		run.Reset()
	}
	if forms == nil {
		return strconv.Quote(run.String())
	}
	return "template<" + strings.Join(append(forms, strconv.Quote(run.String())), ",") + ">"
}
