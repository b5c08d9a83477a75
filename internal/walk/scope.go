package walk

import (
	"cmp"
	"context"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// scope evaluates a module's code for some values of its variables. All other values are unknown.
type scope struct {
	evaluator *tfexpr.Evaluator
	variables map[string]cty.Value
	locals    map[string]hcl.Expression
	results   map[string]cty.Value // of locals
	// failures holds the diagnostics of the locals that were read and fail.
	failures hcl.Diagnostics
}

func newScope(locals map[string]hcl.Expression, variables map[string]cty.Value) *scope {
	return &scope{evaluator: tfexpr.NewEvaluator(context.Background()), variables: variables, locals: locals, results: map[string]cty.Value{}}
}

// value takes further names, such as `input` or `each`.
func (s *scope) value(expr hcl.Expression, names map[string]cty.Value) (cty.Value, hcl.Diagnostics) {
	variables, locals := map[string]cty.Value{}, map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		if name := tfexpr.Referenced(reference, "var"); name != "" {
			if variables[name] = s.variables[name]; variables[name] == cty.NilVal {
				variables[name] = cty.DynamicVal
			}
		} else if name := tfexpr.Referenced(reference, "local"); name != "" {
			locals[name] = s.local(name)
		}
	}
	roots := map[string]cty.Value{"var": cty.ObjectVal(variables), "local": cty.ObjectVal(locals)}
	maps.Copy(roots, names)
	return s.evaluator.Value(expr, roots)
}

func (s *scope) local(name string) cty.Value {
	if _, isStarted := s.results[name]; !isStarted {
		s.results[name] = cty.DynamicVal // ends a cycle
		if expr := s.locals[name]; expr != nil {
			value, diags := s.value(expr, nil)
			s.results[name], s.failures = value, append(s.failures, diags...)
		}
	}
	return s.results[name]
}

// valueType is the type of a field's value as a caller gives it.
func valueType(field *model.Field) cty.Type {
	if field.Shape == model.Plain {
		return field.Type.WithoutOptionalAttributesDeep()
	}
	keys := map[string]cty.Type{}
	for _, inner := range field.Fields {
		if inner.IsInput() {
			keys[inner.Name] = valueType(inner)
		}
	}
	switch field.Shape {
	case model.List:
		return cty.List(cty.Object(keys))
	case model.Map:
		return cty.Map(cty.Object(keys))
	default:
		return cty.Object(keys)
	}
}

// leftOut is what the module's code sees of a field for which a caller gives nothing.
func leftOut(field *model.Field) cty.Value {
	if field.Role == model.Optional || field.Value != cty.NilVal {
		if value := field.WithDefaults(field.Value); !value.IsNull() {
			return value
		}
	}
	if value := field.Default(); !value.IsNull() {
		return value
	}
	return cty.NullVal(valueType(field))
}

// callsSensitive reports whether an expression, or a local that it reads, marks a value.
func callsSensitive(locals map[string]hcl.Expression, expr hcl.Expression) (found bool) {
	all := []hcl.Expression{expr}
	for _, reference := range tfexpr.ReferencesThrough(locals, expr) {
		if local := locals[tfexpr.Referenced(reference, "local")]; local != nil {
			all = append(all, local)
		}
	}
	for _, expr := range all {
		_ = hclsyntax.VisitAll(expr.(hclsyntax.Expression), func(node hclsyntax.Node) hcl.Diagnostics {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			found = found || isCall && call.Name == "sensitive"
			return nil
		})
	}
	return found
}

func referencedVariable(reference hcl.Traversal) string { return tfexpr.Referenced(reference, "var") }

// follow goes down from a field by the steps of a reference, in the shape that shapeOf gives each field.
// It stops at the first name that leads nowhere, and returns that too.
func follow(top *model.Field, steps hcl.Traversal, shapeOf func(*model.Field) model.Shape) (path model.Path, missing string) {
	path = model.Path{top}
	wantsKey := shapeOf(top) != model.Object
	for _, step := range steps {
		name, _ := tfexpr.StepName(step)
		switch inner := model.Find(path.Last().Fields, name); {
		case path.Last().Shape == model.Plain:
			return path, ""
		case wantsKey:
			wantsKey = false
		case inner == nil:
			return path, cmp.Or(name, "[index]")
		default:
			path, wantsKey = append(path, inner), shapeOf(inner) != model.Object
		}
	}
	return path, ""
}

func asPassed(field *model.Field) model.Shape { return field.Shape }

func asReturned(field *model.Field) model.Shape { return field.Nesting }
