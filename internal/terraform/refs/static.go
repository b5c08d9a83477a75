package refs

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// static evaluates what the files alone decide: literals, locals and pure functions. All else is unknown. That includes
// a variable with a default, which a .tfvars file can replace, unless the module is evaluated for one call.
type static struct {
	Scope  *tfexpr.Scope
	module *Module
	bounds map[boundKey]bound
}

func (m *Module) newStatic(variable func(name string) cty.Value) *static {
	locals := m.LocalExprs()
	maps.DeleteFunc(locals, func(name string, _ hcl.Expression) bool { return m.IsPinned("local." + name) })
	return &static{tfexpr.NewScope(m.evaluator, locals, variable), m, map[boundKey]bound{}}
}

// Value is unknown where the files alone do not decide it.
func (s *static) Value(expr hcl.Expression) cty.Value { return s.Scope.Value(expr) }

// argument gives the value of a variable in one call, whose own module has the given values.
func (m *Module) argument(name string, call Call, caller *static) cty.Value {
	variable, diags := m.Variable(name)
	// A .tf file and its .tofu twin may each declare either block.
	if variable == nil || diags.HasErrors() || m.IsPinned("var."+name) || call.In.IsPinned("module."+call.Name) {
		return cty.DynamicVal
	}
	if argument := call.Attributes[name]; argument != nil {
		return variable.Value(caller.Value(argument.Expr))
	}
	return variable.Value(cty.NilVal)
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
			each = append(each, m.newStatic(func(name string) cty.Value { return m.argument(name, call, values) }))
		}
	}
	if !m.MayHaveState && len(each) > 0 && len(each) <= mostCallChains {
		m.asCalled.each = each
	}
	return m.asCalled.each
}
