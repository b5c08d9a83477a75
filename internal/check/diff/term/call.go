package term

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

var operators = map[string]*hclsyntax.Operation{
	"||": hclsyntax.OpLogicalOr, "&&": hclsyntax.OpLogicalAnd, "!": hclsyntax.OpLogicalNot,
	"==": hclsyntax.OpEqual, "!=": hclsyntax.OpNotEqual,
	">": hclsyntax.OpGreaterThan, ">=": hclsyntax.OpGreaterThanOrEqual,
	"<": hclsyntax.OpLessThan, "<=": hclsyntax.OpLessThanOrEqual,
	"+": hclsyntax.OpAdd, "-": hclsyntax.OpSubtract, "*": hclsyntax.OpMultiply, "/": hclsyntax.OpDivide,
	"%": hclsyntax.OpModulo, "negate": hclsyntax.OpNegate,
}

// Call makes a call of a function, of one of the operators, or of one of these:
//
//	?:        a conditional
//	[*]       a value as a splat sees it
//	template  the parts of a string
//	default   the first argument, or the second in the place of null
//	times     the rounds of a count
//	size      the number of some rounds
//	empty     whether there are no rounds
//	where     the rounds that meet a condition
//	sorted    rounds in the order of a key
//	nested    rounds inside rounds
//	again     a collection, in a loop inside another loop over it
func (b *Table) Call(name string, args ...*Term) *Term {
	if simpler := b.choose(name, args); simpler != nil {
		return simpler
	}
	if slices.Contains(args, b.failure()) && !slices.Contains([]string{"?:", "&&", "||", "where", "sorted"}, name) {
		return b.failure()
	}
	var simpler *Term
	switch len(args) {
	case 1:
		simpler = b.unary(name, args[0])
	case 2:
		simpler = b.binary(name, args[0], args[1])
	}
	if simpler != nil {
		return simpler
	}
	switch name {
	case "template":
		return b.template(args)
	case "merge":
		return b.merge(args)
	case "concat":
		args = slices.DeleteFunc(slices.Clone(args), func(arg *Term) bool { return arg == b.Never })
		if len(args) <= 1 {
			return append(args, b.Never)[0]
		}
	}
	return b.evaluate(name, args)
}

// choose simplifies the calls that take one of their arguments and need not evaluate the others.
func (b *Table) choose(name string, args []*Term) *Term {
	switch {
	case name == "?:":
		return b.conditional(args[0], args[1], args[2])
	case name == "try":
		// A constant does not end the search: it may be an attribute of an object that can be null.
		args = slices.DeleteFunc(slices.Clone(args), func(arg *Term) bool { return arg.Op == Failure })
		if args = slices.Compact(args); len(args) <= 1 {
			return append(args, b.failure())[0]
		}
		return b.node(Call, name, args...)
	case name == "can" && len(args) == 1 && (args[0].Op == Failure || args[0].value != cty.NilVal):
		return b.Constant(cty.BoolVal(args[0].Op != Failure))
	case name == "coalesce" && len(args) > 1 && args[0].IsNull():
		if len(args) == 2 {
			return args[1]
		}
		return b.Call(name, args[1:]...)
	case name == "lookup" && len(args) == 3 && args[1].Op == Primitive:
		switch found := b.Index(args[0], args[1]); {
		case found.Op == Failure:
			return args[2]
		case args[0].Op == Object, args[0].Optional() != nil:
			return found
		case args[0].IsCall("merge") && found.Op != Attribute:
			return b.Call("default", found, args[2])
		default:
			return b.Call("try", found, args[2])
		}
	}
	return nil
}

func (b *Table) conditional(condition, yes, no *Term) *Term {
	switch {
	case condition.Name == "true" && condition.Op == Primitive, yes == no:
		return yes
	case condition.Name == "false" && condition.Op == Primitive:
		return no
	case condition.IsCall("!"):
		return b.Call("?:", condition.Args[0], no, yes)
	case condition == b.Call("==", no, b.Null):
		return b.Call("default", no, yes)
	case !condition.IsCall("empty") || !isSingle(condition.Args[0]):
		return nil
	}
	switch rounds := condition.Args[0]; {
	case yes.IsNull():
		return b.Call("one", b.Loop(rounds, no))
	case yes == b.Never && no.Op == Tuple && len(no.Args) == 1:
		return b.Loop(rounds, no.Args[0])
	case yes == b.number(0) && no == b.number(1):
		return b.Call("size", rounds)
	}
	return nil
}

func (b *Table) unary(name string, arg *Term) *Term {
	isFixed := arg == b.Never || arg == b.Once
	switch {
	case name == "[*]" && arg.IsNull():
		return b.Never
	case name == "[*]" && arg.Optional() != nil:
		return arg.Optional()
	case name == "[*]" && (arg.Op == Object || arg.Op == Resource || arg.Op == Primitive):
		return b.Tuple(arg)
	case name == "[*]" && (arg.Op == Tuple || arg.isList()):
		return arg
	case name == "one" && arg.Op == Tuple && len(arg.Args) <= 1:
		return append(slices.Clip(arg.Args), b.Null)[0]
	case name == "length" && arg.Op == Loop:
		return b.Call("size", arg.Args[0])
	case name == "alltrue" && arg.isList() && arg.Args[1] == b.Constant(cty.True):
		return arg.Args[1]
	case name == "size" && isFixed:
		return b.number(len(arg.Args))
	case name == "empty" && isFixed:
		return b.Constant(cty.BoolVal(arg == b.Never))
	case name == "times" && arg == b.number(0):
		return b.Never
	case name == "times" && arg == b.number(1):
		return b.Once
	case name == "times" && arg.IsCall("length"):
		return b.Rounds(arg.Args[0])
	case name == "times" && arg.IsCall("size"), name == "!" && arg.IsCall("!"),
		name == "nonsensitive" && arg.IsCall("sensitive"):
		return arg.Args[0]
	}
	return nil
}

func (b *Table) binary(name string, x, y *Term) *Term {
	yes, no := b.Constant(cty.True), b.Constant(cty.False)
	switch {
	case name == "!=":
		return b.Call("!", b.Call("==", x, y))
	case name == "==" && y.IsNull() && x.Optional() != nil && x.Optional().Args[1].Op == Object:
		return b.Call("empty", x.Optional().Args[0])
	case name == "==" && y.IsNull() && (x.Op == Object || x.Op == Tuple || x.Op == Loop):
		return no
	case name == "&&" && (x == no || y == yes), name == "||" && (x == yes || y == no):
		return x
	case name == "&&" && (x == yes || y == no), name == "||" && (x == no || y == yes):
		return y
	case name == "default" && x.IsNull():
		return y
	case name == "default" && (y.IsNull() || x.isNeverNull()):
		return x
	case name == "where" && y == no, name == "nested" && y == b.Never:
		return b.Never
	case name == "where" && (y == yes || x == b.Never), name == "sorted" && b.AtMostOnce(x),
		name == "nested" && (x == b.Never || y == b.Once):
		return x
	case name == "nested" && x == b.Once:
		return y
	}
	return nil
}

func (t *Term) isNeverNull() bool {
	if t.IsCall("default") {
		return t.Args[1].isNeverNull()
	}
	if loop := t.Optional(); loop != nil {
		return loop.Args[0].Field != nil && loop.Args[0].Field.NotNull && loop.Args[1].Op == Object
	}
	isConstant := t.value != cty.NilVal && !t.IsNull()
	return isConstant || t.Op == Object || t.Op == Tuple || t.Op == Loop || t.Op == Input && t.Field.NotNull
}

// template joins neighbouring constants, so that it does not matter how a string was put together.
func (b *Table) template(parts []*Term) *Term {
	var joined []*Term
	for _, part := range parts {
		pieces := []*Term{part}
		// Locals that each repeat the last would otherwise double the parts.
		if part.IsCall("template") && len(part.Args) < 100 {
			pieces = part.Args
		}
		for _, piece := range pieces {
			last := len(joined) - 1
			switch {
			case piece.Op != Primitive:
				joined = append(joined, piece)
			case last >= 0 && joined[last].Op == Primitive:
				joined[last] = b.evaluate("template", []*Term{joined[last], piece})
			case piece.Name != `""`:
				joined = append(joined, piece)
			}
		}
	}
	return b.evaluate("template", joined)
}

func (b *Table) merge(args []*Term) *Term {
	args = slices.DeleteFunc(slices.Clone(args), func(arg *Term) bool { return arg.IsNull() || arg == b.Object(nil) })
	attributes := map[string]*Term{}
	for _, arg := range args {
		if arg.Op != Object {
			return b.node(Call, "merge", args...)
		}
		for i, name := range arg.Keys {
			attributes[name] = arg.Args[i]
		}
	}
	return b.Object(attributes)
}

// evaluate works out a call whose arguments are all constant.
func (b *Table) evaluate(name string, args []*Term) *Term {
	all, areConstant := values(args)
	if !areConstant || strings.HasSuffix(name, "sensitive") {
		return b.node(Call, name, args...)
	}
	literals := make([]hclsyntax.Expression, len(all))
	for i, value := range all {
		literals[i] = &hclsyntax.LiteralValueExpr{Val: value}
	}
	var expr hclsyntax.Expression = &hclsyntax.FunctionCallExpr{Name: name, Args: literals}
	switch operator := operators[name]; {
	case name == "template":
		// An empty first part keeps a lone number from staying a number.
		literals = slices.Insert(literals, 0, hclsyntax.Expression(&hclsyntax.LiteralValueExpr{Val: cty.StringVal("")}))
		expr = &hclsyntax.TemplateExpr{Parts: literals}
	case operator != nil && len(args) == 1:
		expr = &hclsyntax.UnaryOpExpr{Op: operator, Val: literals[0]}
	case operator != nil:
		expr = &hclsyntax.BinaryOpExpr{Op: operator, LHS: literals[0], RHS: literals[1]}
	}
	switch value, diags := tfexpr.Evaluate(expr, nil); {
	case diags.HasErrors():
		return b.failure()
	case value.IsWhollyKnown():
		return b.Constant(value)
	}
	return b.node(Call, name, args...)
}
