package example

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// chooseRuns gives the module's test one run for each call in its examples.
func chooseRuns(code *code, written []writtenCall) (runs []model.TestRun) {
	add := func(name string, given arguments) {
		assertions := assertionsFor(code.evaluate(given))
		runs = append(runs, model.TestRun{Name: name, Arguments: given, Assertions: assertions})
	}
	add("example", code.module.Example)
	for _, example := range code.module.CompleteExamples {
		if tfexpr.Literal(cty.ObjectVal(example.Arguments)) != tfexpr.Literal(cty.ObjectVal(code.module.Example)) {
			add(example.Name, example.Arguments)
		}
	}
	for i, call := range written {
		if i == 0 && call.example == model.BasicExample {
			continue
		}
		name := call.example
		if !tfexpr.IsIdentifier(name) {
			name = call.label
		}
		for slices.ContainsFunc(runs, func(run model.TestRun) bool { return run.Name == name }) {
			name += "_" + call.label
		}
		add(name, call.arguments)
	}
	return runs
}

// asserter lists what must hold of one instance of a resource or call.
type asserter struct {
	evaluation *evaluation
	block      string
	instance   instance
	// objects holds the caller's values of the objects around the present field. A moved input starts at one of them.
	objects    map[*model.Field]cty.Value
	assertions []model.Assertion
}

func assertionsFor(e *evaluation) (all []model.Assertion) {
	m := e.code.module
	if m.Blueprint == nil {
		return e.valuesOf(m.Primary, instance{})
	}
	resources := map[string]*model.Resource{}
	for _, resource := range m.WithInputs() {
		resources[resource.Reference()] = resource
	}
	var opened []string
	for _, source := range m.Blueprint.DataSources {
		if source.Inputs != nil && source.Kind == schema.Data {
			opened = append(opened, source.Reference())
		}
	}
	for _, member := range slices.Concat(e.code.members, opened) {
		block := e.code.blocks[member]
		instances, isKnown := e.instances(block)
		// Only one of the two programs reads such a file.
		if !isKnown || block.File.IsTofu() || block.File.Shadowed {
			continue
		}
		subject := member
		if repetition := block.Repetition(); repetition == nil || repetition.Name == "enabled" {
			subject += "[*]"
		}
		count := cty.NumberIntVal(int64(len(instances)))
		all = append(all, model.Assertion{Subject: subject, Relation: model.HasLength, Value: count, Block: member})
		for _, instance := range instances[:min(len(instances), mostExampleItems)] {
			if resource := resources[member]; resource != nil {
				all = append(all, e.valuesOf(resource, instance)...)
			}
		}
	}
	return all
}

func (e *evaluation) valuesOf(resource *model.Resource, instance instance) []model.Assertion {
	a := &asserter{
		evaluation: e,
		block:      resource.Reference(),
		instance:   instance,
		objects:    map[*model.Field]cty.Value{},
	}
	subject := a.block
	if instance.key != cty.NilVal {
		subject += "[" + tfexpr.Literal(instance.key) + "]"
	}
	entry := a.entryOf(resource)
	a.objects[resource.Inputs] = entry
	for _, field := range resource.Fields {
		inPlace := memberOf(entry, field.Name)
		if variable := field.Binding.Input; resource.Inputs == nil && variable != nil {
			inPlace = e.passed(variable.Name)
		}
		given := a.given(field, inPlace)
		if resource.Called == nil {
			a.assert(field, field.Name, attributeOf(subject, field.Name), given)
		} else if passed := passedOn(resource.Called, field.Name); passed != nil && passed.Shape == model.Plain {
			primary := attributeOf(subject, resource.Called.AllOutputs)
			a.assert(passed, field.Name, attributeOf(primary, passed.Name), given)
		}
	}
	return a.assertions
}

// passedOn gives the argument of a module's primary that a variable sets unchanged and an output shows, or nil.
func passedOn(m *model.Module, variable string) *model.Field {
	field := m.Variable(variable).Field
	isShown := slices.ContainsFunc(m.Primary.Results, func(result *model.Output) bool { return result.Field == field })
	if !isShown || m.AllOutputs == "" || m.Primary.Instances != model.One || field.Binding.Written != nil ||
		field.Binding.Expressions != nil {
		return nil
	}
	return field
}

// entryOf gives the object in a member's variable from which this instance takes its inputs, or cty.NilVal.
func (a *asserter) entryOf(resource *model.Resource) cty.Value {
	inputs := resource.Inputs
	if inputs == nil || inputs.Binding.Input == nil {
		return cty.NilVal
	}
	value := a.evaluation.passed(inputs.Binding.Input.Name)
	switch {
	case resource.EntryKey != "":
		return elementOf(value, a.instance.key)
	case inputs.Shape == model.Map:
		return memberOf(a.instance.names["each"], "value")
	default:
		return value
	}
}

func elementOf(collection, key cty.Value) cty.Value {
	if !model.IsPresent(collection) || key == cty.NilVal {
		return cty.NilVal
	}
	if element, diags := hcl.Index(collection, key, nil); !diags.HasErrors() {
		return element
	}
	return cty.NilVal
}

// given finds the value that the call leads to for a field, or cty.NilVal. inPlace is the one at the field's own path.
func (a *asserter) given(field *model.Field, inPlace cty.Value) cty.Value {
	binding := field.Binding
	switch {
	case binding.Expressions != nil:
		return cty.NilVal
	case binding.Written != nil && binding.Written.Expr != nil:
		return a.written(binding.Written.Expr)
	case binding.From != nil:
		return a.moved(binding.From)
	case !field.IsInput():
		return cty.NilVal
	default:
		return inPlace
	}
}

// written leaves out what does not depend on the call, since asserting that would only repeat the blueprint.
func (a *asserter) written(expr hcl.Expression) cty.Value {
	e := a.evaluation
	readsCall := slices.ContainsFunc(tfexpr.ReferencesThrough(e.code.locals, expr), func(reference hcl.Traversal) bool {
		_, isSet := e.arguments[tfexpr.Referenced(reference, "var")]
		return isSet || reference.RootName() == "each"
	})
	if !readsCall {
		return cty.NilVal
	}
	value, _ := e.scope.Evaluate(expr, a.instance.names)
	return value
}

func (a *asserter) moved(input model.Path) (value cty.Value) {
	if variable := input[0].Binding.Input; variable != nil {
		value = a.evaluation.passed(variable.Name)
	}
	for i, field := range input[1:] {
		if around, isAround := a.objects[input[i]]; isAround {
			value = around
		} else if input[i].Shape != model.Object {
			value = cty.NilVal
		}
		value = memberOf(value, field.Name)
	}
	if input.Last().Binding.Expressions != nil {
		return cty.NilVal
	}
	return value
}

// assert takes the expression that reads the field, and the value that it must have, which may be cty.NilVal.
func (a *asserter) assert(field *model.Field, argument, subject string, value cty.Value) {
	written := field.Binding.Written
	switch {
	case field.WriteOnly || field.Deprecated || field.IsExtra || field.Binding.Expressions != nil:
	case field.IsOpened():
		if field.Nesting != model.Set || written.Further == nil {
			a.assertObject(field, argument, onlyElement(field, subject), value)
		}
	case !model.IsPresent(value) || !value.IsKnown():
	case field.Shape == model.Plain:
		a.assertPlain(field, argument, subject, value)
	case written != nil:
	case field.Shape == model.Object:
		a.assertObject(field, argument, onlyElement(field, subject), value)
	case !value.CanIterateElements():
	case value.LengthInt() == 1 && field.Shape == model.List:
		a.assertObject(field, argument, onlyElement(field, subject), value.AsValueSlice()[0])
	case field.Nesting != model.Set:
		for key, object := range value.Elements() {
			a.assertObject(field, argument, subject+"["+tfexpr.Literal(key)+"]", object)
		}
	}
}

func (a *asserter) assertObject(field *model.Field, argument, subject string, object cty.Value) {
	a.objects[field] = object
	if from := field.Binding.From; from != nil {
		a.objects[from.Last()] = object
	}
	for _, inner := range (model.Path{field}).AsInput().Last().Fields {
		given := a.given(inner, memberOf(object, inner.Name))
		a.assert(inner, argument+"."+inner.Name, attributeOf(subject, inner.Name), given)
	}
}

// assertPlain goes by elements, since a list is never equal to a tuple, nor a map to an object.
func (a *asserter) assertPlain(field *model.Field, argument, subject string, value cty.Value) {
	add := func(subject string, relation model.Relation, value cty.Value) {
		if value.IsKnown() && !value.IsNull() && value.Type().IsPrimitiveType() {
			assertion := model.Assertion{
				Subject:  subject,
				Relation: relation,
				Value:    value,
				Block:    a.block,
				Argument: argument,
			}
			a.assertions = append(a.assertions, assertion)
		}
	}
	value, err := convert.Convert(value, field.Type)
	switch {
	case err != nil || field.Type.HasDynamicTypes():
	case field.Type.IsCollectionType():
		for key, element := range value.Elements() {
			if field.Type.IsMapType() {
				add(subject+"["+tfexpr.Literal(key)+"]", model.Equals, element)
			} else {
				add(subject, model.Contains, element)
			}
		}
	default:
		add(subject, model.Equals, value)
	}
}

// onlyElement reads the object of a field that holds one.
func onlyElement(field *model.Field, subject string) string {
	switch field.Nesting {
	case model.List:
		return subject + "[0]"
	case model.Set:
		return "one(" + subject + ")"
	default:
		return subject
	}
}

func attributeOf(object, name string) string {
	if tfexpr.IsIdentifier(name) {
		return object + "." + name
	}
	return object + "[" + tfexpr.Quote(name) + "]"
}
