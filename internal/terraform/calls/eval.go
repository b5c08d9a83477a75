package calls

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// evaluator reads the expressions of one directory or Terragrunt file as far as they are static.
type evaluator struct {
	state *evalState
	// workDirs holds the directories that a relative path may start from.
	workDirs []string
	// isData is set for a data file, whose JSON strings are not templates.
	isData bool
	// named gives the value of root.name, for a root such as local or module. The name is "" for the root alone.
	named func(root, name string) Value
	// function answers for the functions that only this kind of file has. It may be nil.
	function func(name string, args []Value) (Value, bool)
}

// scope is a chain of loop variables: those of for expressions, each, count, and the item of a splat.
type scope struct {
	parent *scope
	name   string
	value  Value
}

const splatItem = "*"

func (s *scope) with(name string, value Value) *scope { return &scope{s, name, value} }

func (s *scope) find(name string) (Value, bool) {
	for ; s != nil; s = s.parent {
		if s.name == name {
			return s.value, true
		}
	}
	return nil, false
}

// varies reports whether the expression reads a loop variable.
func (s *scope) varies(expr hcl.Expression) bool {
	return s != nil && slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		_, bound := s.find(reference.RootName())
		return bound
	})
}

// readsUnknown reports whether the expression reads a loop variable that is not known.
func (s *scope) readsUnknown(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		value, bound := s.find(reference.RootName())
		return bound && !value.ToCty().IsWhollyKnown()
	})
}

func (e *evaluator) eval(expr hcl.Expression, in *scope) Value {
	if e.state.isSpent() && !isWrittenOut(expr) {
		return tooLarge
	}
	value := e.evalByKind(expr, in).distinct()
	if e.state.spend(1 + len(value)); value.weight() > maxWeight {
		value.Share()
		return tooLarge
	}
	return value
}

// isWrittenOut reports whether an expression takes no more work than its text, apart from what is inside it.
func isWrittenOut(expr hcl.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ObjectConsKeyExpr, *hclsyntax.TupleConsExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return expr.IsStringLiteral()
	}
	return false
}

func (e *evaluator) evalByKind(expr hcl.Expression, in *scope) Value {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return constant(expr.Val, nil)
	case *hclsyntax.ParenthesesExpr:
		return e.eval(expr.Expression, in)
	case *hclsyntax.TemplateWrapExpr:
		return e.eval(expr.Wrapped, in)
	case *hclsyntax.TemplateJoinExpr:
		e.eval(expr.Tuple, in).Share()
		return unknown
	case *hclsyntax.TemplateExpr:
		return e.template(expr, in)
	case *hclsyntax.BinaryOpExpr:
		operation := *expr
		operation.LHS, operation.RHS = e.operand(expr.LHS, in), e.operand(expr.RHS, in)
		return fold(&operation)
	case *hclsyntax.UnaryOpExpr:
		operation := *expr
		operation.Val = e.operand(expr.Val, in)
		return fold(&operation)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return constant(cty.StringVal(name), nil)
		}
		return e.eval(expr.Wrapped, in)
	case *hclsyntax.ObjectConsExpr:
		return e.object(expr.ExprMap(), in)
	case *hclsyntax.TupleConsExpr:
		return e.list(expr.ExprList(), in)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr.Traversal, in)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.eval(expr.Source, in), expr.Traversal, expr.Range())
	case *hclsyntax.IndexExpr:
		return e.index(e.eval(expr.Collection, in), e.eval(expr.Key, in), in.varies(expr.Key), expr.Range())
	case *hclsyntax.ConditionalExpr:
		return e.conditional(expr, in)
	case *hclsyntax.ForExpr:
		return e.loop(expr, in)
	case *hclsyntax.SplatExpr:
		return e.splat(expr, in)
	case *hclsyntax.AnonSymbolExpr:
		item, _ := in.find(splatItem)
		return item
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr, in)
	case hclsyntax.Expression:
		return unknown
	default:
		return e.json(expr, in)
	}
}

func (e *evaluator) operand(expr hcl.Expression, in *scope) hclsyntax.Expression {
	return &hclsyntax.LiteralValueExpr{Val: e.eval(expr, in).ToCty()}
}

func (e *evaluator) template(expr *hclsyntax.TemplateExpr, in *scope) Value {
	if expr.IsStringLiteral() {
		return e.eval(expr.Parts[0], in)
	}
	parts := make([]Value, len(expr.Parts))
	for i, part := range expr.Parts {
		parts[i] = e.eval(part, in)
	}
	return e.combine(parts, func(values []cty.Value) cty.Value {
		template := &hclsyntax.TemplateExpr{}
		for _, value := range values {
			template.Parts = append(template.Parts, &hclsyntax.LiteralValueExpr{Val: value})
		}
		result, _ := tfexpr.Evaluate(template, nil)
		return result
	})
}

// combine applies a function to each combination of the values that its arguments may have.
func (e *evaluator) combine(args []Value, apply func([]cty.Value) cty.Value) Value {
	var result Value
	combinations := [][]cty.Value{nil}
	for _, arg := range args {
		var longer [][]cty.Value
		for _, shape := range arg {
			e.state.spend(shape.weight)
			value := Value{shape}.ToCty()
			if !value.IsKnown() || len(longer) >= maxChoices {
				result = unread(unreadableIn(args...))
				continue
			}
			for _, combination := range combinations {
				longer = append(longer, append(slices.Clip(combination), value))
			}
		}
		combinations = longer
	}
	for _, combination := range combinations {
		e.state.spend(stepsPerCall)
		result = slices.Concat(result, constant(apply(combination), nil))
	}
	if len(result) == 0 {
		return unknown
	}
	return result
}

// fold evaluates a literal, or an operator on literals.
func fold(expr hcl.Expression) Value {
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return unknown
	}
	return constant(value, nil)
}

func (e *evaluator) json(expr hcl.Expression, in *scope) Value {
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		return e.object(pairs, in)
	}
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return e.list(elements, in)
	}
	value := fold(expr)
	text, isText := value.text()
	if !isText || e.isData {
		return value
	}
	start := expr.Range().Start
	start.Byte++
	start.Column++
	template, diags := hclsyntax.ParseTemplate([]byte(text), expr.Range().Filename, start)
	if diags.HasErrors() {
		return unknown
	}
	return e.eval(template, in)
}

func (e *evaluator) object(pairs []hcl.KeyValuePair, in *scope) Value {
	entries := make([]Entry, len(pairs))
	for i, pair := range pairs {
		entries[i] = e.entry(e.eval(pair.Key, in), pair.Key.Range(), e.eval(pair.Value, in))
	}
	return collection(Object, entries, false)
}

// entry makes an object's entry. A name that came from another object's key keeps that key's place.
func (e *evaluator) entry(name Value, place hcl.Range, value Value) Entry {
	entry := Entry{Value: value}
	if text, known := name.name(); known {
		entry.Name, entry.Key = text, name[0].key
		if entry.Key == nil {
			entry.Key = e.state.key(place)
		}
	}
	return entry
}

func (e *evaluator) list(elements []hcl.Expression, in *scope) Value {
	entries := make([]Entry, len(elements))
	for i, element := range elements {
		entries[i].Value = e.eval(element, in)
	}
	return collection(List, entries, false)
}

func (e *evaluator) conditional(expr *hclsyntax.ConditionalExpr, in *scope) Value {
	truth, known := e.eval(expr.Condition, in).truth()
	taken, other := e.eval(expr.TrueResult, in).mayBeMissing(), e.eval(expr.FalseResult, in).mayBeMissing()
	// A condition on a loop variable is how items of different kinds are told apart.
	byItem := in.varies(expr.Condition)
	switch {
	case !known && byItem:
		return e.state.doubted(slices.Concat(taken, other), expr.Range())
	case !known:
		return slices.Concat(taken, other)
	case !truth:
		taken, other = other, taken
	}
	if byItem {
		return taken
	}
	// The switch may be flipped one day, so a typo in the other branch is still worth knowing.
	other = slices.DeleteFunc(e.state.doubted(other, hcl.Range{}), func(s *Shape) bool { return len(s.Entries) == 0 })
	return slices.Concat(taken, other)
}
