package term

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Scope says what the names in an expression stand for.
type Scope struct {
	Table *Table
	// Resolve gives the term of the first steps of a reference, and the steps that are left.
	Resolve func(hcl.Traversal) (*Term, hcl.Traversal)
	// Text sees each string that is put together, and may replace it.
	Text func(*Term) *Term

	outer *Scope
	name  string
	value *Term
	// rounds is those of the innermost repetition, or nil.
	rounds *Term
}

const splatItem = "*"

// With adds a loop variable.
func (s *Scope) With(name string, value *Term) *Scope {
	inner := *s
	inner.outer, inner.name, inner.value = s, name, value
	return &inner
}

// In notes the rounds that a scope from With is for.
func (s *Scope) In(rounds *Term) *Scope {
	for rounds.IsCall("where") {
		rounds = rounds.Args[0]
	}
	s.rounds = rounds
	return s
}

// Collection gives the term of what a loop runs over. Inside a loop over the same, it is marked, or the two loops'
// elements would be one term.
func (s *Scope) Collection(expr hcl.Expression) *Term {
	collection := s.Of(expr)
	rounds := new(Scope).In(s.Table.Rounds(collection)).rounds
	for outer := s; outer != nil && !s.Table.AtMostOnce(rounds); outer = outer.outer {
		if outer.rounds == rounds {
			return s.Table.Call("again", collection)
		}
	}
	return collection
}

// Iterating adds each, or the iterator of a dynamic block.
func (s *Scope) Iterating(name string, collection *Term) *Scope {
	b := s.Table
	iterator := b.Object(map[string]*Term{"key": b.Key(collection), "value": b.Element(collection)})
	return s.With(name, iterator).In(b.Rounds(collection))
}

func (s *Scope) find(name string) *Term {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.value
		}
	}
	return nil
}

// Of gives the term of an expression.
func (s *Scope) Of(expr hcl.Expression) *Term {
	b := s.Table
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.SrcRange.Start.Line < expr.SrcRange.End.Line && expr.Val.Type() == cty.String {
			// Git may have changed the line ends of a heredoc on checkout.
			return b.Constant(cty.StringVal(strings.ReplaceAll(expr.Val.AsString(), "\r\n", "\n")))
		}
		return b.Constant(expr.Val)
	case *hclsyntax.ScopeTraversalExpr:
		if bound := s.find(expr.Traversal.RootName()); bound != nil {
			return s.traverse(bound, expr.Traversal[1:])
		}
		return s.traverse(s.Resolve(expr.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.Of(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		return b.Index(s.Of(expr.Collection), s.Of(expr.Key))
	case *hclsyntax.SplatExpr:
		list := b.Splat(s.Of(expr.Source))
		if expr.Each == hclsyntax.Expression(expr.Item) {
			return list
		}
		return b.Loop(b.RoundsInOrder(list), s.With(splatItem, b.Element(list)).Of(expr.Each))
	case *hclsyntax.AnonSymbolExpr:
		return s.find(splatItem)
	case *hclsyntax.ForExpr:
		return s.loop(expr)
	case *hclsyntax.TupleConsExpr:
		return b.Tuple(s.each(expr.Exprs...)...)
	case *hclsyntax.ObjectConsExpr:
		return s.object(expr.ExprMap())
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return b.Constant(cty.StringVal(name))
		}
		return s.Of(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return s.Of(expr.Parts[0])
		}
		return s.Text(b.Call("template", s.each(expr.Parts...)...))
	case *hclsyntax.TemplateJoinExpr:
		return b.Call("join", b.Constant(cty.StringVal("")), s.Of(expr.Tuple))
	case *hclsyntax.ConditionalExpr:
		return b.Call("?:", s.each(expr.Condition, expr.TrueResult, expr.FalseResult)...)
	case *hclsyntax.BinaryOpExpr:
		return b.Call(operatorName(expr.Op), s.each(expr.LHS, expr.RHS)...)
	case *hclsyntax.UnaryOpExpr:
		return b.Call(operatorName(expr.Op), s.Of(expr.Val))
	case *hclsyntax.FunctionCallExpr:
		if expr.ExpandFinal || len(expr.Args) == 0 {
			return b.node(Call, expr.Name+"...", s.each(expr.Args...)...)
		}
		return b.Call(expr.Name, s.each(expr.Args...)...)
	default:
		return s.json(expr)
	}
}

func operatorName(op *hclsyntax.Operation) string {
	for name, operator := range operators {
		if operator == op {
			return name
		}
	}
	return ""
}

func (s *Scope) each(exprs ...hclsyntax.Expression) []*Term {
	terms := make([]*Term, len(exprs))
	for i, expr := range exprs {
		terms[i] = s.Of(expr)
	}
	return terms
}

func (s *Scope) traverse(t *Term, steps hcl.Traversal) *Term {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			t = s.Table.Attribute(t, step.Name)
		case hcl.TraverseIndex:
			t = s.Table.Index(t, s.Table.Constant(step.Key))
		}
	}
	return t
}

func (s *Scope) loop(expr *hclsyntax.ForExpr) *Term {
	b, collection := s.Table, s.Collection(expr.CollExpr)
	if unrolled := s.unroll(expr, collection); unrolled != nil {
		return unrolled
	}
	inner := s.With(expr.KeyVar, b.Key(collection)).With(expr.ValVar, b.Element(collection))
	rounds := b.Rounds(collection)
	inner.In(rounds)
	if expr.KeyExpr == nil {
		rounds = b.RoundsInOrder(collection)
	}
	if expr.CondExpr != nil {
		rounds = b.Call("where", rounds, inner.Of(expr.CondExpr))
	}
	if expr.KeyExpr == nil {
		return b.Loop(rounds, inner.Of(expr.ValExpr))
	}
	loop := b.Loop(rounds, inner.Of(expr.ValExpr), inner.Of(expr.KeyExpr))
	if expr.Group {
		return b.Call("grouped", loop)
	}
	return loop
}

// unroll spells out a loop that gives each key of a typed input a new value, as a many/ folder has. Else it gives nil.
func (s *Scope) unroll(expr *hclsyntax.ForExpr, collection *Term) *Term {
	loop := collection.Optional()
	if loop == nil || loop.Args[1].Op != Object || expr.CondExpr != nil || expr.Group ||
		expr.KeyExpr == nil || hcl.ExprAsKeyword(expr.KeyExpr) != expr.KeyVar {
		return nil
	}
	object, values := loop.Args[1], map[string]*Term{}
	for i, name := range object.Keys {
		inner := s.With(expr.KeyVar, s.Table.Constant(cty.StringVal(name))).With(expr.ValVar, object.Args[i])
		values[name] = inner.Of(expr.ValExpr)
	}
	return s.Table.Object(values)
}

// object writes an attribute with a computed name as a map of its own, merged in.
func (s *Scope) object(pairs []hcl.KeyValuePair) *Term {
	b := s.Table
	named := map[string]*Term{}
	var computed []*Term
	for _, pair := range pairs {
		if key := s.Of(pair.Key); key.Op == Primitive && key.value.Type() == cty.String {
			named[key.value.AsString()] = s.Of(pair.Value)
		} else {
			computed = append(computed, b.Loop(b.Once, s.Of(pair.Value), key))
		}
	}
	if len(computed) == 0 {
		return b.Object(named)
	}
	return b.Call("merge", append(computed, b.Object(named))...)
}

func (s *Scope) json(expr hcl.Expression) *Term {
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		return s.object(pairs)
	}
	if exprs, diags := hcl.ExprList(expr); !diags.HasErrors() {
		elements := make([]*Term, len(exprs))
		for i, element := range exprs {
			elements[i] = s.Of(element)
		}
		return s.Table.Tuple(elements...)
	}
	// With no context, a string is its text and not yet a template.
	value, diags := expr.Value(nil)
	switch {
	case diags.HasErrors():
		return s.Table.failure()
	case value.Type() != cty.String:
		return s.Table.Constant(value)
	}
	template, diags := hclsyntax.ParseTemplate([]byte(value.AsString()), "", hcl.InitialPos)
	if diags.HasErrors() {
		return s.Table.Constant(value)
	}
	return s.Of(template)
}
