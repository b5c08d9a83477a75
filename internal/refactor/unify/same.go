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

// Same reports whether two expressions are sure to have one value. It sees through layout, locals, constants and merges.
func (m Matcher) Same(a, b hcl.Expression) bool { return m.same(a, b, false) }

// SameObjects is Same for objects of a fixed type, in which a null is as good as no attribute.
func (m Matcher) SameObjects(a, b hcl.Expression) bool { return m.same(a, b, true) }

func (m Matcher) same(a, b hcl.Expression, dropsNulls bool) bool {
	s := &speller{Matcher: m, dropsNulls: dropsNulls}
	return s.spell(a) == s.spell(b) && !s.gaveUp
}

// Locals can refer to each other in a circle, or double an expression at every step.
const mostNodes, mostDepth = 20_000, 200

// speller writes an expression in a form that all its equal spellings share.
type speller struct {
	Matcher
	dropsNulls   bool
	nodes, depth int
	gaveUp       bool
}

func (s *speller) spell(expr hcl.Expression) string {
	s.nodes, s.depth = s.nodes+1, s.depth+1
	defer func() { s.depth-- }()
	s.gaveUp = s.gaveUp || s.nodes > mostNodes || s.depth > mostDepth
	if expr == nil || s.gaveUp {
		return ""
	}
	expr = s.behind(expr)
	if parts, isMerge := s.mergeParts(expr); isMerge {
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
	if value := s.Value(expr); value.IsWhollyKnown() {
		return s.constant(value)
	}
	return s.operation(expr)
}

// behind takes off parentheses and the names of locals.
func (m Matcher) behind(expr hcl.Expression) hcl.Expression {
	return tfexpr.Unwrap(m.BehindLocals(expr))
}

func (s *speller) operation(expr hcl.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if s.EachValue != nil && tfexpr.Referenced(expr.Traversal, "each") == "value" {
			return s.spell(s.EachValue) + s.steps(expr.Traversal[2:])
		}
		return expr.Traversal.RootName() + s.steps(expr.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return s.spell(expr.Source) + s.steps(expr.Traversal)
	case *hclsyntax.IndexExpr:
		return s.spell(expr.Collection) + "[" + s.spell(expr.Key) + "]"
	case *hclsyntax.SplatExpr:
		return "splat<" + s.all(expr.Source, expr.Each) + ">"
	case *hclsyntax.FunctionCallExpr:
		return fmt.Sprintf("%s(%s %t)", expr.Name, s.all(expr.Args...), expr.ExpandFinal)
	case *hclsyntax.ConditionalExpr:
		return "if<" + s.all(expr.Condition, expr.TrueResult, expr.FalseResult) + ">"
	case *hclsyntax.BinaryOpExpr:
		return fmt.Sprintf("%p<%s>", expr.Op, s.all(expr.LHS, expr.RHS))
	case *hclsyntax.UnaryOpExpr:
		return fmt.Sprintf("%p<%s>", expr.Op, s.spell(expr.Val))
	case *hclsyntax.ForExpr:
		return fmt.Sprintf("for<%s %s %t %s>", expr.KeyVar, expr.ValVar, expr.Group, s.all(expr.CollExpr, expr.KeyExpr, expr.ValExpr, expr.CondExpr))
	case *hclsyntax.TemplateJoinExpr:
		return "join<" + s.spell(expr.Tuple) + ">"
	case *hclsyntax.ObjectConsKeyExpr:
		return s.spell(expr.Wrapped)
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

func (s *speller) all(exprs ...hclsyntax.Expression) string {
	spelled := make([]string, len(exprs))
	for i, expr := range exprs {
		spelled[i] = s.spell(expr)
	}
	return strings.Join(spelled, ",")
}

func (s *speller) steps(steps hcl.Traversal) (spelled string) {
	for _, step := range steps {
		if name, isName := tfexpr.StepName(step); isName {
			spelled += "[" + strconv.Quote(name) + "]"
		} else if index, ok := step.(hcl.TraverseIndex); ok {
			spelled += "[" + s.constant(index.Key) + "]"
		}
	}
	return spelled
}

func (s *speller) constant(value cty.Value) string {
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

func (s *speller) object(entries map[string]string) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !s.dropsNulls || entries[key] != "null" {
			items = append(items, strconv.Quote(key)+"="+entries[key])
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

// merge keeps each key only where it comes last, and joins the objects that stand side by side.
func (s *speller) merge(parts []mergePart) string {
	var spelled []string
	isSet, run := map[string]bool{}, map[string]string{}
	endRun := func() {
		if len(run) > 0 {
			spelled, run = append(spelled, s.object(run)), map[string]string{}
		}
	}
	for _, part := range slices.Backward(parts) {
		if !part.isListed {
			if code := s.spell(part.expr); !slices.Contains(spelled, code) {
				endRun()
				spelled = append(spelled, code)
			}
		}
		for _, entry := range slices.Backward(part.entries) {
			if !isSet[entry.key] {
				isSet[entry.key], run[entry.key] = true, s.spell(entry.value)
			}
		}
	}
	if len(spelled) == 0 {
		return s.object(run)
	}
	endRun()
	return "merge<" + strings.Join(spelled, ",") + ">"
}

func (s *speller) template(expr *hclsyntax.TemplateExpr) string {
	var spelled []string
	var run strings.Builder
	for _, a := range s.atoms(expr) {
		if a.expr == nil {
			run.WriteRune(a.char)
			continue
		}
		spelled = append(spelled, strconv.Quote(run.String()), s.spell(a.expr))
		run.Reset()
	}
	if spelled == nil {
		return strconv.Quote(run.String())
	}
	return "template<" + strings.Join(append(spelled, strconv.Quote(run.String())), ",") + ">"
}
