// Package unify compares Terraform expressions, and works out what the unknowns in one must be to make it another.
//
// A pattern is a blueprint's expression in which some inputs are still unknowns, and a target is the user's expression
// for the same argument. Guess only proposes values for the unknowns. Same decides once they are put in, so a wrong
// guess can keep a resource from moving, but cannot change it.
package unify

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Directory is what the files around an expression say of it.
type Directory interface {
	// Value is unknown where the files alone do not decide it.
	Value(hcl.Expression) cty.Value
	// BehindLocals follows a local's name to its expression.
	BehindLocals(hcl.Expression) hcl.Expression
}

// Matcher reads expressions as they would be read in one block of a directory.
type Matcher struct {
	Directory Directory
	// EachValue, if set, is an expression that has the same value as each.value.
	EachValue hclsyntax.Expression
	// Alias, if set, gives another expression that has the value of a reference, or nil. Guess never copies one.
	Alias func(hcl.Expression) hcl.Expression
}

// The name of an unknown starts with KeyPrefix if it stands for an instance key, and else with InputPrefix.
const (
	InputPrefix = "tfmodgen_input_"
	KeyPrefix   = "tfmodgen_key_"
)

func isUnknown(name string) bool {
	return strings.HasPrefix(name, InputPrefix) || strings.HasPrefix(name, KeyPrefix)
}

// unknownIn gives the name if the expression is an unknown and nothing more.
func unknownIn(expr hcl.Expression) string {
	if reference, ok := expr.(*hclsyntax.ScopeTraversalExpr); ok && isUnknown(hcl.ExprAsKeyword(reference)) {
		return reference.Traversal.RootName()
	}
	return ""
}

// Unknowns lists the unknowns that an expression reads.
func Unknowns(expr hcl.Expression) (names []string) {
	for _, reference := range expr.Variables() {
		if isUnknown(reference.RootName()) {
			names = append(names, reference.RootName())
		}
	}
	return names
}

// Snippet is new code that copies parts of the user's files, so that later edits to those parts reach it.
type Snippet []Piece

// Piece is Text, or if that is "" the code at Place.
type Piece struct {
	Text  string
	Place hcl.Range
	// Expr is the value at Place.
	Expr hcl.Expression
}

func text(code string) Snippet { return Snippet{{Text: code}} }

func copied(expr hcl.Expression) Snippet { return Snippet{{Place: expr.Range(), Expr: expr}} }

// Write joins the pieces.
func (s Snippet) Write(codeAt func(hcl.Range) string) string {
	var code strings.Builder
	for _, piece := range s {
		code.WriteString(piece.Text)
		if piece.Text == "" {
			code.WriteString(codeAt(piece.Place))
		}
	}
	return code.String()
}

// Join puts parts between an opening and a closing text.
func Join(opening string, parts []Snippet, separator, closing string) Snippet {
	all := text(opening)
	for i, part := range parts {
		if i > 0 {
			all = append(all, Piece{Text: separator})
		}
		all = append(all, part...)
	}
	return append(all, Piece{Text: closing})
}
