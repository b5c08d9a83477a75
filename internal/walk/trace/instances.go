package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Instances says how the instances of a block match the entries of one variable. Several things can hold, or none.
type Instances struct {
	// ByIndex is set if count is the variable's length.
	ByIndex bool
	// ByKey is set if each.key is a key of the variable.
	ByKey bool
	// ByValue is set if each.value is an entry of the variable.
	ByValue bool
}

// Instances looks at a block's count or for_each.
func (t *Tracer) Instances(repetition *hcl.Attribute, variable string) Instances {
	value := t.expr(repetition.Expr, nil)
	if repetition.Name != "for_each" {
		return Instances{ByIndex: value.isAlways(func(p possibility) bool { return p.lengthOf == variable })}
	}
	keys, elements := t.entries(value, repetition.Range)
	isEntry := func(element possibility) bool { return element.variable == variable && len(element.steps) == 1 }
	if slices.ContainsFunc(elements, isEntry) {
		// merge(entry, { … }) still has all the entry's keys.
		elements = slices.DeleteFunc(slices.Clone(elements), func(e possibility) bool { return e.isMergedIn && !isEntry(e) })
	}
	return Instances{
		ByKey:   keys.isAlways(func(key possibility) bool { return key.keyOf == variable }),
		ByValue: elements.isAlways(isEntry),
	}
}

func (t trace) isAlways(holds func(possibility) bool) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(p possibility) bool { return !holds(p) })
}
