package calls

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Loops in loops and locals that double each other grow without bound. Past these limits a value is unknown.
const (
	maxWeight = 200_000
	maxRounds = 100_000
)

// evaluator reads the expressions of one directory or Terragrunt file as far as they are static.
type evaluator struct {
	*ledger
	// named gives the value of root.name, for a root such as local or module.
	named func(root, name string) Value
	// function answers for the functions that only this kind of file has. It may be nil.
	function func(name string, args []Value) (Value, bool)
}

// ledger is what evaluators that pass values to each other have in common.
type ledger struct {
	keys  map[hcl.Range]*Key
	reads []Read
	// depth counts the loops around the expression in hand, and turns their rounds since the outermost began.
	depth, turns int
}

func newLedger() *ledger { return &ledger{keys: map[hcl.Range]*Key{}} }

func (l *ledger) key(place hcl.Range) *Key {
	key := l.keys[place]
	if key == nil {
		key = &Key{Range: place}
		l.keys[place] = key
	}
	return key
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

// memo evaluates a named value once. A value that depends on itself is unknown.
func memo(values map[string]Value, name string, evaluate func() Value) Value {
	if _, done := values[name]; !done {
		values[name] = unknown
		values[name] = evaluate()
	}
	return values[name]
}

func (e *evaluator) eval(expr hcl.Expression, in *scope) Value {
	value := e.evalByKind(expr, in)
	if value.weight() > maxWeight {
		value.Share()
		return unknown
	}
	return value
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
		template := *expr
		template.Parts = nil
		for _, part := range expr.Parts {
			template.Parts = append(template.Parts, e.operand(part, in))
		}
		return fold(&template)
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
	if !isText {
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
	if known, ok := name.Constant(); ok {
		text, _ := convert.Convert(known, cty.String)
		entry.Name, entry.Key = text.AsString(), name[0].key
		if entry.Key == nil {
			entry.Key = e.key(place)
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
	taken, other := e.eval(expr.TrueResult, in), e.eval(expr.FalseResult, in)
	// A condition on a loop variable is how items of different kinds are told apart.
	sorts := in.varies(expr.Condition)
	switch {
	case !known && sorts:
		return slices.Concat(taken, other).doubted(expr.Range())
	case !known:
		return slices.Concat(taken, other)
	case !truth:
		taken, other = other, taken
	}
	if sorts {
		return taken
	}
	// The switch may be flipped one day, so a typo in the other branch is still worth knowing.
	other = slices.DeleteFunc(other.doubted(hcl.Range{}), func(s *Shape) bool { return len(s.Entries) == 0 })
	return slices.Concat(taken, other)
}
