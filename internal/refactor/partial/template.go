package partial

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

var anyString = cty.UnknownVal(cty.String).RefineNotNull()

func (s Scope) template(expr *hclsyntax.TemplateExpr) Term {
	isQuoted := s.Source[expr.SrcRange.Start.Byte] == '"'
	isPlain := isQuoted && !slices.ContainsFunc(expr.Parts, s.isDirective)
	if s.folds() && isPlain {
		if t := Template(s.evalAll(expr.Parts)...); !is[failure](t) {
			return t
		}
	}
	var holes []hole
	var iterators []string
	s.findHoles(expr, &holes, &iterators)
	t := s.opaque(expr, primary, holes...).like(anyString).withPrinter(func(p Printer) Printer {
		for _, name := range iterators {
			if slices.Contains(p.Bound, name) {
				p.Work.Fail(fmt.Errorf("%s: the template's iterator %q would hide another; rename it",
					expr.SrcRange, name))
			}
		}
		return p.at(Text)
	})
	if value, diags := expr.Value(nil); len(holes) == 0 && !diags.HasErrors() {
		t.shape, t.fallible = constant{value}, false
	} else if isPlain && s.folds() {
		return failed(t)
	} else if isPlain {
		t.shape = template{s.evalAll(expr.Parts)}
	}
	return t
}

func (s Scope) isDirective(part hclsyntax.Expression) bool {
	_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
	return !isLiteral && bytes.HasPrefix(s.Source[part.Range().Start.Byte:], []byte("%{"))
}

// findHoles lists the expressions in a template's interpolations and directives.
func (s Scope) findHoles(part hclsyntax.Expression, holes *[]hole, iterators *[]string) {
	add := func(expr hcl.Expression) { *holes = append(*holes, hole{expr, s.Eval(expr), conditional}) }
	switch part := part.(type) {
	case *hclsyntax.LiteralValueExpr:
	case *hclsyntax.TemplateExpr:
		for _, inner := range part.Parts {
			s.findHoles(inner, holes, iterators)
		}
	case *hclsyntax.TemplateJoinExpr:
		loop := part.Tuple.(*hclsyntax.ForExpr)
		*holes = append(*holes, hole{loop.CollExpr, s.Eval(loop.CollExpr).at(Types), conditional})
		*iterators = append(*iterators, loop.KeyVar, loop.ValVar)
		inner := s.With(loop.KeyVar, Key(loop.KeyVar)).With(loop.ValVar, Code(loop.ValVar))
		inner.findHoles(loop.ValExpr, holes, iterators)
	case *hclsyntax.ConditionalExpr:
		if !s.isDirective(part) {
			add(part)
			return
		}
		add(part.Condition)
		s.findHoles(part.TrueResult, holes, iterators)
		s.findHoles(part.FalseResult, holes, iterators)
	default:
		add(part)
	}
}

// template is a quoted string with interpolations.
type template struct{ parts []Term }

// Template joins terms into a string. Constants and other templates become part of its text.
func Template(parts ...Term) Term {
	var flat []Term
	for _, part := range parts {
		if is[failure](part) || isNullConstant(part) {
			return failed(Call("join", String(""), Tuple(part)))
		}
		part = foldedAt(part, Text)
		inner := []Term{part}
		if s, ok := open(part).shape.(view); ok && s.to.ty == cty.String && is[template](s.from) && !part.marked {
			inner = s.from.shape.(template).parts
		} else if s, ok := part.shape.(template); ok && !part.marked {
			inner = s.parts
		}
		for _, piece := range inner {
			literal, isStatic := staticString(piece)
			if last := len(flat) - 1; isStatic && last >= 0 {
				if before, ok := staticString(flat[last]); ok {
					flat[last] = String(before + literal)
					continue
				}
			}
			if !isStatic || literal != "" {
				flat = append(flat, piece)
			}
		}
	}
	if len(flat) == 0 {
		return String("").notedAs(parts...)
	} else if literal, ok := staticString(flat[0]); ok && len(flat) == 1 {
		return String(literal).notedAs(parts...)
	} else if len(flat) == 1 {
		// A lone interpolation would keep its type, and would not fail on null.
		lone := Constraint{ty: cty.String}.Convert(flat[0]).notedAs(parts...)
		return lone.Requiring(Call("join", String(""), Tuple(lone)))
	}
	return Term{shape: template{flat}, fallible: true}.like(anyString).notedAs(parts...)
}

func (t template) format(p Printer) text {
	var code strings.Builder
	for i, part := range t.parts {
		// Before an interpolation, a dollar sign would make an escape of it.
		if literal, ok := staticString(part); ok && (i == len(t.parts)-1 || !strings.HasSuffix(literal, "$")) {
			quoted := tfexpr.Quote(literal)
			code.WriteString(quoted[1 : len(quoted)-1])
		} else {
			code.WriteString("${" + p.at(Text).within(part, conditional) + "}")
		}
	}
	return text{code: `"` + code.String() + `"`}
}
