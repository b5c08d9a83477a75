package group

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Code alone does not show that a bucket's id is its name, or which value a provider chose for an argument that was
// left out. The states do. Of their values, only a bool or a number that is no secret is ever written into a call.

// storedValue gives what all the instances of a resource have at a dotted path, or an unknown value.
func (o *Options) storedValue(resource *load.Resource, dotted string) cty.Value {
	common := cty.DynamicVal
	for i, value := range o.Stored(resource.Address()) {
		for name := range strings.SplitSeq(dotted, ".") {
			if value.Type().IsTupleType() && value.LengthInt() == 1 {
				value = value.Index(cty.Zero)
			}
			if !value.Type().IsObjectType() || !value.Type().HasAttribute(name) {
				return cty.DynamicVal
			}
			value = value.GetAttr(name)
		}
		if value.IsNull() || !value.Type().IsPrimitiveType() || i > 0 && !value.RawEquals(common) {
			return cty.DynamicVal
		}
		common = value
	}
	return common
}

// storedLiteral gives code for a stored value that may go into a call, or "".
func storedLiteral(field *model.Field, value cty.Value) string {
	if !value.IsKnown() || value.Type() == cty.String || field.Sensitive || !field.IsInput() {
		return ""
	}
	return tfexpr.Literal(value)
}

// isStored reports whether a member that leaves an argument out has that value all the same.
func (o *Options) isStored(m *Member, path string, field *model.Field, value cty.Value) bool {
	stored := o.storedValue(m.Resource, path)
	return stored.IsKnown() && model.IsPresent(value) && call.SameValue(field, value, stored)
}

// alias gives a simpler expression with the value of a reference to a resource's attribute, or nil. References to
// attributes that are equal lead to the same one.
func (o *Options) alias(expr hcl.Expression) hcl.Expression {
	var instance, path hcl.Traversal
	var with func(name string) hcl.Expression
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		_, steps := refs.AddressOf(expr.Traversal)
		if steps < len(expr.Traversal) && isIndex(expr.Traversal[steps]) {
			steps++
		}
		instance, path = expr.Traversal[:steps], expr.Traversal[steps:]
		with = func(name string) hcl.Expression {
			return &hclsyntax.ScopeTraversalExpr{Traversal: append(slices.Clip(instance), hcl.TraverseAttr{Name: name})}
		}
	case *hclsyntax.RelativeTraversalExpr:
		if index, isKeyed := expr.Source.(*hclsyntax.IndexExpr); isKeyed && wholeAddress(index.Collection) != "" {
			instance, path = index.Collection.Variables()[0], expr.Traversal
		}
		with = func(name string) hcl.Expression {
			return &hclsyntax.RelativeTraversalExpr{Source: expr.Source, Traversal: hcl.Traversal{hcl.TraverseAttr{Name: name}}}
		}
	}
	if len(instance) == 0 || len(path) == 0 {
		return nil
	}
	address, _ := refs.AddressOf(instance)
	resource := o.Dir.ResourceAt[address]
	if resource == nil || resource.Kind != "resource" || resource.Syntax == nil || o.Dir.IsPinned(address) {
		return nil
	}
	name, _ := tfexpr.StepName(path[0])
	if len(path) > 1 || resource.Attributes[name] != nil {
		return o.argumentAt(resource, path)
	}
	synonym := o.synonymOf(resource, name)
	if stored := o.storedValue(resource, name); resource.Attributes[synonym] == nil && stored.Type() == cty.String {
		return &hclsyntax.LiteralValueExpr{Val: stored}
	}
	if synonym != name {
		return with(synonym)
	}
	return nil
}

func isIndex(step hcl.Traverser) bool {
	_, isIndex := step.(hcl.TraverseIndex)
	return isIndex
}

// argumentAt gives the code of a resource's argument, if the attribute at that path is sure to have its value.
func (o *Options) argumentAt(resource *load.Resource, path hcl.Traversal) hcl.Expression {
	if refs.Repetition(&resource.Block) != nil || call.LifecycleOf(resource.Syntax).Attributes["ignore_changes"] != nil {
		return nil
	}
	fields, _ := o.Secrets.Fields(o.Dir.ProviderSource(resource.ProviderName()), resource)
	along := call.FieldsAlong(fields, path)
	if along == nil || along.Last().Type != cty.String || along.Last().Sensitive {
		return nil
	}
	argument := argumentIn(resource.Syntax.Body, strings.Split(along.String(), "."))
	if argument == nil || tfexpr.CallsFunction(argument.Expr, tfexpr.Impure) {
		return nil
	}
	_, isTemplate := argument.Expr.(*hclsyntax.TemplateExpr)
	// The provider fills in a null, and converts any other type.
	if !isTemplate && o.typeOf(argument.Expr) != cty.String || along.Last().Computed && o.Dir.ShowsNull(argument.Expr) {
		return nil
	}
	return argument.Expr
}

// synonymOf chooses one of the attributes that have, in every instance, the same text as the named one. It prefers an
// argument that the code sets.
func (o *Options) synonymOf(resource *load.Resource, name string) string {
	var synonyms []string
	for i, instance := range o.Stored(resource.Address()) {
		values := instance.AsValueMap()
		own, isStored := values[name]
		if !isStored || own.Type() != cty.String || own.AsString() == "" {
			return name
		}
		if i == 0 {
			synonyms = append([]string{"name"}, slices.Sorted(maps.Keys(values))...)
		}
		synonyms = slices.DeleteFunc(synonyms, func(other string) bool {
			return values[other] == cty.NilVal || !values[other].RawEquals(own)
		})
	}
	if len(synonyms) == 0 {
		return name
	}
	isSet := func(other string) bool { return resource.Attributes[other] != nil }
	return synonyms[max(0, slices.IndexFunc(synonyms, isSet))]
}
