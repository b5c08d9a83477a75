package unify

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/terraform/tfexpr"
)

// atom is a character of a string, or an interpolation whose value is not known.
type atom struct {
	char rune
	expr hcl.Expression
	// origin is the interpolation whose value holds the atom, or nil. size is the number of atoms in that value.
	origin hcl.Expression
	size   int
}

func (m Matcher) atoms(expr hcl.Expression) []atom { return m.atomsAt(expr, 0) }

func (m Matcher) atomsAt(expr hcl.Expression, level int) (atoms []atom) {
	if template, ok := m.behind(expr).(*hclsyntax.TemplateExpr); ok && level <= mostLevels {
		for _, part := range template.Parts {
			inner := m.atomsAt(part, level+1)
			if _, isText := part.(*hclsyntax.LiteralValueExpr); !isText {
				for i := range inner {
					inner[i].origin, inner[i].size = part, len(inner)
				}
			}
			atoms = append(atoms, inner...)
		}
		return atoms
	}
	value, err := convert.Convert(m.Directory.Value(expr), cty.String)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return []atom{{expr: expr}}
	}
	for _, char := range value.AsString() {
		atoms = append(atoms, atom{char: char})
	}
	return atoms
}

// aliasedAtoms also takes apart the strings that references stand for.
func (m Matcher) aliasedAtoms(expr hcl.Expression, level int) (atoms []atom) {
	for _, a := range m.atoms(expr) {
		var alias hcl.Expression
		if a.expr != nil && level <= mostLevels {
			alias = m.aliasOf(m.behind(a.expr))
		}
		if alias == nil {
			atoms = append(atoms, a)
		} else {
			atoms = append(atoms, m.aliasedAtoms(alias, level+1)...)
		}
	}
	return atoms
}

// guessTemplate gives nothing unless the target can be cut in one way only.
func (m Matcher) guessTemplate(pattern, target hcl.Expression) []Guess {
	c := splitter{matcher: m}
	c.cut(m.atoms(pattern), m.atoms(target), nil)
	if len(c.ways) != 1 || c.tries > mostNodes {
		return nil
	}
	return c.ways[0]
}

// splitter finds the ways to share out a string among the unknowns of a template. It stops at the second.
type splitter struct {
	matcher Matcher
	ways    [][]Guess
	tries   int
}

func (c *splitter) cut(pattern, target []atom, guesses []Guess) {
	for len(pattern) > 0 && len(target) > 0 && c.isSame(pattern[0], target[0]) {
		pattern, target = pattern[1:], target[1:]
	}
	if len(pattern) == 0 && len(target) == 0 {
		c.ways = append(c.ways, guesses)
	}
	if len(pattern) == 0 || unknownIn(pattern[0].expr) == "" {
		return
	}
	for size := 1; size <= len(target)-len(pattern)+1 && len(c.ways) < 2 && c.tries <= mostNodes; size++ {
		// Writing a piece is the slow part, so first see whether the rest can follow it.
		isTextNext := len(pattern) > 1 && pattern[1].expr == nil
		if len(pattern) == 1 && size < len(target) || isTextNext && !c.isSame(pattern[1], target[size]) {
			continue
		}
		c.tries++
		guess := Guess{unknownIn(pattern[0].expr), templateOf(target[:size])}
		c.cut(pattern[1:], target[size:], append(slices.Clip(guesses), guess))
	}
}

func (c *splitter) isSame(a, b atom) bool {
	if a.expr == nil || b.expr == nil {
		return a.expr == nil && b.expr == nil && a.char == b.char
	}
	return c.matcher.Same(a.expr, b.expr)
}

// templateOf writes atoms as a string. An interpolation of which all the atoms are there is kept as it was written.
func templateOf(atoms []atom) Snippet {
	if first := atoms[0]; first.size == len(atoms) && atoms[len(atoms)-1].origin == first.origin {
		return copied(first.origin)
	} else if len(atoms) == 1 && first.expr != nil {
		return copied(first.expr)
	}
	code := text(`"`)
	var run strings.Builder
	endRun := func(next string) {
		quoted := tfexpr.Quote(run.String())
		code = append(code, Piece{Text: quoted[1:len(quoted)-1] + next})
		run.Reset()
	}
	for i := 0; i < len(atoms); i++ {
		a, inner := atoms[i], atoms[i].expr
		if end := i + a.size - 1; a.origin != nil && end < len(atoms) && atoms[end].origin == a.origin {
			inner, i = a.origin, end
		}
		if inner == nil {
			run.WriteRune(a.char)
			continue
		}
		endRun("${")
		code = append(code, Piece{Place: inner.Range(), Expr: inner}, Piece{Text: "}"})
	}
	endRun(`"`)
	return code
}
