package partial

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
)

// Precision says which of the conversions that a variable's type makes have to be written out.
type Precision uint8

const (
	// Loose is for a value that Terraform converts anyway, as it does for a typed argument.
	Loose Precision = iota
	// Values tells 1 from "1".
	Values
	// Types also tells a list from a tuple, and a map from an object.
	Types
)

// level is how loosely an expression binds.
type level uint8

const (
	primary level = iota
	splat
	unary
	product
	sum
	comparison
	equality
	conjunction
	disjunction
	conditional
)

type text struct {
	code  string
	level level
}

// Work bounds the effort spent on some terms, and holds the first thing that went wrong with them.
type Work struct {
	Err   error
	steps int
}

const mostSteps = 2_000_000

// Fail records an error, if it is the first.
func (w *Work) Fail(err error) {
	if w != nil && w.Err == nil {
		w.Err = err
	}
}

func (w *Work) spend() bool {
	if w == nil {
		return true
	}
	if w.steps++; w.steps > mostSteps {
		w.Fail(errors.New("its expressions grow too large when they are written out"))
	}
	return w.steps <= mostSteps
}

// Printer writes terms as code, for one place in a file.
type Printer struct {
	Work      *Work
	Precision Precision
	// Bound holds the names that an iterator must not hide.
	Bound []string
	// ForScanners gives up a little exactness for code that scanners can read.
	ForScanners bool
	inTry       bool
	assumed     []assumption
}

var keywords = strings.Fields("var local module data ephemeral resource each count self path terraform null true false for in if")

// bind finds a name for an iterator, and gives the printer for the code in its scope.
func (p Printer) bind(wanted string) (Printer, string) {
	name := wanted
	for i := 2; slices.Contains(p.Bound, name) || slices.Contains(keywords, name); i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	p.Bound = append(slices.Clip(p.Bound), name)
	return p, name
}

func (p Printer) at(precision Precision) Printer {
	p.Precision = precision
	return p
}

// Write gives the code of a term, as it can stand after an equals sign.
func (p Printer) Write(t Term) string {
	written := p.format(t)
	if written.level > splat && strings.Contains(written.code, "\n") {
		// Between brackets, an operation may have run over several lines.
		if _, diags := hclsyntax.ParseConfig([]byte("a = "+written.code+"\n"), "", hcl.InitialPos); diags.HasErrors() {
			return parenthesised(written.code)
		}
	}
	return written.code
}

// within gives code that binds at least as tightly as the level, and that more code can follow on its line.
func (p Printer) within(t Term, loosest level) string {
	written := p.format(t)
	if written.level > loosest || edit.EndsInHeredoc(written.code) {
		return parenthesised(written.code)
	}
	return written.code
}

func (p Printer) format(t Term) text {
	if !p.Work.spend() {
		return text{code: "null"}
	}
	t = p.settle(t)
	if s, isResource := t.shape.(resourceRef); t.marked && !isNullConstant(t) && (!isResource || !s.secret) {
		return text{code: "sensitive(" + p.within(t.Unmarked(), conditional) + ")"}
	}
	if t.write != nil {
		return t.write(p)
	}
	return t.shape.format(p)
}

func parenthesised(code string) string {
	if edit.EndsInHeredoc(code) {
		return "(" + code + "\n)"
	}
	return "(" + code + ")"
}
