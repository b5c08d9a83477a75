package tfexpr

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Scope evaluates the code of one module for some values of its variables. Anything else that the code reads,
// such as a resource, is unknown. Each variable and local is worked out once, when it is first read.
type Scope struct {
	// Failures holds the errors of the locals that have been read.
	Failures hcl.Diagnostics
	// Block, if set, gives the value of any other ROOT.NAME, such as a resource, or cty.NilVal if that is unknown.
	Block func(root, name string) cty.Value

	evaluator *Evaluator
	locals    map[string]hcl.Expression
	variable  func(name string) cty.Value
	known     map[namedValue]cty.Value
}

// namedValue is ROOT.NAME, such as var.size.
type namedValue struct{ root, name string }

// NewScope takes the locals by name. A variable is unknown if variable is nil, or gives cty.NilVal for it.
func NewScope(evaluator *Evaluator, locals map[string]hcl.Expression, variable func(name string) cty.Value) *Scope {
	return &Scope{evaluator: evaluator, locals: locals, variable: variable, known: map[namedValue]cty.Value{}}
}

// Value is unknown, as a whole or in parts, where the scope does not decide it, and where the expression fails.
func (s *Scope) Value(expr hcl.Expression) cty.Value {
	value, _ := s.Evaluate(expr, nil)
	return value
}

// Evaluate is Value with the errors, and with further names such as each.
func (s *Scope) Evaluate(expr hcl.Expression, names map[string]cty.Value) (cty.Value, hcl.Diagnostics) {
	members := map[string]map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		root := reference.RootName()
		name := Referenced(reference, root)
		if name == "" || root != "var" && root != "local" && s.Block == nil {
			continue
		}
		if members[root] == nil {
			members[root] = map[string]cty.Value{}
		}
		members[root][name] = s.named(namedValue{root, name})
	}
	roots := map[string]cty.Value{}
	for root, values := range members {
		roots[root] = cty.ObjectVal(values)
	}
	maps.Copy(roots, names)
	return s.evaluator.Value(expr, roots)
}

func (s *Scope) named(key namedValue) cty.Value {
	if value, isStarted := s.known[key]; isStarted {
		return value
	}
	s.known[key] = cty.DynamicVal // which is also the answer in a cycle
	switch {
	case key.root == "local" && s.locals[key.name] != nil:
		value, diags := s.Evaluate(s.locals[key.name], nil)
		s.known[key] = value
		s.Failures = append(s.Failures, diags...)
	case key.root == "var" && s.variable != nil:
		if value := s.variable(key.name); value != cty.NilVal {
			s.known[key] = value
		}
	case s.Block != nil:
		if value := s.Block(key.root, key.name); value != cty.NilVal {
			s.known[key] = value
		}
	}
	return s.known[key]
}
