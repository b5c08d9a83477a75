package adopt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// blueprint is a blueprint's module, as adopt looks at it.
type blueprint struct {
	*model.Module
	// roles holds the primary first, and then those that are always made before those that a call may leave out.
	roles  []*role
	roleAt map[string]*role
	locals map[string]tfexpr.Code
}

// role is a resource or a data source in a blueprint, whose place a block of the user's can take.
type role struct {
	*model.Resource
	// view is the module with this resource as its only one, so that the checks of plain modules apply.
	view *model.Module
	// output is nil for the primary, and if the module leaves it out.
	output *model.Output
	reads  reads
}

// reads holds, by top-level argument or block, the addresses that a block's code reads, also through locals.
type reads map[string][]string

func readsOf(block *hclsyntax.Block, locals map[string]hcl.Expression) reads {
	found := reads{}
	var add func(body *hclsyntax.Body, top string)
	add = func(body *hclsyntax.Body, top string) {
		for name, attribute := range body.Attributes {
			for _, reference := range tfexpr.ReferencesThrough(locals, attribute.Expr) {
				if address, _ := refs.AddressOf(reference); address != "" {
					found[cmp.Or(top, name)] = append(found[cmp.Or(top, name)], address)
				}
			}
		}
		for _, inner := range body.Blocks {
			add(inner.Body, cmp.Or(top, tfexpr.BlockName(inner)))
		}
	}
	add(block.Body, "")
	return found
}

func (r reads) all() []string { return slices.Concat(slices.Collect(maps.Values(r))...) }

// argumentsWith lists where a value comes from the address. depends_on passes none.
func (r reads) argumentsWith(address string) (names []string) {
	for name, addresses := range r {
		if name != "depends_on" && slices.Contains(addresses, address) {
			names = append(names, name)
		}
	}
	return names
}

func newBlueprint(module *model.Module) *blueprint {
	b := &blueprint{Module: module, roleAt: map[string]*role{}, locals: map[string]tfexpr.Code{}}
	expressions := map[string]hcl.Expression{}
	for _, local := range module.Locals {
		b.locals[local.Name], expressions[local.Name] = local.Code, local.Expr
	}
	for _, local := range module.Blueprint.Code.Locals {
		b.locals[local.Name], expressions[local.Name] = tfexpr.Code{Expr: local.Expr.(hclsyntax.Expression), File: local.File.Bytes}, local.Expr
	}
	resources := slices.Concat(module.Resources, module.Blueprint.DataSources)
	for _, written := range module.Blueprint.Code.Resources {
		if !slices.ContainsFunc(resources, func(r *model.Resource) bool { return r.Written == written }) {
			resources = append(resources, withoutSchema(written))
		}
	}
	for _, resource := range resources {
		r := &role{Resource: resource, view: new(*module), reads: readsOf(resource.Written.Syntax, expressions)}
		r.view.Resource = new(*resource)
		r.view.Lifecycle = withWrittenSettings(resource)
		if resource != module.Resource {
			r.view.Outputs, r.view.AllOutputs = nil, ""
		}
		if i := slices.IndexFunc(module.Outputs, func(o *model.Output) bool { return o.Member == resource }); i >= 0 {
			r.output = module.Outputs[i]
		}
		b.roles, b.roleAt[resource.Reference()] = append(b.roles, r), r
	}
	slices.SortStableFunc(b.roles[1:], func(x, y *role) int { return cmp.Compare(x.Instances, y.Instances) })
	return b
}

// withoutSchema describes a block that gen leaves as it is, such as a terraform_data, by the arguments that it has.
func withoutSchema(written *load.Resource) *model.Resource {
	resource := &model.Resource{Target: model.Target{Kind: schema.Kind(written.Kind), Type: written.Type}, Label: written.Name}
	resource.Written = written
	if repetition := refs.Repetition(&written.Block); repetition != nil {
		resource.Instances = map[string]model.Instances{"count": model.Counted, "for_each": model.Keyed}[repetition.Name]
	}
	for _, name := range slices.Sorted(maps.Keys(written.Syntax.Body.Attributes)) {
		if attribute := written.Syntax.Body.Attributes[name]; !isMetaArgument(attribute) {
			code := &model.Written{Code: tfexpr.Code{Expr: attribute.Expr, File: written.File.Bytes}}
			resource.Fields = append(resource.Fields, &model.Field{Name: name, Role: model.Derived, AnyType: true, Binding: model.Binding{Written: code}})
		}
	}
	return resource
}

// withWrittenSettings joins the lifecycle of the house rules with the blueprint's own.
func withWrittenSettings(resource *model.Resource) model.Lifecycle {
	lifecycle := resource.Lifecycle
	lifecycle.IgnoreChanges = slices.Clone(lifecycle.IgnoreChanges)
	for _, attribute := range lifecycleOf(resource.Written.Syntax).Attributes {
		readSetting(attribute, &lifecycle)
	}
	return lifecycle
}

func (r *role) isManaged() bool { return r.Kind == schema.Resource }

// isMap reports whether a call lists the role's instances in a map.
func (r *role) isMap() bool { return r.Inputs != nil && r.Inputs.Shape == model.Map }

// variable gives the variable of a member, or nil.
func (r *role) variable() *model.Variable {
	if r.Inputs == nil {
		return nil
	}
	return r.Inputs.Binding.Input
}

// isOptional reports whether a call asks for the member by setting its variable.
func (r *role) isOptional() bool {
	v := r.variable()
	return v != nil && !r.isMap() && !v.Required() && v.Default.IsNull()
}
