package tfexpr

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// MaxDepth is how deep users' text may nest. hcl's parsers and evaluator recurse, and Go cannot recover from a full
// stack.
const MaxDepth = 1000

// Parse reads an expression that stands in no file.
func Parse(text string) (hclsyntax.Expression, hcl.Diagnostics) {
	src := []byte(text + "\n") // which ends a heredoc or a comment
	if line := lineTooDeep(hclsyntax.LexExpression, src); line > 0 {
		return nil, depthError("expression", line)
	}
	return hclsyntax.ParseExpression(src, "", hcl.InitialPos)
}

// ParseConfig reads a file in native syntax. The file is nil if it nests too deep.
func ParseConfig(src []byte, filename string) (*hcl.File, hcl.Diagnostics) {
	if line := lineTooDeep(hclsyntax.LexConfig, src); line > 0 {
		return nil, depthError(filename, line)
	}
	return hclsyntax.ParseConfig(src, filename, hcl.InitialPos)
}

// ParseJSON reads a file in HCL's JSON syntax. The file is nil if it, or a template in it, nests too deep.
func ParseJSON(src []byte, filename string) (*hcl.File, hcl.Diagnostics) {
	// Unlike the native parser, this one refuses a byte-order mark.
	text := bytes.TrimPrefix(src, []byte("\uFEFF"))
	start := hcl.Pos{Line: 1, Column: 1, Byte: len(src) - len(text)}
	decoder := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true))
	for previous := ""; ; {
		token, err := decoder.ReadToken()
		isTooDeep := decoder.StackDepth() > MaxDepth
		switch {
		case err != nil:
			// hcl has the better message, but goes on after a mistake, into text whose depth is not known.
			rest := text[decoder.InputOffset():]
			if mayNestTooDeep(rest) {
				return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid JSON", Detail: fmt.Sprintf("%s: %s.", filename, err)}}
			}
			return hcljson.ParseWithStartPos(text, filename, start)
		case token.Kind() == '"':
			lex := hclsyntax.LexTemplate
			if previous == "type" {
				lex = hclsyntax.LexExpression
			}
			previous = token.String()
			isTooDeep = lineTooDeep(lex, []byte(previous)) > 0
		}
		if isTooDeep {
			return nil, depthError(filename, 1+bytes.Count(text[:decoder.InputOffset()], []byte("\n")))
		}
	}
}

type tooDeep struct{}

// IsTooDeep tells the diagnostic for text that nests deeper than MaxDepth.
func IsTooDeep(diag *hcl.Diagnostic) bool { return diag.Extra == tooDeep{} }

// The message has no Subject, since the line that would be quoted may be the whole file.
func depthError(filename string, line int) hcl.Diagnostics {
	return hcl.Diagnostics{{
		Severity: hcl.DiagError, Summary: "Nested too deep", Extra: tooDeep{},
		Detail: fmt.Sprintf("%s:%d: the limit is %d levels of brackets, blocks, templates and operators. "+
			"Move parts into local values.", filename, line, MaxDepth),
	}}
}
