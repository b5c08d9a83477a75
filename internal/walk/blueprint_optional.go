package walk

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/walk/counts"
	"tfmodgen/internal/walk/trace"
)

// The object of a member or of an opened block is {} by default. It is null by default instead where the code asks
// whether it is set, and the answer decides whether the member or the block is made.

// findOptional gives the objects that are null by default.
func (b *blueprintBuilder) findOptional() map[*model.Field]bool {
	isOptional, tests := map[*model.Field]bool{}, b.testedObjects()
	for field := range tests {
		if written := field.Binding.Written; written.MayBeNone {
			isOptional[field], written.MayBeUnset = true, true
		}
	}
	for _, p := range b.members() {
		_, isTested := tests[p.resource.Inputs]
		isOptional[p.resource.Inputs] = b.markOptional(p, isTested)
	}
	return isOptional
}

// testedObjects gives a place for each member's object and each opened block that the code tests for null.
func (b *blueprintBuilder) testedObjects() map[*model.Field]hcl.Range {
	places := map[*model.Field]hcl.Range{}
	for _, test := range b.nullTests {
		r := b.base.root(test.Variable)
		if r == nil {
			continue
		}
		path, _ := trace.Input(r.field, test.Steps)
		if field := path.Last(); field.IsOpened() && field.Shape == model.Object {
			places[field] = test.Place
		}
	}
	return places
}

// markOptional reports whether a member's variable is one object that decides whether the member is made.
func (b *blueprintBuilder) markOptional(p *part, isTested bool) bool {
	if p.resource.Inputs.Shape != model.Object || !b.repeatsBy(p, p.resource.Inputs.Name) {
		return false
	}
	repetition := p.resource.Written.Repetition()
	unset := map[string]cty.Value{p.resource.Inputs.Name: cty.NullVal(cty.DynamicPseudoType)}
	without, diags := newScope(b.locals, unset).Evaluate(repetition.Expr, nil)
	if repetition.Name == "for_each" && (diags.HasErrors() || !counts.MakesNone(without) && !isTested) {
		return false
	}
	p.resource.MayLackInputs = !diags.HasErrors() && !counts.MakesNone(without)
	if counts.MakesNone(without) {
		p.resource.Inputs.Description += " It is made only if this is set."
	}
	return true
}

// checkNullTests refuses a test whose answer is the same for a caller who sets an object and for one who does not.
// It runs before the {} is given, so a default at this point is one that the settings ask for.
func (b *blueprintBuilder) checkNullTests(isOptional map[*model.Field]bool) {
	tested := b.testedObjects()
	b.base.visitInputs(func(field *model.Field, path model.Path) bool {
		place, isTested := tested[field]
		if isTested && !isOptional[field] && field.Role == model.Optional && !field.HasDefault() {
			b.fail(place, "Input is never null", "%q is {} if a caller leaves it out, since its block is made either "+
				"way. Test an argument inside it, or let that block's count or for_each depend on it.", path)
		}
		return field.IsOpened()
	})
}
