package walk

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

func (b *blueprintBuilder) instancesOf(written *load.Resource) model.Instances {
	switch repetition := written.Repetition(); {
	case repetition == nil:
		return model.One
	case repetition.Name == "for_each":
		return model.Keyed
	case repetition.Name == "enabled" || isAtMost(newScope(b.locals, nil).Value(repetition.Expr), 1):
		return model.AtMostOne
	default:
		return model.Counted
	}
}

// isAtMost also holds for an unknown number with such a bound, as `unknown ? 1 : 0` gives.
func isAtMost(number cty.Value, most int64) bool {
	if number.Type() != cty.Number || number.IsNull() {
		return false
	}
	bound, _ := number.Range().NumberUpperBound()
	return bound.IsKnown() && bound.LessThanOrEqualTo(cty.NumberIntVal(most)).True()
}

// makesNone reports whether the value of a count, for_each or enabled is sure to give no instance.
func makesNone(value cty.Value) bool {
	isEmpty := value.IsKnown() && !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
	return isEmpty || isAtMost(value, 0) || value.RawEquals(cty.False)
}

// repeatsBy reports whether the number of a block's instances depends on a variable.
func (b *blueprintBuilder) repeatsBy(p *part, variable string) bool {
	repetition := p.Written.Repetition()
	return repetition != nil && b.readsVariable(repetition.Expr, variable)
}

func (b *blueprintBuilder) readsVariable(expr hcl.Expression, variable string) bool {
	return slices.ContainsFunc(tfexpr.ReferencesThrough(b.locals, expr), func(reference hcl.Traversal) bool {
		return referencedVariable(reference) == variable
	})
}

// shapeMembers makes a member's variable a map or a list, if the member has one instance for each of its entries.
func (b *blueprintBuilder) shapeMembers() {
	repeated := slices.DeleteFunc(b.members(), func(p *part) bool { return !b.repeatsBy(p, p.Inputs.Name) })
	// The tracer can only tell whether instances are a variable's entries if the variable has entries.
	for _, p := range repeated {
		setNesting(p.Inputs, model.Map)
	}
	t := b.newTracer()
	shapes := make([]model.Shape, len(repeated))
	for i, p := range repeated {
		shapes[i] = shapeOf(p, t)
	}
	for i, p := range repeated {
		setNesting(p.Inputs, shapes[i])
		switch shapes[i] {
		case model.Map:
			p.Inputs.Description = fmt.Sprintf("One `%s` for each entry, by a key of your choice.", p.Type)
		case model.List:
			p.Inputs.Description = fmt.Sprintf("One `%s` for each entry, in order.", p.Type)
		}
	}
}

// shapeOf also notes how an instance finds its entry.
func shapeOf(p *part, t *tracer) model.Shape {
	repetition, name := p.Written.Repetition(), p.Inputs.Name
	value := t.expr(repetition.Expr, nil)
	if repetition.Name != "for_each" {
		if value.isAlways(func(v possibility) bool { return v.lengthOf == name }) {
			p.EntryKey = "count.index"
			return model.List
		}
		return model.Object
	}
	keys, elements := t.entries(value, repetition.Range)
	keepsKeys := keys.isAlways(func(key possibility) bool { return key.keyOf == name })
	isEntry := func(element possibility) bool { return element.variable == name && len(element.steps) == 1 }
	if slices.ContainsFunc(elements, isEntry) {
		// merge(entry, { … }) still has all the entry's keys.
		elements = slices.DeleteFunc(slices.Clone(elements), func(e possibility) bool { return e.isMergedIn && !isEntry(e) })
	}
	switch {
	// A write-only value comes in a second variable, where only the caller's key finds it.
	case elements.isAlways(isEntry) && (keepsKeys || !slices.ContainsFunc(p.Fields, holdsWriteOnly)):
		return model.Map
	case keepsKeys:
		p.EntryKey = "each.key"
		return model.Map
	default:
		return model.Object
	}
}

func (t trace) isAlways(holds func(possibility) bool) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(p possibility) bool { return !holds(p) })
}

// checkIterations refuses code that goes through a member's variable which is one object. It would get the names of
// the member's arguments for keys.
func (b *blueprintBuilder) checkIterations(iterated map[string]hcl.Range) {
	for _, p := range b.members() {
		if place, isIterated := iterated[p.Inputs.Name]; isIterated && p.Inputs.Shape == model.Object {
			b.fail(place, "Shape of a member is unclear",
				"This treats var.%s as a collection, but no instance of %s can be matched to an entry of it. Give that "+
					"block `for_each = var.%[1]s`, or filter the map and keep its keys.", p.Inputs.Name, p.Reference())
		}
	}
}
