package group

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Blueprint is a blueprint's module, indexed for the search.
type Blueprint struct {
	module *model.Module
	// roles holds the primary first, and then those that are always made before those that a call may leave out.
	roles  []*role
	roleAt map[string]*role
	// roleOf finds the role whose inputs a variable holds.
	roleOf    map[*model.Field]*role
	variables map[string]*model.Variable
	// declared holds the variables that a person wrote, in the blueprint or in a house rule.
	declared   []*model.Variable
	declaredAs map[*model.Field]*model.Variable
	// ruleVariables holds the addresses of the house rules' variables, which any role may read.
	ruleVariables []string
	// readersOf holds the roles that read a variable, by its address.
	readersOf  map[string][]*role
	locals     map[string]tfexpr.Code
	localExprs map[string]hcl.Expression
	shapes     shapes
}

// role is a resource, a data source or a call of another blueprint, in a blueprint.
type role struct {
	resource *model.Resource
	address  string
	// fields are the views of the resource's fields.
	fields []*model.Field
	// called is the blueprint behind a call, or nil.
	called *Blueprint
	// position is the role's place in the blueprint's files.
	position int
	// view is the module with this resource as its only one, so that the checks of plain modules apply.
	view *model.Module
	// output is nil for the primary, and if the module leaves it out. plainOutput, if set, is the same less the secrets.
	output, plainOutput *model.Output
	reads               reads
	links               []link
	// neighbours are the roles that it reads, or that read it.
	neighbours []*role
	// hasRival is set if another role has the same type.
	hasRival bool
	// repetition is its count or for_each, or nil.
	repetition *hcl.Attribute
	// collection is the declared map, set or list that its for_each reads, or nil.
	collection *model.Variable
}

// reads holds, for each top-level argument or block, the addresses that its code reads, also through locals.
type reads map[string][]string

func readsOf(block *hclsyntax.Block, locals map[string]hcl.Expression) reads {
	found := reads{}
	var add func(body *hclsyntax.Body, top string)
	add = func(body *hclsyntax.Body, top string) {
		for name, attribute := range body.Attributes {
			name = cmp.Or(top, name)
			found[name] = append(found[name], addressesIn(attribute.Expr, locals)...)
		}
		for _, inner := range body.Blocks {
			add(inner.Body, cmp.Or(top, tfexpr.BlockName(inner)))
		}
	}
	add(block.Body, "")
	return found
}

func addressesIn(expr hcl.Expression, locals map[string]hcl.Expression) (addresses []string) {
	for _, reference := range tfexpr.ReferencesThrough(locals, expr) {
		if address, _ := refs.AddressOf(reference); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// all lists each address once, in order.
func (r reads) all() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(r))...))))
}

// argumentsWith lists the arguments that take a value from the address. depends_on takes none.
func (r reads) argumentsWith(address string) (names []string) {
	for name, addresses := range r {
		if name != "depends_on" && slices.Contains(addresses, address) {
			names = append(names, name)
		}
	}
	return names
}

// NewBlueprint takes the module of a blueprint.
func NewBlueprint(module *model.Module) *Blueprint {
	b := &Blueprint{
		module: module, roleAt: map[string]*role{}, roleOf: map[*model.Field]*role{},
		variables: map[string]*model.Variable{}, locals: map[string]tfexpr.Code{}, localExprs: map[string]hcl.Expression{},
		declaredAs: map[*model.Field]*model.Variable{}, readersOf: map[string][]*role{},
	}
	for _, v := range module.Variables {
		b.variables["var."+v.Name] = v
		if v.Declaration != nil {
			b.declared = append(b.declared, v)
			b.declaredAs[v.Field] = v
		}
		if v.Declaration != nil && !v.IsWritten {
			b.ruleVariables = append(b.ruleVariables, "var."+v.Name)
		}
	}
	for _, local := range module.Locals {
		b.locals[local.Name] = local.Code
	}
	for _, local := range module.Blueprint.Code.Locals {
		b.locals[local.Name] = tfexpr.Code{Expr: local.Expr.(hclsyntax.Expression), File: local.File.Bytes}
	}
	for name, code := range b.locals {
		b.localExprs[name] = code.Expr
	}
	for _, resource := range slices.Concat(module.Resources, module.Blueprint.DataSources, module.Blueprint.Calls) {
		b.addRole(resource)
	}
	for i, written := range module.Blueprint.Code.Resources {
		if b.roleAt[written.Address()] == nil {
			b.addRole(withoutSchema(written))
		}
		b.roleAt[written.Address()].position = i
	}
	for _, output := range module.Outputs {
		if output.Member == nil {
			continue
		}
		if r := b.roleAt[output.Member.Reference()]; output.Member == r.resource {
			r.output = output
		} else {
			r.plainOutput = output
		}
	}
	b.addViews()
	b.linkRoles()
	slices.SortStableFunc(b.roles[1:], func(x, y *role) int {
		return cmp.Compare(x.resource.Instances, y.resource.Instances)
	})
	return b
}

func (b *Blueprint) addRole(resource *model.Resource) {
	written := resource.Written
	r := &role{
		resource: resource, address: resource.Reference(), view: new(*b.module),
		reads: readsOf(written.Syntax, b.localExprs), repetition: refs.Repetition(&written.Block),
	}
	r.links = b.linksIn(written.Syntax.Body, "")
	r.view.Primary = new(*resource)
	if resource != b.module.Primary {
		r.view.Outputs, r.view.AllOutputs = nil, ""
	}
	// The resource gets the lifecycle of the house rules and that of the blueprint.
	r.view.Primary.Lifecycle.IgnoreChanges = slices.Clone(resource.Lifecycle.IgnoreChanges)
	for _, attribute := range call.LifecycleOf(written.Syntax).Attributes {
		call.ReadSetting(attribute, &r.view.Primary.Lifecycle)
	}
	for _, address := range r.reads["for_each"] {
		if v := b.variables[address]; v != nil && v.Declaration != nil && v.Declaration.Type.IsCollectionType() {
			r.collection = cmp.Or(r.collection, v)
		}
	}
	if resource.Inputs != nil {
		b.roleOf[resource.Inputs] = r
	}
	if resource.Called != nil {
		r.called = NewBlueprint(resource.Called)
	}
	b.roles = append(b.roles, r)
	b.roleAt[r.address] = r
}

func (b *Blueprint) linkRoles() {
	ofType := map[string]int{}
	for _, r := range b.roles {
		ofType[r.resource.Type]++
	}
	for _, r := range b.roles {
		r.hasRival = ofType[r.resource.Type] > 1
		for _, address := range r.reads.all() {
			if b.variables[address] != nil {
				b.readersOf[address] = append(b.readersOf[address], r)
			}
			if read := b.roleAt[address]; read != nil && read != r {
				r.neighbours = append(r.neighbours, read)
				read.neighbours = append(read.neighbours, r)
			}
		}
	}
}

// withoutSchema describes a block that gen leaves as it is, such as a terraform_data, by the arguments that it has.
func withoutSchema(written *load.Resource) *model.Resource {
	resource := &model.Resource{Target: model.Target{Kind: schema.Kind(written.Kind), Type: written.Type}}
	resource.Label, resource.Written = written.Name, written
	if repetition := refs.Repetition(&written.Block); repetition != nil {
		resource.Instances = map[string]model.Instances{"count": model.Counted, "for_each": model.Keyed}[repetition.Name]
	}
	attributes := written.Syntax.Body.Attributes
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if addrs.ResourceMeta(name) != addrs.MetaArgument {
			field := &model.Field{Name: name, Role: model.Derived, AnyType: true}
			field.Binding.Written = &model.Written{Code: tfexpr.Code{Expr: attributes[name].Expr, File: written.File.Bytes}}
			resource.Fields = append(resource.Fields, field)
		}
	}
	return resource
}

func (r *role) code(expr hcl.Expression) tfexpr.Code {
	return tfexpr.Code{Expr: expr.(hclsyntax.Expression), File: r.resource.Written.File.Bytes}
}

func (r *role) isManaged() bool { return r.resource.Kind == schema.Resource }

func (r *role) isKeyed() bool { return r.resource.Instances == model.Keyed }

// isOpenedData reports whether the role is a data source that takes inputs, and that a call can do without.
func (r *role) isOpenedData() bool {
	return r.resource.Kind == schema.Data && r.resource.Inputs != nil && r.repetition != nil
}

// isMap reports whether the role's variable is a generated map, with one object for each instance.
func (r *role) isMap() bool { return r.resource.Inputs != nil && r.resource.Inputs.Shape == model.Map }

// inputFields gives the keys of the role's object as a caller sees them. For the primary, they are variables.
func (r *role) inputFields() []*model.Field {
	if r.resource.Inputs != nil {
		return r.resource.Inputs.Fields
	}
	return r.resource.Fields
}

// variable gives the variable that holds the role's inputs, or nil.
func (r *role) variable() *model.Variable {
	if r.resource.Inputs == nil {
		return nil
	}
	return r.resource.Inputs.Binding.Input
}

// isOptional reports whether a call asks for the resource by setting its variable.
func (r *role) isOptional() bool {
	v := r.variable()
	return v != nil && !r.isMap() && !v.Required() && v.Default.IsNull()
}
