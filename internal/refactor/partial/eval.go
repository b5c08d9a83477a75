package partial

import (
	"bytes"
	"maps"
	"slices"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// Scope evaluates the expressions of one file.
type Scope struct {
	Source []byte
	Work   *Work
	// Resolve gives the term for the first steps of a reference. With no steps, the reference stays as it is.
	Resolve func(reference *hclsyntax.ScopeTraversalExpr) (t Term, steps int)
	// Caller is set for the caller's own code, which keeps its text and is not folded. See KnowledgeOf.
	Caller func(hcl.Expression) (sample cty.Value, notNull bool)
	// MayBeSecret, if set, tells whether the caller's value may be sensitive, on the whole or anywhere inside.
	MayBeSecret func(expr hcl.Expression, onWhole bool) bool
	names       map[string]Term
}

// With gives a scope in which a name stands for a term.
func (s Scope) With(name string, t Term) Scope {
	s.names = maps.Clone(s.names)
	if s.names == nil {
		s.names = map[string]Term{}
	}
	s.names[name] = t
	return s
}

func (s Scope) folds() bool { return s.Caller == nil }

// Eval gives the term for an expression.
func (s Scope) Eval(expr hcl.Expression) Term {
	if !s.Work.spend() {
		return Null
	}
	t := s.eval(expr)
	// Terraform has evaluated the caller's code before any module sees its value.
	t.fallible = t.fallible && s.folds()
	return t
}

// Collection is Eval for something that is iterated over. If it calls a function such as uuid, its elements are
// not taken out, since each place that reads one would then call the function anew.
func (s Scope) Collection(expr hcl.Expression) Term {
	t := s.Eval(expr)
	if node, ok := expr.(hclsyntax.Node); ok && s.folds() && tfexpr.CallsFunction(node, tfexpr.Impure) {
		return hide(t)
	}
	return t
}

func (s Scope) evalAll(exprs []hclsyntax.Expression) []Term {
	terms := make([]Term, len(exprs))
	for i, expr := range exprs {
		terms[i] = s.Eval(expr)
	}
	return terms
}

func (s Scope) eval(expr hcl.Expression) Term {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return Term{shape: constant{expr.Val}, write: s.splice(expr, primary, nil)}
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(expr)
	case *hclsyntax.RelativeTraversalExpr:
		base := s.Eval(expr.Source)
		return s.stepped(expr, base, Traverse(base, expr.Traversal), hole{expr.Source, base, primary})
	case *hclsyntax.IndexExpr:
		base, key := s.Eval(expr.Collection), s.Eval(expr.Key)
		holes := []hole{{expr.Collection, base, primary}, {expr.Key, key.at(Text), conditional}}
		return s.stepped(expr, base, Index(base, key), holes...)
	case *hclsyntax.AnonSymbolExpr:
		return s.names[splatItem]
	case *hclsyntax.SplatExpr:
		return s.splat(expr)
	case *hclsyntax.ParenthesesExpr:
		return s.wrapped(expr, expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.wrapped(expr, expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return s.template(expr)
	case *hclsyntax.TupleConsExpr:
		return s.tuple(expr)
	case *hclsyntax.ObjectConsExpr:
		return s.object(expr)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(expr)
	case *hclsyntax.BinaryOpExpr:
		return s.binary(expr)
	case *hclsyntax.UnaryOpExpr:
		return s.unary(expr)
	case *hclsyntax.FunctionCallExpr:
		return s.call(expr)
	case *hclsyntax.ForExpr:
		return s.forExpression(expr)
	}
	return s.opaque(expr, primary)
}

// hole is a part of an expression's source, with the term that is printed in its place.
type hole struct {
	expr hcl.Expression
	term Term
	// loosest is the level that the place takes with no parentheses.
	loosest level
}

// ownLine marks a hole that ends a line, where an operation cannot run over several.
const ownLine = conditional + 1

// splice writes an expression as it stands in the source, except for its holes.
func (s Scope) splice(expr hcl.Expression, level level, holes []hole) func(Printer) text {
	return func(p Printer) text {
		return text{edit.Apply(s.Source, expr.Range().Start.Byte, expr.Range().End.Byte, s.fill(p, holes)), level}
	}
}

func (s Scope) fill(p Printer, holes []hole) []edit.Edit {
	edits := make([]edit.Edit, len(holes))
	for i, h := range holes {
		var written text
		if h.loosest == ownLine {
			written.code = p.Write(h.term)
		} else {
			written = p.format(h.term)
		}
		endsLine := bytes.HasPrefix(bytes.TrimPrefix(s.Source[h.expr.Range().End.Byte:], []byte("\r")), []byte("\n"))
		if written.level > h.loosest || !endsLine && edit.EndsInHeredoc(written.code) {
			written.code = parenthesised(written.code)
		}
		// terraform fmt leaves no space between a keyword and a parenthesis, as in `for v in(list)`.
		if start := h.expr.Range().Start.Byte; start > 0 && unicode.IsLetter(rune(s.Source[start-1])) {
			written.code = " " + written.code
		}
		edits[i] = edit.Replace(h.expr.Range(), written.code)
	}
	return edits
}

// opaque is an expression that is left to Terraform.
func (s Scope) opaque(expr hcl.Expression, level level, holes ...hole) Term {
	t := Term{write: s.splice(expr, level, holes), fallible: true}
	if !s.folds() {
		sample, notNull := s.Caller(expr)
		if t.notNull = notNull; s.MayBeSecret != nil {
			t.secret = func(onWhole bool) bool { return s.MayBeSecret(expr, onWhole) }
		}
		return t.like(sample)
	}
	for _, h := range holes {
		t = t.notedAs(h.term)
	}
	return t
}

// withPrinter changes the printer for all that is inside a term.
func (t Term) withPrinter(change func(Printer) Printer) Term {
	write := t.write
	t.write = func(p Printer) text { return write(change(p)) }
	return t
}

func (s Scope) reference(expr *hclsyntax.ScopeTraversalExpr) Term {
	t, isBound := s.names[expr.Traversal.RootName()]
	steps := 1
	if !isBound {
		if t, steps = s.Resolve(expr); steps == 0 {
			return s.opaque(expr, primary)
		}
	}
	return Traverse(t, expr.Traversal[steps:])
}

// stepped gives the result of an index or an attribute, unless base is a literal of the caller, which keeps its text.
func (s Scope) stepped(expr hcl.Expression, base, result Term, holes ...hole) Term {
	if s.folds() || !base.literal {
		return result
	}
	t := s.opaque(expr, primary, holes...)
	t.literal = true
	if is[optionalElement](result) {
		t.shape = result.shape
	}
	return t
}

func (s Scope) wrapped(expr, inner hcl.Expression) Term {
	t := s.Eval(inner)
	if !s.folds() {
		t.write = s.splice(expr, primary, []hole{{inner, t.Unmarked(), conditional}})
	}
	return t
}

// built gives a collection that has both its shape and its text. It fails if any part of it does.
func (s Scope) built(expr hcl.Expression, shape shape, holes []hole) Term {
	t := Term{shape: shape, write: s.splice(expr, primary, holes), literal: !s.folds()}
	for _, h := range holes {
		if is[failure](h.term) && s.folds() {
			return failed(t)
		}
		t.fallible = t.fallible || h.term.fallible
	}
	return t
}

// noted gives the items of the caller's collections their comments.
func (s Scope) noted(expr hcl.Expression, opening hcl.Range, places []hcl.Range, items []Term) edit.Layout {
	closing := expr.Range().End
	closing.Byte--
	notes, around := edit.NotesBetween(s.Source, opening, places, closing)
	if !s.folds() {
		for i := range items {
			items[i].note = notes[i]
		}
	}
	return around
}

func (s Scope) tuple(expr *hclsyntax.TupleConsExpr) Term {
	items := s.evalAll(expr.Exprs)
	holes, places := make([]hole, len(items)), make([]hcl.Range, len(items))
	for i, item := range expr.Exprs {
		holes[i], places[i] = hole{item, items[i], conditional}, item.Range()
	}
	return s.built(expr, tuple{items: items, layout: s.noted(expr, expr.OpenRange, places, items)}, holes)
}

func (s Scope) object(expr *hclsyntax.ObjectConsExpr) Term {
	var holes []hole
	var names []string
	var values []Term
	var places []hcl.Range
	for _, item := range expr.Items {
		name, isStatic := tfexpr.KeyName(item)
		if key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok && !isStatic {
			inner := key.Wrapped
			if parentheses, ok := inner.(*hclsyntax.ParenthesesExpr); ok {
				inner = parentheses.Expression
			}
			t := s.Eval(inner)
			name, isStatic = staticString(t)
			if inner == key.Wrapped && !isStatic {
				// A bare name would be taken for the key itself.
				t = parenthesisedIfBare(t)
			}
			holes = append(holes, hole{inner, t.at(Text), conditional})
		}
		if isStatic {
			names = append(names, name)
		}
		value := s.Eval(item.ValueExpr)
		values = append(values, value)
		places = append(places, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
		holes = append(holes, hole{item.ValueExpr, value, ownLine})
	}
	if len(names) < len(values) {
		return s.built(expr, nil, holes).NotNull()
	}
	result := object{items: map[string]Term{}, layout: s.noted(expr, expr.OpenRange, places, values)}
	for i, name := range names {
		result.set(name, values[i])
	}
	if resource := result.wholeResource(); resource != nil && s.folds() {
		return *resource
	}
	return s.built(expr, result, holes)
}

func parenthesisedIfBare(key Term) Term {
	return Term{write: func(p Printer) text {
		code := p.within(key, conditional)
		if code[0] != '"' {
			code = "(" + code + ")"
		}
		return text{code: code}
	}}
}

func (o *object) set(name string, item Term) {
	if _, isSet := o.items[name]; !isSet {
		o.names = append(o.names, name)
	}
	o.items[name] = item
}

// Arguments gives the terms of a block's arguments, each with the caller's comments around it.
func (s Scope) Arguments(block *hclsyntax.Block) func(name string) (Term, bool) {
	items, notes, _ := edit.NotesIn(s.Source, block)
	return func(name string) (Term, bool) {
		attribute, ok := block.Body.Attributes[name]
		if !ok {
			return Term{}, false
		}
		t := s.Eval(attribute.Expr)
		if !s.folds() {
			t.note = notes[slices.Index(items, hclsyntax.Node(attribute))]
		}
		return t, true
	}
}
