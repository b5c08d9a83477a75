package emit

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// padPlainNames spares hclwrite its costliest work. To line up equals signs it counts the graphemes of each name
// twice, with a buffer of 4 KB each time. The width of an ASCII name is simply its length.
func padPlainNames(all hclwrite.Tokens) {
	var run []hclwrite.Tokens
	for start, i := 0, 0; i < len(all); i++ {
		if !endsLine(all[i]) {
			continue
		}
		line := all[start : i+1]
		start = i + 1
		if isAligned(line) {
			run = append(run, line)
		} else if len(run) > 0 {
			padRun(run)
			run = run[:0]
		}
	}
}

func endsLine(token *hclwrite.Token) bool {
	isLineComment := token.Type == hclsyntax.TokenComment && bytes.HasSuffix(token.Bytes, []byte("\n"))
	return token.Type == hclsyntax.TokenNewline || isLineComment
}

// isAligned reports whether hclwrite lines up the first equals sign of a line: the brackets after it must balance.
func isAligned(line hclwrite.Tokens) bool {
	hasEquals, depth := false, 0
	for _, token := range line {
		switch token.Type {
		case hclsyntax.TokenEqual:
			if !hasEquals {
				hasEquals, depth = true, 0
			}
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen,
			hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
	}
	return hasEquals && depth == 0
}

// padRun pads the equals signs of neighbouring `name = value` lines. It leaves lines of any other form to hclwrite.
func padRun(run []hclwrite.Tokens) {
	widest := 0
	for _, line := range run {
		isASCII := !slices.ContainsFunc(line[0].Bytes, func(b byte) bool { return b >= utf8.RuneSelf })
		if !isASCII || line[0].Type != hclsyntax.TokenIdent || line[1].Type != hclsyntax.TokenEqual {
			return
		}
		widest = max(widest, len(line[0].Bytes))
	}
	signs := append(bytes.Repeat([]byte(" "), widest), '=')
	for _, line := range run {
		// hclwrite spaces a comparison as it does an equals sign, but does not align it again.
		*line[1] = hclwrite.Token{Type: hclsyntax.TokenEqualOp, Bytes: signs[len(line[0].Bytes):]}
	}
}
