package walk

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk/fieldtree"
)

// blueprintSet builds each blueprint of a library once, however many others call it.
type blueprintSet struct {
	providers []*model.Provider
	rules     []*config.Module
	// builds holds a func() (*model.Module, error) for each *blueprint.Folder.
	builds sync.Map
}

func (s *blueprintSet) build(folder *blueprint.Folder) (*model.Module, error) {
	build, _ := s.builds.LoadOrStore(folder, sync.OnceValues(func() (*model.Module, error) {
		return buildBlueprint(folder, s)
	}))
	return build.(func() (*model.Module, error))()
}

// addCalls makes a part of each call of another blueprint. Its fields are the called module's variables.
func (b *blueprintBuilder) addCalls(moduleOf func(*blueprint.Folder) (*model.Module, error)) {
	for _, block := range b.blueprint.Code.Calls {
		folder := b.blueprint.Called[block]
		if folder == nil {
			continue
		}
		called, err := moduleOf(folder)
		if err != nil {
			b.note(err, block.DefRange)
			continue
		}
		call := &model.Resource{
			Target:  model.Target{Provider: called.Primary.Provider, Kind: model.CallKind, Type: folder.Settings.Name},
			Label:   block.Name,
			Fields:  callFields(called),
			Results: callResults(called),
		}
		call.Called = called
		call.Written = &load.Resource{Block: *block, Kind: string(model.CallKind), Type: folder.Settings.Name}
		call.Instances = b.instancesOf(call.Written)
		p := &part{
			resource: call,
			plain:    newBuilder(&model.Module{Primary: call}),
			rules:    newHouseRules(called.Primary.Provider),
		}
		p.plain.roots = p.plain.nameFields(nil)
		b.overlayCall(p)
		p.passRuleVariables()
		b.parts, b.blueprint.Calls = append(b.parts, p), append(b.blueprint.Calls, call)
		b.requireProvidersOf(called)
	}
	b.checkCalledFolders()
}

func callFields(called *model.Module) (fields []*model.Field) {
	for _, variable := range called.Variables {
		if variable.IsCompanion {
			continue
		}
		field := asCallerSees(variable.Field)
		field.Name, field.WriteOnly = variable.Name, variable.WriteOnly()
		if field.Shape != model.Plain {
			field.Syntax = model.NestedAttribute
		}
		if field.Value == cty.NilVal && model.IsPresent(variable.Default) && variable.Declaration == nil {
			field.Value = variable.Default
		}
		// A constant cannot come from a member's variable, and Terraform warns of any value for a deprecated one.
		isConstant := called.IsConstant(variable)
		if (isConstant || variable.Declaration != nil && field.Deprecated) && field.Role == model.Optional {
			field.Role, field.Value = model.Hidden, cty.NilVal
		}
		fields = append(fields, field)
	}
	return fieldtree.SortedByName(fields)
}

// asCallerSees copies an input of a called module, without what that module knows about passing it on.
func asCallerSees(input *model.Field) *model.Field {
	field := *input
	field.Binding, field.Example, field.Fields = model.Binding{}, cty.NilVal, nil
	field.IsExtra, field.Withheld, field.Escaped = false, false, false
	field.NestedWriteOnly, field.HoldsWriteOnly = false, false
	if field.Syntax == model.ObjectAttribute {
		field.Syntax = model.NestedAttribute // unlike a provider, a variable fills in the keys that are left out
	}
	for _, inner := range input.Fields {
		if inner.IsInput() {
			field.Fields = append(field.Fields, asCallerSees(inner))
		}
	}
	return &field
}

func callResults(called *model.Module) (results []*model.Output) {
	outputs := slices.Clone(called.Outputs)
	if called.AllOutputs != "" {
		outputs = append(outputs, &model.Output{Name: called.AllOutputs, Sensitive: called.HasSensitiveOutput()})
	}
	for _, output := range outputs {
		field := &model.Field{
			Name:      output.Name,
			Type:      cty.DynamicPseudoType,
			AnyType:   true,
			Sensitive: output.Sensitive,
		}
		field.Deprecated = output.IsWritten && output.Field.Deprecated
		results = append(results, &model.Output{Name: output.Name, Field: field, Ephemeral: output.Ephemeral})
	}
	slices.SortFunc(results, func(a, b *model.Output) int { return strings.Compare(a.Name, b.Name) })
	return results
}

// attributes lists what the blueprint's code can read of a block.
func (p *part) attributes() (fields []*model.Field) {
	if p.resource.Called == nil {
		return p.resource.Fields
	}
	for _, result := range p.resource.Results {
		fields = append(fields, result.Field)
	}
	return fields
}

// passSecret marks all of a call's outputs if an input gets a secret that the called module does not know to be one.
func (p *part) passSecret(input *model.Field) {
	if p.resource.Called != nil && !input.Sensitive && !input.WriteOnly {
		for _, result := range p.resource.Results {
			result.Field.Sensitive = true
		}
	}
}

// overlayCall marks the inputs that the call writes.
func (b *blueprintBuilder) overlayCall(p *part) {
	for _, attribute := range inFileOrder(p.resource.Written.Syntax.Body) {
		name := attribute.Name
		switch field := model.Find(p.resource.Fields, name); {
		case addrs.CallMeta(name) != addrs.NotMeta:
		case field != nil:
			b.overlayArgument(p, model.Path{field}, attribute)
		case p.resource.Called.Variable(name) != nil:
			closeWriteOnly(p, p.resource.Called.Variable(name))
		default:
			b.fail(attribute.NameRange, "Unknown argument", "The blueprint %q has no input %q.%s",
				p.resource.Type, name, suggest.Sentence(name, model.InputNames(p.resource.Fields)))
		}
	}
	for _, variable := range p.resource.Called.Variables {
		if p.resource.Called.IsConstant(variable) && variable.Required() &&
			p.resource.Written.Attributes[variable.Name] == nil {
			b.fail(p.resource.Written.DefRange, "Missing argument",
				"The blueprint %q needs %q when modules are installed, so no member's variable can hold it. "+
					"Write it here.", p.resource.Type, variable.Name)
		}
	}
}

// passRuleVariables gives the called module the caller's own value of each variable that house rules declare.
// As an input of the member, one with a default would silently differ between the two.
func (p *part) passRuleVariables() {
	for _, field := range p.resource.Fields {
		declaration := p.resource.Called.Blueprint.RuleVariables[field.Name]
		if declaration == nil || field.Binding.Written != nil {
			continue
		}
		own := declaredField(declaration)
		own.Example = p.resource.Called.Example[field.Name]
		p.plain.roots = append(p.plain.roots, &root{name: field.Name, field: own, declaration: declaration})
		field.Role = model.Derived
		field.Binding.Expressions = []*model.Expression{generatedExpression("var." + field.Name)}
	}
}

// closeWriteOnly takes away the inputs of a companion variable that the call writes itself.
func closeWriteOnly(p *part, companion *model.Variable) {
	owner := slices.IndexFunc(p.resource.Called.Variables, func(v *model.Variable) bool {
		return v.Companion == companion
	})
	model.Visit(model.Find(p.resource.Fields, p.resource.Called.Variables[owner].Name).Fields,
		func(field *model.Field, _ model.Path) bool {
			if field.WriteOnly {
				field.Role = model.ReadOnly
			}
			return true
		})
}

// requireProvidersOf names the called module's providers too, since a test can mock only those that the module names.
func (b *blueprintBuilder) requireProvidersOf(called *model.Module) {
	for _, theirs := range called.Requirements() {
		isNamed := slices.ContainsFunc(b.blueprint.Requirements, func(own model.Requirement) bool {
			return own.Name == theirs.Name
		})
		if !isNamed {
			theirs.Aliases = nil
			b.blueprint.Requirements = append(b.blueprint.Requirements, theirs)
		}
	}
	b.sortRequirements()
}

func (b *blueprintBuilder) checkCalledFolders() {
	for _, called := range b.module.CalledModules() {
		dir := model.CalledFolder + "/" + called.Name() + "/"
		for name := range b.blueprint.Files {
			if strings.HasPrefix(name, dir) {
				b.fail(b.blueprint.Calls[0].Written.DefRange, "Clash of names",
					"The called blueprint %q goes into the folder %s, and this blueprint has one of its own. "+
						"Rename that.", called.Name(), dir)
				return
			}
		}
	}
}

// inheritExamples gives a call that is always made the values with which the called module's example plans.
func inheritExamples(call *model.Resource) {
	if inputs := call.Inputs; inputs.Role == model.Optional && (inputs.Shape != model.Object || !inputs.HasDefault()) {
		return
	}
	for _, field := range call.Fields {
		if value, isSet := call.Called.Example[field.Name]; isSet && field.Binding.Written == nil {
			model.Path{field}.AsInput().Last().Example = value
		}
	}
}
