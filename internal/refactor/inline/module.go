package inline

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// module is a called module, as its files have it.
type module struct {
	dir         *load.Dir
	isGenerated bool
	variables   map[string]*load.Variable
	locals      map[string]*load.Local
	outputs     map[string]*output
	members     []*member
	memberAt    map[string]*member
	rules       []Rule
	// providerFunctions holds the calls of functions such as provider::aws::arn_parse.
	providerFunctions []*hclsyntax.FunctionCallExpr
	// makesSecrets is set if a member's argument may be sensitive although the caller passes nothing that is.
	makesSecrets bool
	// copies is the cache of copiesIn.
	copies map[string]int
	// refusal is set if no call of the module can be inlined.
	refusal *refactor.Refusal
}

type output struct {
	block       *load.Block
	constraint  partial.Constraint
	isSensitive bool
}

// member is a resource, data or ephemeral block of a module, or a call in it.
type member struct {
	block   *load.Block
	address string
	// repetition is the count or for_each, and enabled is OpenTofu's argument of that name. Either may be nil.
	repetition *hcl.Attribute
	enabled    *hclsyntax.Attribute
	// resource is nil for a call.
	resource *load.Resource
	fields   []*model.Field
	// child is set for a call that is inlined too. Any other call moves to the caller.
	child *module
}

func newMember(block *load.Block, address string) *member {
	return &member{block: block, address: address, repetition: refs.Repetition(block), enabled: enabledOf(block)}
}

// kind is what stands before the name in the member's address.
func (m *member) kind() string { return strings.TrimSuffix(m.address, m.block.Name) }

// hasState reports whether the member needs a moved block.
func (m *member) hasState() bool { return m.resource == nil || m.resource.Kind == "resource" }

// enabledOf gives the argument in OpenTofu's `lifecycle { enabled = ... }`, or nil.
func enabledOf(block *load.Block) *hclsyntax.Attribute {
	if lifecycle := partial.LifecycleOf(block.Syntax); lifecycle != nil {
		return lifecycle.Body.Attributes["enabled"]
	}
	return nil
}

// module reads a folder, once for all its calls.
func (in *Inliner) module(path string) *module {
	real := fspath.Real(path)
	if m, isRead := in.modules[real]; isRead {
		return m
	}
	// A module that calls itself finds this entry.
	in.modules[real] = &module{refusal: refactor.Refuse(Unsupported, hcl.Range{}, "its module calls itself")}
	dir, diags := load.Read(shortPath(real))
	m := &module{
		dir: dir, isGenerated: isGenerated(real), variables: map[string]*load.Variable{},
		locals: map[string]*load.Local{}, outputs: map[string]*output{}, memberAt: map[string]*member{},
		copies: map[string]int{},
	}
	if diags.HasErrors() {
		m.refusal = refactor.Refuse(Invalid, hcl.Range{}, "its module does not parse: %s", diags.Error())
	}
	readMembers := func() *refactor.Refusal { return in.readMembers(m) }
	for _, read := range []func() *refactor.Refusal{m.readFiles, m.readVariables, m.readOutputs, readMembers} {
		if m.refusal == nil {
			m.refusal = read()
		}
	}
	in.modules[real] = m
	return m
}

// shortPath names a real path from the working directory.
func shortPath(real string) string {
	if relative, err := filepath.Rel(fspath.Real("."), real); err == nil && len(relative) < len(real) {
		return relative
	}
	return real
}

func (m *module) readFiles() *refactor.Refusal {
	for _, file := range m.dir.Files {
		if file.IsJSON() || file.Override || file.Shadowed {
			return refactor.Refuse(Unsupported, hcl.Range{},
				"its module has %s, and inline reads no JSON, override or .tofu twin of a file; "+
					"move that code into an ordinary file in a copy of the module", file.Path)
		}
		for _, block := range file.Syntax.Blocks {
			switch block.Type {
			case "terraform", "language", "variable", "moved":
			case "locals", "output", "resource", "data", "ephemeral", "module":
				if refusal := m.readFunctions(block); refusal != nil {
					return refusal
				}
			case "check":
				m.rules = append(m.rules, Rule{block.DefRange(), "check " + tfexpr.Quote(block.Labels[0])})
			default:
				return refactor.Refuse(Unsupported, block.DefRange(),
					"its module has a %s block, which cannot be carried over; move that block to the caller",
					block.Type)
			}
		}
	}
	for _, local := range m.dir.Locals {
		m.locals[local.Name] = local
	}
	return nil
}

func (m *module) readFunctions(block *hclsyntax.Block) *refactor.Refusal {
	for _, call := range tfexpr.FunctionCalls(block) {
		switch name := tfexpr.FunctionName(call); {
		case name == "ephemeralasnull":
			// No function makes a value ephemeral, so the new code could not say which values this one hides.
			return refactor.Refuse(Unsupported, call.NameRange,
				"its module calls ephemeralasnull, which would show what the module's ephemeral variables hide; "+
					"take that call out of the module")
		case strings.HasPrefix(name, "provider::"):
			m.providerFunctions = append(m.providerFunctions, call)
		case tfexpr.FunctionIs(name, tfexpr.Marks) && block.Type != "output":
			m.makesSecrets = true
		}
	}
	return nil
}

func (m *module) readVariables() *refactor.Refusal {
	for _, block := range m.dir.Variables {
		v, diags := load.DecodeVariable(block.Name, block.Attributes)
		if diags.HasErrors() {
			return refactor.Refuse(Invalid, block.DefRange,
				"its module's variable %q cannot be read: %s", v.Name, diags.Error())
		}
		m.variables[v.Name] = v
		m.makesSecrets = m.makesSecrets || v.Sensitive && !v.Required() && !v.Default.IsNull()
		if validations := block.Syntax.Body.Blocks; len(validations) > 0 {
			m.rules = append(m.rules, Rule{validations[0].DefRange(), "the validation of var." + v.Name})
		}
	}
	return nil
}

func (m *module) readOutputs() *refactor.Refusal {
	for _, block := range m.dir.Outputs {
		// An output's type and sensitive are written as a variable's are.
		v, diags := load.DecodeVariable(block.Name, block.Attributes)
		if diags.HasErrors() || block.Attributes["value"] == nil {
			return refactor.Refuse(Invalid, block.DefRange, "its module's output %q cannot be read", block.Name)
		}
		m.outputs[block.Name] = &output{block, partial.ConstraintOf(v), v.Sensitive}
		name := tfexpr.Quote(block.Name)
		if preconditions := block.Syntax.Body.Blocks; len(preconditions) > 0 {
			m.rules = append(m.rules, Rule{preconditions[0].DefRange(), "the precondition of output " + name})
		}
		if dependsOn := block.Attributes["depends_on"]; dependsOn != nil {
			m.rules = append(m.rules, Rule{dependsOn.Range, "the depends_on of output " + name})
		}
	}
	return nil
}

func (in *Inliner) readMembers(m *module) *refactor.Refusal {
	for _, resource := range m.dir.Resources {
		if !slices.Contains(resource.File.Syntax.Blocks, resource.Syntax) {
			continue // It is inside a check block, and goes with it.
		}
		source := m.dir.ProviderSource(resource.ProviderName())
		fields, found := in.secrets.Fields(source, resource)
		if !found && resource.Kind == "resource" && source != load.BuiltInProvider {
			return refactor.Refuse(NoSchema, hcl.Range{},
				"there is no schema of %s from %s; use --dir, or add it with --provider", resource.Type, source)
		}
		one := newMember(&resource.Block, resource.Address())
		one.resource, one.fields = resource, fields
		m.members = append(m.members, one)
	}
	for _, call := range m.dir.Calls {
		if refusal := in.readCall(m, call); refusal != nil {
			return refusal
		}
	}
	for _, one := range m.members {
		m.memberAt[one.address] = one
	}
	m.makesSecrets = m.makesSecrets || len(m.members) > 1 && m.passesSecrets()
	return nil
}

// passesSecrets reports whether a local or a member reads something of another member's that may be sensitive.
func (m *module) passesSecrets() (found bool) {
	visit := func(node hclsyntax.Node) hcl.Diagnostics {
		reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if !isReference {
			return nil
		}
		address, steps := refs.AddressOf(reference.Traversal)
		if read := m.memberAt[address]; read != nil {
			names := tfexpr.AttributeNames(reference.Traversal[steps:])
			found = found || read.resource == nil || slices.ContainsFunc(read.fields, func(field *model.Field) bool {
				return field.HoldsSensitive() && (len(names) == 0 || names[0] == field.Name)
			})
		}
		return nil
	}
	for _, local := range m.locals {
		_ = hclsyntax.VisitAll(local.Expr.(hclsyntax.Node), visit)
	}
	for _, one := range m.members {
		for _, item := range edit.Items(one.block.Syntax.Body) {
			if argument, ok := item.(*hclsyntax.Attribute); !ok || argument.Name != "depends_on" {
				_ = hclsyntax.VisitAll(item, visit)
			}
		}
	}
	return found
}

func (in *Inliner) readCall(m *module, call *load.Block) *refactor.Refusal {
	source := m.dir.Source(call)
	if call.Attributes["providers"] != nil {
		return refactor.Refuse(Unsupported, call.DefRange,
			"its module passes providers to module.%s; move that call to the caller first", call.Name)
	}
	if source.Text == "" || source.ReadsVariable {
		return refactor.Refuse(Unsupported, source.Range,
			"a variable decides the source of module.%s in its module; write that source out", call.Name)
	}
	nested := newMember(call, "module."+call.Name)
	m.members = append(m.members, nested)
	// A hand-written child of a generated module was there before the library, and stays a module.
	if source.Dir == "" || m.isGenerated && !isGenerated(source.Dir) {
		return nil
	}
	nested.child = in.module(source.Dir)
	m.rules = append(m.rules, nested.child.rules...)
	m.makesSecrets = m.makesSecrets || nested.child.makesSecrets
	return nested.child.refusal
}

// readsFile reports whether a place is inside the path that a function such as file takes.
func readsFile(file *load.File, at hcl.Range) bool {
	return slices.ContainsFunc(tfexpr.FunctionCalls(file.Syntax), func(call *hclsyntax.FunctionCallExpr) bool {
		return tfexpr.FunctionIs(call.Name, tfexpr.ReadsFile) && len(call.Args) > 0 && call.Args[0].Range().Overlaps(at)
	})
}
