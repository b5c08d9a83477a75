package tfexpr

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

type lexer func(src []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

var (
	closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
		hclsyntax.TokenOBrace: hclsyntax.TokenCBrace, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack,
		hclsyntax.TokenOParen: hclsyntax.TokenCParen,
		hclsyntax.TokenOQuote: hclsyntax.TokenCQuote, hclsyntax.TokenOHeredoc: hclsyntax.TokenCHeredoc,
		hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
		hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
	}
	operators = []hclsyntax.TokenType{
		hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
		hclsyntax.TokenPercent,
		hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
		hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq,
	}
	operandStarts = []hclsyntax.TokenType{hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenOQuote}
	operandEnds   = []hclsyntax.TokenType{
		hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc,
		hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen,
	}
	directiveLevels = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}
)

// lineTooDeep gives the line on which the text first nests deeper than MaxDepth, or 0.
// Like brackets, each operator, index and template directive puts one node of the syntax tree inside another.
func lineTooDeep(lex lexer, src []byte) int {
	if !mayNestTooDeep(src) {
		return 0
	}
	// An open bracket starts at one depth, and the item in hand inside it has reached another.
	type bracket struct {
		closer       hclsyntax.TokenType
		start, depth int
	}
	open, previous := []bracket{{}}, hclsyntax.TokenNil
	tokens, _ := lex(src, "", hcl.InitialPos)
	for _, token := range tokens {
		inner, afterOperand := &open[len(open)-1], slices.Contains(operandEnds, previous)
		switch {
		case token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment:
			continue
		case token.Type == inner.closer && len(open) > 1:
			open = open[:len(open)-1]
		case token.Type == hclsyntax.TokenComma, afterOperand && slices.Contains(operandStarts, token.Type):
			inner.depth = inner.start
		case slices.Contains(operators, token.Type), afterOperand && token.Type == hclsyntax.TokenOBrack:
			inner.depth++
		case previous == hclsyntax.TokenTemplateControl:
			template := &open[len(open)-2]
			template.depth = max(template.start, template.depth+directiveLevels[string(token.Bytes)])
		}
		if closer, opens := closers[token.Type]; opens {
			open = append(open, bracket{closer, inner.depth + 1, inner.depth + 1})
		}
		if previous = token.Type; open[len(open)-1].depth > MaxDepth {
			return token.Range.Start.Line
		}
	}
	return 0
}

// mayNestTooDeep spares most files the lexer. A bracket can add two levels, as in a[0] and "${a}".
func mayNestTooDeep(src []byte) bool {
	levels := 1
	for i, c := range src {
		if c == '[' || c == '{' {
			levels += 2
		} else if strings.IndexByte("(!-+*/%?&|<>", c) >= 0 || c == '=' && i > 0 && src[i-1] == '=' {
			levels++
		}
	}
	return levels > MaxDepth
}
