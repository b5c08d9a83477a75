package example

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// code is what a person wrote of a module. For a plain module that is no more than the locals of house rules.
type code struct {
	module    *model.Module
	variables map[string]*model.Variable
	locals    map[string]hcl.Expression
	// members holds the addresses of the managed resources and the calls, in file order.
	members []string
	// blocks holds those and the data sources, by address.
	blocks map[string]*load.Block
}

func newCode(m *model.Module) *code {
	c := &code{
		module: m, variables: map[string]*model.Variable{},
		locals: map[string]hcl.Expression{}, blocks: map[string]*load.Block{},
	}
	for _, variable := range m.Variables {
		c.variables[variable.Name] = variable
	}
	for _, local := range m.Locals {
		c.locals[local.Name] = local.Expr
	}
	if m.Blueprint == nil {
		return c
	}
	for _, local := range m.Blueprint.Code.Locals {
		c.locals[local.Name] = local.Expr
	}
	for _, resource := range m.Blueprint.Code.Resources {
		c.blocks[resource.Address()] = &resource.Block
		if resource.Kind == "resource" {
			c.members = append(c.members, resource.Address())
		}
	}
	for _, call := range m.Blueprint.Code.Calls {
		c.blocks["module."+call.Name] = call
		c.members = append(c.members, "module."+call.Name)
	}
	return c
}

// behind lists an expression with those that decide it: locals, and the count or for_each of the blocks it reads.
func (c *code) behind(expr hcl.Expression) []hcl.Expression {
	all := []hcl.Expression{expr}
	for i := 0; i < len(all); i++ {
		for _, reference := range all[i].Variables() {
			next := c.locals[tfexpr.Referenced(reference, "local")]
			block := c.blocks[reference.RootName()+"."+tfexpr.Referenced(reference, reference.RootName())]
			if block != nil && block.Repetition() != nil {
				next = block.Repetition().Expr
			}
			if next != nil && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}

// variablesIn lists the variables that the expressions name, each once.
func (c *code) variablesIn(exprs []hcl.Expression) (variables []*model.Variable) {
	for _, expr := range exprs {
		for _, reference := range expr.Variables() {
			variable := c.variables[tfexpr.Referenced(reference, "var")]
			if variable != nil && !variable.IsCompanion && !slices.Contains(variables, variable) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// evaluation is what the code makes of one call, as far as that is known without Terraform.
type evaluation struct {
	code      *code
	arguments arguments
	scope     *tfexpr.Scope
}

func (c *code) evaluate(given arguments) *evaluation {
	e := &evaluation{code: c, arguments: given}
	e.scope = tfexpr.NewScope(tfexpr.NewEvaluator(context.Background()), c.locals, e.variable)
	e.scope.Block = e.block
	return e
}

// passed gives a variable with its defaults filled in.
func (e *evaluation) passed(name string) cty.Value {
	variable := e.code.variables[name]
	if variable == nil || variable.IsCompanion {
		return cty.NilVal
	}
	given, isGiven := e.arguments[name]
	if isGiven && given.IsNull() && variable.Nullable() {
		return given
	}
	if !isGiven {
		given = variable.Default
	}
	return variable.Field.WithDefaults(given)
}

// variable is passed in the variable's type, as the module's code sees it.
func (e *evaluation) variable(name string) cty.Value {
	value := e.passed(name)
	if value == cty.NilVal || e.code.variables[name].Untyped {
		return value
	}
	if typed, err := convert.Convert(value, e.code.variables[name].Field.ValueType()); err == nil {
		return typed
	}
	return value
}

// block gives a resource or call as other code sees it: the right instances, of which nothing is known.
func (e *evaluation) block(root, name string) cty.Value {
	block := e.code.blocks[root+"."+name]
	if block == nil || block.Repetition() == nil {
		return cty.NilVal
	}
	instances, isKnown := e.instances(block)
	switch repetition := block.Repetition().Name; {
	case !isKnown:
		return cty.NilVal
	case repetition == "count":
		return cty.TupleVal(slices.Repeat([]cty.Value{cty.DynamicVal}, len(instances)))
	case repetition == "for_each":
		byKey := map[string]cty.Value{}
		for _, instance := range instances {
			byKey[instance.key.AsString()] = cty.DynamicVal
		}
		return cty.ObjectVal(byKey)
	default:
		return cty.NilVal
	}
}

// instance is one instance of a block.
type instance struct {
	// key is cty.NilVal without count or for_each.
	key cty.Value
	// names holds each or count.
	names map[string]cty.Value
}

// mostInstances keeps an absurd count from filling the memory.
const mostInstances = 1000

func (e *evaluation) instances(block *load.Block) (all []instance, isKnown bool) {
	repetition := block.Repetition()
	if repetition == nil {
		return []instance{{}}, true
	}
	value := e.scope.Value(repetition.Expr)
	switch {
	case !value.IsKnown() || value.IsNull():
		return nil, false
	case repetition.Name == "for_each":
		return keyedInstances(value)
	case value.RawEquals(cty.True):
		return []instance{{}}, true
	case value.Type() != cty.Number:
		return nil, value.RawEquals(cty.False)
	}
	count, _ := value.AsBigFloat().Int64()
	for i := range min(count, mostInstances) {
		index := cty.NumberIntVal(i)
		names := map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": index})}
		all = append(all, instance{index, names})
	}
	return all, count <= mostInstances
}

func keyedInstances(collection cty.Value) (all []instance, isKnown bool) {
	if !tfexpr.IsMapping(collection) && !collection.Type().IsSetType() {
		return nil, false
	}
	for key, element := range collection.Elements() {
		if key.Type() != cty.String || !key.IsKnown() || key.IsNull() {
			return nil, false
		}
		each := cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
		all = append(all, instance{key, map[string]cty.Value{"each": each}})
	}
	return all, true
}

// isOff reports whether a member is sure to have no instance.
func (e *evaluation) isOff(member string) bool {
	instances, isKnown := e.instances(e.code.blocks[member])
	return isKnown && len(instances) == 0
}

// fault is an expression that is sure to stop a plan.
type fault struct {
	expr   hcl.Expression
	reason string
}

// faults lists those of the validations first, and then those of the code in file order.
func (e *evaluation) faults() (all []fault) {
	m := e.code.module
	for _, variable := range m.Variables {
		if broken := brokenValidation(variable, e.variable); broken != nil {
			all = append(all, fault{broken.Condition, "The validation of " + variable.Name + " fails."})
		}
	}
	for _, local := range m.Blueprint.Code.Locals {
		all = append(all, e.faultOf(local.Expr, nil)...)
	}
	for _, resource := range m.Blueprint.Code.Resources {
		all = append(all, e.faultsOfBlock(&resource.Block)...)
	}
	for _, block := range slices.Concat(m.Blueprint.Code.Calls, m.Blueprint.Code.Outputs) {
		all = append(all, e.faultsOfBlock(block)...)
	}
	for _, resource := range m.Resources {
		all = append(all, e.missingArguments(resource)...)
	}
	return all
}

func (e *evaluation) faultOf(expr hcl.Expression, names map[string]cty.Value) []fault {
	if _, diags := e.scope.Evaluate(expr, names); diags.HasErrors() {
		return []fault{{expr, diags[0].Detail}}
	}
	return nil
}

func (e *evaluation) faultsOfBlock(block *load.Block) (all []fault) {
	if repetition := block.Repetition(); repetition != nil {
		all = e.faultOf(repetition.Expr, nil)
	}
	instances, _ := e.instances(block)
	for _, instance := range instances {
		all = append(all, e.faultsIn(block.Syntax, instance.names)...)
	}
	return all
}

func (e *evaluation) faultsIn(block *hclsyntax.Block, names map[string]cty.Value) (all []fault) {
	if forEach := block.Body.Attributes["for_each"]; forEach != nil && block.Type == "dynamic" {
		elements, _ := e.scope.Evaluate(forEach.Expr, names)
		if !elements.IsKnown() || !elements.CanIterateElements() || elements.IsNull() || elements.LengthInt() == 0 {
			return e.faultOf(forEach.Expr, names)
		}
	}
	if condition := block.Body.Attributes["condition"]; condition != nil && block.Type == "precondition" {
		if holds, _ := e.scope.Evaluate(condition.Expr, names); holds.RawEquals(cty.False) {
			return []fault{{condition.Expr, "The precondition fails."}}
		}
		return e.faultOf(condition.Expr, names)
	}
	for _, attribute := range load.InOrder(load.Attributes(block.Body)) {
		all = append(all, e.faultOf(attribute.Expr, names)...)
	}
	for _, inner := range block.Body.Blocks {
		all = append(all, e.faultsIn(inner, names)...)
	}
	return all
}

// missingArguments finds the required arguments that the code leaves null.
func (e *evaluation) missingArguments(resource *model.Resource) (all []fault) {
	instances, _ := e.instances(&resource.Written.Block)
	for _, instance := range instances {
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			if written := field.Binding.Written; written != nil && written.Expr != nil && written.IsRequired {
				value, _ := e.scope.Evaluate(written.Expr, instance.names)
				if value.IsNull() && field.Binding.Expressions == nil {
					all = append(all, fault{written.Expr, "The required " + path.String() + " is null."})
				}
			}
			return field.IsOpened()
		})
	}
	return all
}
