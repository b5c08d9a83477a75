package partial

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
)

// Precision says which conversions the reader of a value would notice. Only those are printed.
type Precision uint8

const (
	// Loose is for a value that Terraform converts to its own type anyway, as it does for a typed argument.
	Loose Precision = iota
	// Text is for a value that becomes a string, where a number that was given as "007" reads as 7.
	Text
	// Values also tells 1 from "1", as jsonencode does.
	Values
	// Types also tells a list from a tuple, a map from an object, and the type of a null, as == does.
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
	// HasUnseenCallers is set if the variables of the caller's directory may get secrets that the files do not show.
	HasUnseenCallers bool

	inTry bool
	// isInSecret is set inside an argument that the provider marks anyway.
	isInSecret bool
	assumed    []assumption
	// foundMark is set if the printer only looks for something sensitive, and takes the answer.
	foundMark *bool
}

var keywords = strings.Fields(`var local module data ephemeral resource each count self path terraform tofu
	null true false for in if`)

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

// For gives the printer for a value that is assigned to a field. The field is nil if there is no schema.
func (p Printer) For(field *model.Field) Printer {
	switch {
	case field == nil || field.AnyType:
		return p.at(Types)
	case field.Shape == model.Plain && !holds(field.Type, cty.String.Equals):
		return p.at(Loose)
	}
	return p.at(Text)
}

// at gives a term that is printed at one precision, wherever it stands.
func (t Term) at(precision Precision) Term {
	return Term{write: func(p Printer) text { return p.at(precision).format(t) }, note: t.note, fallible: t.fallible}
}

// Demand records how an iterator is read, which is how its collection has to be printed.
type Demand struct {
	isRead    bool
	Precision Precision
}

// On gives the iterator, such that printing it adds to the demand.
func (d *Demand) On(iterator Term) Term {
	write := iterator.write
	iterator.write = func(p Printer) text {
		d.isRead, d.Precision = true, max(d.Precision, p.Precision)
		return write(p)
	}
	return iterator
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
	return p.format(t).within(loosest)
}

func (t text) within(loosest level) string {
	if t.level > loosest || edit.EndsInHeredoc(t.code) {
		return parenthesised(t.code)
	}
	return t.code
}

func (p Printer) format(t Term) text {
	if !p.Work.spend() {
		return text{code: "null"}
	}
	if p.foundMark != nil && (*p.foundMark || t.marked || t.secret != nil) {
		*p.foundMark = *p.foundMark || t.marked || t.secret(false)
		return text{code: "null"}
	}
	t = p.settle(t)
	if ref, isRef := t.shape.(resourceRef); t.marked && (!isRef || !ref.sensitive) {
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
