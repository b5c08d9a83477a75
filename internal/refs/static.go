package refs

import (
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// static evaluates what the files alone decide: literals, locals and pure functions. All else
// is unknown. That includes a variable with a default, which a .tfvars file or a caller can replace.
type static struct {
	evaluator *tfexpr.Evaluator
	locals    map[string]hcl.Expression
	known     map[string]cty.Value
}

// Value is unknown, as a whole or in parts, where the files alone do not decide it.
func (s *static) Value(expr hcl.Expression) cty.Value {
	locals := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		address, _ := AddressOf(traversal)
		if name, isLocal := strings.CutPrefix(address, "local."); isLocal {
			locals[name] = s.local(address)
		}
	}
	value, _ := s.evaluator.Value(expr, map[string]cty.Value{"local": cty.ObjectVal(locals)})
	return value
}

func (s *static) local(address string) cty.Value {
	if _, started := s.known[address]; !started {
		s.known[address] = cty.DynamicVal // which is also the answer in a cycle
		if expr := s.locals[address]; expr != nil {
			s.known[address] = s.Value(expr)
		}
	}
	return s.known[address]
}
