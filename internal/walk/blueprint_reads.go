package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/trace"
)

func (b *blueprintBuilder) newTracer() *trace.Tracer {
	return trace.New(b.locals, func(variable string) *model.Field {
		if read := b.readRoot(variable); read != nil {
			return read.field
		}
		return nil
	})
}

// traceCode finds all that the blueprint's code reads of its inputs.
func (b *blueprintBuilder) traceCode() {
	t := b.newTracer()
	for _, block := range b.codeBlocks() {
		t.Block(block)
	}
	b.inputReads, b.nullTests = t.Reads, t.NullTests
	b.checkIterations(t.Iterated)
}

// eachRead visits the reads that must lead to an input. It skips a read of a declared variable inside try, can or
// lookup, since public modules probe for keys that their types lack. In a generated variable such a key is a typo.
func (b *blueprintBuilder) eachRead(visit func(name string, steps hcl.Traversal, place hcl.Range)) {
	for _, read := range b.inputReads {
		if r := b.readRoot(read.Variable); r == nil || r.declaration == nil || !read.IsGuarded {
			visit(read.Variable, read.Steps, read.Place)
		}
	}
}

// readRoot finds the root behind var.NAME. For NAME_write_only that is the root of NAME.
func (b *blueprintBuilder) readRoot(name string) *root {
	return cmp.Or(b.base.root(name), b.base.root(strings.TrimSuffix(name, companionSuffix)))
}

func (b *blueprintBuilder) findReads() {
	b.traceCode()
	b.eachRead(func(name string, steps hcl.Traversal, place hcl.Range) {
		read := b.readRoot(name)
		if read == nil {
			b.fail(place, "Unknown input", "The module has no input %q.%s Declare a variable, if it is no argument of %s.", name,
				suggest.Sentence(name, b.base.inputNames()), b.module.Primary.Type)
			return
		}
		path, missing := trace.Input(read.field, steps)
		if missing != "" {
			b.fail(place, "Unknown input", "%q has no input %q.%s", path, missing,
				suggest.Sentence(missing, model.InputNames(path.Last().Fields)))
		}
		if read.declaration != nil {
			return
		}
		for i, field := range path {
			for _, p := range b.parts {
				p.plain.undoLeaveOut(field)
			}
			b.reads[field] = path[:i+1]
			if !field.IsInput() {
				b.fail(place, "Not an input", "%q is read here, and a caller cannot set it: %s.", path[:i+1], whyNoInput(field))
				return
			}
		}
	})
}

func whyNoInput(field *model.Field) string {
	if from := field.Binding.From; from != nil {
		return "an input block has moved it to var." + from.String()
	}
	switch field.Role {
	case model.ReadOnly:
		return "the provider does. Read it from the resource"
	case model.Hidden:
		return "it is deprecated, or hidden by a rule. Name it in expose to open it"
	default:
		return "a house rule gives its value. Read it from the resource"
	}
}

// checkCompanionReads refuses a read of a write-only value from var.NAME, and of any other from var.NAME_write_only.
func (b *blueprintBuilder) checkCompanionReads() {
	b.eachRead(func(name string, steps hcl.Traversal, place hcl.Range) {
		variable := b.module.Variable(name)
		if variable == nil {
			b.fail(place, "Unknown input", "The module has no input %q.%s", name, suggest.Sentence(name, b.base.inputNames()))
			return
		}
		if path, _ := trace.Input(variable.Field, steps); variable.Declaration == nil && !variable.Carries(path.Last()) {
			b.fail(place, "Not an input", "Write-only values, and only those, are passed in var.%s%s. Read %q from the other "+
				"variable.", path[0].Binding.Input.Name, companionSuffix, path)
		}
	})
}

// target finds the block that a reference is to, and gives the steps after its address and instance key.
func (b *blueprintBuilder) target(reference hcl.Traversal) (*part, hcl.Traversal) {
	address, length := refs.AddressOf(reference)
	for _, p := range b.parts {
		if p.resource.Reference() == address {
			if p.resource.HasInstanceKeys() {
				length++
			}
			return p, reference[min(length, len(reference)):]
		}
	}
	return nil, nil
}

// checkAttributeReads finds references to attributes that a resource lacks, as after an upgrade of its provider.
func (b *blueprintBuilder) checkAttributeReads() {
	for _, block := range b.codeBlocks() {
		eachAttribute(block.Body, func(attribute *hclsyntax.Attribute) {
			for _, reference := range attribute.Expr.Variables() {
				p, steps := b.target(reference)
				if p == nil {
					continue
				}
				whole := &model.Field{Name: p.resource.Type, Shape: model.Object, Nesting: model.Object, Fields: p.attributes()}
				if path, missing := trace.Attribute(whole, steps); missing != "" {
					var names []string
					for _, field := range path.Last().Fields {
						names = append(names, field.Name)
					}
					b.fail(reference.SourceRange(), "Unknown attribute", "%s has no attribute %q.%s", path, missing,
						suggest.Sentence(missing, names))
				}
			}
		})
	}
}

// findSecrets marks the written fields that are made from a secret, so that their outputs can be sensitive.
// Terraform refuses a root module, as under Terragrunt, whose outputs are not.
func (b *blueprintBuilder) findSecrets() {
	for isChanged := true; isChanged; {
		isChanged = false
		for _, p := range b.parts {
			check := func(name string, attribute *hclsyntax.Attribute) {
				if field := model.Find(p.resource.Fields, name); field != nil && !field.Binding.Sensitive &&
					b.readsSecret(p, attribute.Expr) {
					field.Binding.Sensitive, isChanged = true, true
					p.passSecret(field)
				}
			}
			for name, attribute := range p.resource.Written.Syntax.Body.Attributes {
				check(name, attribute)
			}
			for _, block := range p.resource.Written.Syntax.Body.Blocks {
				eachAttribute(block.Body, func(attribute *hclsyntax.Attribute) { check(tfexpr.BlockName(block), attribute) })
			}
		}
	}
}

func (b *blueprintBuilder) readsSecret(p *part, expr hcl.Expression) bool {
	references := tfexpr.ReferencesThrough(b.locals, expr)
	if forEach := p.resource.Written.Attributes["for_each"]; forEach != nil &&
		slices.ContainsFunc(references, func(r hcl.Traversal) bool { return tfexpr.Referenced(r, "each") == "value" }) {
		references = append(references, tfexpr.ReferencesThrough(b.locals, forEach.Expr)...)
	}
	return callsSensitive(b.locals, expr) || slices.ContainsFunc(references, func(reference hcl.Traversal) bool {
		if read := b.base.root(referencedVariable(reference)); read != nil {
			return read.field.Sensitive
		}
		other, steps := b.target(reference)
		if other == nil {
			return false
		}
		whole := &model.Field{Shape: model.Object, Nesting: model.Object, Fields: other.attributes()}
		path, _ := trace.Attribute(whole, steps)
		return path.Last().HoldsSensitive() || slices.ContainsFunc(path, func(f *model.Field) bool {
			return f.Sensitive || f.Binding.Sensitive
		})
	})
}

// addWiring records which resources, data sources and module calls refer to which.
func (b *blueprintBuilder) addWiring() {
	bodies, addresses := map[string]*hclsyntax.Body{}, []string{}
	for _, resource := range b.blueprint.Code.Resources {
		bodies[resource.Address()], addresses = resource.Syntax.Body, append(addresses, resource.Address())
	}
	for _, call := range b.blueprint.Code.Calls {
		bodies["module."+call.Name], addresses = call.Syntax.Body, append(addresses, "module."+call.Name)
	}
	isKnown := map[model.Wire]bool{}
	for _, to := range addresses {
		eachAttribute(bodies[to], func(attribute *hclsyntax.Attribute) {
			for _, reference := range tfexpr.ReferencesThrough(b.locals, attribute.Expr) {
				from, _ := refs.AddressOf(reference)
				if wire := (model.Wire{From: from, To: to}); bodies[from] != nil && !isKnown[wire] {
					isKnown[wire], b.blueprint.Wiring = true, append(b.blueprint.Wiring, wire)
				}
			}
		})
	}
}
