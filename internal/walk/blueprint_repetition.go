package walk

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/counts"
	"tfmodgen/internal/walk/fieldtree"
	"tfmodgen/internal/walk/trace"
)

func (b *blueprintBuilder) instancesOf(written *load.Resource) model.Instances {
	switch repetition := written.Repetition(); {
	case repetition == nil:
		return model.One
	case repetition.Name == "for_each":
		return model.Keyed
	case repetition.Name == "enabled" || counts.IsAtMost(newScope(b.locals, nil).Value(repetition.Expr), 1):
		return model.AtMostOne
	default:
		return model.Counted
	}
}

// repeatsBy reports whether the number of a block's instances depends on a variable.
func (b *blueprintBuilder) repeatsBy(p *part, variable string) bool {
	repetition := p.resource.Written.Repetition()
	return repetition != nil && b.readsVariable(repetition.Expr, variable)
}

func (b *blueprintBuilder) readsVariable(expr hcl.Expression, variable string) bool {
	return slices.ContainsFunc(tfexpr.ReferencesThrough(b.locals, expr), func(reference hcl.Traversal) bool {
		return referencedVariable(reference) == variable
	})
}

// shapeMembers makes a member's variable a map or a list, if the member has one instance for each of its entries.
func (b *blueprintBuilder) shapeMembers() {
	repeated := slices.DeleteFunc(b.members(), func(p *part) bool { return !b.repeatsBy(p, p.resource.Inputs.Name) })
	// The tracer can only tell whether instances are a variable's entries if the variable has entries.
	for _, p := range repeated {
		fieldtree.SetNesting(p.resource.Inputs, model.Map)
	}
	t := b.newTracer()
	shapes := make([]model.Shape, len(repeated))
	for i, p := range repeated {
		shapes[i] = shapeOf(p, t)
	}
	for i, p := range repeated {
		fieldtree.SetNesting(p.resource.Inputs, shapes[i])
		switch shapes[i] {
		case model.Map:
			p.resource.Inputs.Description = fmt.Sprintf("One `%s` for each entry, by a key of your choice.", p.resource.Type)
		case model.List:
			p.resource.Inputs.Description = fmt.Sprintf("One `%s` for each entry, in order.", p.resource.Type)
		}
	}
}

// shapeOf gives the shape of a member's variable, and notes how an instance finds its entry there.
func shapeOf(p *part, t *trace.Tracer) model.Shape {
	switch instances := t.Instances(p.resource.Written.Repetition(), p.resource.Inputs.Name); {
	case instances.ByIndex:
		p.resource.EntryKey = "count.index"
		return model.List
	// A write-only value comes in a second variable, where only the caller's key finds it.
	case instances.ByValue && (instances.ByKey || !slices.ContainsFunc(p.resource.Fields, holdsWriteOnly)):
		return model.Map
	case instances.ByKey:
		p.resource.EntryKey = "each.key"
		return model.Map
	default:
		return model.Object
	}
}

// checkIterations refuses code that goes through a member's variable which is one object. It would get the names of
// the member's arguments for keys.
func (b *blueprintBuilder) checkIterations(iterated map[string]hcl.Range) {
	for _, p := range b.members() {
		if place, isIterated := iterated[p.resource.Inputs.Name]; isIterated && p.resource.Inputs.Shape == model.Object {
			b.fail(place, "Shape of a member is unclear",
				"This treats var.%s as a collection, but no instance of %s can be matched to an entry of it. Give that "+
					"block `for_each = var.%[1]s`, or filter the map and keep its keys.", p.resource.Inputs.Name,
				p.resource.Reference())
		}
	}
}
