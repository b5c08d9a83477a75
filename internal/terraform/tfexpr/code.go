package tfexpr

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Code is an expression with the file that its ranges point into.
type Code struct {
	Expr hclsyntax.Expression
	File []byte
}

// Text gives a piece of a file, with Unix line ends.
func Text(file []byte, piece hcl.Range) string {
	return strings.ReplaceAll(string(piece.SliceBytes(file)), "\r\n", "\n")
}

// String gives the expression as it was written.
func (c Code) String() string { return Text(c.File, c.Expr.Range()) }

// Operand makes text that has the form of this expression safe to put inside another.
func (c Code) Operand(text string) string {
	// A heredoc's closing word needs its line to itself.
	if lastLine := text[strings.LastIndexByte(text, '\n')+1:]; strings.Contains(text, "<<") &&
		IsIdentifier(strings.TrimSpace(lastLine)) {
		return "(" + text + "\n)"
	}
	switch c.Expr.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return "(" + text + ")"
	}
	return text
}

// Referenced returns NAME for ROOT.NAME, and "" for any other reference.
func Referenced(reference hcl.Traversal, root string) string {
	if reference.RootName() != root || len(reference) < 2 {
		return ""
	}
	name, _ := StepName(reference[1])
	return name
}

// ReferencesThrough lists what an expression refers to, itself or through locals.
func ReferencesThrough(locals map[string]hcl.Expression, expr hcl.Expression) []hcl.Traversal {
	references, isSeen := expr.Variables(), map[string]bool{}
	for i := 0; i < len(references); i++ {
		if name := Referenced(references[i], "local"); locals[name] != nil && !isSeen[name] {
			isSeen[name] = true
			references = append(references, locals[name].Variables()...)
		}
	}
	return references
}

// ErrorAt makes an error with a place. Its detail is a format.
func ErrorAt(place hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &place}}
}

// BlockName is a nested block's type, or the type of the blocks that a dynamic one makes.
func BlockName(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// BlockContent is a nested block's body, or that of a dynamic one's content. It is nil if there is none.
func BlockContent(block *hclsyntax.Block) *hclsyntax.Body {
	if block.Type != "dynamic" {
		return block.Body
	}
	for _, nested := range block.Body.Blocks {
		if nested.Type == "content" {
			return nested.Body
		}
	}
	return nil
}

// Spell gives a reference as text.
func Spell(path hcl.Traversal) string { return string(hclwrite.TokensForTraversal(path).Bytes()) }
