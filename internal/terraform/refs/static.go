package refs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/terraform/tfexpr"
)

// static evaluates what the files alone decide: literals, locals and pure functions. All else is unknown. That includes
// a variable with a default, which a .tfvars file can replace, unless the module is evaluated for one call.
type static struct {
	module    *Module
	evaluator *tfexpr.Evaluator
	call      *staticCall // may be nil
	known     map[string]cty.Value
	bounds    map[boundKey]bound
}

// staticCall is a call, with the values of the module that it stands in.
type staticCall struct {
	Call
	values *static
}

func (m *Module) newStatic(evaluator *tfexpr.Evaluator, call *staticCall) *static {
	return &static{m, evaluator, call, map[string]cty.Value{}, map[boundKey]bound{}}
}

// Value is unknown, as a whole or in parts, where the files alone do not decide it.
func (s *static) Value(expr hcl.Expression) cty.Value {
	members := map[string]map[string]cty.Value{"local": {}, "var": {}}
	for _, traversal := range expr.Variables() {
		address, _ := AddressOf(traversal)
		if root, name, _ := strings.Cut(address, "."); members[root] != nil {
			members[root][name] = s.named(address)
		}
	}
	roots := map[string]cty.Value{}
	for root, values := range members {
		if len(values) > 0 {
			roots[root] = cty.ObjectVal(values)
		}
	}
	value, _ := s.evaluator.Value(expr, roots)
	return value
}

func (s *static) named(address string) cty.Value {
	if _, started := s.known[address]; !started {
		s.known[address] = cty.DynamicVal // which is also the answer in a cycle
		if expr := s.module.LocalAt[address]; expr != nil {
			s.known[address] = s.Value(expr)
		} else if s.call != nil && strings.HasPrefix(address, "var.") {
			s.known[address] = s.variable(address)
		}
	}
	return s.known[address]
}

// variable gives the call's argument, or the default, as the variable's type converts it.
func (s *static) variable(address string) cty.Value {
	block := s.module.Blocks[address]
	// An override file may amend either block.
	if block == nil || s.module.IsPinned(address) || s.call.In.IsPinned("module."+s.call.Name) {
		return cty.DynamicVal
	}
	value := cty.DynamicVal
	if argument := s.call.Attributes[block.Name]; argument != nil {
		value = s.call.values.Value(argument.Expr)
	} else if fallback := block.Attributes["default"]; fallback != nil {
		value = s.Value(fallback.Expr)
	}
	if value.IsNull() && block.Attributes["nullable"] != nil {
		return cty.DynamicVal
	}
	if block.Attributes["type"] == nil {
		return value
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(block.Attributes["type"].Expr)
	if defaults != nil {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, ty); err == nil && !diags.HasErrors() {
		return converted
	}
	return cty.DynamicVal
}

// Modules that each call the next twice have more chains of calls than can be followed.
const mostCallChains = 200

type calledValues struct{ each []*static }

// valuesAsCalled gives the module's values for each chain of calls that leads to it. Where the module
// may be a root, or the chains are too many or go round, one entry has all variables unknown.
func (m *Module) valuesAsCalled() []*static {
	if m.asCalled != nil {
		return m.asCalled.each
	}
	m.asCalled = &calledValues{[]*static{m.static}}
	var each []*static
	for _, call := range m.Callers {
		for _, values := range call.In.valuesAsCalled() {
			each = append(each, m.newStatic(m.evaluator, &staticCall{call, values}))
		}
	}
	if !m.MayHaveState && len(each) > 0 && len(each) <= mostCallChains {
		m.asCalled.each = each
	}
	return m.asCalled.each
}
