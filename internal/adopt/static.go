package adopt

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// staticValues evaluates what the files alone decide: literals, locals and pure functions. All else
// is unknown. That includes a variable with a default, which a .tfvars file or a caller can replace.
type staticValues struct {
	locals map[string]hcl.Expression
	known  map[string]cty.Value
}

func newStaticValues(locals map[string]hcl.Expression) staticValues {
	return staticValues{locals, map[string]cty.Value{}}
}

func (s staticValues) value(expr hcl.Expression) cty.Value {
	roots, locals := map[string]cty.Value{}, map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		roots[traversal.RootName()] = cty.DynamicVal
		address, _ := addressOf(traversal)
		if name, isLocal := strings.CutPrefix(address, "local."); isLocal {
			locals[name] = s.local(address)
		}
	}
	if len(locals) > 0 {
		roots["local"] = cty.ObjectVal(locals)
	}
	return evaluate(expr, roots)
}

func (s staticValues) local(address string) cty.Value {
	if _, started := s.known[address]; !started {
		s.known[address] = cty.DynamicVal // which is also the answer in a cycle
		if expr := s.locals[address]; expr != nil {
			s.known[address] = s.value(expr)
		}
	}
	return s.known[address]
}

// evaluate gives an unknown value for an expression that fails.
func evaluate(expr hcl.Expression, roots map[string]cty.Value) cty.Value {
	scope := &hcl.EvalContext{Variables: roots, Functions: map[string]function.Function{}}
	if node, ok := expr.(hclsyntax.Node); ok {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			// A missing function must not fail, or try would take its fallback for the answer.
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				known, isKnown := functions[call.Name]
				if !isKnown {
					known = unknownFunction
				}
				scope.Functions[call.Name] = known
			}
			return nil
		})
	}
	v, diags := expr.Value(scope)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return v
}

var anyValue = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}

var unknownFunction = function.New(&function.Spec{
	VarParam: &anyValue,
	Type:     function.StaticReturnType(cty.DynamicPseudoType),
	Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
})

// functions holds only those that behave as Terraform's own do.
var functions = map[string]function.Function{
	"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset":   stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
	"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
	"setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "split": stdlib.SplitFunc,
	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "substr": stdlib.SubstrFunc, "trimspace": stdlib.TrimSpaceFunc,
	"trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"max": stdlib.MaxFunc, "min": stdlib.MinFunc,
	"length": lengthFunction, "alltrue": truthFunction(cty.True, cty.Value.And), "anytrue": truthFunction(cty.False, cty.Value.Or),
	"startswith": affixFunction(strings.HasPrefix), "endswith": affixFunction(strings.HasSuffix),
}

// lengthFunction also takes strings and objects, unlike cty's.
var lengthFunction = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		switch ty := args[0].Type(); {
		case ty == cty.String:
			return stdlib.Strlen(args[0])
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
		}
		return stdlib.Length(args[0])
	},
})

func truthFunction(start cty.Value, combine func(a, b cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.List(cty.Bool)}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result := start
			for _, element := range args[0].AsValueSlice() {
				result = combine(result, element.Equals(cty.True))
			}
			return result, nil
		},
	})
}

func affixFunction(has func(text, affix string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(has(args[0].AsString(), args[1].AsString())), nil
		},
	})
}
