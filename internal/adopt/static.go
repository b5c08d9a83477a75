package adopt

import (
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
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
				known, isKnown := tfexpr.Functions[call.Name]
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
