package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

func (s Scope) call(expr *hclsyntax.FunctionCallExpr) Term {
	name, args := tfexpr.FunctionName(expr), s.evalAll(expr.Args)
	holes := make([]hole, len(args))
	for i, arg := range args {
		holes[i] = hole{expr.Args[i], arg, conditional}
	}
	t := s.opaque(expr, primary, holes...).withPrinter(func(p Printer) Printer { return p.inside(name, args) })
	if tfexpr.FunctionIs(name, tfexpr.TakesReference) && len(args) > 0 {
		t.write = s.namingFirst(expr, holes)
	}
	isExpanded := expr.ExpandFinal
	if last := len(args) - 1; isExpanded && s.folds() && name != "try" && name != "can" {
		if list, ok := open(args[last]).shape.(tuple); ok && !mayBeMarked(args[last]) && !args[last].fallible {
			args, isExpanded = slices.Concat(args[:last], list.items), false
			t = Call(name, args...)
		}
	}
	t.notNull = t.notNull || tfexpr.FunctionIs(name, tfexpr.NeverNull)
	if t.samples == nil && tfexpr.FunctionIs(name, tfexpr.GivesString) {
		t = t.like(anyString)
	}
	switch {
	case isExpanded || len(args) == 0 && !s.folds():
		return t
	case !s.folds():
		return callersCall(name, args, t)
	case name == "try" && len(args) > 0:
		return try(args).notedAs(args...)
	case name != "can" && slices.ContainsFunc(args, is[failure]), refuses(name, args):
		return failed(t)
	}
	if tfexpr.FunctionIs(name, tfexpr.TakesAnyString) && len(args) > 0 && !slices.ContainsFunc(args, mayNotBeString) {
		t.fallible = anyFallible(args)
	}
	exact := func() Term {
		return s.computed(t, args, func(operands []hclsyntax.Expression) hclsyntax.Expression {
			return &hclsyntax.FunctionCallExpr{Name: name, Args: operands}
		})
	}
	if folded, ok := foldCall(name, args, exact); ok {
		return folded.notedAs(args...)
	} else if name == "can" {
		return t.like(cty.UnknownVal(cty.Bool).RefineNotNull())
	}
	return exact()
}

// namingFirst writes a call whose first argument Terraform wants to be a reference. Where the argument no longer is
// one, the iterator of a loop with one element gives it a name.
func (s Scope) namingFirst(expr *hclsyntax.FunctionCallExpr, holes []hole) func(Printer) text {
	return func(p Printer) text {
		p = p.at(Types)
		first := p.at(Text).within(holes[0].term, conditional)
		if _, diags := hclsyntax.ParseTraversalAbs([]byte(first), "", hcl.InitialPos); !diags.HasErrors() {
			return s.splice(expr, primary, append([]hole{{holes[0].expr, Code(first), primary}}, holes[1:]...))(p)
		}
		inner, name := p.bind("template")
		call := s.splice(expr, primary, append([]hole{{holes[0].expr, Code(name), primary}}, holes[1:]...))(inner)
		return text{code: "[for " + name + " in [" + first + "] : " + call.code + "][0]"}
	}
}

func mayNotBeString(t Term) bool { return !neverNull(t) || typeOf(t) != cty.String }

// refuses reports whether a function is sure to fail on the kind of an argument: on null, or on a collection where it
// takes a primitive. Modules use that to ask what they were given, as in try(jsondecode(var.rules), var.rules).
func refuses(name string, args []Term) bool {
	function, isKnown := tfexpr.Functions[name]
	if !isKnown {
		return false
	}
	isCollection := func(ty cty.Type) bool { return ty.IsCollectionType() || isStructural(ty) }
	for i, parameter := range function.Params() {
		if i < len(args) && !parameter.AllowNull && !tfexpr.FunctionIs(name, tfexpr.TakesNull) &&
			(isNullConstant(args[i]) || parameter.Type.IsPrimitiveType() && hasType(args[i], isCollection)) {
			return true
		}
	}
	return false
}

// callersCall notes the structure of a call in the caller's code, which keeps its text.
func callersCall(name string, args []Term, t Term) Term {
	switch {
	case name == "concat":
		t.literal = true
		folded := t
		folded.shape = chain{args}
		return concatenated(folded, args, func() Term { return t })
	case name == "sensitive" && (is[object](args[0]) || is[tuple](args[0])):
		// Converted from outside the call, each attribute would get a mark of its own.
		return args[0].Marked()
	case name == "nonsensitive" && args[0].marked && !mayBeMarked(args[0].Unmarked()):
		return args[0].Unmarked()
	}
	return t
}
